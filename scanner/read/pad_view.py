"""How well the photo shows a sheet of a learnt pad. Wherever it does, the blank's print shows too."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.expected_print import MAX_BLUR_UNITS, sharpness
from steamrollers.scanner.core.pad_print import blank_image
from steamrollers.scanner.core.warp import Warp
from steamrollers.scanner.read.ink import BARE_INK
from steamrollers.scanner.read.patches import markable
from steamrollers.scanner.read.separate import DARKEST, Separated
from steamrollers.scanner.read.view import View, view_of
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Hex
from steamrollers.templates.learnt_pad import LearntPad

DETAIL_PX, GRAIN_PX, MAX_DETAIL = 17, 3, 0.15
# The print counts as hidden below this share of its typical visibility.
VANISHED_FROM_A_HEX, VANISHED_FROM_A_BOX = 0.4, 0.25
HEX_REACH_RADII, BOX_REACH_UNITS = 0.95, 0.8
TOO_LITTLE_PRINT = 1e-4  # a mean square; with less, there is nothing to miss
PLAIN_INK = 30  # levels
MARKED_SHARE = 0.25  # of a box; with more near ink, too little of its lines is left to judge by
_NEAR_INK = np.ones((7, 7), np.uint8)


def pad_view_of(
    grey: Array, flat: Array, sheet: Separated, warp: Warp, pad: LearntPad, mismatched: Collection[Hex]
) -> View:
    """`mismatched` landmarks may be covered or written on."""
    design, view = pad.design, view_of(grey, warp, pad.design)
    canvas, layout = Canvas(design.frame.picture_area), design.layout
    is_inked = cv2.dilate((sheet.planes[DARKEST] > BARE_INK + PLAIN_INK).view(np.uint8), _NEAR_INK)
    seen, printed = _detail(flat), _printed_detail(pad, 0) * (is_inked == 0)  # ink hides print too
    hexes = [Rect(*centre, 0, 0).grown(HEX_REACH_RADII * layout.radius) for centre in layout.centres.values()]
    boxes = [box.grown(BOX_REACH_UNITS) for row in markable(design.frame).values() for box in row]

    def visibility(rects: list[Rect]) -> Array:
        """How strongly the print shows in each."""
        windows = [canvas.window(rect) for rect in rects]
        wanted = np.array([np.square(printed[window]).mean() for window in windows])
        found = np.array([(seen[window] * printed[window]).mean() for window in windows])
        return np.where(wanted > TOO_LITTLE_PRINT, found / wanted.clip(TOO_LITTLE_PRINT), 1)

    in_hexes = visibility(hexes)
    usual = np.sort(in_hexes)[3 * len(in_hexes) // 4]
    is_mismatched = np.array([at in mismatched for at in layout.centres])
    is_bare = np.array([is_inked[canvas.window(box)].mean() < MARKED_SHARE for box in boxes], bool)
    on_the_map = canvas.window(design.frame.map_area)
    return replace(
        view,
        unseen_hexes=view.unseen_hexes | is_mismatched | (in_hexes < VANISHED_FROM_A_HEX * usual),
        unseen_boxes=view.unseen_boxes | is_bare & (visibility(boxes) < VANISHED_FROM_A_BOX * usual),
        is_blurred=sharpness(seen[on_the_map]) < sharpness(_printed_detail(pad, MAX_BLUR_UNITS)[on_the_map]),
    )


@lru_cache(maxsize=8)
def _printed_detail(pad: LearntPad, blur_units: float) -> Array:
    blank = blank_image(pad)
    return _detail(cv2.GaussianBlur(blank, (0, 0), blur_units * PX_PER_UNIT) if blur_units else blank)


def _detail(rgb: Array) -> Array:
    levels = cv2.blur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (GRAIN_PX, GRAIN_PX)).astype(np.float32) + 1
    return np.asarray(np.clip(1 - levels / cv2.blur(levels, (DETAIL_PX, DETAIL_PX)), -MAX_DETAIL, MAX_DETAIL))
