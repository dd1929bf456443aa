"""A total's range, over doubts that are settled together and one by one."""

from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import steamrollers
from steamrollers.render.breakdown import describe_doubts, doubt_summary
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.edits import apply_edit
from steamrollers.scorer.places import Count, Engine
from steamrollers.scorer.ranges import total_range
from steamrollers.scorer.score import score
from steamrollers.scorer.sheet import Sheet, load_sheet
from steamrollers.templates.hexes import PIECES, Edge, Hex
from tests.helpers import CLASSIC, RULES_22, sheets

SHEET = load_sheet(RULES_22)
TRACK_HEXES = [at for at in CLASSIC.region_of if at not in CLASSIC.cities]
B2, B3 = Hex.parse("B2"), Hex.parse("B3")


def hidden(*places, **could_be):
    rivals = {Count(name): counts for name, counts in could_be.items()}
    return Doubt.covering([*places, *rivals], DoubtKind.HIDDEN, f"Glare at {places[0]}.", rivals)


def without(sheet, *hexes):
    return replace(sheet, tracks={at: piece for at, piece in sheet.tracks.items() if at not in hexes})


@given(sheets(), st.sampled_from(CLASSIC.edges), st.sampled_from(CLASSIC.edges))
def test_the_range_is_that_of_trying_every_way(sheet, pair, barrier):
    hexes = [at for at in pair if at in TRACK_HEXES]
    totals = []
    for pieces, is_blocked in product(product([None, *PIECES], repeat=len(hexes)), (False, True)):
        tried = replace(
            sheet, barriers=sheet.barriers | {barrier} if is_blocked else sheet.barriers - {barrier}
        )
        for at, piece in zip(hexes, pieces, strict=True):
            tried = tried.with_track(at, piece)
        totals.append(score(tried).total)
    assert total_range(replace(sheet, doubts=(hidden(*hexes), hidden(barrier)))) == (min(totals), max(totals))


@given(sheets(), st.integers(3, len(TRACK_HEXES)), st.integers(0, 20))
def test_the_range_holds_the_true_total_however_much_is_hidden(sheet, count, start):
    hexes = TRACK_HEXES[start:][:count]
    lowest, highest = total_range(replace(without(sheet, *hexes), doubts=(hidden(*hexes),)))
    assert lowest <= score(sheet).total <= highest


def test_two_hexes_that_only_together_make_a_link_each_say_so():
    sheet = replace(without(SHEET, B2, B3), doubts=(hidden(B2), hidden(B3)))
    assert total_range(sheet).highest >= 22 > score(sheet).total
    assert "With the other doubts, it could change the total." in str(describe_doubts(sheet)[-1].words)
    assert "taken together, the total is from 20 to" in str(doubt_summary(sheet)[0])


@given(sheets(), st.sampled_from(CLASSIC.edges))
def test_a_doubt_is_said_to_change_nothing_only_if_it_cannot(sheet, pair):
    if not set(pair) <= set(TRACK_HEXES):
        return
    shown = {
        doubt.place: words
        for doubt, _, words in describe_doubts(replace(sheet, doubts=tuple(map(hidden, pair))))
    }
    for other in (None, *PIECES) if "cannot change" in str(shown[pair.one]) else ():
        tried = (sheet.with_track(pair.other, other).with_track(pair.one, piece) for piece in (None, *PIECES))
        assert len({score(each).total for each in tried}) == 1


def test_counts_and_engine_boxes_move_it_each_in_its_own_direction():
    doubt = hidden(Engine(2), Engine(3), deliveries=[12, 15], penalty=[2, 3])
    assert total_range(replace(SHEET, doubts=(doubt,))) == (22 - 1 - 1 - 1, 22 + 1 + 2)


def test_a_correction_settles_its_own_place_and_the_range_follows_and_undo_brings_both_back():
    start = replace(without(SHEET, B2, B3), doubts=(hidden(B2, B3, Engine(2), Engine(4), deliveries=[13, 14]),))
    edits = [
        {"op": "track", "at": "B2", "piece": str(SHEET.tracks[B2])},
        {"op": "engine", "die": 4, "on": True},
        {"op": "track", "at": "B3", "piece": "N-S"},
        {"op": "engine", "die": 2, "on": False},
    ]
    sheet, undos, headings = start, [], []
    for edit in edits:
        sheet, undo, _ = apply_edit(sheet, edit)
        undos, headings = undo + undos, [*headings, str(describe_doubts(sheet)[0].heading)]
    assert headings == ["B3, engine and deliveries"] * 2 + ["engine and deliveries", "deliveries"]
    assert total_range(sheet) == (22, 23)
    for step in undos:
        sheet = apply_edit(sheet, step).sheet
    assert sheet.to_data() == start.to_data()


def test_the_totals_that_the_first_release_froze_into_a_doubt_are_not_shown():
    why = "This hex is covered, in glare or out of the picture. It was read as N-S."
    doubt = {"where": "B3", "why": f"{why} With any piece there, the total would still be 33."}
    sheet = Sheet.from_data(SHEET.to_data() | {"doubts": [doubt]})
    assert str(describe_doubts(sheet)[0].words) == f"{why} The total could be from 20 to 22; as read it is 22."


def test_pieces_that_share_one_slight_doubt_are_no_reason_for_a_new_photo():
    slight = replace(hidden(*TRACK_HEXES[:6]), kind=DoubtKind.UNCLEAR)
    assert doubt_summary(replace(SHEET, doubts=(slight,))) == []


def test_many_places_advise_a_new_photo():
    assert doubt_summary(replace(SHEET, doubts=(hidden(*TRACK_HEXES[:5]),))) == []
    assert "new photo is quicker" in str(doubt_summary(replace(SHEET, doubts=(hidden(*TRACK_HEXES[:6]),)))[0])


@pytest.mark.parametrize(
    ("rival", "doubt", "is_sure"),
    [
        (10, hidden(B3), True),
        (11, hidden(B3), False),
        (13, hidden(Hex.parse("A7")), True),
        (0, Doubt("sheet", "It is blurred."), False),
    ],
)
def test_a_game_says_when_no_doubt_can_change_its_winner(rival, doubt, is_sure):
    results = steamrollers.score(replace(SHEET, doubts=(doubt,)), replace(SHEET, deliveries=rival))
    assert ("None of the doubts can change the winner." in results.games[0].remarks) == is_sure
    assert results.to_data()["games"][0]["winner_is_sure"] == is_sure
    assert results.to_data()["results"][1]["total_range"] == [9 + rival] * 2


@pytest.mark.parametrize(
    "keys",
    [
        {"also": "B4"},
        {"also": [4]},
        {"could_be": []},
        {"could_be": {"B3": ["N-N"]}},
        {"could_be": {"bonus": [-1]}},
    ],
)
def test_a_malformed_doubt_is_named(keys):
    with pytest.raises(steamrollers.SteamrollersError, match=f"doubts, {next(iter(keys))}"):
        Sheet.from_data({"doubts": [{"where": "B3", "why": "Look."} | keys]})


def test_a_doubt_about_a_place_that_is_not_on_the_map_changes_nothing():
    doubt = hidden(Hex.parse("L12"), Hex.parse("C2"), Edge.parse("K1-L1"))
    assert total_range(replace(SHEET, doubts=(doubt,))) == (22, 22)
