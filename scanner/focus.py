"""What the markers, whose pattern is known, say about a photo."""

from functools import cache

import cv2
import numpy as np

from steamrollers.scanner.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.expected import expected_frame
from steamrollers.scanner.flatten import resample
from steamrollers.scanner.warp import Warp
from steamrollers.templates.design import Frame
from steamrollers.templates.geometry import Rect

QUIET_UNITS = 1.5  # of bare paper round a marker
TRUE_LIKENESS = 0.85
VISIBLE_LIKENESS = 0.6
USUAL_BLUR_UNITS = 0.2
MOST_BLUR_UNITS = 0.62  # the networks saw nothing worse in training
MOST_BLURRED_SHARE = 0.25  # of the markers: those at the far end of a tilted sheet may be


def is_true_marker(grey: Array, warp: Warp, frame: Frame, marker: Rect) -> bool:
    """A crisp pattern on white paper, which a tablecloth does not imitate."""
    return _likeness(_seen(grey, warp, marker), _printed(frame, marker, USUAL_BLUR_UNITS)) > TRUE_LIKENESS


def is_blurred(grey: Array, warp: Warp, frame: Frame) -> bool:
    """Whether several markers, and so a good part of the sheet, are out of focus."""
    blurred = 0
    for marker, _ in frame.markers:
        seen, limit = _seen(grey, warp, marker), _printed(frame, marker, MOST_BLUR_UNITS)
        blurred += _likeness(seen, limit) > VISIBLE_LIKENESS and crispness(seen) < crispness(limit)
    return blurred > MOST_BLURRED_SHARE * len(frame.markers)


def _seen(grey: Array, warp: Warp, marker: Rect) -> Array:
    return resample(grey, warp, Canvas(marker.grown(QUIET_UNITS))).astype(np.float32)


@cache
def _printed(frame: Frame, marker: Rect, blur_units: float) -> Array:
    window = Canvas(frame.picture_area).window(marker.grown(QUIET_UNITS))
    sharp = 255 - expected_frame(frame)[window].astype(np.float32)
    return cv2.GaussianBlur(sharp, (0, 0), blur_units * PX_PER_UNIT)


def _likeness(one: Array, other: Array) -> float:
    return float(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0])


def crispness(image: Array) -> float:
    smooth = cv2.GaussianBlur(image, (0, 0), 1)  # or noise would pass for detail
    return float(np.hypot(np.diff(smooth, axis=0).std(), np.diff(smooth, axis=1).std()) / (smooth.std() + 1e-6))
