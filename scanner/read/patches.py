"""Cut the separated sheet into patches: each hex, each box, and tiles of the rest of the paper."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from math import ceil
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from steamrollers.scanner.core.cache_limits import MAX_DESIGNS
from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.read.ink import BARE_INK
from steamrollers.scanner.read.measure import Ink, Pen, estimate_pen, measure_ink
from steamrollers.scanner.read.separate import MEDIAN_LIGHT, NO_COLOUR, Separated
from steamrollers.templates.design import Design, Frame
from steamrollers.templates.geometry import MapLayout, Rect, around
from steamrollers.templates.hexes import Point

HEX_PX, HEX_RADII_ACROSS = 48, 2.4
BOX_PX = 32
TILE_UNITS = BOX_PX / PX_PER_UNIT
MIN_BOX_UNITS, TRAINED_BOX_UNITS, MAX_BOX_UNITS = 4.5, 5.0, 5.8  # a box of another size is scaled
SPILL_UNITS, NAME_SPILL_UNITS = 1.0, 4.0  # of a mark, over its box; of a name, over its line
MIN_NEW_SHARE = 0.2  # of a tile; the rest is in the boxes' own patches, and their marks can pass for writing

# Input normalisation, as in training: subtract the mean, multiply by the gain, and take the arcsinh, which
# tells pale inks apart. Two constant planes follow: the logarithms of the pen's strength and sharpness.
PLANE_NAMES = ("darkest", "grey", "Cr", "Cb", "light", "printed", "pen strength", "pen sharpness")
PLANE_MEANS = np.array([BARE_INK, BARE_INK, NO_COLOUR, NO_COLOUR, MEDIAN_LIGHT, 0, 4.4, 4.0], np.float32)
PLANE_GAINS = np.array([1 / 20, 1 / 20, 1 / 12, 1 / 12, 1 / 64, 1 / 64, 1.5, 1.5], np.float32)
_INPUTS = np.arcsinh((np.arange(256, dtype=np.float32) - PLANE_MEANS[:, None]) * PLANE_GAINS[:, None])
PEN_FLOOR = 10.0  # keeps the logarithm finite on a sheet with no ink


class Patches(NamedTuple):
    """All that the networks are shown of a sheet."""

    design: Design
    hexes: Array
    boxes: Array
    in_hexes: Ink
    in_boxes: Ink
    pen: Pen

    @classmethod
    def of(cls, sheet: Separated) -> "Patches":
        board, hexes, boxes = sheet.design.blank.map, _hex_patches(sheet), _box_patches(sheet)
        in_hexes, in_boxes = measure_ink(hexes), measure_ink(boxes)
        pen = estimate_pen(in_hexes, np.array([at not in board.cities for at in board.region_of]))
        return cls(sheet.design, hexes, boxes, in_hexes, in_boxes, pen)


def markable(frame: Frame) -> dict[str, tuple[Rect, ...]]:
    return {**frame.boxes, "wheels": frame.wheels}


def markable_centres(frame: Frame) -> list[Point]:
    return [box.centre for boxes in markable(frame).values() for box in boxes]


def box_places(design: Design) -> dict[str, tuple[Rect, ...]]:
    """All that the box network looks at, in the order of its patches."""
    return {**markable(design.frame), "tiles": _tiles(design.frame, design.layout, design.is_learnt)}


def all_box_places(design: Design) -> list[Rect]:
    return [place for row in box_places(design).values() for place in row]


def box_groups(design: Design) -> Array:
    """The name of each place's row."""
    return np.array([name for name, row in box_places(design).items() for _ in row], str)


@lru_cache(maxsize=MAX_DESIGNS)
def _tiles(frame: Frame, layout: MapLayout, is_learnt: bool) -> tuple[Rect, ...]:
    """Where a player might write a count in place of marking it: all but the hexes, the codes and the fields.

    A learnt pad has fields that we know nothing of, so only the paper close to its boxes is tiled.
    """
    whole, rows = frame.outline, [row for row in markable(frame).values() if row]
    fields = [frame.name.grown(NAME_SPILL_UNITS * bool(frame.name.width)), frame.notes]
    fields += [code.grown(-SPILL_UNITS) for code in (frame.code, *(marker.rect for marker in frame.markers))]
    if is_learnt:  # without the print, a mark in its box looks like any other writing
        fields += [field.grown(SPILL_UNITS) for field in chain(frame.sums.values(), *rows)]
        areas = [around(row).grown(SPILL_UNITS + TILE_UNITS) for row in rows]
    else:
        areas = [area.grown(TILE_UNITS / 2) for area in (around(sum(rows, ())), whole)]
    canvas, hexes, tiles = Canvas(frame.picture_area), np.array([*layout.centres.values()]), []
    is_new = np.ones(canvas.size[::-1], bool)
    for centre in markable_centres(frame):
        is_new[canvas.window(Rect(*centre, 0, 0).grown(TILE_UNITS / 2))] = False
    for tile in chain.from_iterable(map(_covering, areas)):
        is_clear = whole.grown(SPILL_UNITS).holds(tile.centre) and not any(map(tile.overlaps, fields))
        is_clear &= np.hypot(*(hexes - tile.centre).T).min() > layout.radius + TILE_UNITS / 2 - SPILL_UNITS
        if is_clear and is_new[canvas.window(tile)].mean() > MIN_NEW_SHARE:
            is_new[canvas.window(tile)] = False
            tiles.append(tile)
    return tuple(tiles)


def _covering(area: Rect) -> list[Rect]:
    xs, ys = (
        np.linspace(start, start + length - TILE_UNITS, ceil(length / TILE_UNITS)).tolist()
        for start, length in ((area.x, area.width), (area.y, area.height))
    )
    return [Rect(x, y, TILE_UNITS, TILE_UNITS) for y in ys for x in xs]


def _hex_patches(sheet: Separated) -> Array:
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


def _box_patches(sheet: Separated) -> Array:
    """(places, planes, size, size), in the order of `box_places`."""
    frame, places = sheet.design.frame, all_box_places(sheet.design)
    if not places:
        return np.empty((0, len(sheet.planes), BOX_PX, BOX_PX), np.uint8)
    patches = _cut(sheet.planes, Canvas(frame.picture_area), [place.centre for place in places], BOX_PX)
    for n, box in enumerate(places[: len(markable_centres(frame))]):
        if not MIN_BOX_UNITS <= box.width <= MAX_BOX_UNITS:
            patches[n] = _rescaled_box(sheet, box)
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
    for plane in range(pictured):
        batch[:, plane] = _INPUTS[plane].take(patches[:, plane])
    batch[:, pictured:] = pen_planes(pens).reshape(-1, 2, 1, 1)
    return batch


def pen_planes(pen: ArrayLike) -> Array:
    """A strength and a sharpness, as the networks are given them."""
    return np.asarray((np.log(np.add(pen, PEN_FLOOR)) - PLANE_MEANS[-2:]) * PLANE_GAINS[-2:])


def _cut(planes: Iterable[Array], canvas: Canvas, centres: Iterable[Point], size: int) -> Array:
    corners = (canvas.to_pixels(list(centres)) - (size - 1) / 2).round().astype(int)
    stack = np.stack(list(planes))
    if corners.min() < 0 or (corners.max(0) + size > stack.shape[:0:-1]).any():  # a pad printed to its edge
        stack, corners = np.pad(stack, ((0, 0), (size, size), (size, size)), "edge"), corners + size
    return np.stack([stack[:, y : y + size, x : x + size] for x, y in corners.tolist()])
