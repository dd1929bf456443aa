"""Numbers in the row of sums and in the boxes, read from simulated photos."""

from dataclasses import replace

import numpy as np
import pytest

from simulator.handwriting import Handwriting
from simulator.invented_pads import played_on
from simulator.paper import PENS
from simulator.scenes import snap
from simulator.written import DOUBTFUL_WRITING, WRITTEN
from steamrollers.messages import DoubtMsg
from steamrollers.scanner.learn.layout_file import draft_from_layout
from steamrollers.scorer.places import Count
from steamrollers.scorer.ranges import possible_marks, total_range
from steamrollers.scorer.score import score
from steamrollers.scorer.written import legible, sums_of
from steamrollers.templates.format1 import Format1
from steamrollers.templates.format2 import Format2
from steamrollers.templates.format2.layout import BOXES, SUM_FIELDS
from steamrollers.templates.geometry import Rect
from steamrollers.templates.learnt_pad import pad_bytes, pad_data, parse_pad
from tests.helpers import SMALL_PHOTO, marks
from tests.other_pads import invented
from tests.scanner.desk import SHEET, Desk
from tests.scanner.judging import assert_mostly_sure, assert_not_silently_wrong, doubted_places

NO_CARDS = replace(SHEET, bonus=0, penalty=0)


@pytest.fixture
def read_file(read_with_sums):
    return read_with_sums


@pytest.mark.parametrize("page_format", [Format1, Format2])
def test_a_whole_row_of_sums_is_read(tmp_path, read_file, page_format):
    desk = Desk(tmp_path, read_file, page_format)
    sheet = desk.write(more=desk.hand.add_up(sums_of(SHEET))).read()
    assert sheet == replace(SHEET, written=sums_of(SHEET))


@pytest.mark.parametrize(
    ("drawn", "fields", "total"),
    [
        (NO_CARDS, {"cards": "-2"}, 22),
        (NO_CARDS, {"cards": "2-"}, 22),
        (NO_CARDS, {"cards": "+10"}, 34),
        (replace(SHEET, deliveries=0), {"deliveries": "13"}, 22),
        (NO_CARDS, {"cards": "-"}, 24),
    ],
)
def test_a_count_that_stands_only_in_the_sums(desk, drawn, fields, total):
    sheet = desk.write(drawn, desk.hand.add_up(fields)).read()
    assert (score(sheet).total, sheet.written.keys()) == (total, fields.keys())
    assert bool(sheet.doubts) == (None in sheet.written.values())


@pytest.mark.parametrize(("name", "rows_down"), [("cards", 0.8), ("cards", -1.1), ("deliveries", 0.8)])
def test_a_count_that_is_written_outside_its_field_is_a_doubt(desk, name, rows_down):
    room = desk.hand.room_for(name).moved((0, rows_down * SUM_FIELDS[name].height))
    drawn = NO_CARDS if name == "cards" else replace(SHEET, deliveries=0)
    sheet = desk.write(drawn, desk.hand.writing.write("12", room)).read()
    assert {str(place) for place in doubted_places(sheet)} >= (
        {"bonus", "penalty"} if name == "cards" else {name}
    )
    assert {doubt.kind for doubt in sheet.doubts} == {"unexplained"}


@pytest.mark.parametrize("points", [4, 0])
def test_card_points_in_the_first_bonus_box(desk, points):
    sheet = desk.write(NO_CARDS, desk.hand.number(points, BOXES["bonus"][0])).read()
    assert marks(sheet) == replace(NO_CARDS, bonus=points)


@pytest.mark.parametrize("numbers", [[3, 4, 2, 4], [3, 7, 9, 13]], ids=["each delivery", "running totals"])
def test_deliveries_as_numbers_are_counted_and_asked_about(desk, numbers):
    boxes = zip(numbers, BOXES["deliveries"], strict=False)
    sheet = desk.write(replace(SHEET, deliveries=0), [s for n, box in boxes for s in desk.hand.number(n, box)])
    (doubt,) = (sheet := sheet.read()).doubts
    assert (marks(sheet), doubt.where, doubt.kind) == (SHEET, "deliveries", "numbers")


@pytest.mark.parametrize("marked", [0, 9, 30])
def test_a_number_in_the_next_box_may_be_the_total_or_add_to_the_marks(desk, marked):
    number = desk.hand.number(4 if marked else 20, BOXES["deliveries"][marked])
    sheet = desk.write(replace(SHEET, deliveries=marked), number).read()
    assert {doubt.where for doubt in sheet.doubts} == {"deliveries"}
    counts = possible_marks(sheet, sheet.doubts)[Count("deliveries")]
    assert min(counts) <= (marked or 20) and max(counts) >= (marked + 4 if marked else 20)


@pytest.mark.parametrize(("marked", "number"), [(9, 4), (13, 13)], ids=["the last delivery", "the total"])
def test_a_number_after_the_marks_is_counted_and_asked_about(desk, marked, number):
    written = desk.hand.number(number, BOXES["deliveries"][marked])
    sheet = desk.write(replace(SHEET, deliveries=marked), written).read()
    (doubt,) = sheet.doubts
    assert (marks(sheet), doubt.kind) == (SHEET, "numbers")
    assert f"numbers: {number}." in str(doubt.message)


def test_a_number_in_an_engine_box_may_be_the_power(desk):
    sheet = desk.write(replace(SHEET, engine=frozenset()), desk.hand.number(5, BOXES["engine"][0])).read()
    assert DoubtMsg.INK_BY_ENGINE.code in [doubt.message.code for doubt in sheet.doubts]
    assert total_range(sheet).highest >= score(replace(SHEET, engine=frozenset(range(1, 6)))).total


def test_a_thumb_on_the_cards_field_is_a_doubt_where_no_card_box_is_marked(desk):
    desk.write(NO_CARDS, desk.hand.add_up({"cards": "+6"}))
    desk.paper.place("thumb", np.array(SUM_FIELDS["cards"].centre))
    sheet = desk.read()
    assert sheet.written["cards"] is None
    assert "bonus" in [doubt.where for doubt in sheet.doubts]


def test_each_way_of_writing(read_simulated):
    readings = {name: read_simulated(seed, name, size=SMALL_PHOTO) for seed, name in enumerate(WRITTEN)}
    assert_mostly_sure({name: readings[name] for name in readings if name not in DOUBTFUL_WRITING}, 2, 1)
    for name in DOUBTFUL_WRITING:
        assert_not_silently_wrong(*readings[name], name)
    assert "sum" in [doubt.kind for doubt in readings["miscounted"][0].doubts]
    read, written = (
        {(name, *field) for name, sheets in readings.items() for field in legible(sheets[n]).items()}
        for n in range(2)
    )
    assert len(read - written) <= 1 and len(read & written) >= 0.9 * len(written)


@pytest.mark.parametrize(("style", "field"), [("atlas", Rect(78, 185, 55, 18)), ("wash", Rect(15, 100, 9, 18))])
def test_a_field_that_is_marked_on_a_learnt_pad_gives_its_cards(tmp_path, read_file, style, field):
    pad, rng = invented(style, 1), np.random.default_rng(1)
    layout = pad.layout_data
    layout["pages"][0]["sheets"][0]["sums"] = {"cards": field, "total": field.moved((0, -field.height))}
    taught = parse_pad(pad_data(pad_bytes(draft_from_layout(pad.image, layout, "Invented").pad)))
    paper, drawn = played_on(pad, rng, pen="blue")
    upright = Handwriting(rng, untidiness=0.3).write("-3", Rect(-8, -2.5, 16, 5))
    turn = np.array([[0, 1], [-1, 0]]) if pad.design.plan.is_turned else np.eye(2)
    paper.write([stroke @ turn + field.centre for stroke in upright], PENS["blue"])
    (read,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO), pads=[taught])
    assert marks(read) == replace(drawn, penalty=3)
    is_asked = any(doubt.message.code == DoubtMsg.SUM_GUESSED.code for doubt in read.doubts)
    assert read.written == {"cards": None if is_asked else -3}
