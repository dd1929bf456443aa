"""What cannot be read must say so, and name the place."""

from dataclasses import replace

import numpy as np
import pytest

from simulator.paper import HIGHLIGHTS, PENS, Paper, Pen
from simulator.strokes import chaikin, fit_to_rect, glyph, scribble, tally
from steamrollers.messages import DoubtMsg
from steamrollers.scorer.ranges import total_range
from steamrollers.scorer.score import find_links, score
from steamrollers.scorer.sheet import Failure
from steamrollers.templates.board import COUNTS, Blank
from steamrollers.templates.design import Caption
from steamrollers.templates.format1 import Format1
from steamrollers.templates.format2 import Format2
from steamrollers.templates.format2.layout import BOXES, NAME, NOTES, RULES
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Hex, Piece, Side
from tests.helpers import CLASSIC, marks
from tests.scanner.desk import SHEET, Desk
from tests.scanner.judging import doubted_places

ON_A_LINK = Hex.parse("B3")


def doubts(sheet):
    return {doubt.where: doubt.why for doubt in sheet.doubts}


@pytest.mark.parametrize("thing", ["die", "cube", "coin"])
def test_something_on_the_track(desk, thing):
    desk.write().paper.place(thing, desk.hand.layout.centre(ON_A_LINK))
    sheet = desk.read()
    (doubt,) = (doubt for doubt in sheet.doubts if ON_A_LINK in doubt.places)  # its edge may cause others
    assert "covered" in doubt.why
    assert total_range(sheet) in ((20, 22), (20, 23))  # it may overlap the hexes round it


def test_two_pieces_in_one_hex(desk):
    sheet = desk.write(more=desk.hand.track(ON_A_LINK, Piece.parse("NE-SW"))).read()
    assert sorted(doubts(sheet)) in (["B3"], ["B2", "B3"])  # two straights may as well be an X
    assert total_range(sheet).highest >= 22


@pytest.mark.parametrize(("curve", "is_doubted"), [("SW-NW", True), ("S-SW", True), (None, False)])
def test_a_second_curve_round_the_regions_digit(desk, curve, is_doubted):
    corner = Hex.parse("G7")
    lone = {corner: Piece.parse("NE-SE")}
    layout, second = desk.hand.layout, []
    if curve:
        start, end = (np.array(layout.side_middle(corner, side)) for side in Piece.parse(curve))
        inwards = (layout.centre(corner) - (start + end) / 2) / 2
        second = [chaikin([start, start + inwards, end + inwards, end])]
    sheet = desk.write(replace(SHEET, tracks=SHEET.tracks | lone), second).read()
    assert ("two pieces" in doubts(sheet).get("G7", "")) == is_doubted


def test_a_piece_scribbled_out_is_doubted(desk):
    sheet = desk.write(more=desk.hand.scribble_out(ON_A_LINK)).read()
    assert marks(sheet).with_track(ON_A_LINK, None) == SHEET.with_track(ON_A_LINK, None)
    assert "scribbled out" in doubts(sheet)["B3"]
    assert total_range(sheet).lowest == 20


def test_a_piece_redrawn_over_a_scribble_counts(desk):
    desk.write(SHEET.with_track(ON_A_LINK, Piece.parse("NE-SW")), desk.hand.scribble_out(ON_A_LINK))
    desk.paper.write(
        desk.hand.track(ON_A_LINK, Piece.parse("N-S"), "retraced"), PENS["blue"]._replace(width_mm=0.5)
    )
    sheet = desk.read()
    assert marks(sheet) == SHEET
    assert list(doubts(sheet)) == ["B3"]


@pytest.mark.parametrize("box", [4, 13], ids=["within the run", "after it"])
def test_a_box_scribbled_out_counts_as_empty(desk, box):
    sheet = desk.write(
        replace(SHEET, deliveries=14), desk.hand.cancelled_box("cross", BOXES["deliveries"][box])
    ).read()
    assert marks(sheet) == SHEET
    assert f"Box {box + 1} seems to be scribbled out" in " ".join(doubt.why for doubt in sheet.doubts)
    assert total_range(sheet) in ((20, 23), (21, 23), (22, 23))  # a neighbour may be doubted with it


def test_a_piece_scribbled_out_along_its_length(desk):
    (x, y), along = desk.hand.layout.centre(ON_A_LINK), np.linspace(-6, 6, 160)
    sheet = desk.write(more=[np.stack([x + 2 * np.sin(2.2 * along), y + along], 1)]).read()
    assert [(doubt.where, doubt.kind) for doubt in sheet.doubts] == [("B3", "scribbled")]
    assert total_range(sheet).lowest == 20


@pytest.mark.parametrize(("name", "first", "last"), [("deliveries", 14, 15), ("bonus", 1, 2)])
def test_crosses_struck_through(desk, name, first, last):
    (left, y), (right, _) = (BOXES[name][n - 1].centre for n in (first, last))
    sheet = desk.write(SHEET.with_count(name, last), [np.array([(left - 3, y), (right + 3, y)])]).read()
    assert marks(sheet) == SHEET
    assert f"Boxes {first}, {last} seem to be scribbled out" in doubts(sheet)[name]
    assert total_range(sheet) in ((21, 24), (22, 24))


def test_lines_through_the_boxes_are_marks_for_a_player_who_marks_so(desk):
    desk.hand.mark = "strike"
    assert desk.write().read() == SHEET


def test_a_line_after_crosses_may_be_marks_or_may_rule_the_boxes_off(desk):
    (left, y), (right, _) = (BOXES["deliveries"][n - 1].centre for n in (11, 13))
    sheet = desk.write(replace(SHEET, deliveries=10), [np.array([(left - 2, y), (right + 2, y)])]).read()
    assert list(doubts(sheet)) == ["deliveries"]
    lowest, highest = total_range(sheet)
    assert 18 <= lowest <= 19
    assert 22 <= highest <= 23  # the line may reach the next box


@pytest.mark.parametrize("sign", ["a ring round the printed 15", "a number above the boxes"])
def test_a_total_written_beside_the_boxes(desk, sign):
    (x, y), turns = BOXES["deliveries"][14].centre, np.linspace(0, 4 * np.pi, 80)
    reach = np.linspace(2.1, 2.8, len(turns))  # twice round
    ring = [np.stack([x + 4.4 + reach * np.cos(turns), y + reach * np.sin(turns)], 1)]
    written = ring if "ring" in sign else fit_to_rect(glyph("8", desk.rng), Rect(x, y - 7, 3, 4))
    (doubt,) = desk.write(replace(SHEET, deliveries=0), written).read().doubts
    assert (doubt.where, doubt.kind, doubt.is_bounded) == ("deliveries", "unexplained", False)


@pytest.mark.parametrize(
    ("marked", "kind", "message"), [(3, "unexplained", DoubtMsg.INK_BY_BOX), (15, "full", DoubtMsg.BOXES_FULL)]
)
def test_a_number_at_the_end_of_the_cards_row_is_one_doubt_of_that_row(desk, marked, kind, message):
    written = fit_to_rect(glyph("8", desk.rng), Rect(116, 176.5, 3, 4))
    (doubt,) = desk.write(SHEET.with_count("bonus", marked), written).read().doubts
    assert (doubt.where, doubt.kind, doubt.message.code) == ("bonus", kind, message.code)


@pytest.mark.parametrize(
    ("at", "side"),
    [
        ((-3, 70), "left"),
        ((129, 100), "right"),
        ((40, -3.5), "top"),
        ((112, 95), "right"),
        ((-9, 70), "left"),
        ((-13, 160), "left"),
    ],
)
def test_a_count_in_a_margin_or_over_print_is_a_doubt_of_every_count(desk, at, side):
    written = fit_to_rect(glyph("8", desk.rng), Rect(*at, 3, 4.5))
    sheet = desk.write(replace(SHEET, bonus=0, penalty=0), written).read()
    (doubt,) = sheet.doubts
    assert (doubt.message.code, doubt.where, *doubt.also) == (DoubtMsg.INK_ELSEWHERE.code, *COUNTS)
    assert f"the {side} edge" in str(doubt.message)
    assert total_range(sheet).highest >= score(sheet).total + 8


@pytest.mark.parametrize("at", [(60, -10), (134, 40), (60, 205)], ids=["top", "right", "bottom"])
def test_a_tally_in_any_margin_of_a_whole_page_is_a_doubt(desk, at):
    desk.paper = Paper(Blank(CLASSIC), desk.rng, per_page=1)
    sheet = desk.write(more=desk.hand.tally(4, Rect(*at, 5, 5))).read()
    assert marks(sheet) == SHEET
    assert {doubt.message.code for doubt in sheet.doubts} == {DoubtMsg.INK_ELSEWHERE.code}


@pytest.mark.parametrize("xs", [[-9], [-11, -7.5]], ids=["1", "11"])
def test_bare_strokes_in_the_margin_are_writing_too(desk, xs):
    (doubt,) = desk.write(more=[np.array([[x, 70], [x - 0.4, 75]]) for x in xs]).read().doubts
    assert doubt.message.code == DoubtMsg.INK_ELSEWHERE.code


def test_a_broad_marker_in_the_margin_is_writing_too(desk):
    written = fit_to_rect(glyph("7", desk.rng), Rect(-11, 70, 5, 9))
    desk.write().paper.write(written, PENS["felt-tip"]._replace(width_mm=2.8))
    (doubt,) = desk.read().doubts
    assert doubt.message.code == DoubtMsg.INK_ELSEWHERE.code


def test_a_soft_shadow_along_the_margin_does_not_hide_its_writing(desk):
    desk.write(more=fit_to_rect(glyph("8", desk.rng), Rect(-11, 70, 3, 4.5)))
    light = np.interp(np.arange(desk.paper.image.shape[1]), [0, desk.paper.pixels((0, 0))[0]], [0.65, 1])
    desk.paper.image = (desk.paper.image * light[:, None]).astype(np.uint8)
    (doubt,) = desk.read().doubts
    assert doubt.message.code == DoubtMsg.INK_ELSEWHERE.code


def test_a_thumb_a_crease_and_a_pen_at_rest_in_the_margin_are_no_writing(desk):
    desk.write(more=[np.array([[-8, 30], [-8.3, 30.4]])])
    desk.paper.place("thumb", (-14, 80))
    desk.paper.crease((-9, 120), (30, 127))
    assert desk.read() == SHEET


def test_what_is_written_on_the_paper_beside_a_sheet_is_not_in_its_margin(desk):
    desk.paper.cover(np.array(Rect(-16, -6, 11, 212).corners), np.full(3, 205), shadow=False)
    assert desk.write(more=fit_to_rect(glyph("8", desk.rng), Rect(-12, 70, 3, 4.5))).read() == SHEET


def test_lettering_on_something_white_that_touches_the_paper_is_not_in_its_margin(desk):
    white = desk.paper.image[tuple(desk.paper.pixels((-3, 75))[::-1])].copy()
    desk.paper.cover(np.array(Rect(-16, -6, 11, 212).corners), np.full(3, 90), shadow=False)
    desk.paper.cover(np.array(Rect(-15, 60, 11, 30).corners), white, shadow=False)
    assert desk.write(more=fit_to_rect(glyph("8", desk.rng), Rect(-11, 70, 3, 4.5))).read() == SHEET


def test_links_with_no_delivery_are_a_doubt_since_the_points_may_be_kept_anywhere(desk):
    sheet = desk.write(replace(SHEET, deliveries=0)).read()
    (doubt,) = sheet.doubts
    assert (doubt.where, doubt.message.code) == ("deliveries", DoubtMsg.NO_DELIVERIES.code)
    assert total_range(sheet).highest >= score(SHEET).total


@pytest.mark.parametrize("sums", [{"deliveries": 0}, {"total": 9}], ids=["nought", "total"])
def test_the_sums_can_say_that_nothing_was_delivered(desk, sums):
    assert not desk.write(replace(SHEET, deliveries=0), desk.hand.add_up(sums)).read().doubts


def test_no_delivery_is_no_doubt_without_a_link(desk):
    assert not desk.write(replace(SHEET, deliveries=0, tracks=dict([*SHEET.tracks.items()][:1]))).read().doubts


def test_a_doubt_on_one_box_does_not_hide_that_the_deliveries_may_be_kept_elsewhere(desk):
    struck_out = desk.hand.cancelled_box("cross", BOXES["deliveries"][0])
    sheet = desk.write(replace(SHEET, deliveries=0), struck_out).read()
    assert "scribbled" in [doubt.kind for doubt in sheet.doubts]
    assert total_range(sheet).highest >= score(SHEET).total


@pytest.mark.parametrize("blur_px", [1, 3])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_code_of_a_site_is_no_writing(tmp_path, read_file, seed, blur_px):
    desk = Desk(tmp_path, read_file, seed=seed)
    desk.paper = Paper(Blank(CLASSIC), desk.rng, site="https://example.org/steamrollers/")
    assert desk.write().read(blur_px=blur_px) == SHEET


def test_a_number_where_other_sheets_have_the_code_of_a_site_is_writing(desk):
    desk.write().paper.write(desk.hand.number(88, Format2.SITE_CODE.grown(-1)), PENS["felt-tip"])
    assert "unexplained" in [doubt.kind for doubt in desk.read().doubts]


@pytest.mark.parametrize("page_format", [Format1, Format2])
def test_a_long_caption_is_no_writing(tmp_path, read_file, monkeypatch, page_format):
    caption = Caption("Game 100 · medium, roll 4", "The long valley of the two rivers")
    monkeypatch.setattr("steamrollers.sheets.pdf._caption", lambda *_: caption)
    sheet = Desk(tmp_path, read_file, page_format).write().read()
    assert marks(sheet) == SHEET
    assert "unexplained" not in [doubt.kind for doubt in sheet.doubts]


def test_an_engine_box_scribbled_out(desk):
    sheet = desk.write(more=desk.hand.cancelled_box("cross", BOXES["engine"][1])).read()
    assert replace(marks(sheet), engine=sheet.engine - {2}) == SHEET  # it may as well be a heavy mark
    assert [(doubt.where, doubt.box, doubt.kind) for doubt in sheet.doubts] == [("engine", 2, "scribbled")]


def test_the_numbers_on_format_1s_wheels_are_no_ink_even_beside_faint_pencil(tmp_path, read_file):
    desk = Desk(tmp_path, read_file, Format1)
    desk.paper.write(desk.hand.fill_in(SHEET), PENS["faint-pencil"])
    assert "engine" not in doubts(desk.read())


def test_a_wheel_marked_in_place_of_its_box_on_format_1(tmp_path, read_file):
    desk, wheel = Desk(tmp_path, read_file, Format1, seed=2), Format1.FRAME.wheels[3]
    sheet = desk.write(replace(SHEET, engine=SHEET.engine - {4}), desk.hand.boxes("cross", [wheel])).read()
    assert marks(sheet) == SHEET
    assert "wheel" in doubts(sheet)["engine"]


@pytest.mark.parametrize(("name", "numbers"), [("deliveries", [3, 4, 2, 4]), ("penalty", [2])])
def test_numbers_in_place_of_marks(desk, name, numbers):
    written = [
        s
        for n, box in zip(numbers, BOXES[name], strict=False)
        for s in fit_to_rect(glyph(str(n), desk.rng), box.grown(-0.6))
    ]
    assert "numbers" in doubts(desk.write(SHEET.with_count(name, 0), written).read())[name]


def test_tallies_in_place_of_marks(desk):
    boxes = zip([3, 5, 2, 4], BOXES["deliveries"], strict=False)
    written = [
        stroke for count, box in boxes for stroke in fit_to_rect(tally(count, desk.rng), box.grown(-0.9))
    ]
    assert "numbers" in doubts(desk.write(replace(SHEET, deliveries=0), written).read())["deliveries"]


def test_ticks_along_the_lines_of_their_boxes_count(desk):
    desk.hand.rng = np.random.default_rng(1)
    boxes = [*BOXES["deliveries"][: SHEET.deliveries], *(BOXES["engine"][n - 1] for n in SHEET.engine)]
    ticks = desk.hand.boxes("wide tick", boxes)
    desk.paper.write(desk.hand.fill_in(replace(SHEET, deliveries=0, engine=frozenset())) + ticks, PENS["black"])
    assert desk.read() == SHEET


@pytest.mark.parametrize("cup", ["C3", "E5", "F2"])
def test_the_dark_rim_of_a_coffee_ring_is_no_track(desk, cup):
    desk.write().paper.stain(np.array(desk.hand.layout.centre(Hex.parse(cup))), has_rim=True)
    assert marks(desk.read()) == SHEET


def test_boxes_coloured_in_with_a_highlighter_on_a_sheet_in_ballpoint(desk):
    desk.write(replace(SHEET, penalty=0))
    swipe = np.array([box.centre for box in BOXES["penalty"][:2]])
    desk.paper.write([swipe], Pen(HIGHLIGHTS[1], 3.5, 0.7, 0.05))
    sheet = desk.read()
    assert sheet.penalty == 2 or list(doubts(sheet)) == ["penalty"]


def test_half_a_piece_is_ink_that_nothing_explains(desk):
    at, layout = Hex.parse("A6"), desk.hand.layout
    sheet = desk.write(more=[np.array([layout.side_middle(at, Side.S), layout.centre(at)])]).read()
    assert marks(sheet) == SHEET
    assert [(doubt.where, doubt.kind) for doubt in sheet.doubts] == [("A6", "unexplained")]


def test_a_card_over_several_hexes_is_one_doubt_whose_range_holds_the_true_total(desk):
    desk.write().paper.cover(np.array(Rect(12, 50, 30, 34).corners), np.array([240, 240, 235]))
    (doubt,) = (sheet := desk.read()).doubts
    assert {"B3", "C4"} < {doubt.where, *doubt.also}
    assert score(sheet).total < 22 <= total_range(sheet).highest


def test_rows_that_are_covered_from_where_the_marks_end(desk):
    desk.write(replace(SHEET, deliveries=27)).paper.cover(
        np.array(Rect(0, 160, 128, 15).corners), np.full(3, 250), False
    )
    sheet = desk.read()
    assert (sheet.deliveries, list(doubts(sheet))) == (20, ["deliveries"])
    assert total_range(sheet).highest >= 22 + 14


def test_a_full_count_may_have_overflowed(desk):
    sheet = desk.write(replace(SHEET, penalty=10)).read()
    assert sheet.penalty == 10
    assert "No box is left" in doubts(sheet)["penalty"]


def test_a_gap_in_a_run(desk):
    sheet = desk.write(more=desk.hand.boxes("cross", BOXES["deliveries"][15:17])).read()
    assert sheet.deliveries == 15
    assert "gap" in doubts(sheet)["deliveries"]


def test_deliveries_without_a_link(desk):
    assert "no track links" in doubts(desk.write(replace(SHEET, tracks={})).read())["deliveries"]


def test_scribbles_in_the_fields_for_writing_change_nothing(desk):
    scribbles = [stroke for space in (NAME, NOTES) for stroke in fit_to_rect(scribble(desk.rng), space)]
    assert desk.write(more=scribbles).read() == SHEET


def test_a_scribble_over_the_rules_is_a_doubt_and_changes_no_mark(desk):
    sheet = desk.write(more=fit_to_rect(scribble(desk.rng), RULES.grown(-3))).read()
    assert marks(sheet) == SHEET
    assert DoubtMsg.INK_ELSEWHERE.code in [doubt.message.code for doubt in sheet.doubts]


def test_cubes_on_a_city_change_nothing(desk):
    desk.write().paper.place("cube", desk.hand.layout.centre(Hex.parse("G2")))
    assert desk.read() == SHEET


@pytest.mark.parametrize(
    "shot", [{"fill": 1.6}, {"blur_px": 22}, {"glare": 3}], ids=["cut off", "out of focus", "glare"]
)
def test_a_spoiled_photo_is_never_ok(desk, shot):
    outcome = desk.write().read(**shot)
    assert "photo" in str(outcome.message).lower() if isinstance(outcome, Failure) else outcome.doubts


def test_the_last_boxes_struck_out(desk):
    desk.hand.mark = "slash"
    first, last = (box.centre for box in BOXES["deliveries"][SHEET.deliveries - 2 : SHEET.deliveries])
    sheet = desk.write(more=[np.add([first, last], [(-2, dy), (2, dy)]) for dy in (-1.3, 1.3)]).read()
    assert (sheet.deliveries, [doubt.kind for doubt in sheet.doubts]) == (SHEET.deliveries - 2, ["scribbled"])
    lowest, highest = total_range(sheet)
    assert 19 <= lowest <= 20
    assert 22 <= highest <= 23  # the lines may reach the next box


def test_a_link_finished_in_pencil_is_asked_about(desk):
    (link, *_) = (link for link in find_links(SHEET) if len(link.hexes) > 1)
    inked = replace(SHEET, tracks={at: piece for at, piece in SHEET.tracks.items() if at not in link.hexes})
    desk.paper.write(desk.hand.fill_in(inked), PENS["felt-tip"])
    pencilled = [stroke for at in link.hexes for stroke in desk.hand.track(at, SHEET.tracks[at])]
    desk.paper.write(pencilled, PENS["faint-pencil"])
    sheet = desk.read()
    assert doubted_places(sheet) == set(link.hexes)
    assert total_range(sheet) == (score(inked).total, 22)


def test_dots_on_the_engines_pips_count_where_the_other_boxes_are_dotted(desk):
    dotted = replace(SHEET, engine=frozenset({1, 2, 3, 5}))
    boxes = [*BOXES["deliveries"][: SHEET.deliveries], *(BOXES["engine"][die - 1] for die in dotted.engine)]
    dots = [np.array(box.centre) + np.array([[-0.05, 0], [0.05, 0]]) for box in boxes]
    desk.write(replace(SHEET, engine=frozenset(), deliveries=0))
    desk.paper.write(dots, PENS["black"]._replace(width_mm=0.9))
    sheet = desk.read()
    assert sheet.engine == dotted.engine
    assert len([doubt for doubt in sheet.doubts if doubt.where == "engine"]) <= 1
