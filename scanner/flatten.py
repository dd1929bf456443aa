"""Follow curls and folds by matching the photo to the expected print, tile by tile.

Hexes and boxes repeat, so a tile far from anything known could lock on to its neighbour. Tiles are
therefore matched in order of certainty, each one narrowing the search for the next.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

import cv2
import numpy as np

from scanner.canvas import PX_PER_UNIT, Array, canvas_size, to_pixels, to_units, window
from scanner.expected import expected_print
from scanner.warp import Warp, resample
from templates.code import Blank
from templates.layout import BOXES, CODE, COUNTS

SCALE = 2  # pixels a unit
TILE_PX, COLUMNS, ROWS = 44, 8, 11
SEARCH_PX = 18
LINE_PX = 7  # anything wider is not a printed line
LINE_DARKNESS = 56  # darker is clipped, so that a felt-tip cannot outvote the print
# The least likeness to accept, and what is taken off it for a shift of one standard deviation.
ON_THE_MAP = 0.25, 0.025
AMONG_BOXES = 0.42, 0.09  # half a box off, a grid of marks resembles the grid of lines
TILE_ERROR_UNITS = 0.22
MOST_DOUBT_UNITS = 3.2
SETTLED_UNITS = 1.5
MOST_SURPRISE = 4.5
MOST_ROUNDS = 7
MOST_PX_A_SAMPLE = 1.8


@dataclass(frozen=True)
class _Tiles:
    images: Sequence[tuple[Array, ...]]  # among the boxes, also as they look filled in
    corners: Array  # (n, 2) top left pixels
    centres: Array  # (n, 2) units


def flattened(image: Array, warp: Warp, px_per_unit: int = PX_PER_UNIT) -> Array:
    """A much sharper photo is shrunk first, so that no thin line falls between two samples."""
    while warp.px_per_unit > MOST_PX_A_SAMPLE * px_per_unit and min(image.shape[:2]) > 1:
        image, warp = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), warp.scaled(0.5)
    return resample(image, warp, px_per_unit)


def align(grey: Array, anchored: Warp, blank: Blank | None) -> Warp:
    """`anchored` rests on markers alone. Without a blank, only the parts that every sheet has are matched."""
    tiles, warp = _tiles(blank), anchored
    for _ in range(MOST_ROUNDS):
        flat = cv2.resize(flattened(grey, warp), canvas_size(SCALE), interpolation=cv2.INTER_AREA)
        shifts, all_tried = _match(_lines(flat), tiles, warp.doubt(tiles.centres))
        matched = ~np.isnan(shifts[:, 0])
        if not matched.any():
            break
        centres = tiles.centres[matched]
        known = len(warp.units)
        warp = _without_outliers(
            anchored.with_points(centres, warp(centres + shifts[matched]), TILE_ERROR_UNITS)
        )
        if np.abs(shifts[matched]).max() < SETTLED_UNITS and (all_tried or len(warp.units) <= known):
            break
    return warp


def _without_outliers(warp: Warp) -> Warp:
    while len(warp.units) > 8 and (surprises := warp.surprises()).max() > MOST_SURPRISE:
        warp = warp.only(surprises < surprises.max())
    return warp


def _lines(grey: Array) -> Array:
    paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, np.ones((LINE_PX, LINE_PX), np.uint8))
    lines = np.minimum(cv2.bitwise_not(cv2.divide(grey, paper, scale=255)), LINE_DARKNESS)
    lines[window(CODE.grown(1.5), SCALE)] = 0
    return np.asarray(lines, np.float32)


@lru_cache(maxsize=16)
def _tiles(blank: Blank | None) -> _Tiles:
    width, height = canvas_size(SCALE)
    printed = cv2.resize(cv2.bitwise_not(expected_print(blank)), (width, height), interpolation=cv2.INTER_AREA)
    lines = _lines(cv2.GaussianBlur(printed, (3, 3), 0.5))
    for box in (box for name in COUNTS for box in BOXES[name]):
        printed[window(box.grown(-0.6), SCALE)] = 120
    filled = _lines(cv2.GaussianBlur(printed, (5, 5), 1))
    steps = np.arange(TILE_PX)
    images, corners, centres = [], [], []
    for y in np.linspace(6, height - TILE_PX - 6, ROWS).astype(int):
        for x in np.linspace(6, width - TILE_PX - 6, COLUMNS).astype(int):
            tile = lines[y : y + TILE_PX, x : x + TILE_PX]
            down, across = np.diff(tile, axis=0), np.diff(tile, axis=1)
            if min(np.abs(down).mean(), np.abs(across).mean()) > 1.2:  # lines both ways, or it could slide
                inked = filled[y : y + TILE_PX, x : x + TILE_PX]
                among_boxes = y + TILE_PX * 0.7 > to_pixels(CODE.y, SCALE) and x < to_pixels(CODE.x, SCALE)
                images.append((tile, inked) if among_boxes else (tile,))
                corners.append((x, y))
                centres.append(np.array([tile.sum(0) @ steps, tile.sum(1) @ steps]) / tile.sum() + (x, y))
    return _Tiles(images, np.array(corners), to_units(centres, SCALE))


def _match(lines: Array, tiles: _Tiles, doubt: Array) -> tuple[Array, bool]:
    """Each tile's (n, 2) shift in units, NaN where it was not found, and whether all were within reach."""
    count, pad = len(tiles.images), 3 * SEARCH_PX
    padded = cv2.copyMakeBorder(lines, pad, pad, pad, pad, cv2.BORDER_CONSTANT)
    expected, shifts, tried = np.zeros((count, 2)), np.full((count, 2), np.nan), np.zeros(count)
    for _ in range(count):
        n = int((doubt.diagonal() + tried).argmin())
        tried[n] = np.inf
        spread = float(np.sqrt(max(doubt[n, n], 0)))
        if spread > MOST_DOUBT_UNITS or np.abs(expected[n]).max() > SEARCH_PX / SCALE:
            return shifts, False
        guess = (expected[n] * SCALE).round().astype(int)
        found = _best_shift(padded, tiles.images[n], tiles.corners[n] + pad + guess, (spread + 0.6) * SCALE)
        if found is not None:
            shifts[n] = (guess + found) / SCALE
            gain = doubt[:, n] / (doubt[n, n] + (2 * TILE_ERROR_UNITS) ** 2)
            expected += gain[:, None] * (shifts[n] - expected[n])
            doubt = doubt - gain[:, None] * doubt[n]
    return shifts, True


def _best_shift(lines: Array, looks: tuple[Array, ...], corner: Array, spread_px: float) -> Array | None:
    reach = min(SEARCH_PX, int(2.5 * spread_px) + 2)
    x, y = corner - reach
    around = lines[y : y + TILE_PX + 2 * reach, x : x + TILE_PX + 2 * reach]
    likeness = reduce(np.maximum, (cv2.matchTemplate(around, look, cv2.TM_CCOEFF_NORMED) for look in looks))
    least, caution = ON_THE_MAP if len(looks) == 1 else AMONG_BOXES
    remoteness = (np.arange(-reach, reach + 1) / spread_px) ** 2 * caution
    merit = likeness - remoteness - remoteness[:, None]
    row, column = divmod(int(merit.argmax()), 2 * reach + 1)
    if merit[row, column] < least or not (0 < row < 2 * reach and 0 < column < 2 * reach):
        return None
    across, down = likeness[row, column - 1 : column + 2], likeness[row - 1 : row + 2, column]
    return np.array([column - reach + _summit(*across.tolist()), row - reach + _summit(*down.tolist())])


def _summit(before: float, at: float, after: float) -> float:
    """Where a parabola through three samples peaks."""
    return max(-1.0, min(1.0, (after - before) / max(2 * (2 * at - before - after), 1e-3)))
