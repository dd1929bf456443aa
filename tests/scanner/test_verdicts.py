"""Each doubt, from made-up network outputs: sure of the rules' example, but for what a test changes."""

from dataclasses import replace
from math import dist

import numpy as np
import pytest
from PIL import Image

from simulator.paper import PENS
from steamrollers.messages import DoubtMsg
from steamrollers.render.breakdown import describe_doubts
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.boxes import read_boxes
from steamrollers.scanner.read.context import as_chances, thresholds
from steamrollers.scanner.read.counts import TYPICAL_DELIVERY
from steamrollers.scanner.read.ink_check import USUAL
from steamrollers.scanner.read.patches import box_groups, box_places
from steamrollers.scanner.read.separate import Separated
from steamrollers.scanner.read.view import view_of
from steamrollers.scorer.places import Engine
from steamrollers.scorer.ranges import total_range
from steamrollers.scorer.sheet import Sheet, load_sheet
from steamrollers.templates.format1 import Format1
from steamrollers.templates.format2 import Format2
from steamrollers.templates.hexes import Edge, Hex, Piece
from tests.helpers import CLASSIC, PHOTO_22, RULES_22, marks

SHEET = load_sheet(RULES_22)
SURE = 12.0  # log-odds


class Networks:
    """The log-odds that the sheet network will give for the example photo."""

    def __init__(self, read_file):
        self._read_file = read_file
        self.hexes = {at: np.full(columns.HEX_LOOK.start, -SURE) for at in CLASSIC.region_of}
        for at, row in self.hexes.items():
            row[columns.PIECE_CHOICES.index(SHEET.tracks.get(at))] = SURE
        places = box_places(Format2(SHEET.blank))
        self.boxes = {
            name: np.full((len(row), columns.BOX_LOOK.start), -2 * SURE) for name, row in places.items()
        }
        for name, rows in self.boxes.items():
            rows[:, columns.EMPTY] = 0
            marked = SHEET.engine if name == "engine" else range(1, getattr(SHEET, name, 0) + 1)
            for number in marked:
                self.mark(name, number, SURE)

    def chances(self, _patches):
        return as_chances(np.array([*self.hexes.values()]), np.concatenate([*self.boxes.values()]))

    def piece(self, at, piece, log_odds):
        self.hexes[Hex.parse(at)][columns.PIECE_CHOICES.index(Piece.parse(piece))] = log_odds

    def ink(self, barrier, log_odds):
        edge = Edge.parse(barrier)
        for at, other in (edge, edge[::-1]):
            self.hexes[at][columns.INKED_SIDES][at.side_facing(other)] = log_odds

    def mark(self, name, number, log_odds):
        self.boxes[name][number - 1, columns.STROKE] = log_odds

    def hide(self, name, number):
        self.boxes[name][number - 1, columns.BOX_HIDDEN] = SURE

    def read(self, photo=PHOTO_22):
        (sheet,) = self._read_file(photo)
        return sheet


@pytest.fixture
def networks(monkeypatch, read_file):
    said = Networks(read_file)
    monkeypatch.setattr("steamrollers.scanner.read.sheet.chances", said.chances)
    monkeypatch.setattr("steamrollers.scanner.read.sheet.with_sums", lambda sheet, *_: sheet)
    return said


@pytest.fixture
def other_marks(monkeypatch):
    """For made-up marks that are not those in the photo, whose ink would be left over."""
    monkeypatch.setattr(
        "steamrollers.scanner.read.sheet.check_ink",
        lambda chances, _: (chances, np.zeros(len(chances.hexes), bool), np.full(len(chances.boxes), USUAL)),
    )


def only_doubt(sheet):
    """Its place, and what the player is told."""
    ((doubt, heading, words),) = describe_doubts(sheet)
    (worded,) = Sheet.from_data({"doubts": [{"where": doubt.where, "why": doubt.why}]}).doubts
    assert (doubt, doubt.kind, doubt.place) == (worded, worded.kind, worded.place)
    return str(heading), str(words)


def test_sure_outputs_give_no_doubt(networks):
    assert networks.read() == SHEET


def test_unclear_track_names_its_rival(networks):
    networks.piece("B3", "NE-SW", SURE - 1)
    sheet = networks.read()
    assert marks(sheet) == SHEET
    assert only_doubt(sheet) == (
        "B3",
        "The track here is unclear; it may be NE-SW. It was read as N-S. "
        "The total could be from 20 to 22; as read it is 22.",
    )


@pytest.mark.parametrize(
    ("flag", "kind"),
    [(columns.DOUBLED, "doubled"), (columns.SCRIBBLED, "scribbled"), (columns.STRAY, "unexplained")],
)
def test_ink_that_a_sure_piece_does_not_account_for(networks, flag, kind):
    networks.hexes[Hex.parse("B3")][flag] = 2
    sheet = networks.read()
    assert (marks(sheet), [(doubt.where, doubt.kind) for doubt in sheet.doubts]) == (SHEET, [("B3", kind)])


@pytest.mark.parametrize(("at", "is_doubted"), [("B3", True), ("A7", False)])
def test_a_line_that_is_nearly_sure_to_be_a_plan_is_a_doubt_only_if_it_would_score(networks, at, is_doubted):
    limits = thresholds()
    counts = (limits.suspect_piece * limits.wrong_piece) ** 0.5  # enough to be a sketch, but not to be unclear
    networks.piece(at, "N-S", 3 * SURE)
    networks.hexes[Hex.parse(at)][columns.SKETCHED] = np.log(1 / counts - 1)
    sheet = networks.read()
    assert Hex.parse(at) not in sheet.tracks
    assert [doubt.message.code for doubt in sheet.doubts] == [DoubtMsg.SKETCH.code] * is_doubted


def test_a_whole_piece_that_the_networks_pass_over_is_left_over(networks):
    networks.piece("B3", "N-S", -SURE)
    networks.hexes[Hex.parse("B3")][columns.EMPTY] = SURE
    assert [(doubt.where, doubt.kind) for doubt in networks.read().doubts] == [("B3", "unexplained")]


def test_a_piece_that_is_unlikely_but_would_score_is_asked_about(networks):
    limits, row = thresholds(), networks.hexes[Hex.parse("B3")]
    row[columns.EMPTY] = SURE - np.log(limits.suspect_piece * limits.odd_piece) / 2
    row[columns.HEX_DEBRIS] = SURE
    assert [doubt.message.code for doubt in networks.read().doubts] == [DoubtMsg.SKETCH.code]


def slightly_unsure(networks, *places):
    limits = thresholds()
    for at in places:
        networks.piece(at, "NE-SE", SURE + np.log(limits.suspect_piece * limits.wrong_piece) / 2)


def test_slight_risks_are_one_further_doubt_only_where_another_piece_is_unclear(networks):
    slightly_unsure(networks, "C4", "D2")
    assert networks.read().doubts == ()
    networks.piece("B3", "NE-SW", SURE - 1)
    asked = {frozenset({doubt.where, *doubt.also}): doubt.why for doubt in networks.read().doubts}
    assert set(asked) == {frozenset({"B3"}), frozenset({"C4", "D2"})}
    assert "empty in C4" in asked[frozenset({"C4", "D2"})]


def test_a_shared_doubt_keeps_a_hex_whose_faint_piece_would_score(networks):
    limits, row = thresholds(), networks.hexes[Hex.parse("B3")]
    row[columns.EMPTY] = SURE - np.log(limits.suspect_piece * limits.wrong_piece) / 2
    row[columns.HEX_DEBRIS] = SURE
    slightly_unsure(networks, "C4")
    networks.piece("A7", "SW-NW", SURE - 1)
    sheet = networks.read()
    assert {frozenset({doubt.where, *doubt.also}) for doubt in sheet.doubts} == {
        frozenset({"A7"}),
        frozenset({"B3", "C4"}),
    }
    assert total_range(sheet).highest >= 22


@pytest.mark.parametrize(
    ("pen", "doubted"),
    [(PENS["blue"], []), (PENS["red"], ["B3"]), (PENS["blue"]._replace(opacity=0.25), ["B3"])],
    ids=["like the others", "in another colour", "far paler"],
)
def test_a_slight_risk_is_a_doubt_if_the_piece_is_the_odd_one_out(networks, desk, pen, doubted):
    at = Hex.parse("B3")
    desk.write(SHEET.with_track(at, None)).paper.write(desk.hand.track(at, SHEET.tracks[at]), pen)
    slightly_unsure(networks, "B3")
    assert [doubt.where for doubt in desk.read().doubts] == doubted


def test_a_piece_that_would_score_is_asked_about_however_surely_it_is_a_plan(networks, desk):
    networks.hexes[Hex.parse("B3")][columns.SKETCHED] = SURE
    assert [doubt.where for doubt in desk.write().read().doubts] == ["B3"]


@pytest.mark.parametrize("is_heavy", [False, True])
def test_a_slight_chance_of_being_taken_back_is_a_doubt_if_the_mark_is_the_odd_one_out(
    networks, desk, is_heavy
):
    last, desk.hand.mark = SHEET.deliveries - 1, "slash"
    crosses = desk.hand.taken_back("heavy cross", [desk.hand.frame.boxes["deliveries"][last]])
    limits = thresholds()
    networks.boxes["deliveries"][last, columns.TAKEN_BACK] = np.log(limits.odd_mark * limits.wrong_mark) / 2
    sheet = desk.write(more=crosses * is_heavy).read()
    assert (marks(sheet), [doubt.where for doubt in sheet.doubts]) == (SHEET, ["deliveries"] * is_heavy)


def test_a_slight_risk_is_a_doubt_if_the_mark_is_the_odd_one_out(networks, desk):
    last, desk.hand.mark, limits = SHEET.deliveries, "slash", thresholds()
    networks.mark("deliveries", last, -np.log(limits.odd_mark * limits.wrong_mark) / 2)
    assert desk.write().read().doubts == ()
    desk.paper.write(
        desk.hand.boxes("scribble", [desk.hand.frame.boxes["deliveries"][last - 1]] * 3), PENS["blue"]
    )
    assert [doubt.where for doubt in desk.read().doubts] == ["deliveries"]


@pytest.mark.parametrize(
    ("kind", "pen", "doubted"),
    [("slash", "blue", []), ("scribble", "blue", ["engine"]), ("slash", "red", ["engine"])],
    ids=["like the others", "with far more ink", "in another colour"],
)
def test_a_slight_risk_is_a_doubt_if_the_engines_mark_is_the_odd_one_out(networks, desk, kind, pen, doubted):
    desk.hand.engine_mark, limits = "slash", thresholds()
    networks.mark("engine", 4, -np.log(limits.odd_mark * limits.wrong_mark) / 2)
    desk.write(replace(SHEET, engine=SHEET.engine - {4}))
    desk.paper.write(desk.hand.boxes(kind, [desk.hand.frame.boxes["engine"][3]]), PENS[pen])
    assert [doubt.where for doubt in desk.read().doubts] == doubted


@pytest.mark.parametrize("is_inked", [False, True])
def test_a_slight_risk_is_a_doubt_if_an_empty_box_has_as_much_ink_as_a_mark(networks, desk, is_inked):
    desk.hand.mark, limits = "slash", thresholds()
    networks.mark("deliveries", SHEET.deliveries + 1, np.log(limits.odd_mark * limits.wrong_mark) / 2)
    sheet = desk.write(replace(SHEET, deliveries=SHEET.deliveries + is_inked)).read()
    assert (marks(sheet), [doubt.where for doubt in sheet.doubts]) == (SHEET, ["deliveries"] * is_inked)


def test_a_piece_that_may_be_there_is_not_passed_over_in_silence(networks):
    networks.piece("A7", "SW-NW", SURE - 1)
    sheet = networks.read()
    assert (marks(sheet), only_doubt(sheet)[0]) == (SHEET, "A7")


@pytest.mark.parametrize(
    ("log_odds", "counted", "words"),
    [
        (-1, False, "It was not counted. The total could be from 20 to 22; as read it is 22"),
        (1, True, "It was counted. The total could be from 20 to 22; as read it is 20"),
    ],
)
def test_an_unclear_barrier(networks, log_odds, counted, words):
    networks.ink("B2-B3", log_odds)
    sheet = networks.read()
    where, why = only_doubt(sheet)
    assert (where, Edge.parse("B2-B3") in sheet.barriers) == ("B2-B3", counted)
    assert words in why


def test_a_hidden_city_is_no_doubt_since_its_neighbours_see_its_sides(networks):
    networks.hexes[Hex.parse("C2")][columns.HEX_HIDDEN] = SURE
    networks.ink("A1-A2", SURE)
    assert networks.read().doubts == ()


def test_a_side_between_hidden_hexes_matters_only_where_barriers_are_inked(networks):
    for at in ("E1", "F1"):
        networks.hexes[Hex.parse(at)][columns.HEX_HIDDEN] = SURE
    assert only_doubt(networks.read())[0] == "E1 and F1"
    networks.ink("A1-A2", SURE)
    assert only_doubt(networks.read())[0] == "E1, F1 and E1-F1"


@pytest.mark.parametrize("has_barriers", [False, True])
def test_the_edge_of_a_die_is_no_sure_barrier(networks, has_barriers):
    networks.hexes[Hex.parse("F1")][columns.HEX_HIDDEN] = SURE
    networks.ink("E1-F1", SURE)
    if has_barriers:
        networks.ink("A1-A2", SURE)
    sheet = networks.read()
    assert only_doubt(sheet)[0] == "F1 and E1-F1"
    assert (Edge.parse("E1-F1") in sheet.barriers) == has_barriers


def test_two_hidden_patches_are_two_doubts_and_the_weightier_leads(networks):
    for at in ("A7", "G1", "F1", "F4"):
        networks.hexes[Hex.parse(at)][columns.HEX_HIDDEN] = SURE
    assert [str(shown.heading) for shown in describe_doubts(networks.read())] == ["F4", "A7", "F1 and G1"]


@pytest.mark.parametrize(
    ("marked", "count"),
    [
        ([3, 5, 9, 13], 13),
        ([4], 4),
        ([1, 2, 3, 4, 5, 21, 22], 7),
        ([*range(1, 12), 13, 14], 13),
        ([3, 6, 20], 20),
        ([25], 25),
        ([1, 2, 6, 7, 8, 11, 16, 17], 8),
        ([*range(1, 11), 40], 11),
    ],
    ids=[
        "a score track",
        "one delivery on it",
        "down the columns",
        "a box left out",
        "two deliveries in one step",
        "only the total",
        "a new wagon for each delivery",
        "a stray mark",
    ],
)
def test_marks_with_gaps(networks, other_marks, marked, count):
    for number in range(1, 61):
        networks.mark("deliveries", number, SURE if number in marked else -SURE)
    sheet = networks.read()
    assert (sheet.deliveries, [doubt.kind for doubt in sheet.doubts]) == (count, ["gap"])


@pytest.mark.parametrize("marked", [[3, 5, 9, 13], [10, 22], [1, 6, 11, 12, 16]])
def test_the_range_of_marks_with_gaps_spans_both_ways_to_count_them(networks, other_marks, marked):
    for number in range(1, 61):
        networks.mark("deliveries", number, SURE if number in marked else -SURE)
    lowest, highest = (total - 22 + SHEET.deliveries for total in total_range(networks.read()))
    assert lowest <= len(marked)
    assert highest == marked[-1]


def test_a_lone_far_mark_may_be_a_crumb_so_the_range_reaches_down_to_none(networks):
    networks.mark("bonus", 10, SURE)
    assert total_range(networks.read()) == (22, 32)


@pytest.mark.parametrize(("log_odds", "count"), [(SURE, 11), (-0.1, 13)], ids=["surely", "perhaps"])
def test_marks_taken_back(networks, log_odds, count):
    networks.boxes["deliveries"][11:13, columns.TAKEN_BACK] = log_odds
    sheet = networks.read()
    assert (sheet.deliveries, [doubt.kind for doubt in sheet.doubts]) == (count, ["scribbled"])
    assert total_range(sheet) == (20, 22)


def write_by(networks, point):
    tiles = box_places(Format2(SHEET.blank))["tiles"]
    networks.boxes["tiles"][np.argmin([dist(tile.centre, point) for tile in tiles]), columns.WRITING] = SURE


@pytest.mark.parametrize(("point", "where"), [((30, 130), "engine"), ((113, 176), "bonus")])
def test_writing_between_the_boxes_is_a_doubt_of_the_nearest_row(networks, point, where):
    write_by(networks, point)
    (doubt,) = networks.read().doubts
    assert (doubt.where, doubt.kind, doubt.is_bounded) == (where, "unexplained", False)


def test_writing_by_the_ends_of_two_rows_is_a_doubt_of_both(networks):
    write_by(networks, (82, 179))
    write_by(networks, (80, 184))
    assert {doubt.where for doubt in networks.read().doubts} == {"bonus", "penalty"}


def test_writing_far_from_the_boxes_may_be_an_unmarked_count_or_add_to_a_marked_one(networks):
    networks.boxes["tiles"][-1, columns.WRITING] = SURE
    assert total_range(networks.read()) == (
        22 - TYPICAL_DELIVERY,
        22 + TYPICAL_DELIVERY + len(networks.boxes["bonus"]),
    )


def test_a_wheel_whose_mark_seems_taken_back_makes_its_empty_box_unclear():
    design = Format1(SHEET.blank)
    groups = box_groups(design)
    chances = np.zeros((len(groups), columns.BOX_LOOK.start))
    chances[:, columns.EMPTY] = 1
    chances[np.flatnonzero(groups == "wheels")[2], : columns.BOX_HIDDEN] = 0, 0, 1, 0, 1
    nothing = np.zeros(len(groups), bool)
    read = read_boxes(Separated(design, ()), chances, nothing, nothing, [])
    assert not read.engine
    assert [(question.place, question.kind) for question in read.questions] == [(Engine(3), "unclear")]


def test_an_unclear_engine_box(networks):
    networks.mark("engine", 4, 1)
    sheet = networks.read()
    assert marks(sheet) == SHEET
    assert only_doubt(sheet) == (
        "engine",
        "Engine box 4 is unclear. It was read as marked. The total could be 21 or 22; as read it is 22.",
    )


def test_a_hidden_engine_box(networks):
    networks.hide("engine", 2)
    sheet = networks.read()
    where, why = only_doubt(sheet)
    assert (marks(sheet), where) == (SHEET, "engine")
    assert why.startswith("Engine box 2 is covered")


def test_hidden_boxes_at_the_end_of_a_count(networks):
    networks.hide("deliveries", 14)
    networks.hide("deliveries", 15)
    sheet = networks.read()
    where, why = only_doubt(sheet)
    assert (marks(sheet), where) == (SHEET, "deliveries")
    assert why.startswith("Some boxes are covered")
    assert "could be from 22 to 24" in why


def test_boxes_outside_the_picture_are_hidden_whatever_the_network_says(networks, monkeypatch):
    def without_boxes(*arguments):
        view = view_of(*arguments)
        return replace(view, unseen_boxes=np.ones_like(view.unseen_boxes))

    monkeypatch.setattr("steamrollers.scanner.pipeline.view_of", without_boxes)
    hidden = {
        str(place) for doubt in networks.read().doubts if doubt.kind == "hidden" for place in doubt.places
    }
    assert hidden == {"engine", "deliveries", "bonus", "penalty"}


def test_a_hidden_box_far_past_the_marks_is_no_doubt(networks):
    networks.hide("deliveries", 40)
    assert networks.read() == SHEET


@pytest.mark.parametrize(("number", "log_odds", "rival"), [(13, 1, 12), (14, -1, 14)])
def test_an_unclear_end_of_a_run(networks, number, log_odds, rival):
    networks.mark("deliveries", number, log_odds)
    sheet = networks.read()
    where, why = only_doubt(sheet)
    assert (marks(sheet), where) == (SHEET, "deliveries")
    assert why.startswith("It is unclear where the marks end. The count was read as 13.")
    assert "could be {} or {};".format(*sorted([22, 22 + rival - 13])) in why


def test_a_hidden_box_within_a_run_counts(networks):
    networks.mark("deliveries", 5, -SURE)
    networks.hide("deliveries", 5)
    sheet = networks.read()
    assert (marks(sheet), total_range(sheet)) == (SHEET, (21, 22))


def test_a_tiny_sheet(networks, tmp_path):
    Image.open(PHOTO_22).resize((360, 480), Image.Resampling.LANCZOS).save(tmp_path / "tiny.png")
    sheet = networks.read(tmp_path / "tiny.png")
    where, why = only_doubt(sheet)
    assert (replace(sheet, doubts=()), where) == (SHEET, "sheet")
    assert "so small" in why
