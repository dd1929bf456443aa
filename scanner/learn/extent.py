"""How far the sheet reaches beyond its map and boxes. Its title and artwork help to find it in photos."""

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.learn.lattice import FLARE
from steamrollers.scanner.learn.lens import Lens
from steamrollers.templates.geometry import Rect, around
from steamrollers.templates.pad_file import SIDES_UNITS

LEAST_MARGIN_UNITS, MOST_MARGIN_UNITS = 1.5, 48
MISSED_BOXES_UNITS = 115  # how far from what was found they may lie
PX_PER_UNIT = 1
STEP_PX, WAVER_PX = 4, 5  # across which the paper's edge is measured, and how far it may stray from straight
PLAIN_EDGE = 0.12  # a step in logarithms, along three quarters of its length
STRONGEST_SHARE = 0.5


def sheet_area(lens: Lens, content: Rect, is_all: bool) -> Rect:
    """Unless `content` is all that counts, the owner needs to see what else is pictured, to tap it in."""
    near = Canvas(content.grown(MOST_MARGIN_UNITS if is_all else MISSED_BOXES_UNITS), PX_PER_UNIT)
    if is_all:
        area = _to_the_edges(lens.shown(near), lens.is_pictured(near), content, lens.is_scan)
    else:
        x, y, width, height = cv2.boundingRect(lens.is_pictured(near))
        left, top = near.to_units((x, y)).tolist()
        area = around([Rect(left, top, width, height), content])
    return Rect(area.x, area.y, *(min(round(side), SIDES_UNITS[1]) for side in area[2:]))


def _to_the_edges(rgb: Array, is_in_picture: Array, content: Rect, is_scan: bool) -> Rect:
    """A scan or PDF is all paper."""
    levels = cv2.log(rgb.astype(np.float32) + np.float32(FLARE))
    margins = []
    for quarter in range(4):  # the top, the right, the bottom and the left
        strip, inside = (
            np.rot90(image, quarter)[:MOST_MARGIN_UNITS, MOST_MARGIN_UNITS:-MOST_MARGIN_UNITS][::-1]
            for image in (levels, is_in_picture)
        )
        pictured = int(np.cumprod(inside.mean(1) > 0.5).sum())
        margins.append(max(LEAST_MARGIN_UNITS, pictured if is_scan else _to_the_edge(strip[:pictured])))
    top, right, bottom, left = margins
    return Rect(content.x - left, content.y - top, content.width + left + right, content.height + top + bottom)


def _to_the_edge(strip: Array) -> int:
    """Its rows run outwards. The outermost strong edge is the paper's, since a banner's lies within that."""
    if len(strip) <= 2 * STEP_PX:
        return len(strip)
    steps = np.abs(strip[STEP_PX:] - strip[:-STEP_PX]).max(2)
    strengths = np.quantile(cv2.dilate(steps, np.ones((WAVER_PX, 1), np.uint8)), 0.25, axis=1)
    if strengths.max() < PLAIN_EDGE:
        return len(strip) // 2
    strong = np.flatnonzero(strengths > max(PLAIN_EDGE, STRONGEST_SHARE * strengths.max()))
    return int(strong[-1]) - WAVER_PX // 2
