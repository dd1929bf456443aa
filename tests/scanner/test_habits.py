"""Sheets as people and machines really leave them."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from simulator.habits import DOUBTFUL_HABITS, HABITS
from simulator.hand import Hand
from simulator.mishaps import MISHAPS
from simulator.paper import PENS, Paper
from simulator.scenes import SCANS
from steamrollers.scorer.places import Count
from steamrollers.scorer.sheet import load_sheet
from steamrollers.templates.board import Blank
from steamrollers.templates.format1 import Format1
from tests.helpers import CLASSIC, RULES_22, SMALL_PHOTO, marks
from tests.scanner.judging import MOST_DOUBTS, assert_mostly_sure, assert_not_silently_wrong, doubted_places

# Where each doubtful habit must be doubted, in one of these ways. The hexes are those that are corrected.
REQUIRED_DOUBTS = {
    "score-track": {("deliveries", "gap")},
    "down-the-columns": {("deliveries", "gap")},
    "crossed-out": {("C4", "scribbled")},
    "struck-and-redrawn": {("C5", "doubled"), ("C5", "scribbled"), ("C5", "unclear")},
}


def test_habits(read_simulated):
    plain = {name: seed for seed, name in enumerate(HABITS, 100) if name not in DOUBTFUL_HABITS}
    readings = {name: read_simulated(seed, name, size=SMALL_PHOTO) for name, seed in plain.items()}
    assert_mostly_sure(readings, most_doubted=3, most_wrong=1)


@pytest.mark.parametrize("habit", DOUBTFUL_HABITS)
def test_habits_that_deserve_a_doubt(read_simulated, habit):
    read, drawn = read_simulated(list(HABITS).index(habit), habit, size=SMALL_PHOTO)
    assert_not_silently_wrong(read, drawn)
    raised = {(doubt.where, doubt.kind) for doubt in read.doubts}
    assert habit not in REQUIRED_DOUBTS or REQUIRED_DOUBTS[habit] & raised
    assert len(read.doubts) <= MOST_DOUBTS


def test_printers_and_scanners(read_simulated):
    readings = {name: read_simulated(seed, name) for seed, name in enumerate(SCANS)}
    assert_mostly_sure(readings, most_doubted=4, most_wrong=2)


@pytest.mark.parametrize("is_covered", [False, True], ids=["dropped by the scanner", "under a slip of paper"])
def test_boxes_without_their_lines_are_read_and_any_under_a_slip_are_doubted(tmp_path, read_file, is_covered):
    rng, drawn = np.random.default_rng(1), replace(load_sheet(RULES_22), penalty=0)
    paper, hand = Paper(Blank(CLASSIC), rng, page_format=Format1), Hand(CLASSIC, rng, page_format=Format1)
    hand.mark = hand.engine_mark = "cross"
    paper.write(hand.fill_in(drawn), PENS["black"]._replace(opacity=1))
    if is_covered:
        (left, top), (right, bottom) = paper.pixels(np.array([(9, 150.2), (98, 184)])).astype(int)
        paper.image[top:bottom, left:right] = 255
    darkest_kept = 170 if is_covered else 128
    Image.fromarray(paper.image.mean(2) > darkest_kept).save(tmp_path / "scan.png")
    (read,) = read_file(tmp_path / "scan.png")
    assert marks(read) == drawn
    assert {doubt.kind for doubt in read.doubts} <= {"hidden"}
    assert Count("bonus") in doubted_places(read) or not is_covered


def test_no_mishap_is_misread_in_silence(read_simulated):
    readings = {name: read_simulated(seed, name, size=SMALL_PHOTO) for seed, name in enumerate(MISHAPS, 300)}
    for name, (read, drawn) in readings.items():
        assert_not_silently_wrong(read, drawn, name)
    wrong = {name for name, (read, drawn) in readings.items() if marks(read) != drawn}
    # These are mostly only doubted.
    wrong -= {"tallies", "total-beside-the-boxes", "count-off-the-boxes"}
    assert len(wrong) <= len(MISHAPS) // 4, wrong
