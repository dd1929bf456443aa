"""Render a blank sheet on the canvas, without tints or QR code, and compare a photo's markers with it."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache

import cv2
import numpy as np

from steamrollers.scanner.core.cache_limits import MAX_DESIGNS
from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.warp import Warp, resample
from steamrollers.templates.design import EXPECTED_LOOK, Design, Frame
from steamrollers.templates.geometry import Rect
from steamrollers.templates.shapes import Colour, Disc, Label, Outline, Shape
from steamrollers.templates.text_layout import estimate

_FINE_PX_PER_UNIT = 2 * PX_PER_UNIT  # OpenCV draws only whole widths, so draw large and shrink
_FRACTION_BITS = 3
_OVERDRAWN_PX = 0.7  # OpenCV's lines come out wider than asked
_THINNEST_PX = 2
# Text is approximated by a grey block.
_LABEL_DARKNESS, _LETTER_HEIGHT = 60, 0.74
FAINTEST_PRINT, CODE_REACH_UNITS = 25, 0.7
_PRINT_REACH_PX = 3  # by blur, and by the warp's error
QUIET_UNITS = 1.5  # of bare paper round a marker
MIN_MARKER_CORRELATION = 0.85
MIN_VISIBLE_CORRELATION = 0.6
TYPICAL_BLUR_UNITS = 0.2
MAX_BLUR_UNITS = 0.62  # the networks saw nothing worse in training
MAX_BLURRED_SHARE = 0.25  # of the markers, since a tilted sheet's far end may be out of focus


@lru_cache(maxsize=MAX_DESIGNS)
def expected_print(design: Design) -> Array:
    """(height, width) darkness in 0..255 of its lines and pictures."""
    fine = _fine_map(design.frame, _map_shapes(design)).copy()
    _draw(fine, design.frame, design.barrier_art())
    return _downsample(fine, design.frame)


@lru_cache(maxsize=MAX_DESIGNS)
def expected_with_labels(design: Design) -> Array:
    canvas, lines = Canvas(design.frame.picture_area), expected_print(design)
    labels = np.zeros_like(lines)
    for shape in (*_frame_shapes(design.frame), *_map_shapes(design)):
        if isinstance(shape, Label):
            labels[canvas.window(_label_rect(shape))] = _LABEL_DARKNESS
    for rect in design.frame.varying:
        labels[canvas.window(rect)] = _LABEL_DARKNESS
    return cv2.max(lines, labels)


@lru_cache(maxsize=MAX_DESIGNS)
def bare_mask(design: Design) -> Array:
    """1 where the paper is bare or only tinted, and 0 near any print."""
    bare = clear_of_print(expected_with_labels(design), _PRINT_REACH_PX).view(np.uint8)
    bare[Canvas(design.frame.picture_area).window(design.frame.code.grown(CODE_REACH_UNITS))] = 0
    return bare


def clear_of_print(expected: Array, reach_px: int) -> Array:
    side = 2 * reach_px + 1
    return np.asarray(cv2.dilate(expected, np.ones((side, side), np.uint8)) < FAINTEST_PRINT)


@lru_cache(maxsize=4)
def expected_frame(frame: Frame) -> Array:
    """The lines and pictures that every sheet of that frame has."""
    return _downsample(_fine_frame(frame), frame)


@lru_cache(maxsize=4)
def _fine_frame(frame: Frame) -> Array:
    fine = np.zeros(Canvas(frame.picture_area, _FINE_PX_PER_UNIT).size[::-1], np.uint8)
    _draw(fine, frame, _frame_shapes(frame))
    return fine


@lru_cache(maxsize=2)
def _fine_map(frame: Frame, shapes: tuple[Shape, ...]) -> Array:
    """Cached apart, since sheets that differ only in barriers share it."""
    fine = _fine_frame(frame).copy()
    _draw(fine, frame, (shape for shape in shapes if not isinstance(shape, Outline) or shape.stroke))
    return fine


@lru_cache(maxsize=4)
def _frame_shapes(frame: Frame) -> tuple[Shape, ...]:
    return tuple(frame.art(EXPECTED_LOOK))


@lru_cache(maxsize=MAX_DESIGNS)
def _map_shapes(design: Design) -> tuple[Shape, ...]:
    return tuple(design.map_art(EXPECTED_LOOK))


def _label_rect(label: Label) -> Rect:
    """The code does not give the language, so a message is expected anywhere in its area."""
    width = estimate(label, label.text) if isinstance(label.text, str) else math.inf
    width = min(width, label.room or width)
    left = label.at[0] - {"left": 0, "centre": width / 2, "right": width}[label.align]
    height = _LETTER_HEIGHT * label.size
    return Rect(left, label.at[1] - height, width, height + (label.lines - 1) * label.leading)


def _downsample(fine: Array, frame: Frame) -> Array:
    return cv2.resize(fine, Canvas(frame.picture_area).size, interpolation=cv2.INTER_AREA)


def _darkness(colour: Colour) -> int:
    return round(255 * (1 - colour[1]))


def _draw(image: Array, frame: Frame, shapes: Iterable[Shape]) -> None:
    canvas, fraction = Canvas(frame.picture_area, _FINE_PX_PER_UNIT), 2**_FRACTION_BITS
    for shape in shapes:
        if isinstance(shape, Disc):
            x, y = (canvas.to_pixels(shape.centre) * fraction).round().astype(int).tolist()
            radius = round(shape.radius * _FINE_PX_PER_UNIT * fraction)
            cv2.circle(image, (x, y), radius, _darkness(shape.fill), cv2.FILLED, shift=_FRACTION_BITS)
        elif isinstance(shape, Outline):
            points = [(canvas.to_pixels(shape.points) * fraction).round().astype(np.int32)]
            if shape.fill:
                cv2.fillPoly(image, points, _darkness(shape.fill), shift=_FRACTION_BITS)
            if shape.stroke:
                width = max(_THINNEST_PX, round(shape.width * _FINE_PX_PER_UNIT - _OVERDRAWN_PX))
                # A camera blurs fine dashes into a paler line.
                duty = shape.dash[0] / sum(shape.dash) if shape.dash else 1
                darkness = round(_darkness(shape.stroke) * duty)
                cv2.polylines(image, points, shape.closed, darkness, width, shift=_FRACTION_BITS)


def is_true_marker(grey: Array, warp: Warp, frame: Frame, marker: Rect) -> bool:
    """A crisp pattern on white paper, which a tablecloth does not imitate."""
    seen, printed = _marker_crop(grey, warp, marker), _marker_template(frame, marker, TYPICAL_BLUR_UNITS)
    return _correlation(seen, printed) > MIN_MARKER_CORRELATION


def is_blurred(grey: Array, warp: Warp, frame: Frame) -> bool:
    """Whether several markers, and so a good part of the sheet, are out of focus."""
    blurred = 0
    for marker, _ in frame.markers:
        seen, limit = _marker_crop(grey, warp, marker), _marker_template(frame, marker, MAX_BLUR_UNITS)
        blurred += _correlation(seen, limit) > MIN_VISIBLE_CORRELATION and sharpness(seen) < sharpness(limit)
    return blurred > MAX_BLURRED_SHARE * len(frame.markers)


def _marker_crop(grey: Array, warp: Warp, marker: Rect) -> Array:
    return resample(grey, warp, Canvas(marker.grown(QUIET_UNITS))).astype(np.float32)


@cache
def _marker_template(frame: Frame, marker: Rect, blur_units: float) -> Array:
    window = Canvas(frame.picture_area).window(marker.grown(QUIET_UNITS))
    sharp = 255 - expected_frame(frame)[window].astype(np.float32)
    return cv2.GaussianBlur(sharp, (0, 0), blur_units * PX_PER_UNIT)


def _correlation(one: Array, other: Array) -> float:
    return float(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0])


def sharpness(image: Array) -> float:
    smooth = cv2.GaussianBlur(image, (0, 0), 1)  # or noise would pass for detail
    return float(np.hypot(np.diff(smooth, axis=0).std(), np.diff(smooth, axis=1).std()) / (smooth.std() + 1e-6))
