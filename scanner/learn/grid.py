"""Find the grid of hexes in a picture: first one rosette of seven, at any size and turn, and then the rest."""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.flatten import Pyramid
from steamrollers.scanner.learn.lattice import FLARE, around, centres_of, turning
from steamrollers.scanner.learn.noise import noise
from steamrollers.scanner.warp import transformed
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Hex
from steamrollers.templates.learnt import HEX_RADIUS

SMALLEST_RADIUS, LARGEST_RADIUS = 0.011, 0.1  # as shares of the picture's longer side
SIZE_STEP, TURN_STEP_DEGREES = 1.07, 5
SEED_RADIUS_PX, GROWN_RADIUS_PX = 8, 18
FINER = 2  # edges are found at this many times the resolution, so that thin lines survive
EDGE_NOISE = 0.02
STRONG_EDGE = 0.12  # a step in logarithms; a stronger one counts for little more
LINE_BLUR_RADII = {"seed": 0.11, "cell": 0.06}
SEEDS, SEED_GAP_RADII = 5, 2.5
REACH_RADII = 23  # from the seed: the largest map's width
SEARCH_RADII, LEAST_LIKENESS = 0.28, 0.38
FIT_UNITS = 1.3
FEWEST_FOR_PERSPECTIVE, FEWEST_CELLS, MOST_ROUNDS = 12, 18, 14


class Grid(NamedTuple):
    plane: Array  # from the lattice's units to the picture's pixels
    cells: dict[Hex, Array]  # where each that was recognised lies in the picture
    merit: float = 0  # a grid of half the size fits more cells, but each of them poorly


def find_grid(rgb: Pyramid) -> Grid | None:
    grids = [grown(rgb, plane) for plane in _seeds(rgb)]
    return max(
        (grid for grid in grids if len(grid.cells) >= FEWEST_CELLS), key=lambda grid: grid.merit, default=None
    )


def grown(rgb: Pyramid, plane: Array) -> Grid:
    """From a plane that is right near its origin. Each ring of hexes says where to seek the next."""
    cells, sought, merit = dict[Hex, Array](), around([Hex(0, 0)]), 0.0
    for _ in range(MOST_ROUNDS):
        found, likeness = _recognised(rgb, plane, sorted(sought))
        if len(found) < 4:
            break
        fitted, kept = _fitted(found)
        if fitted is None:
            break
        plane, before, cells = fitted, len(cells), kept
        merit = sum((likeness[cell] - LEAST_LIKENESS) ** 2 for cell in cells)
        sought = {c for c in around(cells) if np.hypot(*c.centre) < REACH_RADII}
        if len(cells) <= before:
            break
    return Grid(plane, cells, merit)


def _fitted(found: dict[Hex, Array]) -> tuple[Array | None, dict[Hex, Array]]:
    units, pixels = centres_of(found), np.array(list(found.values()))
    if len(found) >= FEWEST_FOR_PERSPECTIVE:
        back, fits = cv2.findHomography(pixels, units, cv2.RANSAC, FIT_UNITS)
    else:
        back, fits = cv2.estimateAffine2D(pixels, units, ransacReprojThreshold=FIT_UNITS)
        back = back if back is None else np.vstack([back, [0, 0, 1]])
    if back is None or not back.size or np.linalg.det(back) <= 0:
        return None, {}
    return np.linalg.inv(back), {
        cell: found[cell] for cell, fit in zip(found, fits.ravel(), strict=True) if fit
    }


def _recognised(rgb: Pyramid, plane: Array, cells: list[Hex]) -> tuple[dict[Hex, Array], dict[Hex, float]]:
    """Where each lies in the picture, and how like a hex it is."""
    centres, margin = centres_of(cells), 2 * HEX_RADIUS
    area = Rect(*centres.min(0), *np.ptp(centres, axis=0)).grown(margin)
    canvas = Canvas(area, GROWN_RADIUS_PX / HEX_RADIUS)
    edges = _edges(through(rgb, plane, canvas._replace(px_per_unit=FINER * canvas.px_per_unit)), canvas.size)
    outline = _outlines("cell", GROWN_RADIUS_PX, 0)
    likeness = cv2.matchTemplate(edges, outline, cv2.TM_CCOEFF_NORMED)
    reach, half = round(SEARCH_RADII * GROWN_RADIUS_PX), len(outline) // 2
    found, likenesses = {}, {}
    for cell, (x, y) in zip(cells, canvas.to_pixels(centres).round().astype(int) - half - reach, strict=True):
        near = likeness[y : y + 2 * reach + 1, x : x + 2 * reach + 1]
        _, best, _, (column, row) = cv2.minMaxLoc(near)
        if best > LEAST_LIKENESS and min(column, row) > 0 and max(column, row) < 2 * reach:
            top = near[row - 1 : row + 2, column - 1 : column + 2]
            summit = np.array([column + _summit(top[1]), row + _summit(top[:, 1])])
            found[cell] = transformed(canvas.to_units(summit + np.array([x, y]) + half), plane)
            likenesses[cell] = best
    return found, likenesses


def _summit(three: Array) -> float:
    before, at, after = three.tolist()
    return float((after - before) / max(2 * (2 * at - before - after), 1e-6))


def through(rgb: Pyramid, plane: Array, canvas: Canvas) -> Array:
    """The picture on a canvas of the lattice's units."""
    step, (x, y) = 1 / canvas.px_per_unit, canvas.to_units((0, 0))
    to_picture = plane @ [[step, 0, x], [0, step, y], [0, 0, 1]]
    neighbours = np.array([[0, 0], [1, 0]]) + np.array(canvas.size) / 2
    while math.dist(*transformed(neighbours, to_picture)) > 2 and min(rgb.image.shape[:2]) > 2:
        rgb, to_picture = rgb.halved, np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]]) @ to_picture
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(rgb.image, to_picture, canvas.size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _seeds(rgb: Pyramid) -> Iterator[Array]:
    """Planes with a likely rosette at their origin, the likeliest first."""
    longer, peaks = max(rgb.image.shape), []
    for radius_px in longer * np.exp(np.arange(*np.log([SMALLEST_RADIUS, LARGEST_RADIUS, SIZE_STEP]))):
        size = np.round(np.array(rgb.image.shape[1::-1]) * SEED_RADIUS_PX / radius_px).astype(int)
        if size.min() < 8 * SEED_RADIUS_PX:
            continue
        edges = _edges(
            cv2.resize(rgb.image, (FINER * size).tolist(), interpolation=cv2.INTER_AREA), size.tolist()
        )
        for degrees in range(0, 60, TURN_STEP_DEGREES):
            rosette = _outlines("seed", SEED_RADIUS_PX, degrees)
            _, likeness, _, corner = cv2.minMaxLoc(cv2.matchTemplate(edges, rosette, cv2.TM_CCOEFF_NORMED))
            centre = (np.array(corner) + len(rosette) / 2) * rgb.image.shape[1::-1] / size - 0.5
            peaks.append((likeness, radius_px, degrees, centre))
    taken: list[Array] = []
    for _, radius_px, degrees, centre in sorted(peaks, key=lambda peak: -peak[0]):
        if len(taken) < SEEDS and all(
            np.hypot(*(centre - other)) > SEED_GAP_RADII * radius_px for other in taken
        ):
            taken.append(centre)
            yield np.vstack([np.column_stack([turning(degrees).T * radius_px / HEX_RADIUS, centre]), [0, 0, 1]])


def _edges(fine: Array, size: tuple[int, int]) -> Array:
    """From 0 to 1. Dark lines, light lines and the edges of tints all count."""
    levels = cv2.log(cv2.GaussianBlur(fine, (3, 3), 0.6).astype(np.float32) + np.float32(FLARE))
    steps = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    strongest = np.maximum(np.maximum(steps[..., 0], steps[..., 1]), steps[..., 2])
    edges = cv2.resize(strongest / (strongest + STRONG_EDGE), size, interpolation=cv2.INTER_AREA)
    return np.asarray(edges + noise(edges.shape, EDGE_NOISE))


@cache
def _outlines(kind: str, radius_px: int, degrees: float) -> Array:
    """The grid's lines round one hex's centre, as far as a rosette or that hex alone reaches."""
    half = round(radius_px * (2.1 if kind == "seed" else 1.12))
    points = np.mgrid[-half : half + 1, -half : half + 1].T @ turning(-degrees) / radius_px
    centres = centres_of(around(around([Hex(0, 0)]))) / HEX_RADIUS
    squared = np.sort(((points[:, :, None] - centres) ** 2).sum(-1), -1)
    from_a_line = (squared[..., 1] - squared[..., 0]) / (2 * np.sqrt(3))  # halfway between the two nearest
    lines = np.exp(-0.5 * (from_a_line / LINE_BLUR_RADII[kind]) ** 2)
    return np.asarray(lines, np.float32)
