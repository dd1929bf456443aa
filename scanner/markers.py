"""What the markers, whose pattern is known, say about a photo."""

from functools import cache

import cv2
import numpy as np

from scanner.canvas import PX_PER_UNIT, Array, window
from scanner.expected import expected_print
from scanner.warp import Warp, resample
from templates.layout import MARKERS

QUIET_UNITS = 1.5
TRUE_LIKENESS = 0.85
VISIBLE_LIKENESS = 0.6
MOST_BLUR_UNITS = 0.62  # the networks saw nothing worse in training


def is_true_marker(grey: Array, warp: Warp, number: int) -> bool:
    """A crisp pattern on white paper, which a tablecloth does not imitate."""
    return _likeness(_seen(grey, warp, number), _printed(number, 0.2)) > TRUE_LIKENESS


def is_blurred(grey: Array, warp: Warp) -> bool:
    """Whether several markers, and so a good part of the sheet, are out of focus."""
    blurred = 0
    for number in range(len(MARKERS)):
        seen, limit = _seen(grey, warp, number), _printed(number, MOST_BLUR_UNITS)
        blurred += _likeness(seen, limit) > VISIBLE_LIKENESS and _crispness(seen) < _crispness(limit)
    return blurred > 2


def _seen(grey: Array, warp: Warp, number: int) -> Array:
    return resample(grey, warp, PX_PER_UNIT, MARKERS[number].grown(QUIET_UNITS)).astype(np.float32)


@cache
def _printed(number: int, blur_units: float) -> Array:
    sharp = 255 - expected_print(None)[window(MARKERS[number].grown(QUIET_UNITS))].astype(np.float32)
    return cv2.GaussianBlur(sharp, (0, 0), blur_units * PX_PER_UNIT)


def _likeness(one: Array, other: Array) -> float:
    return float(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0])


def _crispness(image: Array) -> float:
    smooth = cv2.GaussianBlur(image, (0, 0), 1)  # or noise would pass for detail
    return float(np.hypot(np.diff(smooth, axis=0).std(), np.diff(smooth, axis=1).std()) / (smooth.std() + 1e-6))
