"""A map's rim is drawn alike all round. Lettering or artwork that passes for a hex beside it is not."""

from collections.abc import Collection
from itertools import product

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.learn.lattice import Flat, centres_of
from steamrollers.templates.hexes import SIDES, Hex

TINT_SIGMA = 4  # samples across a side; what is wider than this is no line
MARGIN, MOST_SHIFT = 5, 2  # samples
LEAST_USUAL_LIKENESS = 0.7  # a correlation; below it the rim is too varied to judge by
UNLIKE_SHARE = 0.35  # of the usual likeness


def unlike_the_rim(flat: Flat, hexes: Collection[Hex], others: Collection[Hex] = ()) -> set[Hex]:
    """Those of the map's `hexes` and of the `others` whose outer sides do not look as the map's mostly do."""
    outer: dict[Hex, list[Array]] = {}
    for cell, side in product({*hexes, *others}, SIDES):
        if cell.neighbour(side) not in hexes:
            outer.setdefault(cell, []).append(_line(flat.across(centres_of([cell]), side)[0]))
    rim = [line for cell in hexes for line in outer.get(cell, ())]
    if not rim:
        return set()
    profile = np.median([line.mean(1) for line in rim], axis=0)[MARGIN:-MARGIN]
    likeness = {cell: np.mean([_likeness(line, profile) for line in lines]) for cell, lines in outer.items()}
    usual = np.median([likeness[cell] for cell in hexes if cell in likeness])
    if usual < LEAST_USUAL_LIKENESS:
        return set()
    return {cell for cell, own in likeness.items() if own < UNLIKE_SHARE * usual}


def _line(strip: Array) -> Array:
    """(across, along) in grey, without the tints on either side."""
    grey = cv2.blur(strip.mean(2), (3, 1))
    tints = cv2.GaussianBlur(grey, (1, 0), sigmaX=0, sigmaY=TINT_SIGMA, borderType=cv2.BORDER_REPLICATE)
    return np.asarray(grey - tints)


def _likeness(line: Array, profile: Array) -> float:
    drawn = np.repeat(profile[:, None], line.shape[1], axis=1)
    starts = range(MARGIN - MOST_SHIFT, MARGIN + MOST_SHIFT + 1)
    windows = (line[start : start + len(profile)] for start in starts)
    return max(float(np.vdot(_unit(seen), _unit(drawn))) for seen in windows)


def _unit(values: Array) -> Array:
    return values / max(float(np.linalg.norm(values)), 1e-9)
