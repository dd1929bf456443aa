"""Find writing beside the boxes that no mark explains, such as a total or a ring round a printed number."""

from collections.abc import Mapping
from functools import lru_cache
from math import dist

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.expected import FAINTEST_PRINT, expected_with_labels
from steamrollers.scanner.ranks import quantile
from steamrollers.scanner.read.box_group import BoxGroup
from steamrollers.scanner.read.pen import plain_ink_level
from steamrollers.scanner.read.separate import THIN, Separated
from steamrollers.scanner.remembering import MOST_DESIGNS
from steamrollers.templates.board import COUNTS
from steamrollers.templates.design import Design
from steamrollers.templates.geometry import Rect, around

# In units: how far from the boxes to look, how far a mark spills over its box, and what other fields keep.
REACH, SPILL, FIELD_MARGIN, SUMS_MARGIN = 5.0, 1.6, 1.0, 2.5
OVER_GRAIN, GRAIN_RANK = 4, 0.75  # ink is so many times darker than a dim photo's grain
SIGN_PX, LEAST_INK_PX = 25, 22  # a written sign's size, and how much of it must show between the print
_PRINT_REACH = np.ones((5, 5), np.uint8)


def writing_beside_boxes(sheet: Separated, groups: Mapping[str, BoxGroup]) -> tuple[str, int] | None:
    """The count and the number of the box that lie nearest to the plainest such writing."""
    frame = sheet.design.frame
    canvas, (area, bare) = Canvas(frame.picture_area), _bare_paper(sheet.design)
    bare = bare.copy()
    for name in COUNTS:
        for n in np.flatnonzero((groups[name].marked > 0) | groups[name].hidden):
            bare[canvas.window(frame.boxes[name][n].grown(SPILL))] = False
    rows, columns = canvas.window(area)
    thin, bare = sheet.planes[THIN][rows, columns], bare[rows, columns]
    level = max(plain_ink_level(sheet.pen), OVER_GRAIN * quantile(thin[bare], GRAIN_RANK))
    if (ink := (thin > level) & bare).sum() < LEAST_INK_PX:
        return None
    padded = np.pad(ink, SIGN_PX).astype(np.float32)  # or the blur would mirror ink at the edge
    near = (cv2.blur(padded, (SIGN_PX, SIGN_PX))[SIGN_PX:-SIGN_PX, SIGN_PX:-SIGN_PX] * SIGN_PX**2).round()
    if near.max() < LEAST_INK_PX:
        return None
    y, x = np.add(np.argwhere(near == near.max()).mean(0), (rows.start, columns.start))
    boxes = ((name, n, box) for name in COUNTS for n, box in enumerate(frame.boxes[name], 1))
    return min(boxes, key=lambda each: dist(canvas.to_pixels(each[2].centre), (x, y)))[:2]


@lru_cache(maxsize=MOST_DESIGNS)
def _bare_paper(design: Design) -> tuple[Rect, Array]:
    """The part of the sheet to search, and where on the canvas nothing is printed or meant to be written."""
    frame, canvas = design.frame, Canvas(design.frame.picture_area)
    bare = cv2.dilate(expected_with_labels(design), _PRINT_REACH) < FAINTEST_PRINT
    boxes = [box for name in COUNTS for box in frame.boxes[name]]
    for field in (frame.code, frame.map_area, *frame.varying):
        bare[canvas.window(field.grown(FIELD_MARGIN))] = False
    bare[canvas.window(frame.notes.grown(SUMS_MARGIN))] = False
    for box in boxes:  # the network has judged those
        bare[canvas.window(box)] = False
    return around(boxes).grown(REACH).within(Rect(0, 0, frame.width, frame.height).grown(-FIELD_MARGIN)), bare
