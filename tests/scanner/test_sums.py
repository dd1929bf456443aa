"""What is made of the row of sums, given what the number network says of its ink."""

from dataclasses import replace

import numpy as np
import pytest

from steamrollers.scanner.read.numbers import SYMBOLS, NoNumber, decode, likeliest, value_of
from steamrollers.scanner.read.witness import with_sums
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.places import Count
from steamrollers.scorer.ranges import total_range
from steamrollers.scorer.score import score
from steamrollers.scorer.written import sums_of
from steamrollers.templates.board import SUMS
from steamrollers.templates.hexes import Hex
from tests.scanner.desk import SHEET

OWN = sums_of(SHEET)
B3 = Hex.parse("B3")
BROKEN = SHEET.with_track(B3, None)
ILLEGIBLE = {NoNumber.UNREADABLE: 1.0}


def witnessed(sheet=SHEET, runners_up=None, **fields):
    """A field is a plain number, or the chances of several."""
    ink = {name: fields.get(name, NoNumber.EMPTY) for name in SUMS}
    ink = {name: own if isinstance(own, dict) else {own: 1.0} for name, own in ink.items()}
    return with_sums(sheet, ink, runners_up or {})


def unclear(sheet, place, *others):
    return replace(sheet, doubts=(Doubt.covering([place], DoubtKind.UNCLEAR, "Unclear.", {place: others}),))


def asked(sheet):
    return [(doubt.where, doubt.kind) for doubt in sheet.doubts]


@pytest.mark.parametrize(
    ("text", "value"),
    [("+10", 10), ("-2", -2), ("2-", -2), ("-", 0), ("#22", 22), ("22#", 22), ("", NoNumber.EMPTY)]
    + [(text, NoNumber.UNREADABLE) for text in ("#", "2#2", "8597", "-2-", "+", "?")],
)
def test_what_a_text_means(text, value):
    assert value_of(text) == value


@pytest.mark.parametrize(("steps", "number"), [("_22__", 2), ("_2_2_", 22), ("--_33", -3)])
def test_a_symbol_is_doubled_only_across_a_blank(steps, number):
    scores = 20.0 * np.eye(len(SYMBOLS))[[SYMBOLS.index(step.strip("_")) for step in steps]].T
    assert likeliest(decode(scores, temperature=1)) == number


def test_sums_that_agree_are_kept_and_raise_nothing():
    assert witnessed(**OWN) == replace(SHEET, written=OWN)
    assert witnessed() == replace(SHEET, written={})


@pytest.mark.parametrize(
    ("fields", "counts"),
    [({"cards": -2}, (13, 0, 2)), ({"cards": 10}, (13, 10, 0)), ({"deliveries": 13}, (13, 0, 0))],
)
def test_a_count_that_stands_only_in_the_sums_is_the_count(fields, counts):
    sheet = witnessed(replace(SHEET, bonus=0, penalty=0, deliveries=13 * ("cards" in fields)), **fields)
    assert ((sheet.deliveries, sheet.bonus, sheet.penalty), sheet.doubts) == (counts, ())


def test_illegible_ink_is_a_doubt_only_where_no_box_is_marked():
    marked = witnessed(replace(SHEET, bonus=1), cards=ILLEGIBLE, deliveries=ILLEGIBLE, total=ILLEGIBLE)
    assert (marked.written, marked.doubts) == (dict.fromkeys(["deliveries", "cards", "total"]), ())
    (doubt,) = witnessed(replace(SHEET, bonus=0, penalty=0), cards=ILLEGIBLE).doubts
    assert set(doubt.places) == {Count("bonus"), Count("penalty")}
    assert not doubt.is_bounded


def test_an_unclear_count_is_not_reported_and_counts_only_with_a_doubt():
    sheet = witnessed(replace(SHEET, deliveries=0), deliveries={13: 0.7, 18: 0.3})
    assert (sheet.written, sheet.deliveries) == ({"deliveries": None}, 13)
    assert asked(sheet) == [("deliveries", "unexplained")]


def test_a_speck_that_is_a_dash_or_nothing_is_no_doubt():
    assert asked(witnessed(replace(SHEET, penalty=0), cards={0: 0.4, NoNumber.EMPTY: 0.6})) == []


def test_the_expected_number_chooses_between_readings_and_never_supplies_one():
    assert witnessed(total={22: 0.5, 27: 0.5}).written == {"total": 22}
    assert witnessed(total={22: 0.1, 27: 0.9}).written == {"total": None}
    assert witnessed(total={22: 0.05, NoNumber.UNREADABLE: 0.95}).written == {"total": None}


def test_a_part_that_agrees_settles_only_a_doubt_that_would_have_changed_it():
    doubtful = unclear(SHEET, Count("deliveries"), 12, 14)
    assert asked(witnessed(doubtful, deliveries=13)) == []
    assert asked(witnessed(doubtful, links=OWN["links"])) == [("deliveries", "unclear")]
    assert asked(witnessed(doubtful, deliveries={13: 0.6, 12: 0.4})) == [("deliveries", "unclear")]
    assert asked(witnessed(unclear(SHEET, B3, ""), **OWN)) == []
    assert asked(witnessed(unclear(SHEET, Hex.parse("A7"), "N-S"), **OWN)) == [("A7", "unclear")]


def test_a_part_that_differs_is_one_doubt_and_the_drawing_decides():
    sheet = witnessed(**OWN | {"links": OWN["links"] + 1, "total": 23})
    (doubt,) = sheet.doubts
    assert (doubt.where, doubt.kind, score(sheet).total) == ("sheet", "sum", 22)
    assert doubt.why == f"You wrote {OWN['links'] + 1} links; I count {OWN['links']}."


def test_a_count_that_differs_is_doubted_at_its_boxes():
    sheet = witnessed(deliveries=15)
    assert (asked(sheet), sheet.deliveries, total_range(sheet)) == ([("deliveries", "sum")], 13, (22, 24))


@pytest.mark.parametrize("is_doubted", [True, False])
def test_a_difference_points_at_the_one_hex_that_would_explain_it(is_doubted):
    sheet = witnessed(unclear(BROKEN, B3, "N-S") if is_doubted else BROKEN, {B3: ["N-S"]}, **OWN)
    assert asked(sheet) == [("B3", "sum")]
    assert total_range(sheet) == (20, 22)


def test_right_parts_with_a_wrong_total_are_no_doubt_but_a_lone_wrong_total_is():
    assert asked(witnessed(**OWN | {"total": 32})) == []
    assert asked(witnessed(total=32)) == [("sheet", "sum")]


def test_a_count_that_stands_only_in_the_sums_is_checked_against_the_total():
    sheet = witnessed(replace(SHEET, penalty=0), **OWN | {"cards": 2})  # its minus was left out
    assert (asked(sheet), total_range(sheet)) == ([("sheet", "sum")], (22, 26))


def test_a_total_that_includes_untold_cards_is_read_though_it_is_far_off():
    sheet = witnessed(replace(SHEET, penalty=0), total={47: 0.99, NoNumber.EMPTY: 0.002, 471: 0.008})
    assert (sheet.written, asked(sheet), total_range(sheet)) == ({"total": 47}, [("sheet", "sum")], (24, 47))


def test_a_total_that_is_unclear_but_surely_another_is_a_doubt():
    assert asked(witnessed(total={34: 0.6, 39: 0.39, NoNumber.UNREADABLE: 0.01})) == [("sheet", "sum")]


def test_cards_that_stand_only_in_an_illegible_field_may_be_any_count():
    assert total_range(witnessed(replace(SHEET, penalty=0), cards=ILLEGIBLE)) == (24 - 10, 24 + 15)


def test_an_illegible_total_is_a_doubt_if_it_may_hold_cards_that_stand_nowhere_else():
    assert asked(witnessed(replace(SHEET, penalty=0), total=ILLEGIBLE)) == [("sheet", "sum")]
    assert asked(witnessed(replace(SHEET, penalty=0), cards=0, total=ILLEGIBLE)) == []


def test_a_lone_stroke_for_cards_may_be_a_slash_unless_the_total_bears_it_out():
    no_cards = replace(SHEET, penalty=0)
    assert asked(witnessed(no_cards, cards=1)) == [("bonus", "unexplained")]
    assert asked(witnessed(no_cards, cards=1, total=25)) == []


def test_a_total_with_no_marks_is_the_score_and_is_asked_about():
    sheet = witnessed(replace(SHEET, tracks={}, deliveries=0, bonus=0, penalty=0), total=31)
    assert (score(sheet).total, asked(sheet)) == (31, [("sheet", "sum")])
