"""Divide light and tints out of a flat sheet, and set what is left beside the expected print."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from scanner.canvas import PX_PER_UNIT, Array, canvas_size, to_pixels
from scanner.expected import expected_print
from templates.board import Map
from templates.code import Blank
from templates.layout import lay_out

WIDEST_INK_UNITS = 10  # anything darker over a greater width is shadow or tint
PAPER_LEVEL = 220  # leaves room for noise above the paper's own brightness


@dataclass(frozen=True)
class Separated:
    """`planes` is (height, width, 4): ink in its darkest colour, ink in grey, the light, the expected print."""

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


def separate(flat: Array, blank: Blank) -> Separated:
    """`flat` is the RGB canvas."""
    paper = bare_paper(flat)
    ink = darkness(flat, paper)
    red, green, blue = cv2.split(ink)
    grey, brightness = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in (ink, paper))
    usual = max(float(np.median(brightness[::16, ::16])), 1)
    light = cv2.convertScaleAbs(brightness, alpha=128 / usual)
    darkest = cv2.max(cv2.max(red, green), blue)
    return Separated(cv2.merge([darkest, grey, light, expected_print(blank)]), _pen(darkest, blank.map))


def _pen(ink: Array, board: Map) -> int:
    """The strength of the line in the third darkest hex, so that one blot or die does not set it."""
    halved = cv2.resize(ink, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    middles = halved.ravel()[_hex_middles(board)]
    line_px = round(lay_out(board).radius * PX_PER_UNIT / 4)
    strengths = np.partition(middles, -line_px, axis=1)[:, -line_px] - np.median(middles, axis=1)
    return int(np.sort(strengths)[-3:][0])


@lru_cache(maxsize=4)
def _hex_middles(board: Map) -> Array:
    """(hexes, pixels) indices at half resolution, of a ring clear of the sides, the number and the town."""
    scale, layout = PX_PER_UNIT / 2, lay_out(board)
    radius, width = layout.radius * scale, canvas_size(scale)[0]
    y, x = np.mgrid[-int(radius) : int(radius) + 1, -int(radius) : int(radius) + 1]
    ring = (y * width + x)[(np.hypot(x, y) > 0.28 * radius) & (np.hypot(x, y) < 0.62 * radius)]
    centres = to_pixels([centre for at, centre in layout.centres.items() if at not in board.cities], scale)
    return np.asarray((centres.round().astype(int) @ [1, width])[:, None] + ring)
