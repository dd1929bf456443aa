"""Sheets as people and machines really leave them."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from simulator.hand import Hand
from simulator.paper import PENS, Paper
from simulator.scenes import DOUBTFUL_HABITS, HABITS, SCANS, make_photo
from steamrollers.scorer.marks import differences
from steamrollers.scorer.sheet import load_sheet
from steamrollers.templates.board import Blank
from steamrollers.templates.format1 import Format1
from steamrollers.templates.hexes import Hex
from tests.helpers import CLASSIC, RULES_22, SMALL_PHOTO, marks

# These pictures fall short of a sure and exact reading. The hasty one is in a pen that barely shows.
MISREAD, DOUBTED = ("hasty",), ("notes-beside-track", "banded", "streaked", "dithered")
ALL_BUT_INVISIBLE = {Hex.parse("G1")}  # a stub of the hasty one; whether it is noticed depends on rounding
# Where each doubtful habit must be doubted, and how. The hexes are those that the simulated player corrects.
REQUIRED_DOUBTS = {
    "score-track": [("deliveries", "gap")],
    "down-the-columns": [("deliveries", "gap")],
    "crossed-out": [("F4", "scribbled")],
    "struck-and-redrawn": [("F1", "doubled")],
    "planned-in-pencil": [],  # in these two pictures the plans and the tape leave nothing to ask about
    "taped-over": [],
}


def assert_read(read, drawn, condition):
    if condition in MISREAD:
        doubted = {place for doubt in read.doubts for place in doubt.places}
        assert set(differences(drawn, read)) <= doubted | ALL_BUT_INVISIBLE
    elif condition in DOUBTFUL_HABITS:
        assert marks(read) == drawn
        assert [(doubt.where, doubt.kind) for doubt in read.doubts] == REQUIRED_DOUBTS[condition]
    else:
        assert (marks(read) if condition in DOUBTED else read) == drawn


@pytest.mark.parametrize(("seed", "habit"), list(enumerate(HABITS)))
def test_habits(tmp_path, read_file, seed, habit):
    (drawn,) = make_photo(tmp_path / "photo.jpg", seed, [habit], size=SMALL_PHOTO)
    (read,) = read_file(tmp_path / "photo.jpg")
    assert_read(read, drawn, habit)


@pytest.mark.parametrize(("seed", "machine"), list(enumerate(SCANS)))
def test_printers_and_scanners(tmp_path, read_file, seed, machine):
    (drawn,) = make_photo(tmp_path / "scan.jpg", seed, [machine])
    (read,) = read_file(tmp_path / "scan.jpg")
    assert_read(read, drawn, machine)


@pytest.mark.parametrize("is_covered", [False, True], ids=["dropped by the scanner", "under a slip of paper"])
def test_boxes_without_their_lines_are_hidden_only_if_those_round_the_marks_show(
    tmp_path, read_file, is_covered
):
    rng, drawn = np.random.default_rng(0), replace(load_sheet(RULES_22), penalty=0)
    paper, hand = Paper(Blank(CLASSIC), rng, page_format=Format1), Hand(CLASSIC, rng, page_format=Format1)
    hand.mark = hand.engine_mark = "cross"
    paper.write(hand.fill_in(drawn), PENS["black"]._replace(opacity=1))
    if is_covered:
        (left, top), (right, bottom) = paper.pixels(np.array([(9, 150.2), (98, 184)])).astype(int)
        paper.image[top:bottom, left:right] = 255
    darkest_kept = 170 if is_covered else 128
    Image.fromarray(paper.image.mean(2) > darkest_kept).save(tmp_path / "scan.png")
    (read,) = read_file(tmp_path / "scan.png")
    assert (marks(read), [doubt.kind for doubt in read.doubts]) == (drawn, ["hidden"] * is_covered)
