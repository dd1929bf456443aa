"""A blank sheet as it should appear on the canvas, without its tints or its code."""

from collections.abc import Iterable
from functools import lru_cache

import cv2
import numpy as np

from steamrollers.scanner.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.remembering import MOST_DESIGNS
from steamrollers.templates.design import USUAL_LOOK, Design, Frame
from steamrollers.templates.geometry import Rect
from steamrollers.templates.shapes import Colour, Disc, Label, Outline, Shape

_FINE = 2 * PX_PER_UNIT  # OpenCV draws only whole widths, so draw large and shrink
_FRACTION_BITS = 3
_OVERDRAWN_PX = 0.7  # OpenCV's lines come out wider than asked
_THINNEST_PX = 2
# A label stands as a grey block of about its size.
_LABEL_DARKNESS, _LETTER_HEIGHT = 60, 0.74
FAINTEST_PRINT, _CODE_REACH_UNITS = 25, 0.7
_PRINT_REACH_PX = 3  # by blur, and by the warp's error


@lru_cache(maxsize=MOST_DESIGNS)
def expected_print(design: Design) -> Array:
    """(height, width) darkness in 0..255 of its lines and pictures."""
    fine = _fine_map(design.frame, _map_shapes(design)).copy()
    _draw(fine, design.frame, design.barrier_art())
    return _shrunk(fine, design.frame)


@lru_cache(maxsize=MOST_DESIGNS)
def expected_with_labels(design: Design) -> Array:
    canvas, lines = Canvas(design.frame.picture_area), expected_print(design)
    labels = np.zeros_like(lines)
    for shape in (*_frame_shapes(design.frame), *_map_shapes(design)):
        if isinstance(shape, Label):
            labels[canvas.window(_block(shape))] = _LABEL_DARKNESS
    return cv2.max(lines, labels)


@lru_cache(maxsize=MOST_DESIGNS)
def unprinted(design: Design) -> Array:
    """1 where the paper is bare or only tinted, and 0 near any print."""
    bare = clear_of_print(expected_with_labels(design), _PRINT_REACH_PX).view(np.uint8)
    for rect in (design.frame.code, *design.frame.varying):
        bare[Canvas(design.frame.picture_area).window(rect.grown(_CODE_REACH_UNITS))] = 0
    return bare


def clear_of_print(expected: Array, reach_px: int) -> Array:
    side = 2 * reach_px + 1
    return np.asarray(cv2.dilate(expected, np.ones((side, side), np.uint8)) < FAINTEST_PRINT)


@lru_cache(maxsize=4)
def expected_frame(frame: Frame) -> Array:
    """The lines and pictures that every sheet of that frame has."""
    return _shrunk(_fine_frame(frame), frame)


@lru_cache(maxsize=4)
def _fine_frame(frame: Frame) -> Array:
    width, height = Canvas(frame.picture_area, _FINE).size
    fine = np.zeros((height, width), np.uint8)
    _draw(fine, frame, _frame_shapes(frame))
    return fine


@lru_cache(maxsize=2)
def _fine_map(frame: Frame, shapes: tuple[Shape, ...]) -> Array:
    """Kept, since sheets that differ only in their barriers share it."""
    fine = _fine_frame(frame).copy()
    _draw(fine, frame, (shape for shape in shapes if not isinstance(shape, Outline) or shape.stroke))
    return fine


@lru_cache(maxsize=4)
def _frame_shapes(frame: Frame) -> tuple[Shape, ...]:
    return tuple(frame.art(USUAL_LOOK))


@lru_cache(maxsize=MOST_DESIGNS)
def _map_shapes(design: Design) -> tuple[Shape, ...]:
    return tuple(design.map_art())


def _block(label: Label) -> Rect:
    width = label.width
    left = label.at[0] - {"left": 0, "centre": width / 2, "right": width}[label.align]
    height = _LETTER_HEIGHT * label.size
    return Rect(left, label.at[1] - height, width, height)


def _shrunk(fine: Array, frame: Frame) -> Array:
    return cv2.resize(fine, Canvas(frame.picture_area).size, interpolation=cv2.INTER_AREA)


def _darkness(colour: Colour) -> int:
    return round(255 * (1 - colour[1]))


def _draw(image: Array, frame: Frame, shapes: Iterable[Shape]) -> None:
    canvas, fraction = Canvas(frame.picture_area, _FINE), 2**_FRACTION_BITS
    for shape in shapes:
        if isinstance(shape, Disc):
            x, y = (canvas.to_pixels(shape.centre) * fraction).round().astype(int).tolist()
            radius = round(shape.radius * _FINE * fraction)
            cv2.circle(image, (x, y), radius, _darkness(shape.fill), cv2.FILLED, shift=_FRACTION_BITS)
        elif isinstance(shape, Outline):
            points = [(canvas.to_pixels(shape.points) * fraction).round().astype(np.int32)]
            if shape.fill:
                cv2.fillPoly(image, points, _darkness(shape.fill), shift=_FRACTION_BITS)
            if shape.stroke:
                width = max(_THINNEST_PX, round(shape.width * _FINE - _OVERDRAWN_PX))
                # A camera blurs fine dashes into a paler line.
                darkness = round(
                    _darkness(shape.stroke) * (shape.dash[0] / sum(shape.dash) if shape.dash else 1)
                )
                cv2.polylines(image, points, shape.closed, darkness, width, shift=_FRACTION_BITS)
