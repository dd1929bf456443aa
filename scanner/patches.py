"""Cut each hex and each box, with a little of its surroundings, out of the separated sheet."""

from collections.abc import Iterable

import cv2
import numpy as np

from scanner.canvas import PX_PER_UNIT, Array, to_pixels
from scanner.separate import PAPER_LEVEL, Separated
from templates.hexes import Point
from templates.layout import BOXES, WHEELS, MapLayout

HEX_PX, HEX_RADII_ACROSS = 48, 2.54
BOX_PX = 32
# Some players mark the numbered wheel in place of the box above it.
MARKABLE = {**BOXES, "wheels": WHEELS}
MARKABLE_CENTRES = [box.centre for boxes in MARKABLE.values() for box in boxes]


def hex_patches(sheet: Separated, layout: MapLayout) -> Array:
    """(hexes, 48, 48, 4), in the map's order."""
    px_per_unit = HEX_PX / (HEX_RADII_ACROSS * layout.radius)
    zoom = px_per_unit / PX_PER_UNIT
    planes = cv2.resize(sheet.planes, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return _cut(planes, layout.centres.values(), px_per_unit, HEX_PX)


def box_patches(sheet: Separated) -> Array:
    """(boxes, 32, 32, 4), in the order of `MARKABLE`."""
    return _cut(sheet.planes, MARKABLE_CENTRES, PX_PER_UNIT, BOX_PX)


def network_input(patches: Array, pen: Array | int) -> Array:
    """(n, 5, size, size) floats near -1..1: the four planes, and the pen's darkness as a fifth."""
    count, size = patches.shape[:2]
    batch = np.empty((count, 5, size, size), np.float32)
    batch[:, :4] = patches.transpose(0, 3, 1, 2)
    batch[:, 4] = np.log(np.reshape(pen, (-1, 1, 1)) + 10.0)
    bare = 255 - PAPER_LEVEL
    batch -= np.array([bare, bare, 128, 0, 4.4], np.float32)[:, None, None]
    batch *= np.array([1 / 48, 1 / 48, 1 / 64, 1 / 96, 1.5], np.float32)[:, None, None]
    return batch


def _cut(planes: Array, centres: Iterable[Point], px_per_unit: float, size: int) -> Array:
    corners = (to_pixels(list(centres), px_per_unit) - (size - 1) / 2).round().astype(int)
    return np.stack([planes[y : y + size, x : x + size] for x, y in corners])
