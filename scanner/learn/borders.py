"""What tells one region from the next: a change of tint, a change of pattern, or a heavier line."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.learn.lattice import ACROSS_UNITS, Flat, centres_of
from steamrollers.templates.hexes import SIDES, Edge, Hex
from steamrollers.templates.learnt import HEX_RADIUS

TINT_RADII, CITY_TINT_RADII = np.linspace(0.35, 0.7, 8), np.linspace(0.7, 0.78, 3)
BESIDE_THE_LINE_UNITS = 1.5
PATTERN_RADII, PATTERN_STEP_UNITS = (0.33, 0.62), 0.25
# Most sides lie within a region, so a cue's lower values are its noise. It tells from so many times those,
# plus a floor.
NOISE_RANK = 0.4
TELLING = {"tint": (3.0, 0.03), "hue": (3.0, 0.025), "pattern": (4.0, 0.02), "line": (1.5, 0.06)}
_BESIDE = np.abs(ACROSS_UNITS) > BESIDE_THE_LINE_UNITS


class Borders(NamedTuple):
    strengths: dict[Edge, float]  # above 1, a side is likely a border; absent where nothing tells
    tints: dict[Hex, Array]  # in logarithms


def find_borders(flat: Flat, hexes: Sequence[Hex], cities: Collection[Hex]) -> Borders:
    centres, numbers = centres_of(hexes), {at: n for n, at in enumerate(hexes)}
    tints = np.median(flat.rings(centres, TINT_RADII), axis=(1, 2))
    is_city = np.array([at in cities for at in hexes])
    tints[is_city] = np.median(flat.rings(centres[is_city], CITY_TINT_RADII), axis=(1, 2))
    patterns = _patterns(flat, centres)

    edges, cues = [], []
    for side in SIDES[1:4]:
        for at, strip in zip(hexes, flat.across(centres, side), strict=True):
            if (there := at.neighbour(side)) in numbers:
                one, other = numbers[at], numbers[there]
                edges.append(Edge.between(at, there))
                cues.append(_cues(strip, tints[other] - tints[one], patterns[other] - patterns[one]))
    values, is_plain = np.array(cues), np.array([not any(at in cities for at in edge) for edge in edges])
    multiples, floors = np.array(list(TELLING.values())).T
    told = values / (multiples * np.quantile(values[is_plain], NOISE_RANK, axis=0) + floors)

    # A city has a tint of its own, so only its lines tell, and only if this pad draws its borders at all.
    by_line, by_the_rest = told[:, -1], told[:, :-1].max(1)
    has_lines = (by_line[is_plain] > 1).mean() > 0.15
    strengths = np.where(is_plain, np.maximum(by_the_rest, by_line), by_line)
    if has_lines:  # a shadow's edge or a stain draws no border
        strengths = np.where(is_plain, np.sqrt(strengths * by_line.clip(0.4)), by_line)
    known = {
        edge: float(strength)
        for edge, strength, plain in zip(edges, strengths, is_plain, strict=True)
        if plain or has_lines
    }
    return Borders(known, dict(zip(hexes, tints, strict=True)))


def _cues(strip: Array, tint_step: Array, pattern_step: Array) -> list[float]:
    """In the order of `TELLING`. Unlike light, a tint changes both across the line and between the hexes."""
    inside, outside = (
        np.median(strip[_BESIDE & half], axis=(0, 1)) for half in (ACROSS_UNITS < 0, ACROSS_UNITS > 0)
    )
    local_step = outside - inside
    profile = strip.mean((1, 2))
    low, high = sorted([inside.mean(), outside.mean()])
    line = np.abs(profile - profile.clip(low, high))[~_BESIDE].sum() * (ACROSS_UNITS[1] - ACROSS_UNITS[0])
    return [
        min(np.abs(local_step).max(), np.abs(tint_step).max()),
        min(np.ptp(local_step), np.ptp(tint_step)),
        np.abs(pattern_step).max(),
        line,
    ]


def _patterns(flat: Flat, centres: Array) -> Array:
    """(hexes, 4): how much each changes in four directions. Hatching fills a hex, as an icon does not."""
    steps = np.arange(-1, 1, PATTERN_STEP_UNITS / HEX_RADIUS)
    points = np.stack(np.meshgrid(steps, steps), -1)
    inner, outer = PATTERN_RADII
    ring = HEX_RADIUS * points[(inner < np.hypot(*points.T)) & (np.hypot(*points.T) < outer)]
    spots = centres[:, None] + ring
    changes = []
    for angle in np.radians([0, 45, 90, 135]):
        step = 2 * PATTERN_STEP_UNITS * np.array([np.cos(angle), np.sin(angle)])
        change = np.abs(flat.colours(spots + step / 2) - flat.colours(spots - step / 2)).mean(-1)
        quarters = [np.quantile(change[:, (ring > 0) @ [1, 2] == n], 0.8, axis=1) for n in range(4)]
        changes.append(np.min(quarters, axis=0))
    return np.stack(changes, 1)
