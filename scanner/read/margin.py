"""Find writing on the bare paper round a printed sheet, beyond what the networks are shown."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.warp import Pyramid, Warp, rectify
from steamrollers.scanner.read.measure import STROKE_PX
from steamrollers.templates.geometry import Rect

MARGIN_UNITS, MARGIN_PX_PER_UNIT = 18, 3  # a little over the widest margin that we print
CLEAR_UNITS, TILED_UNITS = 2, 3  # from the frame: where its print ends, and what the box network answers for
SAME_PAPER, PAPER_PX = 0.9, (9, 9)  # as a share of its brightness; the patch in which that is measured
MIN_FIGURE_PX, INKED_SHARE = 4.5, 0.37  # a crease's end is narrower; grain and crumbs cover less of their patch
_LINE, _GAP = np.ones((5, 5), np.uint8), np.ones((7, 7), np.uint8)  # a pen's width, and a tally's spacing


def ink_in_the_margin(grey: Pyramid, warp: Warp, frame: Rect) -> Iterator[tuple[Array, float]]:
    """The place and darkness of each figure. Paper surrounds it, unlike a thumb, the table or another sheet."""
    canvas, clear = Canvas(frame.grown(MARGIN_UNITS), MARGIN_PX_PER_UNIT), frame.grown(CLEAR_UNITS)
    flat = cv2.blur(rectify(grey, replace(warp, area=canvas.area), MARGIN_PX_PER_UNIT), (2, 2))
    ink = ~cv2.divide(flat, light := cv2.dilate(flat, _LINE), scale=255)
    ink[canvas.window(clear)] = 0
    ink *= (islands := _islands(ink > 255 * (1 - SAME_PAPER)))
    figures = cv2.morphologyEx(islands, cv2.MORPH_CLOSE, _GAP)
    for outline in cv2.findContours(figures, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (centre, sides, _), (x, y, width, height) = cv2.minAreaRect(outline), cv2.boundingRect(outline)
        at, window = canvas.to_units(centre), np.s_[y : y + height, x : x + width]
        if min(sides) > MIN_FIGURE_PX and not frame.grown(TILED_UNITS).holds(at):
            by_the_frame = canvas.to_pixels(at.clip(*clear.corners[::2])).tolist()
            papers = np.median(light[window]), np.median(cv2.getRectSubPix(light, PAPER_PX, by_the_frame))
            if min(papers) > SAME_PAPER * max(papers):  # else it lies beyond an edge that was too soft to show
                yield at, min(np.sort(ink[window], None)[-STROKE_PX], ink[window].mean() / INKED_SHARE)


def _islands(is_edge: Array) -> Array:
    """1 for what the smooth area in the middle surrounds. All else is joined to the picture's border."""
    smooth = cv2.connectedComponents(np.pad(~is_edge[1:-1, 1:-1], 1).view(np.uint8))[1]
    rest = cv2.connectedComponents((smooth != smooth[len(smooth) // 2, smooth.shape[1] // 2]).view(np.uint8))[1]
    return np.asarray((rest != 0) & (rest != rest[0, 0])).view(np.uint8)
