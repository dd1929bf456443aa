"""What is printed on the lattice: which cells belong to the map, and which of those are cities and towns."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import combinations, permutations, product
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.learn.lattice import ACROSS_UNITS, LogImage, centres_of, dither, rotation
from steamrollers.templates.board import DIE_FACES
from steamrollers.templates.drawing import PIPS
from steamrollers.templates.hexes import SIDES, Hex, connected_components, with_neighbours
from steamrollers.templates.learnt_pad import HEX_RADIUS

LINE_REACH_UNITS = 1.1
REFERENCE_QUANTILE = 0.25  # the lighter lines are the reference, since borders are heavier
DRAWN_SHARE, DOUBTFUL_SHARES = 0.33, (0.24, 0.45)  # of that reference
_NEAR_THE_LINE = np.abs(ACROSS_UNITS) < LINE_REACH_UNITS
TINT_SIGMA = 4  # samples across a side; what is wider than this is no line
MARGIN, MAX_SHIFT = 5, 2  # samples
MIN_RIM_CORRELATION = 0.7  # a correlation; below it the rim is too varied to judge by
OUTLIER_SHARE = 0.35  # of the usual likeness
BODY_RADII, TOWN_RADII = np.linspace(0.3, 0.8, 14), np.linspace(0.03, 0.24, 6)
GROUND_RADII = np.linspace(0.5, 0.7, 4)
BODY_STEP = 0.25  # in log intensity: the weakest edge of a city's die or badge
CANDIDATES, FINALISTS = 14, 8
RADIUS_PX, PATCH_PX = 30, 48
PIP_GAPS_RADII = np.geomspace(0.14, 0.31, 8)  # from the middle pip to the rows beside it
PIP_SIZE, FACE_SIZE = 0.37, 1.6  # radii, in those gaps
DIGIT_HEIGHTS_RADII = np.geomspace(0.4, 1.05, 8)
DIGIT_BONUS = 0.08  # our digits match the pad's less closely than our dice do
SURE_FACE, SURE_MARGIN, SURE_TOWN_RATIO = 0.6, 0.12, 1.5
NOISE_LEVELS = 7


class Outline(NamedTuple):
    hexes: frozenset[Hex]
    doubtful: frozenset[Hex]  # whether on the map or not


def find_outline(image: LogImage, recognised: Collection[Hex]) -> Outline:
    cells = sorted(with_neighbours(with_neighbours(recognised)))
    strengths = np.stack([_line_strengths(image.across(centres_of(cells), side)) for side in SIDES], 1)
    between = [
        strengths[n, side]
        for n, cell in enumerate(cells)
        for side in SIDES
        if cell in recognised and cell.neighbour(side) in recognised
    ]
    reference = max(float(np.quantile(between or [1], REFERENCE_QUANTILE)), 1e-3)
    weakest = dict(zip(cells, strengths.min(1) / reference, strict=True))
    hexes = next(iter(connected_components(cell for cell in cells if weakest[cell] > DRAWN_SHARE)), set())
    while strays := _rim_outliers(image, hexes):
        hexes = connected_components(hexes - strays)[0]
    low, high = DOUBTFUL_SHARES
    disputed = with_neighbours(hexes) - hexes.intersection(recognised)
    doubtful = {cell for cell in disputed if low < weakest.get(cell, 0) < high}
    return Outline(frozenset(hexes), frozenset(doubtful - _rim_outliers(image, hexes, doubtful)))


def _line_strengths(strips: Array) -> Array:
    """A side runs its whole length, so the weaker half counts. Artwork that crosses it does not."""
    halves = [half.mean(2) for half in np.array_split(strips[:, _NEAR_THE_LINE], 2, axis=2)]
    return np.asarray(np.min([np.ptp(profile, axis=1).max(1) for profile in halves], axis=0))


def _rim_outliers(image: LogImage, hexes: Collection[Hex], others: Collection[Hex] = ()) -> set[Hex]:
    """Cells whose outer sides differ from the map's typical rim: lettering or artwork mistaken for hexes."""
    outer: dict[Hex, list[Array]] = {}
    for cell, side in product({*hexes, *others}, SIDES):
        if cell.neighbour(side) not in hexes:
            outer.setdefault(cell, []).append(_line(image.across(centres_of([cell]), side)[0]))
    rim = [line for cell in hexes for line in outer.get(cell, ())]
    if not rim:
        return set()
    profile = np.median([line.mean(1) for line in rim], axis=0)[MARGIN:-MARGIN]
    correlation = {at: np.mean([_correlation(line, profile) for line in lines]) for at, lines in outer.items()}
    typical = np.median([correlation[cell] for cell in hexes if cell in correlation])
    if typical < MIN_RIM_CORRELATION:
        return set()
    return {cell for cell, own in correlation.items() if own < OUTLIER_SHARE * typical}


def _line(strip: Array) -> Array:
    """(across, along) in grey, without the tints on either side."""
    grey = cv2.blur(strip.mean(2), (3, 1))
    tints = cv2.GaussianBlur(grey, (1, 0), sigmaX=0, sigmaY=TINT_SIGMA, borderType=cv2.BORDER_REPLICATE)
    return np.asarray(grey - tints)


def _correlation(line: Array, profile: Array) -> float:
    drawn = np.repeat(profile[:, None], line.shape[1], axis=1)
    starts = range(MARGIN - MAX_SHIFT, MARGIN + MAX_SHIFT + 1)
    windows = (line[start : start + len(profile)] for start in starts)
    return max(float(np.vdot(_normalised(seen), _normalised(drawn))) for seen in windows)


def _normalised(values: Array) -> Array:
    return values / max(float(np.linalg.norm(values)), 1e-9)


class Landmarks(NamedTuple):
    cities: tuple[Hex, ...]  # in the order of their numbers
    towns: tuple[Hex, ...]
    doubtful_cities: tuple[Hex, ...]
    doubtful_towns: tuple[Hex, ...]


def find_landmarks(image: LogImage, hexes: Sequence[Hex], is_turned: bool) -> Landmarks:
    centres = centres_of(hexes)
    bodies = _body_shares(image, centres)
    candidates = np.argsort(-bodies, kind="stable")[:CANDIDATES]
    faces = _face_correlations(image, centres[candidates], is_turned)
    chosen, margins = _assign_faces(faces + bodies[candidates, None], [hexes[n] for n in candidates])
    cities = tuple(hexes[candidates[n]] for n in chosen)
    is_sure = [faces[n, face] > SURE_FACE and margins[face] > SURE_MARGIN for face, n in enumerate(chosen)]

    signs = _sign_strengths(image, centres)
    ranked = [n for n in np.argsort(-signs) if hexes[n] not in cities]
    towns, runner_up = ranked[: len(DIE_FACES)], ranked[len(DIE_FACES)]
    return Landmarks(
        cities,
        tuple(hexes[n] for n in towns),
        tuple(city for city, sure in zip(cities, is_sure, strict=True) if not sure),
        tuple(hexes[n] for n in towns if signs[n] < SURE_TOWN_RATIO * signs[runner_up]),
    )


def _body_shares(image: LogImage, centres: Array) -> Array:
    """For each hex, the share of directions in which an edge lies between its middle and its rim."""
    steps = np.ptp(image.rings(centres, BODY_RADII[:-2]), axis=1).max(-1)
    return np.asarray((steps / BODY_STEP).clip(0, 1).mean(1))


def _sign_strengths(image: LogImage, centres: Array) -> Array:
    ground = np.median(image.rings(centres, GROUND_RADII), axis=(1, 2))
    return np.asarray(np.abs(image.rings(centres, TOWN_RADII) - ground[:, None, None]).max(-1).mean((1, 2)))


def _assign_faces(scores: Array, hexes: Sequence[Hex]) -> tuple[Array, list[float]]:
    """The best assignment of rows to faces in which no cities touch, and each one's margin."""
    finalists = np.argsort(-scores.max(1))[:FINALISTS]
    orders = np.array(list(permutations(finalists, len(DIE_FACES))))
    sums = scores[orders, np.arange(len(DIE_FACES))].sum(1)
    for one, other in combinations(finalists, 2):
        if hexes[one].side_facing(hexes[other]) is not None:
            sums -= (orders == one).any(1) & (orders == other).any(1)
    best = orders[sums.argmax()]
    return best, [sums.max() - sums[is_other].max() for is_other in (orders != best).T]


def _face_correlations(image: LogImage, centres: Array, is_turned: bool) -> Array:
    """(hexes, faces), whether the pips or digits are dark or light."""
    steps = (np.arange(PATCH_PX) - (PATCH_PX - 1) / 2) * HEX_RADIUS / RADIUS_PX
    square = np.stack(np.meshgrid(steps, steps), -1) @ rotation(90 * is_turned)
    patches = np.exp(image.colours(centres[:, None, None] + square).mean(-1))
    patches += dither(patches.shape, NOISE_LEVELS)
    column = patches.reshape(-1, PATCH_PX).astype(np.float32)
    best = np.zeros((len(centres), len(DIE_FACES)))
    for face, template, bonus in _templates():
        correlation = np.abs(cv2.matchTemplate(column, template, cv2.TM_CCOEFF_NORMED))
        rows = np.arange(len(centres))[:, None] * PATCH_PX + np.arange(PATCH_PX - len(template) + 1)
        best[:, face - 1] = np.maximum(best[:, face - 1], correlation[rows].max((1, 2)) + bonus)
    return best


@cache
def _templates() -> list[tuple[int, Array, float]]:
    dice = [(face, template, 0.0) for face in DIE_FACES for template in _dice(face)]
    digits = [(face, _digit(face, size), DIGIT_BONUS) for face in DIE_FACES for size in DIGIT_HEIGHTS_RADII]
    return dice + digits


def _dice(face: int) -> Iterator[Array]:
    for gap in PIP_GAPS_RADII * RADIUS_PX:
        half = round(FACE_SIZE * gap)
        points = np.mgrid[-half : half + 1, -half : half + 1].transpose(1, 2, 0)
        for degrees in range(0, {1: 1, 4: 90, 5: 90}.get(face, 180), 10):
            pips = gap * np.array(PIPS[face]) @ rotation(degrees)
            nearest = np.linalg.norm(points[:, :, None] - pips, axis=-1).min(-1)
            yield np.asarray((PIP_SIZE * gap + 0.5 - nearest).clip(0, 1), np.float32)


def _digit(face: int, height_radii: float) -> Array:
    large = np.zeros((200, 200), np.uint8)
    cv2.putText(large, str(face), (50, 150), cv2.FONT_HERSHEY_SIMPLEX, 4, 255, 14, cv2.LINE_AA)
    x, y, width, height = cv2.boundingRect(large)
    half = round(0.62 * height)
    cut = cv2.getRectSubPix(large, (round(1.6 * half), 2 * half), (x + width / 2, y + height / 2))
    zoom = height_radii * RADIUS_PX / height
    return cv2.resize(cut, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA).astype(np.float32)
