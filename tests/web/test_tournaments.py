import io
import re

import pytest

import steamrollers
from steamrollers.store.catalogue import Store
from steamrollers.web.app import create_app
from tests.helpers import marks
from tests.papers import MemoizingExecutor, photo, tablecloth
from tests.tournaments import ELEVEN, by_table, designs_in, photo_of, played, small_event

FORM = {"roster": "\n".join(ELEVEN[:5]), "rounds": 2, "players": 3, "event": "Cup", "seed": 1}
BROWSER = "text/html,application/xml;q=0.9,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7"


class Site:
    def __init__(self, root):
        self.root, self.client = root, create_app(Store(root), MemoizingExecutor()).test_client()

    def upload(self, content, to=""):
        return self.client.post(
            f"{to}/photos", data={"photo": (io.BytesIO(content), "a"), "retakes": "replace"}
        )

    def words(self, url):
        text = re.sub(r"<[^>]*>", " ", self.client.get(url).text).replace("&#39;", "'")
        return " ".join(text.split())

    def game_of(self, content):
        return self.upload(content).json["sheets"][0].partition("/sheets/")[0]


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
    assert site.words("/").count("Cup") == 1
    site.client.post(f"{event}/discard")
    assert site.client.get(event).status_code == 404


def test_a_changed_roster_takes_the_place_of_the_first(site, event):
    event_id = event.rpartition("/")[2]
    assert FORM["roster"] in site.client.get(f"/events/new?replaces={event_id}").text
    changed = site.client.post("/events", data=FORM | {"roster": "Ann\nBob", "replaces": event_id}).location
    assert [site.client.get(url).status_code for url in (event, changed)] == [404, 200]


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
    reply = site.client.post("/events", data=FORM | {"roster": "Ann\n<Bob>\nAnn"}, headers={"Accept": BROWSER})
    assert reply.status_code == 400
    assert "is repeated" in reply.text
    assert "Ann\n&lt;Bob&gt;\nAnn</textarea>" in reply.text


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
