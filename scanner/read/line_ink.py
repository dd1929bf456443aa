"""Measure the ink along each hex's likeliest piece, to compare it with the player's other track."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.core.cache_limits import MAX_DESIGNS
from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.expected_print import bare_mask
from steamrollers.scanner.read.separate import DARKEST, HUE, Separated
from steamrollers.templates.design import Design
from steamrollers.templates.hexes import APOTHEM, PIECES, Hex, Piece

BAND_RADII = 0.33  # how far a hand strays from a piece's course
COURSE_STEPS = np.linspace(0.15, 0.85, 15)[:, None]  # its ends lie among print and the neighbours' ink
PAPER_QUANTILE, LINE_QUANTILE = 0.35, 0.96  # among a hex's pixels, and among the band's
MIN_BAND_PX, MIN_STROKE_PX = 20, 4
SAME_PEN_SHARE = 0.45  # of a line's strength; plans and ink from the back are paler
EVERY_OTHER_PX = 2

# A scribble along a piece looks like ties or a broad pen, unless the rest of the track is drawn otherwise.
SCRIBBLED_RATIO, HEAVY_RATIO = 2.0, 1.7
MIN_TO_COMPARE, MAX_SCRIBBLED = 4, 2  # pieces; more heavy ones are a second pen, or a highlighter


class LineInk(NamedTuple):
    strength: float  # levels over the paper
    hue: float  # in the pen's hue, for each level of strength; nought for grey
    width: float  # the share of the band that it covers
    amount: float  # the band's mean level
    is_alone: bool = True  # no ink outside the band comes near it in darkness


def line_inks(sheet: Separated, pieces: dict[Hex, Piece]) -> dict[Hex, LineInk]:
    """Pieces that lie mostly among print are left out."""
    places, is_bare, bands = _discs(sheet.design)
    numbers = {at: n for n, at in enumerate(sheet.design.layout.centres)}
    darkest, hues = (sheet.planes[plane].ravel() for plane in (DARKEST, HUE))
    inks = {}
    for at, piece in pieces.items():
        disc, bare = places[numbers[at]], is_bare[numbers[at]]
        if len(band := disc[bare & bands[piece]]) < MIN_BAND_PX:
            continue
        paper = np.quantile(darkest[disc[bare]], PAPER_QUANTILE)
        levels, beside = darkest[band] - paper, darkest[disc[bare & ~bands[piece]]] - paper
        strength = max(float(np.quantile(levels, LINE_QUANTILE)), 1)
        is_line = levels >= min(strength / 2, levels.max())
        hue = (hues[band[is_line]].mean() - np.median(hues[disc[bare]])) / max(levels[is_line].mean(), 1)
        is_alone = bool((beside > SAME_PEN_SHARE * strength).sum() < MIN_STROKE_PX)
        inks[at] = LineInk(strength, float(hue), float(is_line.mean()), float(levels.clip(0).mean()), is_alone)
    return inks


def scribbled_along(inks: dict[Hex, LineInk]) -> list[Hex]:
    """The odd pieces that have far more ink, spread far wider, than the usual one."""
    if len(inks) < MIN_TO_COMPARE:
        return []
    sizes = np.array([(ink.width, ink.amount) for ink in inks.values()])
    usual = np.median(sizes, axis=0)
    heaviness = (sizes / usual.clip(np.finfo(float).eps)).min(1)
    if (heaviness > HEAVY_RATIO).sum() > MAX_SCRIBBLED:
        return []
    return [at for at, times in zip(inks, heaviness, strict=True) if times > SCRIBBLED_RATIO]


@lru_cache(maxsize=MAX_DESIGNS)
def _discs(design: Design) -> tuple[Array, Array, dict[Piece, Array]]:
    """(hexes, pixels) indices into a plane, whether nothing is printed there, and each piece's own pixels."""
    canvas, layout = Canvas(design.frame.picture_area), design.layout
    offsets, bands = _bands(layout.radius * PX_PER_UNIT)
    spots = canvas.to_pixels(list(layout.centres.values())).round().astype(int)[:, None] + offsets
    places = spots.clip(0, np.subtract(canvas.size, 1)) @ [1, canvas.size[0]]
    return places.astype(np.int32), bare_mask(design).ravel()[places] > 0, bands


@lru_cache(maxsize=4)
def _bands(radius_px: float) -> tuple[Array, dict[Piece, Array]]:
    reach = int(APOTHEM * radius_px)
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    is_used = (np.hypot(x, y) <= reach) & ((x + y) % EVERY_OTHER_PX == 0)
    offsets, bands = np.stack([x[is_used], y[is_used]], 1), {}
    for piece in PIECES:
        start, end = (APOTHEM * radius_px * np.array(side.direction) for side in piece)
        course = (1 - COURSE_STEPS) ** 2 * start + COURSE_STEPS**2 * end  # a curve drawn towards the centre
        distances = np.abs((offsets @ [1, 1j])[:, None] - course @ [1, 1j])
        bands[piece] = distances.min(1) < BAND_RADII * radius_px
    return offsets, bands
