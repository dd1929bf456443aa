"""Written sums in sheet files, results, edits and standings."""

import json
from dataclasses import replace

import pytest

import steamrollers
from steamrollers.exceptions import SteamrollersError
from steamrollers.messages import DoubtMsg
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.edits import apply_edit, carry_over_corrections, is_improved
from steamrollers.scorer.places import Count, WholeSheet
from steamrollers.scorer.sheet import Sheet, load_sheet
from steamrollers.scorer.written import players_count, sums_of
from steamrollers.templates.hexes import Hex
from tests.helpers import RULES_22, run, write_sheet

SHEET = load_sheet(RULES_22)
OWN = sums_of(SHEET)


def scored(**written):
    (result,) = steamrollers.score(replace(SHEET, written=written))
    return result


def with_a_sum_doubt(sheet, place, field):
    why = DoubtMsg.SUM_UNCLEAR(field=field, read=0)
    return replace(sheet, doubts=(Doubt.covering([place], DoubtKind.SUM, why, {}),))


def test_written_numbers_go_through_the_json_and_the_saved_file_and_change_no_score(tmp_path):
    written = {"deliveries": 30, "cards": None, "total": -1}
    path = write_sheet(tmp_path / "game" / "ann.json", **SHEET.to_data(), written=written)
    (result,) = json.loads(run("score", path, "--json", "--save", tmp_path / "saved").stdout)["results"]
    assert (result["written"], result["sheet"]["written"], result["score"]["total"]) == (written, written, 22)
    assert [result.written for result in steamrollers.score(tmp_path / "saved")] == [written]


@pytest.mark.parametrize("written", [{"totl": 3}, {"total": "many"}, {"total": 1.5}, {"total": 10**9}, [22]])
def test_a_wrong_written_is_refused_by_name(written):
    with pytest.raises(SteamrollersError, match="written"):
        Sheet.from_data({"written": written})


@pytest.mark.parametrize(
    ("written", "words"),
    [
        (OWN, "22  matches your own sum"),
        ({"links": OWN["links"]}, "22  matches what you wrote"),
        ({"total": None}, "22  your own sum could not be read"),
        ({"links": 6}, "; you wrote 6 links"),
        (OWN | {"total": 32}, "Your parts are all right, but they add up to 22, not 32."),
    ],
)
def test_the_breakdown_says_how_the_sums_compare(written, words):
    assert words in scored(**written).text()


@pytest.mark.parametrize("written", [{}, {"cards": -2}, {"links": 6, "total": 22}])
def test_no_match_is_claimed_without_a_second_witness_or_with_a_part_that_differs(written):
    assert "matches" not in scored(**written).text()


@pytest.mark.parametrize(
    ("bonus", "penalty", "wrote", "change"),
    [(0, 0, -2, ("penalty", 2)), (3, 1, 5, ("bonus", 6)), (0, 2, 4, ("bonus", 6)), (3, 0, -1, ("penalty", 4))],
)
def test_one_count_changes_for_the_cards_to_agree(bonus, penalty, wrote, change):
    sheet = replace(SHEET, bonus=bonus, penalty=penalty, written={"cards": wrote})
    place, count = players_count(sheet, "cards")
    assert (place.name, count) == change
    assert sums_of(sheet.with_count(place.name, count))["cards"] == wrote


def undone(corrected):
    sheet = corrected.sheet
    for edit in corrected.undo:
        sheet = apply_edit(sheet, edit).sheet
    return sheet


def test_a_correction_anywhere_that_meets_the_sum_settles_its_doubt_until_it_is_undone():
    broken = replace(SHEET.with_track(Hex.parse("B3"), None), written=OWN)
    broken = with_a_sum_doubt(broken, WholeSheet(), "links")
    assert apply_edit(broken, {"op": "track", "at": "A7", "piece": "N-S"}).sheet.doubts
    mended = apply_edit(broken, {"op": "track", "at": "B3", "piece": "N-S"})
    assert (mended.sheet, undone(mended)) == (replace(SHEET, written=OWN), broken)


def test_a_retake_after_the_sums_were_written_is_kept_with_its_new_doubt():
    before = replace(SHEET, written={})
    after = with_a_sum_doubt(replace(SHEET, written={"deliveries": 15}), Count("deliveries"), "deliveries")
    merged = carry_over_corrections(before, before, after)
    assert (merged, is_improved(before, merged)) == (after, True)


@pytest.mark.parametrize("text", ["x", "2.5", "1e3", "9" * 50])
def test_a_typed_total_must_be_a_whole_number(text):
    with pytest.raises(SteamrollersError, match="whole number"):
        apply_edit(SHEET, {"op": "total", "total": text})


def test_the_first_marks_do_not_silently_replace_a_bare_total():
    bare = Sheet.from_data({"written": {"total": 2}})
    assert apply_edit(bare, {"op": "count", "name": "penalty", "by": 1}).sheet.bare_total == 2
    begun = apply_edit(bare, one_more := {"op": "count", "name": "deliveries", "by": 1})
    assert ([doubt.kind for doubt in begun.sheet.doubts], undone(begun)) == (["sum"], bare)
    assert apply_edit(begun.sheet, one_more).sheet.doubts == ()


def test_a_bare_total_is_ranked_and_is_on_no_map():
    hard = replace(SHEET, map=Sheet.from_data({"map": "lakeside"}).map, tracks={}, deliveries=20, player="Ann")
    (game,) = steamrollers.score(hard, {"written": {"total": 31}, "player": "Bob"}).games
    assert [(result.player, result.score.total) for result in game.standings] == [("Bob", 31), ("Ann", 20)]
    assert (game.provisional, game.warnings) == (False, ())


def test_a_tie_with_a_bare_total_has_no_winner_until_its_engine_is_known():
    bare = {"written": {"total": 22}, "player": "Bob"}
    (game,) = steamrollers.score(SHEET, bare).games
    assert (game.provisional, game.winner_is_sure, game.tie_breaks) == (True, False, [])
    (game,) = steamrollers.score(SHEET, bare | {"engine": [1, 2, 3, 4, 5, 6]}).games
    assert (game.provisional, game.standings[0].player, game.standings[0].score.total) == (False, "Bob", 22)
