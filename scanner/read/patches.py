"""Cut each hex and each box, with a little of its surroundings, out of the separated sheet."""

from collections.abc import Iterable

import cv2
import numpy as np

from steamrollers.scanner.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.read.separate import BARE_INK, USUAL_LIGHT, Separated
from steamrollers.templates.design import Frame
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Point

HEX_PX, HEX_RADII_ACROSS = 48, 2.54
BOX_PX = 32

# The networks see each plane less its usual value, over its usual spread. They were trained with these numbers.
# The planes: darkest ink, grey ink, light, expected print, and the logarithm of the pen's strength.
PLANE_USUALS = np.array([BARE_INK, BARE_INK, USUAL_LIGHT, 0, 4.4], np.float32)
PLANE_GAINS = np.array([1 / 48, 1 / 48, 1 / 64, 1 / 96, 1.5], np.float32)
PEN_FLOOR = 10.0  # keeps the logarithm finite on a sheet with no ink


def markable(frame: Frame) -> dict[str, tuple[Rect, ...]]:
    return {**frame.boxes, "wheels": frame.wheels}


def markable_centres(frame: Frame) -> list[Point]:
    return [box.centre for boxes in markable(frame).values() for box in boxes]


def hex_patches(sheet: Separated) -> Array:
    """(hexes, 48, 48, 4), in the map's order."""
    layout = sheet.design.layout
    canvas = Canvas(sheet.design.frame.picture_area, HEX_PX / (HEX_RADII_ACROSS * layout.radius))
    zoom = canvas.px_per_unit / PX_PER_UNIT
    planes = cv2.resize(sheet.planes, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return _cut(planes, canvas, layout.centres.values(), HEX_PX)


def box_patches(sheet: Separated) -> Array:
    """(boxes, 32, 32, 4), in the order of `markable`."""
    frame = sheet.design.frame
    return _cut(sheet.planes, Canvas(frame.picture_area), markable_centres(frame), BOX_PX)


def network_input(patches: Array, pen: Array | int) -> Array:
    """(n, 5, size, size) floats near -1..1: the four planes, and the pen's strength as a fifth."""
    count, size = patches.shape[:2]
    batch = np.empty((count, len(PLANE_USUALS), size, size), np.float32)
    batch[:, :-1] = patches.transpose(0, 3, 1, 2)
    batch[:, -1] = np.log(np.reshape(pen, (-1, 1, 1)) + PEN_FLOOR)
    batch -= PLANE_USUALS[:, None, None]
    batch *= PLANE_GAINS[:, None, None]
    return batch


def _cut(planes: Array, canvas: Canvas, centres: Iterable[Point], size: int) -> Array:
    corners = (canvas.to_pixels(list(centres)) - (size - 1) / 2).round().astype(int)
    return np.stack([planes[y : y + size, x : x + size] for x, y in corners])
