"""Divide light and tints out of a flat sheet, and set what is left beside the expected print."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from scanner.canvas import PX_PER_UNIT, Array, canvas_size, to_pixels, window
from scanner.expected import expected_print
from templates.board import Map
from templates.code import Blank
from templates.layout import BOXES, lay_out

WIDEST_INK_UNITS = 10  # anything darker over a greater width is shadow or tint
PAPER_LEVEL = 220  # leaves room for noise above the paper's own brightness
PEN_PIXELS = 120  # at half resolution, about three pieces of track


@dataclass(frozen=True)
class Separated:
    """`planes` is (height, width, 4): ink in its darkest colour, ink in grey, the light, the expected print."""

    planes: Array
    pen: int  # how dark this player's strokes are, which tells a faint pencil from an erased one


def bare_paper(image: Array, px_per_unit: float = PX_PER_UNIT) -> Array:
    """The image without its lines. A closing keeps the edges of shadows and tints where they are."""
    small = cv2.blur(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (2, 2))
    reach = round(WIDEST_INK_UNITS * px_per_unit / 2) | 1
    closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    return cv2.resize(closed, image.shape[1::-1])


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
    halved = cv2.resize(darkest, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    written = halved[_writing_space(blank.map)]
    pen = int(np.partition(written, -PEN_PIXELS)[-PEN_PIXELS])
    return Separated(cv2.merge([darkest, grey, light, expected_print(blank)]), pen)


@lru_cache(maxsize=4)
def _writing_space(board: Map) -> Array:
    """Where nothing is printed and players write, at half resolution."""
    scale, layout = PX_PER_UNIT / 2, lay_out(board)
    space = np.zeros(canvas_size(scale)[::-1], np.uint8)
    for at, centre in layout.centres.items():
        x, y = to_pixels(centre, scale).round().astype(int).tolist()
        if at not in board.cities:
            cv2.circle(space, (x, y), round(0.6 * layout.radius * scale), 1, -1)
        if at in board.towns:
            cv2.circle(space, (x, y), round(0.3 * layout.radius * scale), 0, -1)
    for box in (box for boxes in BOXES.values() for box in boxes):
        space[window(box.grown(-1), scale)] = 1
    return space.astype(bool)
