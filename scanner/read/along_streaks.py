"""Weigh the ink in hexes where a streak looks like straight track.

Taking a streak out can leave a trace, or take track with it. Its darkest level depends on how it falls on the
pixels, but the levels across it add up to the same all along it. So ink beyond that sum is the player's.
"""

from collections.abc import Iterable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.expected_print import bare_mask
from steamrollers.scanner.read.pen import Pen
from steamrollers.scanner.read.streaks import HALF_WIDTH_PX, Line
from steamrollers.templates.design import Design
from steamrollers.templates.hexes import APOTHEM, PIECES, Hex, Piece

STRAIGHTS = tuple(piece for piece in PIECES if piece.span == 3)
MIN_ALIGNED = np.cos(np.radians(15))
SIDE_REACH_RADII = 0.5  # a line further from the centre misses the piece's two sides
CORE_PX = 3  # so near the streak's middle, nothing may be printed
MIN_ROWS = 8
# Ink beyond the streak's own, as a share of the pen's strength. A piece adds 1 or more, and grain seldom 0.4.
MAX_RESIDUE_INK, MIN_TRACK_INK = 0.5, 0.8


class Streaked(NamedTuple):
    piece: Piece  # what the streak looks like
    extra_ink: Array  # levels summed across the hex, beyond the streak's own, by each of two measures

    def is_only_its_trace(self, read: Piece | None, pen: Pen) -> bool:
        return read == self.piece and float(self.extra_ink.max()) < MAX_RESIDUE_INK * pen.strength

    def hides_track(self, read: Piece | None, pen: Pen) -> bool:
        return read is None and float(self.extra_ink.min()) > MIN_TRACK_INK * pen.strength


def streaked_hexes(darkest: Array, streaks: Iterable[Line], design: Design) -> dict[Hex, Streaked]:
    """The hexes that a streak crosses as a straight piece would. `darkest` still has the streaks."""
    layout, found = design.layout, {}
    centres = Canvas(design.frame.picture_area).to_pixels(list(layout.centres.values()))
    radius, is_bare = layout.radius * PX_PER_UNIT, bare_mask(design) > 0
    reach = round(SIDE_REACH_RADII * radius)
    for line in streaks:
        piece = max(STRAIGHTS, key=lambda straight: abs(line.along @ straight.one.direction))
        if abs(line.along @ piece.one.direction) < MIN_ALIGNED:
            continue
        strip = cache(partial(_ink_across, darkest, is_bare, line))  # a column's hexes mostly share one
        for at, centre in zip(layout.centres, centres, strict=True):
            aside, along = round((centre - line.point) @ line.across), (centre - line.point) @ line.along
            if abs(aside) > reach:
                continue
            steps, ink = strip(min(aside - reach, -HALF_WIDTH_PX), max(aside + reach, HALF_WIDTH_PX))
            inside = ink[np.abs(steps - along) < APOTHEM * radius]
            if len(inside) >= MIN_ROWS:
                # The whole strip's usual ink includes a crease's shade, and any second streak beside it.
                found[at] = Streaked(piece, np.median(inside, axis=0) - np.median(ink, axis=0))
    return found


def _ink_across(darkest: Array, is_bare: Array, line: Line, first: int, last: int) -> tuple[Array, Array]:
    """Wherever the streak runs over bare paper: how far along it that is, and the levels summed across it."""
    offsets = np.arange(first, last + 1)
    rows, columns = line.pixels(darkest.shape, offsets)
    bare = is_bare[rows, columns]
    is_clear = bare[:, np.abs(offsets) <= CORE_PX].all(1)
    rows, columns, bare = rows[is_clear], columns[is_clear], bare[is_clear]
    levels = darkest[rows, columns].astype(np.float32)
    # Either level can mislead: a stroke raises its own row's, and the strip's misses a hex's shade.
    of_each_row = np.median(levels, axis=1, keepdims=True)
    of_the_strip = np.median(levels[bare]) if len(levels) else 0
    sums = [((levels - paper) * bare).sum(1) for paper in (of_each_row, of_the_strip)]
    steps = (np.stack([columns[:, 0], rows[:, 0]], 1) - line.point) @ line.along
    return steps, np.stack(sums, 1)
