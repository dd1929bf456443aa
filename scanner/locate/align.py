"""Follow curls and folds by matching the photo to the expected print, tile by tile.

Hexes and boxes repeat, so a tile far from anything known could lock on to its neighbour. Tiles are
therefore matched in order of certainty, each one narrowing the search for the next.
"""

from collections.abc import Sequence
from functools import reduce

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.flatten import Pyramid, flattened
from steamrollers.scanner.locate.tiles import FINE_CUT, SCALE, Tile, Tiling, tiling_of
from steamrollers.scanner.warp import Warp
from steamrollers.templates.design import Design, Frame

# A tile is sought this many standard deviations round where it is expected, but no further than SEARCH_PX.
SEARCH_SPREADS, SEARCH_MARGIN_PX, SEARCH_PX = 2.5, 2, 18
LEAST_SPREAD_UNITS = 0.6  # added, since a crease can be sharper than the warp allows for
MOST_SPREAD_UNITS = 3.2  # a tile that is less sure than this waits for the next round
TILE_ERROR_UNITS = 0.22
GUIDE_ERROR_UNITS = 2 * TILE_ERROR_UNITS  # within a round a match may still prove false, so it is trusted less
SETTLED_UNITS = 1.5
MOST_SURPRISE = 4.5  # standard deviations
FEWEST_POINTS = 8
MOST_ROUNDS = 7
USUALLY_LOST_TILES, NEAR_LOST_UNITS = 3, 25  # with more lost, those so near them are sought again
BORDER_PX = 3 * SEARCH_PX  # room for a tile that is expected far off, and sought further still
LEAST_CURVATURE = 1e-3  # a flat top has no summit to divide by


def align(grey: Pyramid, anchored: Warp, frame: Frame, design: Design | None = None) -> Warp:
    """`anchored` rests on anchors alone. Without a design, only the frame is matched."""
    tiling = tiling_of(frame, design)
    warp = follow(grey, anchored, tiling)
    lost = np.array([tile.centre for tile in tiling.tiles if not (warp.units == tile.centre).all(1).any()])
    if len(lost) <= USUALLY_LOST_TILES or design is None:
        return warp
    # Small tiles creep into that part. They slip more easily, so they only show the usual ones where to look.
    fine = tiling_of(frame, design, FINE_CUT)
    near = tuple(tile for tile in fine.tiles if np.hypot(*(lost - tile.centre).T).min() < NEAR_LOST_UNITS)
    again = follow(grey, anchored, tiling, guess=follow(grey, warp, fine._replace(tiles=near)))
    return again if len(again.units) > len(warp.units) else warp


def follow(grey: Pyramid, anchored: Warp, tiling: Tiling, guess: Warp | None = None) -> Warp:
    tiles, warp = tiling.tiles, guess or anchored
    centres = np.array([tile.centre for tile in tiles]).reshape(-1, 2)
    size = Canvas(warp.area, SCALE).size
    for _ in range(MOST_ROUNDS):
        flat = cv2.resize(flattened(grey, warp), size, interpolation=cv2.INTER_AREA)
        shifts, all_tried = _match(tiling.lines_of(flat), tiles, warp.error_covariance(centres))
        matched = ~np.isnan(shifts[:, 0])
        if not matched.any():
            break
        points_before = len(warp.units)
        pixels = warp(centres[matched] + shifts[matched])
        warp = _without_outliers(anchored.with_points(centres[matched], pixels, TILE_ERROR_UNITS))
        nothing_to_gain = all_tried or len(warp.units) <= points_before
        if nothing_to_gain and np.abs(shifts[matched]).max() < SETTLED_UNITS:
            break
    return warp


def _without_outliers(warp: Warp) -> Warp:
    while len(warp.units) > FEWEST_POINTS and (surprises := warp.surprises()).max() > MOST_SURPRISE:
        warp = warp.only(surprises < surprises.max())
    return warp


def _match(lines: Array, tiles: Sequence[Tile], covariance: Array) -> tuple[Array, bool]:
    """Each tile's (n, 2) shift in units, NaN where it was not found, and whether all were within reach."""
    padded = cv2.copyMakeBorder(lines, BORDER_PX, BORDER_PX, BORDER_PX, BORDER_PX, cv2.BORDER_CONSTANT)
    expected, shifts = np.zeros((len(tiles), 2)), np.full((len(tiles), 2), np.nan)
    tried = np.zeros(len(tiles), bool)
    for _ in tiles:
        surest = int(np.where(tried, np.inf, covariance.diagonal()).argmin())
        tried[surest] = True
        spread = float(np.sqrt(max(covariance[surest, surest], 0)))
        if spread > MOST_SPREAD_UNITS or np.abs(expected[surest]).max() > SEARCH_PX / SCALE:
            return shifts, False
        tile, guess = tiles[surest], (expected[surest] * SCALE).round().astype(int)
        found = _best_shift(
            padded, tile, tile.corner + BORDER_PX + guess, (spread + LEAST_SPREAD_UNITS) * SCALE
        )
        if found is not None:
            shifts[surest] = (guess + found) / SCALE
            expected, covariance = _kalman_update(expected, covariance, surest, shifts[surest])
    return shifts, True


def _kalman_update(expected: Array, covariance: Array, measured: int, shift: Array) -> tuple[Array, Array]:
    """What every tile's shift is expected to be, and how surely, now that one has been measured."""
    gain = covariance[:, [measured]] / (covariance[measured, measured] + GUIDE_ERROR_UNITS**2)
    return expected + gain * (shift - expected[measured]), covariance - gain * covariance[measured]


def _best_shift(lines: Array, tile: Tile, corner: Array, spread_px: float) -> Array | None:
    reach = min(SEARCH_PX, int(SEARCH_SPREADS * spread_px) + SEARCH_MARGIN_PX)
    x, y = corner - reach
    side = len(tile.looks[0]) + 2 * reach
    around = lines[y : y + side, x : x + side]
    likenesses = (cv2.matchTemplate(around, look, cv2.TM_CCOEFF_NORMED) for look in tile.looks)
    likeness = reduce(np.maximum, likenesses)
    price = (np.arange(-reach, reach + 1) / spread_px) ** 2 * tile.strictness.price_of_a_shift
    merit = likeness - price - price[:, None]
    row, column = divmod(int(merit.argmax()), 2 * reach + 1)
    is_a_peak = 0 < row < 2 * reach and 0 < column < 2 * reach
    if merit[row, column] < tile.strictness.least_likeness or not is_a_peak:
        return None
    across, down = likeness[row, column - 1 : column + 2], likeness[row - 1 : row + 2, column]
    return np.array([column - reach + _summit(*across.tolist()), row - reach + _summit(*down.tolist())])


def _summit(before: float, at: float, after: float) -> float:
    """Where a parabola through three samples peaks."""
    return max(-1.0, min(1.0, (after - before) / max(2 * (2 * at - before - after), LEAST_CURVATURE)))
