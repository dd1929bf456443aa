"""Find writing on the bare paper round a printed sheet, beyond what the networks are shown."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.warp import Pyramid, Warp, rectify
from steamrollers.templates.geometry import Rect

MARGIN_UNITS, MARGIN_PX_PER_UNIT = 18, 3  # a little over the widest margin that we print
CLEAR_UNITS, TILED_UNITS = 2, 3  # from the frame: where its print ends, and what the box network answers for
SAME_PAPER, PAPER_PX = 0.9, (9, 9)  # as a share of its brightness; the patch in which that is measured
MIN_CONTRAST = 16  # levels, of a line or of the paper's edge
MIN_FIGURE_PX, STROKE_PX = 4.5, 8  # the end of a crease is narrower; the area of the shortest stroke
INKED_SHARE = 1 / 3  # of a figure's patch; grain and crumbs cover less, and count as so much paler
LINE_GAIN = 1.3  # a thin line measures paler here than on the canvas, which is finer and in colour
_LINE, _GAP = np.ones((5, 5), np.uint8), np.ones((7, 7), np.uint8)  # a pen's width, and a tally's spacing


def ink_in_the_margin(grey: Pyramid, warp: Warp, frame: Rect) -> Iterator[tuple[Array, float]]:
    """The place and darkness of each figure. Paper surrounds it, unlike a thumb, the table or another sheet."""
    canvas, clear = Canvas(frame.grown(MARGIN_UNITS), MARGIN_PX_PER_UNIT), frame.grown(CLEAR_UNITS)
    flat = cv2.blur(rectify(grey, replace(warp, area=canvas.area), MARGIN_PX_PER_UNIT), (2, 2))
    light = cv2.dilate(flat, _LINE)
    edges, ink = (cv2.bitwise_not(cv2.divide(flat, to, scale=255)) for to in (light, cv2.erode(light, _LINE)))
    edges[canvas.window(clear)] = 0
    ink *= _islands(edges > MIN_CONTRAST)
    figures = cv2.morphologyEx((ink > MIN_CONTRAST).view(np.uint8), cv2.MORPH_CLOSE, _GAP)
    for outline in cv2.findContours(figures, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (centre, sides, _), (x, y, width, height) = cv2.minAreaRect(outline), cv2.boundingRect(outline)
        at, window = canvas.to_units(centre), np.s_[y : y + height, x : x + width]
        if min(sides) > MIN_FIGURE_PX and not frame.grown(TILED_UNITS).holds(at):
            by_the_frame = canvas.to_pixels(at.clip(clear[:2], np.add(clear[:2], clear[2:]))).tolist()
            papers = np.median(light[window]), np.median(cv2.getRectSubPix(light, PAPER_PX, by_the_frame))
            if min(papers) > SAME_PAPER * max(papers):  # else it lies beyond an edge that was too soft to show
                levels = np.sort(ink[window], None)
                yield at, LINE_GAIN * min(levels[-STROKE_PX], levels.mean() / INKED_SHARE)


def _islands(is_edge: Array) -> Array:
    """1 for what the smooth area in the middle surrounds. All else is joined to the picture's border."""
    smooth = cv2.connectedComponents(np.pad(~is_edge[1:-1, 1:-1], 1).view(np.uint8))[1]
    rest = cv2.connectedComponents((smooth != smooth[len(smooth) // 2, smooth.shape[1] // 2]).view(np.uint8))[1]
    return np.asarray((rest != 0) & (rest != rest[0, 0])).view(np.uint8)
