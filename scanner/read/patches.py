"""Cut each hex and each box, with a little of its surroundings, out of the separated sheet."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import ArrayLike

from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.read.ink import BARE_INK
from steamrollers.scanner.read.separate import MEDIAN_LIGHT, NO_HUE, Separated
from steamrollers.templates.design import Frame
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Point

HEX_PX, HEX_RADII_ACROSS = 56, 2.66
BOX_PX = 32
MIN_BOX_UNITS, TRAINED_BOX_UNITS, MAX_BOX_UNITS = 4.5, 5.0, 5.8  # the box network has seen no others

# Input normalisation, as in training: subtract the mean, and multiply by the gain.
# Two constant planes follow the separated sheet's: the logarithms of the pen's strength and sharpness.
PLANE_NAMES = ("darkest", "grey", "hue", "thin", "light", "printed", "pen strength", "pen sharpness")
PLANE_MEANS = np.array([BARE_INK, BARE_INK, NO_HUE, 5, MEDIAN_LIGHT, 0, 4.4, 4.0], np.float32)
PLANE_GAINS = np.array([1 / 48, 1 / 48, 1 / 32, 1 / 32, 1 / 64, 1 / 96, 1.5, 1.5], np.float32)
PEN_FLOOR = 10.0  # keeps the logarithm finite on a sheet with no ink


def markable(frame: Frame) -> dict[str, tuple[Rect, ...]]:
    return {**frame.boxes, "wheels": frame.wheels}


def markable_centres(frame: Frame) -> list[Point]:
    return [box.centre for boxes in markable(frame).values() for box in boxes]


def hex_patches(sheet: Separated) -> Array:
    """(hexes, planes, size, size), in the map's order."""
    layout, area = sheet.design.layout, sheet.design.frame.picture_area
    canvas = Canvas(area, HEX_PX / (HEX_RADII_ACROSS * layout.radius))
    zoom = canvas.px_per_unit / PX_PER_UNIT
    lowest = max(y for _, y in layout.centres.values()) + HEX_RADII_ACROSS * layout.radius / 2
    rows = round((lowest + 1 - area.y) * PX_PER_UNIT)
    planes = [
        cv2.resize(plane[:rows], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA) for plane in sheet.planes
    ]
    return _cut(planes, canvas, layout.centres.values(), HEX_PX)


def box_patches(sheet: Separated) -> Array:
    """(boxes, planes, size, size), in the order of `markable`."""
    frame = sheet.design.frame
    boxes = [box for row in markable(frame).values() for box in row]
    if all(MIN_BOX_UNITS <= box.width <= MAX_BOX_UNITS for box in boxes):
        patches = _cut(sheet.planes, Canvas(frame.picture_area), markable_centres(frame), BOX_PX)
    else:
        patches = np.array([_rescaled_box(sheet, box) for box in boxes])
    return np.rot90(patches, int(frame.is_turned), axes=(2, 3))


def _rescaled_box(sheet: Separated, box: Rect) -> list[Array]:
    side = round(BOX_PX * (box.width + box.height) / 2 / TRAINED_BOX_UNITS)
    centre = Canvas(sheet.design.frame.picture_area).to_pixels(box.centre).tolist()
    cuts = (cv2.getRectSubPix(plane, (side, side), centre) for plane in sheet.planes)
    return [cv2.resize(cut, (BOX_PX, BOX_PX), interpolation=cv2.INTER_AREA) for cut in cuts]


def network_input(patches: Array, pens: ArrayLike) -> Array:
    """Floats near -1..1. `pens` is a strength and a sharpness: for each patch, or one pair for all."""
    count, pictured, size, _ = patches.shape
    batch = np.empty((count, len(PLANE_NAMES), size, size), np.float32)
    batch[:, :pictured] = patches
    batch[:, pictured:] = np.log(np.reshape(pens, (-1, 2, 1, 1)) + PEN_FLOOR)
    batch -= PLANE_MEANS[:, None, None]
    batch *= PLANE_GAINS[:, None, None]
    return batch


def _cut(planes: Iterable[Array], canvas: Canvas, centres: Iterable[Point], size: int) -> Array:
    corners = (canvas.to_pixels(list(centres)) - (size - 1) / 2).round().astype(int)
    stack = np.stack(list(planes))
    if corners.min() < 0 or (corners.max(0) + size > stack.shape[:0:-1]).any():  # a pad printed to its edge
        stack, corners = np.pad(stack, ((0, 0), (size, size), (size, size)), "edge"), corners + size
    return np.stack([stack[:, y : y + size, x : x + size] for x, y in corners.tolist()])
