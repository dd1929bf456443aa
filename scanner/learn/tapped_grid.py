"""Place the grid by taps on the middles of hexes, where it was not found."""

from collections.abc import Sequence

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.flatten import Pyramid
from steamrollers.scanner.learn.grid import FEWEST_CELLS, REACH_RADII, Grid, grown
from steamrollers.scanner.learn.lattice import around, cell_at, centres_of, turning
from steamrollers.scanner.warp import transformed
from steamrollers.templates.errors import SteamrollersError
from steamrollers.templates.hexes import Hex, Point
from steamrollers.templates.learnt import HEX_RADIUS

TOUCHING = (Hex(0, 0), Hex(1, 0), Hex(0, 1))  # clockwise
MOST_UNEVENNESS, LEAST_GAP_PX = 1.7, 12  # between the first three taps
FEWEST_FOR_PERSPECTIVE = 6
TAP_ERROR_RADII = 0.45
PREVIEW_RINGS = 2


def tapped_grid(rgb: Pyramid, taps: Sequence[Point]) -> Grid:
    """If the lines can be followed from the first three taps, they are. Otherwise the taps alone count."""
    cells, pixels = list(TOUCHING), _clockwise(np.array(taps[:3]))
    plane = _fitted(cells, pixels)
    followed = grown(rgb, plane)
    if len(followed.cells) >= FEWEST_CELLS and _fits(followed.plane, np.array(taps)):
        return followed
    for tap in np.array(taps[3:]):
        cell = cell_at(transformed(tap, np.linalg.inv(plane)))
        if np.hypot(*cell.centre) > REACH_RADII:
            raise SteamrollersError("That tap is too far from the others. Tap only hexes of the map.")
        cells, pixels = [*cells, cell], np.vstack([pixels, tap])
        plane = _fitted(cells, pixels)
    between = _between(cells)
    return Grid(plane, dict(zip(between, transformed(centres_of(between), plane), strict=True)))


def outlines_of(grid: Grid) -> list[list[Point]]:
    """In the picture's pixels, and reaching beyond the grid, to show where it drifts."""
    cells = set(grid.cells)
    for _ in range(PREVIEW_RINGS):
        cells = around(cells)
    corners = np.array([(HEX_RADIUS, 0) @ turning(degrees) for degrees in range(0, 360, 60)])
    outlines = (transformed(centre + corners, grid.plane) for centre in centres_of(sorted(cells)))
    return [outline.round(1).tolist() for outline in outlines]


def _clockwise(three: Array) -> Array:
    sides = np.roll(three, -1, 0) - three
    gaps = np.linalg.norm(sides, axis=1)
    if gaps.min() < max(LEAST_GAP_PX, gaps.max() / MOST_UNEVENNESS):
        raise SteamrollersError("Those three hexes do not all touch. Tap three that meet at one corner.")
    return three if np.linalg.det(sides[:2]) > 0 else three[[0, 2, 1]]


def _fitted(cells: Sequence[Hex], pixels: Array) -> Array:
    units = centres_of(cells)
    if len(set(cells)) >= FEWEST_FOR_PERSPECTIVE:
        plane = cv2.findHomography(units, pixels)[0]
        if plane is not None and plane.size and np.linalg.det(plane) > 0:
            return plane
    affine = np.linalg.lstsq(np.column_stack([units, np.ones(len(units))]), pixels, rcond=None)[0]
    return np.vstack([affine.T, [0, 0, 1]])


def _fits(plane: Array, taps: Array) -> bool:
    units = transformed(taps, np.linalg.inv(plane))
    misses = np.linalg.norm(units - centres_of(map(cell_at, units)), axis=1)
    return bool(misses.max() < TAP_ERROR_RADII * HEX_RADIUS)


def _between(tapped: Sequence[Hex]) -> list[Hex]:
    """The cells within the taps' hull, and enough round them to make a map."""
    hull = cv2.convexHull(centres_of(tapped).astype(np.float32))
    (left, top), (right, bottom) = np.min(tapped, axis=0), np.max(tapped, axis=0)
    near = [Hex(column, row) for column in range(left, right + 1) for row in range(top, bottom + 1)]
    depths = (cv2.pointPolygonTest(hull, centre, True) for centre in centres_of(near).tolist())
    cells = {cell for cell, depth in zip(near, depths, strict=True) if depth > -HEX_RADIUS / 2}
    while len(cells) < FEWEST_CELLS:
        cells = around(cells)
    return sorted(cells)
