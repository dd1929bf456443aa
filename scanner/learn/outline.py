"""Which cells of the grid are the map's hexes: those with all six sides drawn, and joined to the rest."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.learn.lattice import ACROSS_UNITS, Flat, around, centres_of, patches_of
from steamrollers.scanner.learn.rim import unlike_the_rim
from steamrollers.templates.hexes import SIDES, Hex

LINE_REACH_UNITS = 1.1
USUAL_RANK = 0.25  # the lighter lines set the standard, since borders are heavier
DRAWN_SHARE, DOUBTFUL_SHARES = 0.33, (0.24, 0.45)  # of that standard
_NEAR_THE_LINE = np.abs(ACROSS_UNITS) < LINE_REACH_UNITS


class Outline(NamedTuple):
    hexes: frozenset[Hex]
    doubtful: frozenset[Hex]  # whether on the map or not


def find_outline(flat: Flat, recognised: Collection[Hex]) -> Outline:
    cells = sorted(around(around(recognised)))
    strengths = np.stack([_line_strengths(flat.across(centres_of(cells), side)) for side in SIDES], 1)
    between = [
        strengths[n, side]
        for n, cell in enumerate(cells)
        for side in SIDES
        if cell in recognised and cell.neighbour(side) in recognised
    ]
    standard = max(float(np.quantile(between or [1], USUAL_RANK)), 1e-3)
    weakest = dict(zip(cells, strengths.min(1) / standard, strict=True))
    hexes = next(iter(patches_of(cell for cell in cells if weakest[cell] > DRAWN_SHARE)), set())
    while strays := unlike_the_rim(flat, hexes):
        hexes = patches_of(hexes - strays)[0]
    low, high = DOUBTFUL_SHARES
    disputed = around(hexes) - hexes.intersection(recognised)
    doubtful = {cell for cell in disputed if low < weakest.get(cell, 0) < high}
    return Outline(frozenset(hexes), frozenset(doubtful - unlike_the_rim(flat, hexes, doubtful)))


def _line_strengths(strips: Array) -> Array:
    """A side runs its whole length, so the weaker half counts. Artwork that crosses it does not."""
    halves = [half.mean(2) for half in np.array_split(strips[:, _NEAR_THE_LINE], 2, axis=2)]
    return np.asarray(np.min([np.ptp(profile, axis=1).max(1) for profile in halves], axis=0))
