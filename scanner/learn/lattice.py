"""An unbounded lattice of flat-topped hexes, in a learnt pad's units, and sampling an image on it."""

import math
import random
from collections.abc import Collection, Iterable

import cv2
import numpy as np

from steamrollers.i18n import Text
from steamrollers.messages import PadMsg
from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.templates.hexes import APOTHEM, MAX_COLUMNS, SIDES, Hex, Side
from steamrollers.templates.learnt_pad import HEX_RADIUS

LOG_OFFSET = 20.0  # levels, added before taking logarithms, so that noise in black print counts for little
SIDE_SHARE = 0.66  # of its length; other lines meet it at its ends
ACROSS_UNITS = np.linspace(-2.6, 2.6, 27)  # where a side's profile is sampled, from inside its hex outwards


def centres_of(cells: Iterable[Hex]) -> Array:
    return np.asarray(HEX_RADIUS * np.reshape([cell.centre for cell in cells], (-1, 2)))


def cell_at(point: Array) -> Hex:
    column = round(point[0] / (1.5 * HEX_RADIUS))
    near = Hex(column, round((point[1] / (APOTHEM * HEX_RADIUS) - column % 2) / 2))
    return min((near, *map(near.neighbour, SIDES)), key=lambda cell: np.hypot(*(centres_of([cell])[0] - point)))


def first_hex(hexes: Collection[Hex]) -> Hex:
    """The cell to call A1. Its column must be a high one, so a map whose first column is low starts at B."""
    first_column = min(at.column for at in hexes)

    def start(column: int) -> tuple[int, Hex]:
        # In half hexes, with the low columns raised.
        tops = [2 * at.row + at.column % 2 - (at.column - column) % 2 for at in hexes]
        return max(tops) - min(tops), Hex(column, (min(tops) - column % 2) // 2)

    (rows, usual), (rows_from_b, earlier) = start(first_column), start(first_column - 1)
    has_room = max(at.column for at in hexes) - first_column < MAX_COLUMNS - 1
    return earlier if rows_from_b < rows and has_room else usual


def name_of(cell: Hex) -> Text:
    return str(cell) if min(cell) >= 0 else PadMsg.OFF_GRID


def rotation(degrees: float) -> Array:
    """Clockwise on a page, for `points @ rotation(degrees)`."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, sine], [-sine, cosine]])


class LogImage:
    """A rectified image in log intensity, where differences do not depend on the lighting."""

    def __init__(self, rgb: Array, canvas: Canvas) -> None:
        self.canvas = canvas
        self.levels = cv2.GaussianBlur(cv2.log(rgb.astype(np.float32) + np.float32(LOG_OFFSET)), (0, 0), 0.6)

    def colours(self, points: Array) -> Array:
        """(..., 3) at (..., 2) points."""
        places = self.canvas.to_pixels(points).astype(np.float32)
        rows = places.reshape(-1, *places.shape[-2:])
        sampled = cv2.remap(self.levels, rows, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(sampled.reshape(*points.shape[:-1], 3))

    def rings(self, centres: Array, radii: Array, angles: int = 36) -> Array:
        """(centres, radii, angles, 3), with the radii as shares of a hex's."""
        turns = np.linspace(0, 2 * np.pi, angles, endpoint=False)
        circles = HEX_RADIUS * radii[:, None, None] * np.stack([np.cos(turns), np.sin(turns)], 1)
        return self.colours(centres[:, None, None] + circles)

    def across(self, centres: Array, side: Side) -> Array:
        """(centres, places across, places along, 3): that side of each hex, with a little of both its hexes."""
        outward = np.array(side.direction)
        along = np.linspace(-0.5, 0.5, 15)[:, None] * SIDE_SHARE * HEX_RADIUS * outward[::-1] * [-1, 1]
        strip = (APOTHEM * HEX_RADIUS + ACROSS_UNITS)[:, None, None] * outward + along
        return self.colours(centres[:, None, None] + strip)


def dither(shape: tuple[int, ...], highest: float) -> Array:
    """Fixed noise, so that flat areas correlate with nothing. numpy.random would add 2 MB to the phone app."""
    levels = np.frombuffer(random.Random(0).randbytes(math.prod(shape)), np.uint8)
    return levels.reshape(shape) * np.float32(highest / 255)
