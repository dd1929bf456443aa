"""Find the hex grid: match a rosette of seven hexes at every scale and rotation, then grow outwards.

Where that fails, the user's taps on hex centres seed the grid.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.exceptions import SteamrollersError
from steamrollers.messages import PadMsg
from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.warp import Pyramid, fit_affine, project
from steamrollers.scanner.learn.lattice import LOG_OFFSET, cell_at, centres_of, dither, rotation
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Hex, Point, with_neighbours
from steamrollers.templates.learnt_pad import HEX_RADIUS

SMALLEST_RADIUS, LARGEST_RADIUS = 0.011, 0.1  # as shares of the picture's longer side
SIZE_STEP, TURN_STEP_DEGREES = 1.07, 5
SEED_RADIUS_PX, GROWN_RADIUS_PX = 8, 18
SUPERSAMPLING = 2  # for edge detection, so that thin lines survive
EDGE_NOISE = 0.02
STRONG_EDGE = 0.12  # in log intensity; stronger edges saturate
LINE_BLUR_RADII = {"seed": 0.11, "cell": 0.06}
SEEDS, SEED_GAP_RADII = 5, 2.5
REACH_RADII = 23  # from the seed: the largest map's width
SEARCH_RADII, MIN_CORRELATION = 0.28, 0.38
INLIER_UNITS = 1.3
MIN_PERSPECTIVE_CELLS, MIN_CELLS, MAX_ROUNDS = 12, 18, 14
TOUCHING = (Hex(0, 0), Hex(1, 0), Hex(0, 1))  # clockwise
MAX_UNEVENNESS, MIN_GAP_PX = 1.7, 12  # between the first three taps
MIN_PERSPECTIVE_TAPS = 6
TAP_ERROR_RADII = 0.45
PREVIEW_RINGS = 2


class Grid(NamedTuple):
    homography: Array  # from the lattice's units to the picture's pixels
    cells: dict[Hex, Array]  # the pixel centre of each matched cell
    score: float = 0  # a grid of half the size fits more cells, but each of them poorly


def find_grid(rgb: Pyramid) -> Grid | None:
    grids = (grow_grid(rgb, homography) for homography in _seeds(rgb))
    large = [grid for grid in grids if len(grid.cells) >= MIN_CELLS]
    return max(large, key=lambda grid: grid.score, default=None)


def grow_grid(rgb: Pyramid, homography: Array) -> Grid:
    """From a homography that is right near its origin. Each ring of hexes predicts the next."""
    cells, sought, score = dict[Hex, Array](), with_neighbours([Hex(0, 0)]), 0.0
    for _ in range(MAX_ROUNDS):
        found, correlation = _match_cells(rgb, homography, sorted(sought))
        if len(found) < 4:
            break
        fitted, kept = _ransac_fit(found)
        if fitted is None:
            break
        homography, before, cells = fitted, len(cells), kept
        score = sum((correlation[cell] - MIN_CORRELATION) ** 2 for cell in cells)
        sought = {c for c in with_neighbours(cells) if np.hypot(*c.centre) < REACH_RADII}
        if len(cells) <= before:
            break
    return Grid(homography, cells, score)


def _ransac_fit(found: dict[Hex, Array]) -> tuple[Array | None, dict[Hex, Array]]:
    units, pixels = centres_of(found), np.array(list(found.values()))
    if len(found) >= MIN_PERSPECTIVE_CELLS:
        back, fits = cv2.findHomography(pixels, units, cv2.RANSAC, INLIER_UNITS)
    else:
        back, fits = cv2.estimateAffine2D(pixels, units, ransacReprojThreshold=INLIER_UNITS)
        back = back if back is None else np.vstack([back, [0, 0, 1]])
    if back is None or not back.size or np.linalg.det(back) <= 0:
        return None, {}
    return np.linalg.inv(back), dict(compress(found.items(), fits.ravel()))


def _match_cells(
    rgb: Pyramid, homography: Array, cells: list[Hex]
) -> tuple[dict[Hex, Array], dict[Hex, float]]:
    """Each matched cell's pixel centre, and its correlation with the template."""
    centres, margin = centres_of(cells), 2 * HEX_RADIUS
    area = Rect(*centres.min(0), *np.ptp(centres, axis=0)).grown(margin)
    canvas = Canvas(area, GROWN_RADIUS_PX / HEX_RADIUS)
    fine = canvas._replace(px_per_unit=SUPERSAMPLING * canvas.px_per_unit)
    edges = _edges(_warp_to_canvas(rgb, homography, fine), canvas.size)
    outline = _hex_template("cell", GROWN_RADIUS_PX, 0)
    correlation = cv2.matchTemplate(edges, outline, cv2.TM_CCOEFF_NORMED)
    reach, half = round(SEARCH_RADII * GROWN_RADIUS_PX), len(outline) // 2
    found, correlations = {}, {}
    for cell, (x, y) in zip(cells, canvas.to_pixels(centres).round().astype(int) - half - reach, strict=True):
        near = correlation[y : y + 2 * reach + 1, x : x + 2 * reach + 1]
        _, best, _, (column, row) = cv2.minMaxLoc(near)
        if best > MIN_CORRELATION and min(column, row) > 0 and max(column, row) < 2 * reach:
            top = near[row - 1 : row + 2, column - 1 : column + 2]
            peak = np.array([column + _parabola_peak(top[1]), row + _parabola_peak(top[:, 1])])
            found[cell] = project(canvas.to_units(peak + np.array([x, y]) + half), homography)
            correlations[cell] = best
    return found, correlations


def _parabola_peak(three: Array) -> float:
    before, at, after = three.tolist()
    return float((after - before) / max(2 * (2 * at - before - after), 1e-6))


def _warp_to_canvas(rgb: Pyramid, homography: Array, canvas: Canvas) -> Array:
    """The picture on a canvas of the lattice's units."""
    to_picture = homography @ canvas.matrix
    neighbours = np.array([[0, 0], [1, 0]]) + np.array(canvas.size) / 2
    while math.dist(*project(neighbours, to_picture)) > 2 and min(rgb.image.shape[:2]) > 2:
        rgb, to_picture = rgb.halved, np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]]) @ to_picture
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(rgb.image, to_picture, canvas.size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _seeds(rgb: Pyramid) -> Iterator[Array]:
    """Homographies with a likely rosette at their origin, best first."""
    longer, peaks = max(rgb.image.shape), []
    for radius_px in longer * np.exp(np.arange(*np.log([SMALLEST_RADIUS, LARGEST_RADIUS, SIZE_STEP]))):
        size = np.round(np.array(rgb.image.shape[1::-1]) * SEED_RADIUS_PX / radius_px).astype(int)
        if size.min() < 8 * SEED_RADIUS_PX:
            continue
        fine = cv2.resize(rgb.image, (SUPERSAMPLING * size).tolist(), interpolation=cv2.INTER_AREA)
        edges = _edges(fine, size.tolist())
        for degrees in range(0, 60, TURN_STEP_DEGREES):
            rosette = _hex_template("seed", SEED_RADIUS_PX, degrees)
            _, correlation, _, corner = cv2.minMaxLoc(cv2.matchTemplate(edges, rosette, cv2.TM_CCOEFF_NORMED))
            centre = (np.array(corner) + len(rosette) / 2) * rgb.image.shape[1::-1] / size - 0.5
            peaks.append((correlation, radius_px, degrees, centre))
    taken: list[Array] = []
    for _, radius_px, degrees, centre in sorted(peaks, key=lambda peak: -peak[0]):
        is_new = all(np.hypot(*(centre - other)) > SEED_GAP_RADII * radius_px for other in taken)
        if is_new and len(taken) < SEEDS:
            taken.append(centre)
            similarity = rotation(degrees).T * radius_px / HEX_RADIUS
            yield np.vstack([np.column_stack([similarity, centre]), [0, 0, 1]])


def _edges(fine: Array, size: tuple[int, int]) -> Array:
    """From 0 to 1. Dark lines, light lines and the edges of tints all count."""
    levels = cv2.log(cv2.GaussianBlur(fine, (3, 3), 0.6).astype(np.float32) + np.float32(LOG_OFFSET))
    steps = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    strongest = np.maximum(np.maximum(steps[..., 0], steps[..., 1]), steps[..., 2])
    edges = cv2.resize(strongest / (strongest + STRONG_EDGE), size, interpolation=cv2.INTER_AREA)
    return np.asarray(edges + dither(edges.shape, EDGE_NOISE))


@cache
def _hex_template(kind: str, radius_px: int, degrees: float) -> Array:
    """The grid's lines round one hex's centre, as far as a rosette or that hex alone reaches."""
    half = round(radius_px * (2.1 if kind == "seed" else 1.12))
    points = np.mgrid[-half : half + 1, -half : half + 1].T @ rotation(-degrees) / radius_px
    centres = centres_of(with_neighbours(with_neighbours([Hex(0, 0)]))) / HEX_RADIUS
    squared = np.sort(((points[:, :, None] - centres) ** 2).sum(-1), -1)
    from_a_line = (squared[..., 1] - squared[..., 0]) / (2 * np.sqrt(3))  # halfway between the two nearest
    lines = np.exp(-0.5 * (from_a_line / LINE_BLUR_RADII[kind]) ** 2)
    return np.asarray(lines, np.float32)


def grid_from_taps(rgb: Pyramid, taps: Sequence[Point]) -> Grid:
    """Grow the grid from the first three taps. If that fails, fit it to the taps alone."""
    cells, pixels = list(TOUCHING), _clockwise(np.array(taps[:3]))
    homography = _fit_to_taps(cells, pixels)
    followed = grow_grid(rgb, homography)
    if len(followed.cells) >= MIN_CELLS and _agrees_with_taps(followed.homography, np.array(taps)):
        return followed
    for tap in np.array(taps[3:]):
        cell = cell_at(project(tap, np.linalg.inv(homography)))
        if np.hypot(*cell.centre) > REACH_RADII:
            raise SteamrollersError(PadMsg.TAP_TOO_FAR)
        cells, pixels = [*cells, cell], np.vstack([pixels, tap])
        homography = _fit_to_taps(cells, pixels)
    between = _cells_in_hull(cells)
    return Grid(homography, dict(zip(between, project(centres_of(between), homography), strict=True)))


def outlines_of(grid: Grid) -> list[list[Point]]:
    """In the picture's pixels, and reaching beyond the grid, to show where it drifts."""
    cells = set(grid.cells)
    for _ in range(PREVIEW_RINGS):
        cells = with_neighbours(cells)
    corners = np.array([(HEX_RADIUS, 0) @ rotation(degrees) for degrees in range(0, 360, 60)])
    outlines = (project(centre + corners, grid.homography) for centre in centres_of(sorted(cells)))
    return [outline.round(1).tolist() for outline in outlines]


def _clockwise(three: Array) -> Array:
    sides = np.roll(three, -1, 0) - three
    gaps = np.linalg.norm(sides, axis=1)
    if gaps.min() < max(MIN_GAP_PX, gaps.max() / MAX_UNEVENNESS):
        raise SteamrollersError(PadMsg.TAPS_DO_NOT_TOUCH)
    return three if np.linalg.det(sides[:2]) > 0 else three[[0, 2, 1]]


def _fit_to_taps(cells: Sequence[Hex], pixels: Array) -> Array:
    units = centres_of(cells)
    if len(set(cells)) >= MIN_PERSPECTIVE_TAPS:
        homography = cv2.findHomography(units, pixels)[0]
        if homography is not None and homography.size and np.linalg.det(homography) > 0:
            return homography
    return fit_affine(units, pixels)


def _agrees_with_taps(homography: Array, taps: Array) -> bool:
    units = project(taps, np.linalg.inv(homography))
    misses = np.linalg.norm(units - centres_of(map(cell_at, units)), axis=1)
    return bool(misses.max() < TAP_ERROR_RADII * HEX_RADIUS)


def _cells_in_hull(tapped: Sequence[Hex]) -> list[Hex]:
    """The cells within the taps' hull, and enough round them to make a map."""
    hull = cv2.convexHull(centres_of(tapped).astype(np.float32))
    (left, top), (right, bottom) = np.min(tapped, axis=0), np.max(tapped, axis=0)
    near = [Hex(column, row) for column in range(left, right + 1) for row in range(top, bottom + 1)]
    depths = (cv2.pointPolygonTest(hull, centre, True) for centre in centres_of(near).tolist())
    cells = {cell for cell, depth in zip(near, depths, strict=True) if depth > -HEX_RADIUS / 2}
    while len(cells) < MIN_CELLS:
        cells = with_neighbours(cells)
    return sorted(cells)
