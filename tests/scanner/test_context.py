"""What the rest of the sheet adds to the network's view of one hex or box."""

from dataclasses import astuple
from types import SimpleNamespace

import numpy as np
import pytest

from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.box_group import BoxGroup
from steamrollers.scanner.read.boxes import read_boxes
from steamrollers.scanner.read.counts import CountReading
from steamrollers.scanner.read.hexes import SURE_TO_COUNT, _is_sure, weighed_pieces
from steamrollers.scanner.read.line_ink import LineInk
from steamrollers.scanner.read.networks import softmax
from steamrollers.scanner.read.sketches import sketch_chances
from steamrollers.scorer.places import Engine
from steamrollers.templates.board import Blank
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Edge, Hex, Piece
from tests.helpers import CLASSIC

STRAIGHT = columns.PIECE_CHOICES.index(Piece.parse("N-S"))
PLAIN, FIRM, LIKE_A_PLAN = 12, -9, -1  # log-odds


def chances_in(lines, asked, barriers=(), inks=()):
    """In context, and by itself. `lines` gives each straight line's log-odds of being there, and a sketch."""
    hexes = list(CLASSIC.region_of)
    scores = np.zeros((len(hexes), columns.HEX_OUTPUTS))
    scores[:, 0] = PLAIN
    for name, (is_there, is_sketch) in lines.items():
        scores[hexes.index(Hex.parse(name)), [STRAIGHT, columns.SKETCHED]] = PLAIN + is_there, is_sketch
    blank = Blank(CLASSIC, frozenset(map(Edge.parse, barriers)))
    is_sketch = sketch_chances(scores, [dict(inks).get(str(at)) for at in hexes])
    alone, in_context = weighed_pieces(scores[:, columns.PIECE], is_sketch, blank, np.zeros(len(hexes), bool))
    return [softmax(each)[hexes.index(Hex.parse(asked))] for each in (in_context, alone)]


def chance_of_track(lines, asked, barriers=(), inks=()):
    return chances_in(lines, asked, barriers, inks)[0][STRAIGHT]


@pytest.mark.parametrize(("is_there", "is_sure"), [(3, True), (2, False)], ids=["plain", "faint"])
def test_loose_ends_raise_a_doubt_only_about_a_faint_piece(is_there, is_sure):
    lines = {"C4": (is_there, FIRM), "A1": (PLAIN, FIRM)}
    assert _is_sure(*chances_in(lines, "C4")) == is_sure


def test_track_at_both_ends_settles_a_faint_line():
    faint, firm = (0.5, FIRM), (PLAIN, FIRM)
    assert chance_of_track({"C3": firm, "C4": faint, "C5": firm}, "C4") > SURE_TO_COUNT
    assert chance_of_track({"C4": faint, "A1": firm}, "C4") < 0.5


def test_track_beyond_a_barrier_settles_nothing():
    lines = {"C3": (PLAIN, FIRM), "C4": (0.5, FIRM), "C5": (PLAIN, FIRM)}
    assert chance_of_track(lines, "C4", barriers=["C3-C4", "C4-C5"]) < 0.5


def test_a_plan_is_not_made_track_by_joining_on():
    firm = (PLAIN, FIRM)
    assert chance_of_track({"C3": firm, "C4": (PLAIN, LIKE_A_PLAN), "C5": firm}, "C4") < 0.5


def test_a_light_line_of_an_uneven_hand_is_track():
    lines = {f"C{row}": (PLAIN, weight) for row, weight in enumerate([FIRM, -7, -5, -3], 2)}
    assert chance_of_track(lines | {"A1": (PLAIN, LIKE_A_PLAN)}, "A1") > SURE_TO_COUNT


@pytest.mark.parametrize(
    ("sketched", "strength", "hue", "verdict"),
    [
        (-1, 35, 0, "plan"),
        (-4, 45, 0, "plan"),
        (-1, 15, 0.5, "plan"),
        (-1, 70, 0, "track"),
        (-9, 7, 0, "track"),
        (-3.5, 35, 0.5, "doubt"),
    ],
    ids=[
        "grey among blue",
        "firmer grey among blue",
        "barely there",
        "nearly as dark",
        "plain, but wide of where it was measured",
        "the pen's own blue, but far fainter",
    ],
)
def test_a_line_is_weighed_by_its_ink_beside_the_firm_ones(sketched, strength, hue, verdict):
    firm = {f"C{row}": (PLAIN, sketched - 5.5) for row in range(3, 6)}
    inks = dict.fromkeys(firm, LineInk(100, 0.5, 0.2, 20)) | {"A4": LineInk(strength, hue, 0.2, 5)}
    counts = chance_of_track(firm | {"A4": (PLAIN, sketched)}, "A4", inks=inks)
    assert verdict == ("track" if counts > SURE_TO_COUNT else "plan" if counts < 1 - SURE_TO_COUNT else "doubt")


@pytest.mark.parametrize(
    ("box", "log_odds", "ink", "count", "is_doubted"),
    [(8, 3, 2, 6, False), (8, 3, 50, 7, True), (2, -2, 50, 6, False), (2, -2, 20, 6, True)],
    ids=["a trace beyond the run", "a mark beyond it", "an odd fill within it", "a gap within it"],
)
def test_an_odd_box_is_weighed_by_the_ink_of_the_others(box, log_odds, ink, count, is_doubted):
    assert count_of(six_marks_but(box, log_odds, ink).weighed_by_ink()) == (count, is_doubted)


@pytest.mark.parametrize(("box", "is_doubted"), [(6, True), (12, False)], ids=["next in the run", "far off"])
def test_a_hollow_ring_among_crosses_on_a_learnt_pad_is_not_counted(box, is_doubted):
    assert count_of(six_marks_but(box, 6, 6).without_traced_rings(is_a_run=True)) == (6, is_doubted)


def test_a_hollow_ring_among_a_learnt_pads_filled_engine_boxes_is_doubted(monkeypatch):
    marked, inks = np.array([9.0, -9, 9, 9, -9, 9]), np.array([50.0, 1, 50, 50, 1, 4])
    strokes = np.eye(len(columns.CONTENTS))[[columns.STROKE] * 6]
    engine = BoxGroup(marked, strokes, np.zeros(6, bool), inks, crosses(6))
    none = BoxGroup(*(values[:0] for values in astuple(engine)))
    groups = {"engine": engine, "wheels": none, "deliveries": six_marks_but(6, -9, 1)}
    monkeypatch.setattr("steamrollers.scanner.read.boxes.box_groups", lambda *_: groups)
    printed = {"engine": [Rect(0, 0, 5, 5)] * 6, "deliveries": [Rect(n, 9, 1, 1) for n in range(20)]}
    design = SimpleNamespace(is_learnt=True, frame=SimpleNamespace(boxes=printed))
    reading = read_boxes(SimpleNamespace(design=design), np.zeros(26, bool))
    assert (reading.engine, [question.place for question in reading.questions]) == ({1, 3, 4}, [Engine(6)])


def six_marks_but(box, log_odds, ink):
    marked, inks = np.repeat([9.0, -9.0], [6, 14]), np.repeat([50.0, 1.0], [6, 14])
    marked[box], inks[box] = log_odds, ink
    strokes = np.eye(len(columns.CONTENTS))[[columns.STROKE] * 20]
    return BoxGroup(marked, strokes, np.zeros(20, bool), inks, crosses(20))


def crosses(count):
    return np.tile(255 * (np.eye(32) + np.eye(32)[::-1]), (count, 1, 1)).astype(np.uint8)


def count_of(boxes):
    reading = CountReading("deliveries", boxes, boxes, [(n, 0) for n in range(20)])
    return reading.count, bool([*reading.questions()])
