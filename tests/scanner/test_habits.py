"""Sheets as people and machines really leave them."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from simulator.habits import DOUBTFUL_HABITS, HABITS
from simulator.hand import Hand
from simulator.mishaps import MISHAPS
from simulator.paper import PENS, Paper
from simulator.scenes import SCANS, make_photo
from steamrollers.scorer.marks import differences
from steamrollers.scorer.ranges import total_range
from steamrollers.scorer.score import score
from steamrollers.scorer.sheet import load_sheet
from steamrollers.templates.board import Blank
from steamrollers.templates.format1 import Format1
from tests.helpers import CLASSIC, RULES_22, SMALL_PHOTO, marks

# These pictures fall short of a sure and exact reading. The hasty one is in a pen that barely shows.
MISREAD, DOUBTED = ("hasty",), ("notes-beside-track", "banded", "streaked", "dithered")
ONLY_DOUBTED = (
    "tallies",
    "total-beside-the-boxes",
    "ends-by-corners",
)  # no number is read, and no end is plain
# Where each doubtful habit must be doubted, and how. The hexes are those that the simulated player corrects.
REQUIRED_DOUBTS = {
    "score-track": [("deliveries", "gap")],
    "down-the-columns": [("deliveries", "gap")],
    "crossed-out": [("F4", "scribbled")],
    "struck-and-redrawn": [("F1", "scribbled")],
    "planned-in-pencil": [("C5", "unclear")],
    "taped-over": [],  # in this picture the tape leaves nothing to ask about
}


def assert_read(read, drawn, condition):
    if condition in MISREAD:
        doubted = {place for doubt in read.doubts for place in doubt.places}
        assert set(differences(drawn, read)) <= doubted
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


@pytest.mark.parametrize(("seed", "mishap"), list(enumerate(MISHAPS)))
def test_no_mishap_is_misread_in_silence(tmp_path, read_file, seed, mishap):
    (drawn,) = make_photo(tmp_path / "photo.jpg", seed, [mishap], size=SMALL_PHOTO)
    (read,) = read_file(tmp_path / "photo.jpg")
    assert set(differences(drawn, read)) <= {place for doubt in read.doubts for place in doubt.places}
    if mishap not in ONLY_DOUBTED:
        assert marks(read) == drawn
    lowest, highest = total_range(read)
    assert lowest <= score(drawn).total <= highest or not all(doubt.is_bounded for doubt in read.doubts)
