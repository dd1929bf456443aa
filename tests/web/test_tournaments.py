import json
import zipfile

import pytest

import steamrollers
from steamrollers.store.catalogue import Store
from steamrollers.store.events import saved_events
from tests.helpers import ROOT, marks
from tests.papers import photo, tablecloth
from tests.phones import Site
from tests.tournaments import ELEVEN, by_table, designs_in, photo_of, played, small_event
from tests.tournaments import SMALL_EVENT_FORM as FORM

BROWSER = "text/html,application/xml;q=0.9,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7"


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def event(site):
    return site.client.post("/events", data=FORM).location


def test_a_pasted_roster_is_printed_once_however_often_it_is_sent(site, event):
    assert site.client.post("/events", data=FORM).location == event
    assert by_table(designs_in(site.client.get(f"{event}/sheets.pdf").data)) == small_event()
    assert "Table 2 " + ", ".join(design.player for design in small_event()[2, 2]) in site.words(event)
    assert site.client.get("/").text.count('id="event-') == 1
    site.client.post(f"{event}/discard")
    assert site.client.get(event).status_code == 404


def test_a_changed_roster_keeps_the_tournament_and_its_printed_sheets(site):
    event = site.client.post("/events", data=FORM | {"difficulty": "hard"}).location
    event_id, first = event.rpartition("/")[2], designs_in(site.client.get(f"{event}/sheets.pdf").data)
    assert FORM["roster"] in site.client.get(f"/events/new?replaces={event_id}").text
    changed = {"roster": "Zed\nAnn\nBob\nCy\nYo", "replaces": event_id, "event": "Other", "seed": 2}
    assert site.client.post("/events", data=FORM | changed).location == event
    second = designs_in(site.client.get(f"{event}/sheets.pdf").data)
    assert len({(d.ticket.event_key, d.ticket.round, d.blank) for d in first + second}) == 2
    seats = [
        {(d.ticket.round, d.ticket.table, d.player) for d in own if d.player in ("Ann", "Bob", "Cy")}
        for own in (first, second)
    ]
    assert seats[0] == seats[1]
    for design in (d for d in first if d.player in ("Ann", "Bob", "Cy") and d.ticket.round == 1):
        site.upload(photo_of(design))
    results = steamrollers.score(site.root)
    assert {(1, g.table.table, r.player) for g in results.games for r in g.results} == {
        s for s in seats[0] if s[0] == 1
    }


@pytest.mark.parametrize("names", [("Ann", "Bob"), ELEVEN, (*ELEVEN[:5], "x" * 120)], ids=len)
def test_the_same_form_with_other_names_changes_the_roster_and_seats_them_all(site, names):
    first, second = (
        site.client.post("/events", data=form, headers={"Accept": BROWSER})
        for form in (FORM, FORM | {"roster": "\n".join(names)})
    )
    assert first.location == second.location
    tables = by_table(designs_in(site.client.get(f"{first.location}/sheets.pdf").data))
    assert (sum(map(len, tables.values())), min(map(len, tables.values())) > 1) == (2 * len(names), True)
    (event,) = saved_events(site.root, site.store.listing())
    assert all(
        event.record.plan.table_of(n, d.player) == table for (n, table), own in tables.items() for d in own
    )


def test_only_the_names_of_a_roster_are_kept(site):
    roster = "Name\tE-mail\tPhone\nAnn\ta@example.org\t0113 496 0000\n\tb@example.org\t\nBob\t\t0113 496 0001"
    event = site.client.post("/events", data=FORM | {"roster": roster}).location
    stored = "".join(path.read_text() for path in site.root.rglob("*.json"))
    shown = site.words(event) + site.words(f"/events/new?replaces={event.rpartition('/')[2]}")
    assert ["Ann" in text and not ("example.org" in text or "496" in text) for text in (stored, shown)] == [
        True
    ] * 2


def test_a_roster_that_the_second_release_stored_whole_shows_only_its_names(site):
    with zipfile.ZipFile(ROOT / "tests/stored/second-release.zip") as archive:
        archive.extractall(site.root, [name for name in archive.namelist() if "/events/" in name])
    (path,) = site.root.rglob("*.json")
    stored = json.loads(path.read_bytes())
    stored["form"]["roster"] += "\t0113 496 0000"
    stored["notes"].append("Line 9 of the roster, '0113 496 0001 Mum', was not taken for a player.")
    path.write_text(json.dumps(stored))
    for url in (f"/events/{path.stem}", f"/events/new?replaces={path.stem}"):
        assert (stored["seating"][0][0][0] in site.words(url), "496" in site.words(url)) == (True, False)


def test_an_unclear_roster_is_shown_as_a_table_and_its_ticks_decide(site):
    form = FORM | {"roster": "Wer,Woher\nAnn,Leeds\nBob,York\nCy,Hull"}
    asked = site.client.post("/events", data=form, headers={"Accept": BROWSER})
    assert (asked.status_code, asked.text.count('name="column"'), asked.text.count('name="row"')) == (400, 2, 4)
    ticked = form | {"ticked": "yes", "column": [1], "row": [2, 4]}
    assert "Ann · Cy" in site.client.post("/events/roster", data=ticked).json["html"]
    assert "2 players (Ann to Cy)" in site.words(site.client.post("/events", data=ticked).location)


def test_a_table_learns_whose_sheet_it_lacks_from_a_later_round(site):
    first, second = small_event()[1, 2]
    game = site.game_of(photo_of(first))
    assert "Seat 2 did not play" in site.words(game)
    later = (design for table in (1, 2) for design in small_event()[2, table] if design.player == second.player)
    site.upload(photo_of(next(later)))
    assert f"{second.player} did not play" in site.words(game)


def test_a_second_paper_with_one_ticket_is_asked_about(site):
    design = small_event()[1, 2][0]
    site.upload(photo_of(design))
    assert f"Which is {design.player}’s sheet" in site.words(site.game_of(photo_of(design, game=1)))


def test_a_refused_roster_is_kept_in_the_form(site):
    reply = site.client.post(
        "/events", data=FORM | {"roster": "Ann\n<Bob>\nReserves\nCy"}, headers={"Accept": BROWSER}
    )
    assert reply.status_code == 400
    assert "unclear which lines" in reply.text
    assert "Ann\n&lt;Bob&gt;\nReserves\nCy</textarea>" in reply.text


def test_sheets_sent_to_one_address_find_their_tables_and_the_standings_follow(site, event):
    first, second = small_event()[1, 2]
    assert (
        site.upload(photo_of(first)).json["did"]
        == f"{first.player} added in Cup ({first.ticket.id}), round 1, table 2"
    )
    assert f"{second.player}'s sheet is missing (seat 2)" in site.words(event)
    assert site.client.post(f"{event}/discard").status_code == 400
    for content in (photo_of(second), photo_of(first, take=2), photo_of(first, game=None), photo_of(second)):
        assert site.upload(content).status_code == 200
    assert "sheet is missing" not in site.words(event)
    results = steamrollers.score(site.root)
    assert {result.player: marks(result.sheet) for result in results} == {
        d.player: played(d) for d in (first, second)
    }
    winner = results.players[0]
    assert f"1 {winner.player} 1 {winner.total} {winner.total} –" in site.words(event).replace(
        "provisional ", ""
    )
    rows = site.client.get(f"{event}/standings.csv?separator=semicolon").text.splitlines()
    assert rows[1].startswith(f"1;{winner.player};1;{winner.total};")
    assert first.player in site.client.get(f"{event}/report.html").text


def test_a_sheet_handed_in_at_another_game_goes_to_its_own(site):
    plain = site.client.post("/games").location
    table = site.game_of(photo_of(small_event()[1, 2][0]))
    for game, design in ((plain, small_event()[1, 2][1]), (table, small_event()[2, 2][0])):
        assert site.upload(photo_of(design), game).json["undo"] == []
    assert sorted(len(game.entries) for game in Store(site.root).games()) == [0, 1, 2]
    assert "Cup" in site.words("/")


def test_a_photo_without_a_ticket_is_sent_back_with_the_reason(site):
    assert "no printed name" in site.upload(photo("ann")).json["error"]
    assert "no sheet" in site.upload(tablecloth()).json["error"]
    assert Store(site.root).games() == []


def test_a_missing_seat_is_tapped_in_or_said_not_to_have_played(site, event):
    first, second, third = small_event()[1, 1]
    game = site.game_of(photo_of(first))
    assert f"{third.player} did not play" in site.words(game)
    edits = [{"op": "add", "seat": 2}, {"op": "absent", "seat": 3, "on": True}]
    undo = site.client.post(f"{game}/edits", json=edits).json["undo"]
    (scored,) = steamrollers.score(site.root).games
    assert [result.ticket for result in scored.standings] == [first.ticket, second.ticket]
    assert (scored.standings[1].player, scored.provisional) == (second.player, False)
    assert site.client.post(f"{game}/edits", json=edits[:1]).status_code == 409
    site.client.post(f"{game}/edits", json=undo)
    assert site.words(event).count("sheet is missing") == 2


def test_a_spare_sheet_plays_for_the_name_that_is_typed_on_it(site, event):
    first, second = small_event()[1, 2]
    game = site.game_of(photo_of(first))
    spare = site.upload(photo("ann"), game).json["sheets"][0].rpartition("/")[2]
    assert "has no ticket" in site.words(event)
    site.client.post(f"{game}/edits", json=[{"op": "player", "sheet": spare, "name": second.player}])
    (scored,) = steamrollers.score(site.root).games
    assert (len(scored.standings), scored.provisional) == (2, False)
    assert "sheet is missing" not in site.words(event)
