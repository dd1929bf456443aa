"""Cities show a die's face or a number, and towns some small sign in the middle of their hex."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.learn.lattice import Flat, centres_of, turning
from steamrollers.scanner.learn.noise import noise
from steamrollers.templates.board import DIE_FACES
from steamrollers.templates.hexes import Hex
from steamrollers.templates.learnt import HEX_RADIUS

BODY_RADII, TOWN_RADII, GROUND_RADII = (
    np.linspace(0.3, 0.8, 14),
    np.linspace(0.03, 0.24, 6),
    np.linspace(0.5, 0.7, 4),
)
BODY_STEP = 0.25  # in logarithms: the least edge of a die, or of whatever else a city's number stands on
CANDIDATES, FINALISTS = 14, 8
RADIUS_PX, PATCH_PX = 30, 48
PIP_GAPS_RADII = np.geomspace(0.14, 0.31, 8)  # from the middle pip to the rows beside it
PIP_SIZE, FACE_SIZE = 0.37, 1.6  # radii, in those gaps
DIGIT_HEIGHTS_RADII = np.geomspace(0.4, 1.05, 8)
DIGIT_BONUS = 0.08  # our digits match the pad's less closely than our dice do
PLAIN_FACE, PLAIN_LEAD, PLAIN_TOWN_RATIO = 0.6, 0.12, 1.5
_CORNERS = ((1, -1), (-1, 1), (1, 1), (-1, -1))
NOISE_LEVELS = 7
_PIPS = {
    1: ((0, 0),),
    2: _CORNERS[:2],
    3: (*_CORNERS[:2], (0, 0)),
    4: _CORNERS,
    5: (*_CORNERS, (0, 0)),
    6: (*_CORNERS, (1, 0), (-1, 0)),
}


class Landmarks(NamedTuple):
    cities: tuple[Hex, ...]  # in the order of their numbers
    towns: tuple[Hex, ...]
    doubtful_cities: tuple[Hex, ...]
    doubtful_towns: tuple[Hex, ...]


def find_landmarks(flat: Flat, hexes: Sequence[Hex], is_turned: bool) -> Landmarks:
    centres = centres_of(hexes)
    bodies = _body_shares(flat, centres)
    candidates = np.argsort(-bodies, kind="stable")[:CANDIDATES]
    faces = _face_likenesses(flat, centres[candidates], is_turned)
    chosen, leads = _assigned(faces + bodies[candidates, None], [hexes[n] for n in candidates])
    cities = tuple(hexes[candidates[n]] for n in chosen)
    is_plain = [faces[n, face] > PLAIN_FACE and leads[face] > PLAIN_LEAD for face, n in enumerate(chosen)]

    signs = _sign_strengths(flat, centres)
    ranked = [n for n in np.argsort(-signs) if hexes[n] not in cities]
    towns, runner_up = ranked[: len(DIE_FACES)], ranked[len(DIE_FACES)]
    return Landmarks(
        cities,
        tuple(hexes[n] for n in towns),
        tuple(city for city, plain in zip(cities, is_plain, strict=True) if not plain),
        tuple(hexes[n] for n in towns if signs[n] < PLAIN_TOWN_RATIO * signs[runner_up]),
    )


def _body_shares(flat: Flat, centres: Array) -> Array:
    """For each hex, the share of directions in which an edge lies between its middle and its rim."""
    steps = np.ptp(flat.rings(centres, BODY_RADII[:-2]), axis=1).max(-1)
    return np.asarray((steps / BODY_STEP).clip(0, 1).mean(1))


def _sign_strengths(flat: Flat, centres: Array) -> Array:
    ground = np.median(flat.rings(centres, GROUND_RADII), axis=(1, 2))
    return np.asarray(np.abs(flat.rings(centres, TOWN_RADII) - ground[:, None, None]).max(-1).mean((1, 2)))


def _assigned(merits: Array, hexes: Sequence[Hex]) -> tuple[Array, list[float]]:
    """The row for each face, such that the sum is greatest and no two cities touch, with its lead."""
    finalists = np.argsort(-merits.max(1))[:FINALISTS]
    orders = np.array(list(permutations(finalists, len(DIE_FACES))))
    sums = merits[orders, np.arange(len(DIE_FACES))].sum(1)
    for one, other in combinations(finalists, 2):
        if hexes[one].side_facing(hexes[other]) is not None:
            sums -= (orders == one).any(1) & (orders == other).any(1)
    best = orders[sums.argmax()]
    return best, [sums.max() - sums[is_other].max() for is_other in (orders != best).T]


def _face_likenesses(flat: Flat, centres: Array, is_turned: bool) -> Array:
    """(hexes, faces), whether the pips or digits are dark or light."""
    steps = (np.arange(PATCH_PX) - (PATCH_PX - 1) / 2) * HEX_RADIUS / RADIUS_PX
    square = np.stack(np.meshgrid(steps, steps), -1) @ turning(90 * is_turned)
    patches = np.exp(flat.colours(centres[:, None, None] + square).mean(-1))
    patches += noise(patches.shape, NOISE_LEVELS)
    column = patches.reshape(-1, PATCH_PX).astype(np.float32)
    best = np.zeros((len(centres), len(DIE_FACES)))
    for face, picture, bonus in _pictures():
        likeness = np.abs(cv2.matchTemplate(column, picture, cv2.TM_CCOEFF_NORMED))
        rows = np.arange(len(centres))[:, None] * PATCH_PX + np.arange(PATCH_PX - len(picture) + 1)
        best[:, face - 1] = np.maximum(best[:, face - 1], likeness[rows].max((1, 2)) + bonus)
    return best


@cache
def _pictures() -> list[tuple[int, Array, float]]:
    dice = [(face, picture, 0.0) for face in DIE_FACES for picture in _dice(face)]
    return dice + [
        (face, _digit(face, height), DIGIT_BONUS) for face in DIE_FACES for height in DIGIT_HEIGHTS_RADII
    ]


def _dice(face: int) -> Iterator[Array]:
    for gap in PIP_GAPS_RADII * RADIUS_PX:
        half = round(FACE_SIZE * gap)
        points = np.mgrid[-half : half + 1, -half : half + 1].transpose(1, 2, 0)
        for degrees in range(0, {1: 1, 4: 90, 5: 90}.get(face, 180), 10):
            pips = gap * np.array(_PIPS[face]) @ turning(degrees)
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
