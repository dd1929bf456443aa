"""What the player's pen is like, judged from the whole map. It tells track from plans, ghosts and smudges."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.core.cache_limits import MAX_DESIGNS
from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.expected_print import bare_mask
from steamrollers.scanner.read.ink import BARE_INK, halved
from steamrollers.templates.design import Design

PEN_RANK = 3  # the pen is measured in the third darkest hex, so that one blot or die does not set it
MIDDLE_RADII = 0.7  # the part of a hex that is clear of its neighbours' ink
LINE_RADII = 0.5  # the least length of a piece within that
FULL_INK = 0.7  # of the pen's strength
HUE_HEXES = 5
WIDE_INK_WEIGHT = 0.3  # in choosing them: a pen's hue counts before that of a highlighter over it
PAPER_GRAIN = 30  # levels; a hex with no more than this has no ink to measure
GREY_CHROMA = 6.0  # levels; a pen with no more colour than this has next to no hue


class Pen(NamedTuple):
    strength: int  # of its ink, in the colour where that is darkest
    sharpness: int  # the part of that which lies in thin lines
    hue: tuple[float, float, float] = (0, 0, 0)  # a direction in RGB; nought for black and for pencil


FAINT_PENCIL = Pen(45, 42)  # assumed if no hex has ink; with the grain for a pen, bare paper looks covered


def estimate_pen(ink: Array, darkest: Array, thin: Array, design: Design) -> Pen:
    places, is_bare = _middles(design)
    line_px = round(LINE_RADII * design.layout.radius * PX_PER_UNIT / 2)
    strong, sharp = (_over_the_paper(halved(plane).ravel()[places], is_bare) for plane in (darkest, thin))
    strengths, sharpnesses = (np.partition(levels, -line_px, axis=1)[:, -line_px] for levels in (strong, sharp))
    if not (rank := min(PEN_RANK, int((strengths > PAPER_GRAIN).sum()))):
        return FAINT_PENCIL

    inked = np.argsort(sharpnesses + WIDE_INK_WEIGHT * strengths)[-HUE_HEXES:]
    strokes = np.argpartition((sharp + WIDE_INK_WEIGHT * strong)[inked], -line_px, axis=1)[:, -line_px:]
    colours = halved(ink).reshape(-1, 3)[np.take_along_axis(places[inked], strokes, axis=1)]
    colour = colours.mean((0, 1)) - BARE_INK
    chroma = colour - colour.mean()
    red, green, blue = (chroma / (np.linalg.norm(chroma) + GREY_CHROMA)).tolist()
    strength, sharpness = (max(0, int(np.sort(each)[-rank])) for each in (strengths, sharpnesses))
    return Pen(strength, sharpness, (red, green, blue))


def inked_areas(darkest: Array, pen: Pen, design: Design) -> Array:
    """For each hex, how much of its middle is about as dark as the pen. A city has none."""
    places, is_bare = _middles(design)
    is_inked = _over_the_paper(halved(darkest).ravel()[places], is_bare) > FULL_INK * pen.strength
    areas = np.zeros(len(design.layout.centres))
    areas[[at not in design.layout.map.cities for at in design.layout.centres]] = is_inked.sum(1)
    return areas


def _over_the_paper(levels: Array, is_bare: Array) -> Array:
    middle = levels.shape[1] // 2
    paper = np.partition(levels, middle, axis=1)[:, [middle]]
    return np.asarray((levels.astype(np.float32) - paper) * is_bare)


@lru_cache(maxsize=MAX_DESIGNS)
def _middles(design: Design) -> tuple[Array, Array]:
    """(hexes, pixels) indices of each hex's middle at half resolution, and whether nothing is printed there."""
    canvas, layout = Canvas(design.frame.picture_area, PX_PER_UNIT / 2), design.layout
    radius, (width, _) = layout.radius * canvas.px_per_unit, canvas.size
    y, x = np.mgrid[-int(radius) : int(radius) + 1, -int(radius) : int(radius) + 1]
    disc = (y * width + x)[np.hypot(x, y) < MIDDLE_RADII * radius]
    centres = canvas.to_pixels([centre for at, centre in layout.centres.items() if at not in layout.map.cities])
    places = (centres.round().astype(int) @ [1, width])[:, None] + disc
    return places, bare_mask(design)[::2, ::2].ravel()[places] > 0
