import pytest

from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.edits import apply_edit
from steamrollers.scorer.places import Count, Engine, WholeSheet
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.hexes import Edge, Hex

PLACES = [Hex.parse("C4"), Edge.parse("C4-D4"), Engine(), Engine(3), Count("bonus"), WholeSheet()]


@pytest.mark.parametrize("place", PLACES, ids=repr)
def test_kind_and_place_survive_a_sheet_file_whatever_the_words(place):
    doubt = Doubt.covering([place], DoubtKind.HIDDEN, "Ein Würfel liegt darauf.", {})
    (read,) = Sheet.from_data({"doubts": [doubt.to_data()]}).doubts
    assert (read, read.kind, read.place) == (doubt, "hidden", place)


@pytest.mark.parametrize(
    ("where", "why", "kind", "place"),
    [
        ("engine", "Engine box 4 is unclear. It was read as marked.", "unclear", Engine(4)),
        ("engine", "Engine box 2 is covered, in glare or out of the picture.", "hidden", Engine(2)),
        ("B3", "Track here seems to be scribbled out, or covered.", "scribbled", Hex.parse("B3")),
        ("penalty", "No box is left, so there may be more points than boxes.", "full", Count("penalty")),
        ("the corner", "Ask Bob.", "other", WholeSheet()),
    ],
)
def test_a_doubt_of_the_first_release_gets_its_kind_and_place_from_its_words(where, why, kind, place):
    sheet = Sheet.from_data({"doubts": [{"where": where, "why": why}]})
    assert [(d.where, d.why, d.kind, d.place) for d in sheet.doubts] == [(where, why, kind, place)]
    assert apply_edit(sheet, {"op": "confirm", "where": where, "why": why})[0].doubts == ()


def test_an_engine_tap_settles_the_doubt_about_its_box_by_place_and_not_by_words():
    doubts = [
        Doubt.covering([Engine(box)], DoubtKind.UNCLEAR, f"Look at the {box}.", {}).to_data() for box in (2, 5)
    ]
    sheet, undo, _ = apply_edit(Sheet.from_data({"doubts": doubts}), {"op": "engine", "die": 2, "on": True})
    assert [doubt.place for doubt in sheet.doubts] == [Engine(5)]
    for step in undo:
        sheet = apply_edit(sheet, step).sheet
    assert {doubt.place for doubt in sheet.doubts} == {Engine(2), Engine(5)}
