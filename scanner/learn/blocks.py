"""Find the blocks of boxes beside the map. A box to write in is light inside, and square or round."""

from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.learn.lattice import cell_at, turning
from steamrollers.templates.hexes import Hex

SIDES_UNITS = (2.6, 17.0)
LEVELS = (0.95, 0.9, 0.83, 0.73, 0.6, 0.45)  # of the paper nearby; a box's lines close at one of them
MOST_ASPECT, LEAST_FILL, LEAST_SOLIDITY = 1.22, 0.7, 0.9
LINE_UNITS = 0.45  # what the lines add to a box's side
LIKE_SIZE, NEXT_BOX_SIDES, IN_LINE_SIDES = 1.2, 2.45, 0.3
SAME_BOX_SIDES = 0.3
LIKE_ITS_FELLOWS = 0.6  # a correlation
FEWEST_IN_A_BLOCK, MOST_SHAPES = 3, 1500
AXES_DEGREES = (0, 30, 60)  # the sheet's, on a lattice that may have been found at any turn


class Block(NamedTuple):
    centres: Array  # (boxes, 2), on the lattice
    side: float
    inks: Array  # how much is printed in each, from 0 to 1


def find_blocks(rgb: Array, canvas: Canvas, hexes: Collection[Hex]) -> tuple[list[Block], int]:
    """The blocks, the largest first, and the angle of their rows or columns."""
    grey, shapes = _grey(rgb), box_shapes(rgb, canvas)
    shapes = shapes[[cell_at(shape[:2]) not in hexes for shape in shapes]]
    if len(shapes) < FEWEST_IN_A_BLOCK:
        return [], 0
    degrees = max(AXES_DEGREES, key=lambda degrees: _neighbours(shapes, degrees).sum())
    count, labels = _joined(_neighbours(shapes, degrees))
    groups = (shapes[labels == label] for label in range(count))
    blocks = [_completed(grey, canvas, group, degrees) for group in groups if len(group) >= FEWEST_IN_A_BLOCK]
    return _without_overlaps(blocks), degrees


def _grey(rgb: Array) -> Array:
    return cv2.GaussianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (3, 3), 0.5)


def box_shapes(rgb: Array, canvas: Canvas) -> Array:
    """(shapes, 3): each one's centre and side."""
    grey = _grey(rgb)
    window = round(SIDES_UNITS[1] * canvas.px_per_unit / 3) | 1
    paper = cv2.dilate(cv2.blur(grey, (3, 3)), np.ones((window, window), np.uint8))
    evened = cv2.divide(grey, paper, scale=200)
    found = np.array([s for level in LEVELS for s in _light_shapes(evened > 200 * level, canvas)]).reshape(
        -1, 3
    )
    shapes: list[Array] = []
    while len(found) and len(shapes) < MOST_SHAPES:
        x, y, side = found[found[:, 2].argmax()]
        is_same = np.hypot(found[:, 0] - x, found[:, 1] - y) < SAME_BOX_SIDES * side
        shapes.append(np.median(found[is_same & (found[:, 2] * LIKE_SIZE > side)], axis=0))
        found = found[~is_same]
    return np.reshape(shapes, (-1, 3))


def _light_shapes(is_light: Array, canvas: Canvas) -> Iterator[tuple[float, float, float]]:
    least, most = (side * canvas.px_per_unit for side in SIDES_UNITS)
    contours, tree = cv2.findContours(is_light.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for contour, (*_, parent) in zip(contours, tree[0] if contours else (), strict=True):
        area = cv2.contourArea(contour)
        if parent >= 0 or not LEAST_FILL * least**2 < area < most**2:
            continue
        centre, (width, height), _ = cv2.minAreaRect(contour)
        is_box = max(width, height) < MOST_ASPECT * min(width, height) and area > LEAST_FILL * width * height
        if is_box and area > LEAST_SOLIDITY * cv2.contourArea(cv2.convexHull(contour)):
            x, y = canvas.to_units(centre)
            yield x, y, (width + height) / 2 / canvas.px_per_unit + LINE_UNITS


def _neighbours(shapes: Array, degrees: int) -> Array:
    """(shapes, shapes): whether they are alike, and next to each other in a row or column."""
    points, sides = shapes[:, :2] @ turning(-degrees), shapes[:, 2]
    steps = np.abs(points[:, None] - points) / sides[:, None, None]
    are_next = (steps.min(2) < IN_LINE_SIDES) & (steps.max(2) < NEXT_BOX_SIDES)
    are_alike = np.abs(np.log(sides[:, None] / sides)) < np.log(LIKE_SIZE)
    return np.asarray((are_next | are_next.T) & are_alike)


def _joined(are_neighbours: Array) -> tuple[int, Array]:
    labels = np.arange(len(are_neighbours))
    while ((lowest := np.where(are_neighbours, labels, len(labels)).min(1)) < labels).any():
        labels = lowest
    kinds, labels = np.unique(labels, return_inverse=True)
    return len(kinds), labels


def lines_in(values: Array, side: float) -> Array:
    """Which row or column each value is in, counted from the lowest."""
    order = np.argsort(values)
    numbers = np.empty(len(values), int)
    numbers[order] = np.concatenate([[0], (np.diff(values[order]) > side / 2).cumsum()])
    return numbers


def _completed(grey: Array, canvas: Canvas, shapes: Array, degrees: int) -> Block:
    """With the boxes that were missed, as where a digit touches the line."""
    side, points = float(np.median(shapes[:, 2])), shapes[:, :2] @ turning(-degrees)
    looks = [_look(grey, canvas, centre, side, degrees) for centre in shapes[:, :2]]
    usual = np.median(looks, axis=0).astype(np.float32)
    # From a photo the rows are a little askew, so each box is expected where its line leads.
    lines = np.stack([lines_in(values, side) for values in points.T], 1)
    places = [_places(points[:, axis], lines[:, axis], side) for axis in (0, 1)]
    ideal = np.stack([np.array([points[lines[:, a] == n, a].mean() for n in lines[:, a]]) for a in (0, 1)], 1)
    askew = np.linalg.lstsq(_with_ones(ideal), points - ideal, rcond=1e-3)[0]

    centres = list(shapes[:, :2])
    for spot in np.array(list(product(*places))):
        centre = (spot + (_with_ones(spot[None]) @ askew)[0]) @ turning(degrees)
        if np.linalg.norm(np.array(centres) - centre, axis=1).min() > 0.8 * side:
            look = _look(grey, canvas, centre, side, degrees)
            if cv2.matchTemplate(look, usual, cv2.TM_CCOEFF_NORMED)[0, 0] > LIKE_ITS_FELLOWS:
                centres.append(centre)
                looks.append(look)
    return Block(np.array(centres), side, np.array([_ink(look) for look in looks]))


def _with_ones(points: Array) -> Array:
    return np.column_stack([points / 100, np.ones(len(points))])


def _places(values: Array, lines: Array, side: float) -> list[float]:
    """Those of its rows or columns, and one step to each side of each where there is room."""
    known = np.array([values[lines == n].mean() for n in range(lines.max() + 1)])
    places = list(known)
    pitch = np.diff(known).min() if len(known) > 1 else np.inf
    for place in (*(known + pitch), *(known - pitch)) if len(known) > 1 else ():
        if np.abs(np.array(places) - place).min() > 0.9 * side:
            places.append(place)
    return places


def _look(grey: Array, canvas: Canvas, centre: Array, side: float, degrees: int) -> Array:
    steps = np.linspace(-0.62, 0.62, 25) * side
    places = canvas.to_pixels(centre + np.stack(np.meshgrid(steps, steps), -1) @ turning(degrees))
    xs, ys = places.astype(np.float32).transpose(2, 0, 1)
    look = cv2.remap(grey, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    return np.asarray(look / max(look.max(), 1))


def _ink(look: Array) -> float:
    inside = look[6:-6, 6:-6]
    return float(1 - inside.mean() / max(np.quantile(inside, 0.9), 1e-3))


def _without_overlaps(blocks: list[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in sorted(blocks, key=lambda block: -len(block.centres)):
        gaps = (np.linalg.norm(block.centres[:, None] - other.centres, axis=2).min() for other in kept)
        if all(gap > block.side / 2 for gap in gaps):
            kept.append(block)
    return kept
