"""Divide light and tints out of a flat sheet, and set what is left beside the expected print."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from steamrollers.scanner.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.expected import expected_print
from steamrollers.templates.design import Design

WIDEST_INK_UNITS = 10  # anything darker over a greater width is shadow or tint
PAPER_LEVEL = 220  # leaves room for noise above the paper's own brightness
BARE_INK = 255 - PAPER_LEVEL
USUAL_LIGHT = 128
PEN_RANK = 3  # the pen's strength is that in the third darkest hex, so that one blot or die does not set it
RING_RADII = 0.28, 0.62  # where in a hex it is measured: clear of the town, the number and the sides


@dataclass(frozen=True)
class Separated:
    """`planes` is (height, width, 4): ink in its darkest colour, ink in grey, the light, the expected print."""

    design: Design
    planes: Array
    pen: int  # how dark this player's strokes are, which tells a faint pencil from an erased one


def bare_paper(image: Array, px_per_unit: float = PX_PER_UNIT) -> Array:
    """The image without its lines. A closing keeps the edges of shadows and tints where they are."""

    def closed(view: Array, scale: float) -> Array:
        reach = round(WIDEST_INK_UNITS * scale) | 1
        return cv2.morphologyEx(view, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))

    small = cv2.blur(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (2, 2))
    smooth = cv2.resize(closed(small, px_per_unit / 2), image.shape[1::-1])
    # The smooth one is free of noise, but spills over a hard shadow's edge, which would leave a line there.
    return cv2.min(smooth, closed(cv2.medianBlur(image, 3), px_per_unit))


def darkness(image: Array, paper: Array) -> Array:
    return cv2.bitwise_not(cv2.divide(image, paper, scale=PAPER_LEVEL))


def separate(flat: Array, design: Design) -> Separated:
    """`flat` is the RGB canvas."""
    paper = bare_paper(flat)
    ink = darkness(flat, paper)
    red, green, blue = cv2.split(ink)
    grey, brightness = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in (ink, paper))
    usual = max(float(np.median(brightness[::16, ::16])), 1)
    light = cv2.convertScaleAbs(brightness, alpha=USUAL_LIGHT / usual)
    darkest = cv2.max(cv2.max(red, green), blue)
    return Separated(design, cv2.merge([darkest, grey, light, expected_print(design)]), _pen(darkest, design))


def _pen(ink: Array, design: Design) -> int:
    halved = cv2.resize(ink, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    middles = halved.ravel()[_hex_middles(design)]
    line_px = round(design.layout.radius * PX_PER_UNIT / 4)  # how much of the ring a stroke covers at least
    strengths = np.partition(middles, -line_px, axis=1)[:, -line_px] - np.median(middles, axis=1)
    return int(np.sort(strengths)[-PEN_RANK:][0])


@lru_cache(maxsize=16)
def _hex_middles(design: Design) -> Array:
    """(hexes, pixels) indices of each hex's ring, at half resolution."""
    canvas, layout = Canvas(design.frame.picture_area, PX_PER_UNIT / 2), design.layout
    radius, (width, _) = layout.radius * canvas.px_per_unit, canvas.size
    y, x = np.mgrid[-int(radius) : int(radius) + 1, -int(radius) : int(radius) + 1]
    inner, outer = (share * radius for share in RING_RADII)
    ring = (y * width + x)[(np.hypot(x, y) > inner) & (np.hypot(x, y) < outer)]
    centres = canvas.to_pixels([centre for at, centre in layout.centres.items() if at not in layout.map.cities])
    return np.asarray((centres.round().astype(int) @ [1, width])[:, None] + ring)
