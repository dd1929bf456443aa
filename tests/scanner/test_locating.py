"""Finding sheets that are of a later format, hollowed by a scan app, folded, steep, piled, or too many."""

import cv2
import numpy as np
import pytest
import segno
from PIL import Image

from simulator.camera import Shot, photograph
from simulator.paper import PX_PER_UNIT, Paper
from simulator.scenes import play_on_paper, save
from steamrollers.scanner.core.warp import project
from steamrollers.scanner.locate.anchors import Anchor, group_anchors
from steamrollers.scanner.locate.qr import fill_finder_patterns, find_codes
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import Blank
from steamrollers.templates.code import seal_as_text
from steamrollers.templates.format2 import Format2
from steamrollers.templates.geometry import Rect
from tests.helpers import CLASSIC, SMALL_PHOTO, marks

FRAME = Format2.FRAME
WHITE = np.array([250, 250, 250])


def code_image(content, module_px):
    dark = np.array(list(segno.make_qr(content).matrix_iter(scale=module_px, border=2)), np.uint8)
    return 255 - 255 * dark


def later_sheet(keeps_markers, code_at):
    paper = Paper(Blank(CLASSIC), np.random.default_rng(0))
    for rect in [FRAME.code] + [marker.rect for marker in FRAME.markers] * (not keeps_markers):
        paper.cover(np.array(rect.grown(0.5).corners), WHITE, shadow=False)
    code, (x, y) = code_image(seal_as_text(3, 777), 7), paper.pixels(np.array(code_at))
    paper.image[y : y + len(code), x : x + len(code)] = code[..., None]
    return paper


@pytest.mark.parametrize("keeps_markers", [True, False])
@pytest.mark.parametrize("code_at", [(100, 127), (20, 30)])
@pytest.mark.parametrize("is_alone", [True, False])
def test_a_later_format_asks_for_an_upgrade_wherever_its_code_lies(
    tmp_path, read_file, keeps_markers, code_at, is_alone
):
    rng = np.random.default_rng(1)
    papers = [later_sheet(keeps_markers, code_at)] + [Paper(Blank(CLASSIC), rng)] * (not is_alone)
    photo = photograph(papers, Shot(SMALL_PHOTO if is_alone else (2688, 2016), tilt_deg=10), rng)
    outcomes = read_file(save(photo, tmp_path / "photo.jpg"))
    assert sorted("Upgrade" in str(getattr(outcome, "message", "")) for outcome in outcomes) == [False] * (
        not is_alone
    ) + [True]


def test_a_code_whose_finders_a_scan_app_has_hollowed():
    content, module = Format2(Blank(CLASSIC)).to_code(), 10
    code = code_image(content, module)
    for x, y in ((5.5, 5.5), (19.5, 5.5), (5.5, 19.5)):
        corners = np.array(Rect(x, y, 0, 0).grown(0.9).corners) * module
        cv2.fillPoly(code, [corners.astype(np.int32)], 255)
    assert find_codes(code) == []
    assert [found.content for found in find_codes(fill_finder_patterns(code))] == [content]


def test_the_halves_of_a_sheet_folded_away_from_the_camera_are_one_sheet():
    def seen(rect):
        x, y = np.array(rect.corners).T
        return 5 * np.stack([np.where(x < 64, 64 - 0.42 * (64 - x), x), y + 0.12 * np.maximum(64 - x, 0)], 1)

    anchors = [Anchor(FRAME, marker.rect, seen(marker.rect)) for marker in FRAME.markers]
    assert [len(detection.anchors) for detection in group_anchors(anchors)] == [4]


def markers_from_close_by(offset=(0, 0)):
    """So steeply that the nearest marker is three times the size of the farthest."""
    view = np.array([[5.0, 0, 0], [0, 5, 0], [0.006, 0.011, 1]])
    return [Anchor(FRAME, m.rect, project(np.add(m.rect.corners, offset), view)) for m in FRAME.markers]


def test_a_sheet_seen_steeply_from_close_by_is_one_sheet():
    assert [len(detection.anchors) for detection in group_anchors(markers_from_close_by())] == [4]


def test_the_outer_halves_of_two_sheets_in_one_plane_are_not_one_sheet():
    left = [anchor for anchor in markers_from_close_by() if anchor.rect.x < FRAME.width / 2]
    right = [a for a in markers_from_close_by((1.1 * FRAME.width, 0)) if a.rect.x > FRAME.width / 2]
    assert {frozenset(d.anchors) for d in group_anchors(left + right)} == {frozenset(left), frozenset(right)}


@pytest.mark.parametrize("offset", [(0, -22), (0, -45), (30, 0), (25, -20)])
def test_a_sheet_that_peeps_out_from_a_pile_fails_and_the_top_one_is_read(tmp_path, read_file, offset):
    rng = np.random.default_rng(3)
    (lower, _), (top, drawn) = (play_on_paper(Blank(CLASSIC), [], rng) for _ in range(2))
    (height, width, _), room = top.image.shape, 50 * PX_PER_UNIT
    table = np.full((height + 2 * room, width + 2 * room, 3), 90, np.uint8)
    for paper, shift in ((lower, offset), (top, (0, 0))):
        left, upper = room + np.multiply(shift, PX_PER_UNIT)
        table[upper : upper + height, left : left + width] = paper.image
    outcomes = read_file(save(table, tmp_path / "pile.jpg"))
    assert sorted(isinstance(outcome, Sheet) for outcome in outcomes) == [False, True]
    assert [marks(outcome) for outcome in outcomes if isinstance(outcome, Sheet)] == [drawn]


def test_more_sheets_than_can_be_read_are_refused_at_once(tmp_path, read_file):
    paper, _ = play_on_paper(Blank(CLASSIC), [], np.random.default_rng(2))
    small = cv2.resize(paper.image, None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)
    Image.fromarray(np.tile(small, (3, 8, 1))).save(tmp_path / "heap.jpg", quality=90)
    (failure,) = read_file(tmp_path / "heap.jpg")
    assert "about 24 sheets, over the limit of 20" in str(failure.message)
