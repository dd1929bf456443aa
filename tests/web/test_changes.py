"""Undo, retakes, refusals and repeated requests, as the server sees them."""

import json
import shutil
from dataclasses import replace

import pytest

import steamrollers
from steamrollers.store.saved_game import SavedGame
from steamrollers.templates.hexes import Hex
from steamrollers.web.uploads import SWAPPED
from tests.helpers import ROOT, copy_folder, write_sheet
from tests.papers import drawn, owner, photo, tablecloth
from tests.phones import Table


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path / "games")


@pytest.fixture
def ann(table):
    table.upload(photo("ann"))
    return table.ids[0]


def owners(table):
    return sorted(owner(sheet) if sheet else "failed" for sheet in table.sheets)


def test_undoing_a_tables_photo_stops_at_anyones_correction(table):
    undo = table.upload(photo("ann", "bob")).json["undo"]
    correction = table.edit("count", table.ids[1], name="bonus", by=2)
    refused = table.send(undo)
    assert (refused.status_code, owners(table)) == (409, ["ann", "bob"])
    assert "corrected Sheet 2" in refused.json["error"]
    table.send(correction)
    redo = table.send(undo).json["undo"]
    assert owners(table) == []
    table.send(redo)
    assert owners(table) == ["ann", "bob"]


@pytest.mark.parametrize(
    ("op", "mine", "theirs"),
    [
        ("count", {"name": "bonus", "by": 1}, {"name": "bonus", "by": 3}),
        ("track", {"at": "A1", "piece": "N-S"}, {"at": "A1", "piece": "NE-S"}),
        ("barrier", {"edge": "A1-A2", "on": True}, {"edge": "A1-A2", "on": False}),
        ("player", {"name": "Ann"}, {"name": "Anna"}),
        ("title", {"name": "Friday"}, {"name": "Saturday"}),
        ("players", {"count": 3}, {"count": 4}),
    ],
)
def test_undo_stops_only_at_a_later_change_to_the_same_thing(table, ann, op, mine, theirs):
    start = table.sheets[0], table.game.notes
    undo, later = table.edit(op, ann, **mine), table.edit(op, ann, **theirs)
    table.edit("count", ann, name="penalty", by=1)
    before = table.game.version
    assert (table.send(undo).status_code, table.game.version) == (409, before)
    assert [table.send(steps).status_code for steps in (later, undo)] == [200, 200]
    assert (replace(table.sheets[0], penalty=0), table.game.notes) == start


def test_two_phones_that_make_one_correction_make_it_once(table, ann):
    one_more = {"op": "count", "sheet": ann, "name": "bonus", "by": 1, "was": 0}
    first, second = table.send([one_more]).json, table.send([one_more]).json
    assert (first["did"], second["did"], second["undo"]) == ("Sheet 1: bonus from 0 to 1", "", [])
    assert table.send([one_more | {"by": 2}]).status_code == 409
    assert table.sheets[0].bonus == 1


def test_a_list_of_edits_is_applied_whole_or_not_at_all(table, ann):
    edits = [
        {"op": "player", "sheet": ann, "name": "Ann"},
        {"op": "engine", "sheet": ann, "die": 9, "on": True},
    ]
    assert (table.send(edits).status_code, table.sheets) == (400, [drawn("ann")])


def test_a_repeated_request_applies_once_even_after_a_restart(table, ann):
    key = {"Idempotency-Key": "k"}
    replies = []
    for _ in range(2):
        replies.append(
            (
                table.send([{"op": "count", "sheet": ann, "name": "bonus", "by": 1}], "k").json,
                table.upload(photo("bob"), "k", retakes="").json,
                table.client.post(f"{table.url}/sheets", headers=key).location,
                table.client.post("/games", headers=key).location,
            )
        )
        table.restart()
    assert replies[0] == replies[1]
    assert ([sheet.bonus for sheet in table.sheets], len(table.store.games())) == ([1, 0, 0], 2)


def test_photographing_again_keeps_every_correction_and_can_be_undone(table, ann):
    table.edit("count", ann, name="bonus", by=4)
    table.edit("track", ann, at=str(min(drawn("ann").tracks)), piece="")
    table.edit("player", ann, name="Ann")
    corrected = table.sheets
    for take in (2, 1):
        undo = table.upload(photo("ann", take=take), replaces=table.ids[0]).json["undo"]
        assert table.sheets == corrected
    assert [step["op"] for step in undo] == ["restore", "remove"]
    assert (table.send(undo).status_code, table.sheets) == (200, corrected)


def test_an_edit_and_an_open_page_follow_their_sheet_to_its_retake(table, ann):
    (retake,) = table.upload(photo("ann", take=2), replaces=ann).json["sheets"]
    table.edit("count", ann, name="bonus", by=1, was=0)
    assert table.sheets[0].bonus == 1
    assert table.client.get(f"{table.url}/sheets/{ann}").location == retake


def test_another_paper_in_a_sheets_place_gets_only_its_name_and_cards(table, ann):
    table.edit("count", ann, name="bonus", by=4)
    table.edit("count", ann, name="deliveries", by=1)
    table.upload(photo("bob"), replaces=ann)
    assert table.sheets == [replace(drawn("bob"), bonus=4, doubts=(SWAPPED,))]


@pytest.mark.parametrize("first", ["ann", "ann!"])
def test_a_mistaken_retake_that_is_undone_ties_no_papers_together(table, first):
    table.upload(photo("cy", first))
    before = owners(table)
    table.send(table.upload(photo("bob"), replaces=table.ids[1]).json["undo"])
    table.upload(photo("bob"))
    assert (owners(table), table.game.game.warnings) == (sorted([*before, "bob"]), ())


def test_picking_up_another_rows_paper_replaces_nobody(table):
    table.upload(photo("ann", "bob"))
    table.upload(photo("ann"), replaces=table.ids[1])
    assert table.sheets == [drawn("ann"), drawn("bob")]


def test_a_player_whose_failed_row_was_given_to_another_can_still_come_in(table):
    table.upload(photo("ann", "bob!"))
    table.upload(photo("cy"), replaces=table.ids[1])
    table.upload(photo("bob"))
    assert (owners(table), table.game.game.warnings) == (["ann", "bob", "cy"], ())


def test_an_older_photo_never_takes_marks_away_in_silence(table, ann):
    table.send(table.upload(photo("ann+")).json["undo"])
    table.upload(photo("ann+"))
    table.upload(photo("ann"))
    assert table.sheets == [replace(drawn("ann"), bonus=5)]
    table.upload(photo("ann", take=2))
    (sheet,) = table.sheets
    assert (sheet.bonus, [doubt.where for doubt in sheet.doubts]) == (5, ["bonus"])


def test_a_sheet_that_is_tapped_in_beside_its_photo_is_asked_about(table, ann):
    table.edit("add", unfinished=True)
    typed = table.ids[1]
    table.send(
        [
            {"op": "track", "sheet": typed, "at": str(at), "piece": str(p)}
            for at, p in drawn("ann").tracks.items()
        ]
    )
    table.edit("confirm", typed, where="sheet", why=table.sheets[1].doubts[0].why)
    assert "one piece of paper, twice?" in table.words


def test_nobody_wins_while_a_name_is_there_twice(table):
    table.upload(photo("ann", "bob"))
    table.send([{"op": "player", "sheet": sheet, "name": "Ann"} for sheet in table.ids])
    assert "Ann leads" in table.words


def test_the_main_button_knows_a_paper_again_also_within_a_table(table, ann):
    table.edit("count", ann, name="bonus", by=4)
    assert table.upload(photo("ann", take=2)).json["notes"] == ["Sheet 1 was here already"]
    table.upload(photo("ann", "bob"))
    table.upload(photo("bob"))
    assert table.sheets == [replace(drawn("ann"), bonus=4), drawn("bob")]
    assert not table.game.game.warnings


def test_the_same_marks_in_another_hand_are_another_player(table, ann):
    table.upload(photo("copycat"))
    assert (table.sheets, table.game.game.warnings) == ([drawn("ann")] * 2, ())


def test_a_retake_replaces_a_failed_row_and_a_failure_replaces_nothing(table):
    table.upload(photo("ann", "bob!"))
    assert owners(table) == ["ann", "failed"]
    assert table.client.get(f"{table.url}/sheets/{table.ids[1]}.jpg").mimetype == "image/jpeg"
    table.upload(photo("ann!", "bob"))
    assert owners(table) == ["ann", "bob"]


@pytest.mark.parametrize(("answer", "left"), [("merge", 1), ("apart", 2)])
def test_a_sheet_that_was_typed_in_and_then_photographed_is_asked_about(table, answer, left):
    table.upload(json.dumps(replace(drawn("ann"), bonus=2, player="Ann").to_data()).encode())
    table.upload(photo("ann"))
    older, newer = table.ids
    assert ("one piece of paper, twice?" in table.words, table.game.is_decided) == (True, False)
    undo = table.edit(answer, newer, other=older, on=True)
    assert (len(table.ids), table.game.is_decided, table.sheets[0].player) == (left, True, "Ann")
    assert table.sheets[0].bonus == 2
    table.send(undo)
    assert (table.ids, table.game.is_decided) == ([older, newer], False)


def test_restoring_a_sheet_never_counts_its_paper_twice(table, ann):
    table.edit("player", ann, name="Ann")
    undo = table.edit("remove", ann)
    assert "restore Ann" in table.upload(photo("ann", take=2)).json["notes"][0]
    assert table.send(undo).status_code == 409
    table.edit("restore", ann)
    assert table.ids == [ann]


def test_nobody_wins_until_all_are_in(tmp_path):
    table = Table(tmp_path, players="")
    table.upload(photo("ann", "bob"))
    for players, words in ((0, "leads"), (3, "1 of 3 sheets is missing"), (1, "2 sheets, but 1 player")):
        table.edit("players", count=players)
        assert (words in table.words, "wins" in table.words.replace("nobody wins", "")) == (True, False)
    assert steamrollers.score(tmp_path).games[0].provisional
    table.edit("players", count=2)
    assert " leads " in table.words
    table.edit("no_cards", on=True)
    assert " wins " in table.words


@pytest.mark.parametrize("how", ["dismissed", "answered", "photographed again"])
def test_a_refusal_stays_until_someone_deals_with_it(table, how):
    table.upload(photo("ann", "cy"))
    for _ in range(2):
        assert table.upload(photo("bob!") if how == "photographed again" else tablecloth()).status_code == 400
    table.restart()
    table.upload(photo("ann"), answers=table.game.contents.open_refusals[0].id)
    (refusal,) = table.game.contents.open_refusals
    assert ("could not be read" in table.words, " leads " in table.words) == (True, True)
    assert table.client.get(f"{table.url}/refusals/{refusal.id}.jpg").mimetype == "image/jpeg"
    if how == "dismissed":
        table.edit("refusal", id=refusal.id, on=False)
    else:
        table.upload(photo("bob"), answers=refusal.id if how == "answered" else "")
    assert " wins " in table.words


def test_a_removed_game_counts_nowhere_and_comes_back_as_it_was(table, ann):
    table.upload(photo("bob"))
    table.edit("remove", ann)
    table.edit("remove_game", on=True)
    assert "nothing to score" in steamrollers.score(table.root)[0].error
    assert table.upload(photo("cy")).status_code == 404
    table.edit("remove_game", on=False)
    assert owners(table) == ["bob"]


def test_a_new_game_never_takes_a_deleted_ones_address(table):
    shutil.rmtree(table.game.contents.folder)
    assert table.client.post("/games").location != table.url
    assert table.client.get(table.url).status_code == 404


def test_downloads_are_named_after_their_game(table, ann):
    table.edit("title", name='Zoë/Bob: "final"')
    named = table.client.get(f"{table.url}/results.csv").headers["Content-Disposition"]
    assert "Zo%C3%AB%20-%20Bob_%20_final_.csv" in named


def test_two_players_of_one_name_get_a_warning(tmp_path):
    for stem, name in (("a", "Ann Lee"), ("b", "ann  lee")):
        write_sheet(tmp_path / f"{stem}.json", player=name)
    assert "2 sheets have the name Ann Lee" in steamrollers.score(tmp_path).warnings[0]


def test_a_poll_that_finds_no_change_scores_and_draws_nothing(table, ann, monkeypatch):
    tags = {
        page: table.client.get(page).headers["ETag"] for page in ("/", table.url, f"{table.url}/sheets/{ann}")
    }

    def statuses():
        return [
            table.client.get(page, headers={"If-None-Match": tag}).status_code for page, tag in tags.items()
        ]

    with monkeypatch.context() as patch:
        patch.delattr(SavedGame, "results")
        patch.delattr("steamrollers.web.game_pages.page")
        assert statuses() == [304] * 3
    write_sheet(table.game.contents.folder / "Sheet 1.json", deliveries=7)
    table.store.rescan()
    assert statuses() == [200] * 3


def test_the_home_page_is_paged_and_searched(tmp_path):
    for n in range(40):
        write_sheet(tmp_path / f"game #{n}/a.json", player="Zoë" if n == 7 else "Bob")
    client = Table(tmp_path).client
    assert client.get("/").text.count('id="last-') == 1 + 3  # the last results, which the list leaves out
    pages = ("/", "/?page=2", "/?page=9", "/?q=ZOË", "/?q=bob+game+%2339", "/?q=<b>")
    assert [client.get(page).text.count('class="card game"') for page in pages] == [30, 7, 0, 1, 1, 0]


def test_a_game_of_the_first_release_keeps_its_address_and_takes_its_requests(tmp_path):
    table = Table(copy_folder(ROOT / "tests/format1/saved", tmp_path / "saved"))
    assert table.url == "/games/e9c653f4bbc13d81"
    (named, failed), before = table.ids, table.sheets
    table.edit("track", named, at="A1", piece="N-S")
    table.edit("count", named, name="bonus", by=2)
    table.edit("remove", failed)
    assert Hex.parse("A1") in table.sheets[0].tracks
    doubts = [{"op": "doubt", "sheet": named, "where": d.where, "why": d.why} for d in before[0].doubts]
    undo_that_a_phone_kept = [
        {"op": "restore", "sheet": failed},
        {"op": "count", "sheet": named, "name": "bonus", "by": -2},
        {"op": "track", "sheet": named, "at": "A1", "piece": str(before[0].tracks.get(Hex.parse("A1"), ""))},
        *doubts,
    ]
    assert (table.send(undo_that_a_phone_kept).status_code, table.sheets) == (200, before)


@pytest.mark.parametrize("failure", ["no sheet", "one of a table's"])
@pytest.mark.parametrize("last", ["a photo", "the number of players"])
def test_failures_are_answered_once_every_players_sheet_is_in(tmp_path, failure, last):
    table = Table(tmp_path, players=3 if last == "a photo" else "")
    table.edit("no_cards", on=True)
    table.upload(photo("ann"))
    table.upload(tablecloth() if failure == "no sheet" else photo("cy", "bob!"))
    table.upload(photo("cy"))
    assert table.words.index("Photograph again") < table.words.index("Standings")
    undo = table.upload(photo("copycat")).json["undo"]
    undo = undo if last == "a photo" else table.edit("players", count=3)
    assert (table.game.is_decided, "Photograph again" in table.words) == (True, False)
    assert not steamrollers.score(tmp_path).games[0].provisional
    refused = table.upload(photo("ann!"))
    assert (refused.status_code, refused.json["is_shown"], table.game.is_decided) == (400, False, True)
    assert (table.send(undo).status_code, "Photograph again" in table.words) == (200, True)


def test_a_failure_on_a_page_is_short_and_names_no_command(table):
    for words in (table.upload(tablecloth()).json["error"], table.words):
        assert ("no sheet" in words, "--pad" in words) == (True, False)


def test_a_full_tie_is_explained(tmp_path):
    for name in ("Ann", "Bob"):
        write_sheet(tmp_path / f"{name}.json", player=name, deliveries=5)
    assert "Ann and Bob tie on 5, with equal engines and equal networks" in Table(tmp_path).words


def test_a_search_needs_no_accents(tmp_path):
    for name in ("Zoë", "Søren"):
        write_sheet(tmp_path / str(len(name)) / "a.json", player=name)
    client = Table(tmp_path).client
    assert [client.get(f"/?q={q}").text.count('id="game-') for q in ("zoe", "soren", "zoa")] == [1, 1, 0]


def test_a_number_field_may_hold_a_point(table):
    assert table.client.get("/pad.json?games=5.0").json["summary"].startswith("5 easy games")
    assert "whole number" in table.client.get("/pad.json?games=2.5").json["error"]
