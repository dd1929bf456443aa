"""Find writing on the bare paper round a printed sheet, beyond what the networks are shown."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.warp import Pyramid, Warp, rectify
from steamrollers.templates.geometry import Rect

MARGIN_UNITS, MARGIN_PX_PER_UNIT = 24, 3  # a little over the widest margin that we print
CLEAR_UNITS, TILED_UNITS = 2, 3  # from the frame: where its print ends, and what the box network answers for
MIN_CONTRAST, GRAIN_MULTIPLE = 14, 1.5  # of a line or the paper's edge: in levels, and against the grain
PLAIN_MULTIPLE, BROAD_MULTIPLE = 2, 4  # of that: over specks of noise in a shadow, and over soft stains
LINE_UNITS, MAX_ONE_UNITS = 1.5, 8  # a figure no wider than the first is a 1; if longer, a crease or a hair
STROKE_PX, INKED_SHARE = 8, 1 / 3  # a figure's least area, and its share of its patch; crumbs cover less
MIN_PAPER_SHARE = 0.4  # of a row or column of the picture: about half of the frame's side
LINE_GAIN = 1.2  # a thin line measures paler here than on the canvas, which is finer and in colour
# The widths of a pen and of a marker, and a tally's spacing.
_LINE, _BROAD_LINE, _GAP = (np.ones((side, side), np.uint8) for side in (5, 9, 13))


def ink_in_the_margin(grey: Pyramid, warp: Warp, frame: Rect) -> Iterator[tuple[Array, float]]:
    """The place and darkness of each figure. Paper surrounds it, unlike a thumb, the table or another sheet."""
    canvas, tiled = Canvas(frame.grown(MARGIN_UNITS), MARGIN_PX_PER_UNIT), frame.grown(TILED_UNITS)
    flat = cv2.blur(rectify(grey, replace(warp, area=canvas.area), MARGIN_PX_PER_UNIT), (2, 2))
    light = cv2.dilate(flat, _LINE)
    papers = light, cv2.erode(light, _LINE), cv2.morphologyEx(flat, cv2.MORPH_CLOSE, _BROAD_LINE)
    edges, thin, broad = (cv2.bitwise_not(cv2.divide(flat, paper, scale=255)) for paper in papers)
    inside = canvas.window(frame.grown(CLEAR_UNITS))
    contrast = max(MIN_CONTRAST, GRAIN_MULTIPLE * float(np.median(edges[inside][::5, ::5])))
    edges[inside] = 0
    ink = np.where(broad > BROAD_MULTIPLE * contrast, broad, thin) * _islands(edges > contrast)
    figures = cv2.morphologyEx((ink > contrast).view(np.uint8), cv2.MORPH_CLOSE, _GAP)
    for outline in cv2.findContours(figures, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        levels = np.sort(ink[y : y + height, x : x + width], None)
        if (levels > PLAIN_MULTIPLE * contrast).sum() < STROKE_PX:
            continue
        points = canvas.to_units(outline[:, 0])
        centre, sides, _ = cv2.minAreaRect(points.astype(np.float32))
        is_a_one = LINE_UNITS < max(sides) < MAX_ONE_UNITS and not any(map(tiled.holds, points))
        if is_a_one or (min(sides) > LINE_UNITS and not tiled.holds(centre)):
            yield np.array(centre), LINE_GAIN * min(levels[-STROKE_PX], levels.mean() / INKED_SHARE)


def _islands(is_edge: Array) -> Array:
    """1 for what the smooth area in the middle surrounds. All else is joined to the picture's border."""
    smooth = cv2.connectedComponents(np.pad(~is_edge[1:-1, 1:-1], 1).view(np.uint8))[1]
    is_paper = smooth == smooth[len(smooth) // 2, smooth.shape[1] // 2]
    rest = cv2.connectedComponents((~is_paper).view(np.uint8))[1]
    # Paper has straight sides, so what bulges out is something white beside it.
    is_within = np.outer(*(is_paper.mean(axis) > MIN_PAPER_SHARE for axis in (1, 0)))
    return np.asarray(is_within & (rest != 0) & (rest != rest[0, 0])).view(np.uint8)
