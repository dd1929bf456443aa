"""Find the blocks of boxes beside the map, tell the engine from the deliveries, and so orient the sheet."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.components import connected_components
from steamrollers.scanner.learn.lattice import cell_at, rotation
from steamrollers.templates.board import DIE_FACES
from steamrollers.templates.hexes import Hex

SIDES_UNITS = (2.6, 17.0)
THRESHOLDS = (0.95, 0.9, 0.83, 0.73, 0.6, 0.45)  # of the local paper level; one of them closes a box's outline
MAX_ASPECT, MIN_FILL, MIN_SOLIDITY = 1.22, 0.7, 0.9
LINE_UNITS = 0.45  # what the lines add to a box's side
MAX_SIZE_RATIO, NEXT_BOX_SIDES, IN_LINE_SIDES = 1.2, 2.45, 0.3
SAME_BOX_SIDES = 0.3
MIN_BOX_CORRELATION = 0.6  # a correlation
MIN_BLOCK_BOXES, MAX_SHAPES = 3, 1500
AXES_DEGREES = (0, 30, 60)  # the sheet's possible axes, since the lattice has sixfold symmetry
MIN_DELIVERY_BOXES = 15
# The weight of each cue in an orientation's score.
ROWS_IN_FIVES, WIDE_ROWS, ENGINE_IN_A_ROW = 1.5, 0.7, 1.0
ENGINE_ORDER_WEIGHT, NUMBER_ORDER_WEIGHT = 2.0, 1.5  # a 1 takes less ink than a 6, and a 3 less than a 43
CLEAR_ENGINE_INK, CLEAR_NUMBER_INK = 0.02, 0.02
AS_SCANNED, AS_PHOTOGRAPHED = 2.2, 0.3
SECOND_DIGIT_INK, SECOND_DIGIT_SIGMAS = 0.008, 1.6
MAP_FIRST = 0.6
SURE_MARGIN = 1.5


class Block(NamedTuple):
    centres: Array  # (boxes, 2), on the lattice
    side: float
    inks: Array  # how much is printed in each, from 0 to 1


def find_blocks(rgb: Array, canvas: Canvas, hexes: Collection[Hex]) -> tuple[list[Block], int]:
    """The blocks, the largest first, and the angle of their rows or columns."""
    grey, shapes = _grey(rgb), box_shapes(rgb, canvas)
    shapes = shapes[[cell_at(shape[:2]) not in hexes for shape in shapes]]
    if len(shapes) < MIN_BLOCK_BOXES:
        return [], 0
    degrees = max(AXES_DEGREES, key=lambda degrees: _neighbours(shapes, degrees).sum())
    labels = connected_components(_neighbours(shapes, degrees))
    groups = (shapes[labels == label] for label in np.unique(labels))
    blocks = [_complete_block(grey, canvas, g, degrees) for g in groups if len(g) >= MIN_BLOCK_BOXES]
    return _without_overlaps(blocks), degrees


def _grey(rgb: Array) -> Array:
    return cv2.GaussianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (3, 3), 0.5)


def box_shapes(rgb: Array, canvas: Canvas) -> Array:
    """(shapes, 3): each one's centre and side."""
    grey = _grey(rgb)
    window = round(SIDES_UNITS[1] * canvas.px_per_unit / 3) | 1
    paper = cv2.dilate(cv2.blur(grey, (3, 3)), np.ones((window, window), np.uint8))
    evened = cv2.divide(grey, paper, scale=200)
    masks = (evened > 200 * level for level in THRESHOLDS)
    found = np.reshape([shape for mask in masks for shape in _light_shapes(mask, canvas)], (-1, 3))
    shapes: list[Array] = []
    while len(found) and len(shapes) < MAX_SHAPES:
        x, y, side = found[found[:, 2].argmax()]
        is_same = np.hypot(found[:, 0] - x, found[:, 1] - y) < SAME_BOX_SIDES * side
        shapes.append(np.median(found[is_same & (found[:, 2] * MAX_SIZE_RATIO > side)], axis=0))
        found = found[~is_same]
    return np.reshape(shapes, (-1, 3))


def _light_shapes(is_light: Array, canvas: Canvas) -> Iterator[tuple[float, float, float]]:
    smallest, largest = (side * canvas.px_per_unit for side in SIDES_UNITS)
    contours, tree = cv2.findContours(is_light.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for contour, (*_, parent) in zip(contours, tree[0] if contours else (), strict=True):
        area = cv2.contourArea(contour)
        if parent >= 0 or not MIN_FILL * smallest**2 < area < largest**2:
            continue
        centre, (width, height), _ = cv2.minAreaRect(contour)
        is_box = max(width, height) < MAX_ASPECT * min(width, height) and area > MIN_FILL * width * height
        if is_box and area > MIN_SOLIDITY * cv2.contourArea(cv2.convexHull(contour)):
            x, y = canvas.to_units(centre)
            yield x, y, (width + height) / 2 / canvas.px_per_unit + LINE_UNITS


def _neighbours(shapes: Array, degrees: int) -> Array:
    """(shapes, shapes): whether they are alike, and next to each other in a row or column."""
    points, sides = shapes[:, :2] @ rotation(-degrees), shapes[:, 2]
    steps = np.abs(points[:, None] - points) / sides[:, None, None]
    are_next = (steps.min(2) < IN_LINE_SIDES) & (steps.max(2) < NEXT_BOX_SIDES)
    are_alike = np.abs(np.log(sides[:, None] / sides)) < np.log(MAX_SIZE_RATIO)
    return np.asarray((are_next | are_next.T) & are_alike)


def _line_indices(values: Array, side: float) -> Array:
    """Which row or column each value is in, counted from the lowest."""
    order = np.argsort(values)
    numbers = np.empty(len(values), int)
    numbers[order] = np.concatenate([[0], (np.diff(values[order]) > side / 2).cumsum()])
    return numbers


def _complete_block(grey: Array, canvas: Canvas, shapes: Array, degrees: int) -> Block:
    """With the boxes that were missed, as where a digit touches the line."""
    side, points = float(np.median(shapes[:, 2])), shapes[:, :2] @ rotation(-degrees)
    patches = [_patch(grey, canvas, centre, side, degrees) for centre in shapes[:, :2]]
    template = np.median(patches, axis=0).astype(np.float32)
    # Rows in a photo are slightly skewed, so fit the skew to predict each missing box.
    lines = np.stack([_line_indices(values, side) for values in points.T], 1)
    places = [_line_positions(points[:, axis], lines[:, axis], side) for axis in (0, 1)]
    ideal = np.stack([np.array([points[lines[:, a] == n, a].mean() for n in lines[:, a]]) for a in (0, 1)], 1)
    askew = np.linalg.lstsq(_with_ones(ideal), points - ideal, rcond=1e-3)[0]

    centres = list(shapes[:, :2])
    for spot in np.array(list(product(*places))):
        centre = (spot + (_with_ones(spot[None]) @ askew)[0]) @ rotation(degrees)
        if np.linalg.norm(np.array(centres) - centre, axis=1).min() > 0.8 * side:
            patch = _patch(grey, canvas, centre, side, degrees)
            if cv2.matchTemplate(patch, template, cv2.TM_CCOEFF_NORMED)[0, 0] > MIN_BOX_CORRELATION:
                centres.append(centre)
                patches.append(patch)
    return Block(np.array(centres), side, np.array([_ink(patch) for patch in patches]))


def _with_ones(points: Array) -> Array:
    return np.column_stack([points / 100, np.ones(len(points))])


def _line_positions(values: Array, lines: Array, side: float) -> list[float]:
    """The known rows or columns, plus one pitch to either side where there is room."""
    known = np.array([values[lines == n].mean() for n in range(lines.max() + 1)])
    places = list(known)
    pitch = np.diff(known).min(initial=np.inf)
    for place in (*(known + pitch), *(known - pitch)) if len(known) > 1 else ():
        if np.abs(np.array(places) - place).min() > 0.9 * side:
            places.append(place)
    return places


def _patch(grey: Array, canvas: Canvas, centre: Array, side: float, degrees: int) -> Array:
    steps = np.linspace(-0.62, 0.62, 25) * side
    places = canvas.to_pixels(centre + np.stack(np.meshgrid(steps, steps), -1) @ rotation(degrees))
    xs, ys = places.astype(np.float32).transpose(2, 0, 1)
    patch = cv2.remap(grey, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    return np.asarray(patch / max(patch.max(), 1))


def _ink(patch: Array) -> float:
    inside = patch[6:-6, 6:-6]
    return float(1 - inside.mean() / max(np.quantile(inside, 0.9), 1e-3))


def _without_overlaps(blocks: list[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in sorted(blocks, key=lambda block: -len(block.centres)):
        gaps = (np.linalg.norm(block.centres[:, None] - other.centres, axis=2).min() for other in kept)
        if all(gap > block.side / 2 for gap in gaps):
            kept.append(block)
    return kept


class Roles(NamedTuple):
    engine: Block | None
    deliveries: Block | None
    others: list[Block]


class Orientation(NamedTuple):
    degrees: int  # the direction of reading, on the lattice
    is_sure: bool


def assign_roles(blocks: Sequence[Block], axis_degrees: int) -> Roles:
    """`blocks` come largest first. A key may show six dice too, but smaller than boxes to mark."""
    blocks = [part for block in blocks for part in _split_off_engine(block, axis_degrees)]
    deliveries = next((block for block in blocks if len(block.centres) >= MIN_DELIVERY_BOXES), None)
    sixes = [block for block in blocks if len(block.centres) == len(DIE_FACES)]
    engine = max(sixes, key=lambda block: block.side, default=None)
    return Roles(engine, deliveries, [b for b in blocks if b is not engine and b is not deliveries])


def _split_off_engine(block: Block, axis_degrees: int) -> list[Block]:
    """An engine's boxes may have been taken together with its wheels, or with the deliveries."""
    for lines in _columns_and_rows(block, axis_degrees):
        counts = np.bincount(lines)
        is_six = counts == len(DIE_FACES)
        if len(counts) > 1 and is_six.sum() == 1 and (is_six[0] or is_six[-1]):
            own = lines == is_six.argmax()
            return [Block(block.centres[part], block.side, block.inks[part]) for part in (~own, own)]
    return [block]


def find_orientation(
    roles: Roles, axis_degrees: int, map_middle: Array, picture_degrees: float, is_scan: bool
) -> Orientation:
    """`picture_degrees` is the direction of the picture's own rows."""
    has_boxes = bool(roles.engine or roles.deliveries)
    ways = range(axis_degrees, 360, 90) if has_boxes else range(0, 360, 30)

    def score(degrees: int) -> float:
        prior = np.cos(np.radians(degrees - picture_degrees)) * (AS_SCANNED if is_scan else AS_PHOTOGRAPHED)
        by_engine = _engine_score(roles.engine, degrees)
        return float(prior + by_engine + _deliveries_score(roles.deliveries, degrees, map_middle))

    best, second, *_ = sorted(ways, key=score, reverse=True)
    return Orientation(best, score(best) - score(second) > SURE_MARGIN or not has_boxes)


def in_reading_order(block: Block, degrees: int) -> Block:
    """Along the rows, unless printed numbers run down the columns."""
    columns, rows = _columns_and_rows(block, degrees)
    order, down_the_columns = np.lexsort((columns, rows)), np.lexsort((rows, columns))
    if len(order) >= MIN_DELIVERY_BOXES and _has_two_digits_from_ten(block.inks[down_the_columns]):
        order = down_the_columns
    return Block(block.centres[order], block.side, block.inks[order])


def _has_two_digits_from_ten(inks: Array) -> bool:
    return bool(inks[9:].mean() - inks[:9].mean() > max(SECOND_DIGIT_INK, SECOND_DIGIT_SIGMAS * inks.std()))


def _columns_and_rows(block: Block, degrees: int) -> tuple[Array, Array]:
    across, down = (block.centres @ rotation(-degrees)).T
    return _line_indices(across, block.side), _line_indices(down, block.side)


def _engine_score(engine: Block | None, degrees: int) -> float:
    if not engine:
        return 0
    inks, (_, rows) = in_reading_order(engine, degrees).inks, _columns_and_rows(engine, degrees)
    rise = float(np.clip((inks[-1] - inks[0]) / CLEAR_ENGINE_INK, -1, 1))
    return ENGINE_IN_A_ROW * (not rows.any()) + ENGINE_ORDER_WEIGHT * rise


def _deliveries_score(block: Block | None, degrees: int, map_middle: Array) -> float:
    if not block:
        return 0
    columns, rows = _columns_and_rows(block, degrees)
    across, down = columns.max() + 1, rows.max() + 1
    later = block.inks[columns == columns.max()].mean() + block.inks[rows == rows.max()].mean()
    earlier = block.inks[columns == 0].mean() + block.inks[rows == 0].mean()
    from_the_map = (block.centres.mean(0) - map_middle) @ rotation(-degrees)
    return float(
        ROWS_IN_FIVES * (across % 5 == 0)
        + WIDE_ROWS * (across > down)
        + NUMBER_ORDER_WEIGHT * np.clip((later - earlier) / CLEAR_NUMBER_INK, -1, 1)
        + MAP_FIRST * np.sign(from_the_map.sum())
    )
