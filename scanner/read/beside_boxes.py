"""Find writing beside the boxes that no mark explains, such as a total or a ring round a printed number."""

from collections.abc import Iterable, Mapping
from math import hypot

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.expected_print import clear_of_print
from steamrollers.scanner.read.box_group import BoxGroup
from steamrollers.scanner.read.ink import BARE_INK
from steamrollers.scanner.read.pen import plain_ink_level
from steamrollers.scanner.read.separate import DARKEST, PRINTED, THIN, Separated
from steamrollers.templates.board import COUNTS
from steamrollers.templates.design import PageFormat
from steamrollers.templates.geometry import Rect, around

# In units: how far from the boxes to look, how far a mark spills over its box, and what other fields keep.
REACH, SPILL, FIELD_MARGIN, SUMS_MARGIN = 5.0, 1.6, 1.0, 2.5
OVER_GRAIN, GRAIN_QUANTILE = 4, 0.75  # ink is so many times darker than a dim photo's grain
SIGN_PX, MIN_INK_PX = 25, 22  # a written sign's size, and how much of it must show between the print
PRINT_REACH_PX = 2
ALONG_A_ROW = 0.25  # what distance counts for: writing at a row's end belongs to that row
# Half of a QR code is dark, however blurred. Writing leaves most of its place nearly white.
PALER_QUANTILE, DARKEST_QUANTILE, CODE_SHARE = 0.6, 0.98, 0.3


def writing_beside_boxes(sheet: Separated, groups: Mapping[str, BoxGroup]) -> tuple[str, int] | None:
    """The count and the number of the box that lie nearest to the plainest such writing."""
    printed = sheet.design.frame.boxes
    boxes = [(name, n, box) for name in COUNTS for n, box in enumerate(printed[name], 1)]
    is_used = {name: (groups[name].marked > 0) | groups[name].hidden for name in COUNTS}
    judged = [box.grown(SPILL) if is_used[name][n - 1] else box for name, n, box in boxes]
    spot = _densest_writing(sheet, around([box for *_, box in boxes]).grown(REACH), judged)
    return None if spot is None else min(boxes, key=lambda each: _distance(each[2], spot))[:2]


def _distance(box: Rect, spot: Array) -> float:
    along, across = np.subtract(spot, box.centre)
    return hypot(ALONG_A_ROW * along, across)


def _densest_writing(sheet: Separated, area: Rect, judged: Iterable[Rect]) -> Array | None:
    """Where it lies, in units. The networks have seen the places that are `judged`."""
    frame, canvas = sheet.design.frame, Canvas(sheet.design.frame.picture_area)
    rows, columns = canvas.window(area.within(Rect(0, 0, frame.width, frame.height).grown(-FIELD_MARGIN)))
    is_searched = np.ones(sheet.planes[THIN].shape, bool)
    for field in (*_other_fields(sheet), *judged):
        is_searched[canvas.window(field)] = False
    is_searched[rows, columns] &= clear_of_print(sheet.planes[PRINTED], PRINT_REACH_PX)[rows, columns]
    thin, bare = sheet.planes[THIN][rows, columns], is_searched[rows, columns]
    level = max(plain_ink_level(sheet.pen), OVER_GRAIN * float(np.quantile(thin[bare], GRAIN_QUANTILE)))
    if (ink := (thin > level) & bare).sum() < MIN_INK_PX:
        return None
    padded = np.pad(ink, SIGN_PX).astype(np.float32)  # or the blur would mirror ink at the edge
    near = (cv2.blur(padded, (SIGN_PX, SIGN_PX))[SIGN_PX:-SIGN_PX, SIGN_PX:-SIGN_PX] * SIGN_PX**2).round()
    if near.max() < MIN_INK_PX:
        return None
    y, x = np.add(np.argwhere(near == near.max()).mean(0), (rows.start, columns.start))
    return canvas.to_units((x, y))


def _other_fields(sheet: Separated) -> list[Rect]:
    """Where something unknown is printed, or is meant to be written."""
    design, frame = sheet.design, sheet.design.frame
    fields = {frame.code, frame.map_area, *frame.varying}
    if isinstance(design, PageFormat) and design.SITE_CODE and not _holds_a_code(sheet, design.SITE_CODE):
        fields.remove(design.SITE_CODE)
    return [*(field.grown(FIELD_MARGIN) for field in fields), frame.notes.grown(SUMS_MARGIN)]


def _holds_a_code(sheet: Separated, field: Rect) -> bool:
    levels = sheet.planes[DARKEST][Canvas(sheet.design.frame.picture_area).window(field)]
    paler, darkest = np.quantile(levels, (PALER_QUANTILE, DARKEST_QUANTILE)) - BARE_INK
    return bool(paler > CODE_SHARE * darkest)
