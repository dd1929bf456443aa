"""The lines of a blank sheet as they should appear on the canvas, without tints, labels or the code."""

from collections.abc import Iterable
from functools import cache, lru_cache

import cv2
import numpy as np

from scanner.canvas import PX_PER_UNIT, Array, canvas_size, to_pixels
from templates.artwork import barrier_art, frame_art, map_art
from templates.board import Map
from templates.code import Blank
from templates.layout import lay_out
from templates.shapes import Colour, Disc, Outline, Shape

_FINE = 2 * PX_PER_UNIT  # OpenCV draws only whole widths, so draw large and shrink
_SHIFT = 3


@lru_cache(maxsize=16)
def expected_print(blank: Blank | None) -> Array:
    """(height, width) darkness in 0..255. With no blank, only what every sheet has."""
    fine = _frame() if blank is None else _map(blank.map)
    if blank and blank.barriers:
        fine = _drawn(fine.copy(), barrier_art(lay_out(blank.map), blank.barriers))
    return cv2.resize(fine, canvas_size(), interpolation=cv2.INTER_AREA)


@cache
def _frame() -> Array:
    return _drawn(np.zeros(canvas_size(_FINE)[::-1], np.uint8), frame_art())


@lru_cache(maxsize=2)
def _map(board: Map) -> Array:
    lines = (shape for shape in map_art(lay_out(board)) if not isinstance(shape, Outline) or shape.stroke)
    return _drawn(_frame().copy(), lines)


def _darkness(colour: Colour) -> int:
    return round(255 * (1 - colour[1]))


def _drawn(image: Array, shapes: Iterable[Shape]) -> Array:
    for shape in shapes:
        if isinstance(shape, Disc):
            x, y = (to_pixels(shape.centre, _FINE) * 2**_SHIFT).round().astype(int).tolist()
            radius = round(shape.radius * _FINE * 2**_SHIFT)
            cv2.circle(image, (x, y), radius, _darkness(shape.fill), -1, shift=_SHIFT)
        elif isinstance(shape, Outline):
            points = [(to_pixels(shape.points, _FINE) * 2**_SHIFT).round().astype(np.int32)]
            if shape.fill:
                cv2.fillPoly(image, points, _darkness(shape.fill), shift=_SHIFT)
            if shape.stroke:
                width = max(2, round(shape.width * _FINE - 0.7))
                cv2.polylines(image, points, shape.closed, _darkness(shape.stroke), width, shift=_SHIFT)
    return image
