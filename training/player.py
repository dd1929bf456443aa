"""The player of a training sheet: a hand, a pen, and any other pen that they finish the game with."""

from copy import copy

import numpy as np
from numpy.random import Generator

from simulator.hand import Hand
from simulator.paper import EVERYDAY_PENS, PENS, Paper, Pen, coloured_pen
from simulator.strokes import pick

FAINT_INK = 0.19  # darkness times width
PENCIL_GRAIN = 0.25  # and up
PENCIL_TINT, INK_TINT = 0.015, 0.04
WIDE_PEN_MM = 1.7  # too wide for notes and fine corrections
# Of players: those who end with another pen. Of those pens, and of the players' own: the ones that write pale.
BORROWED_SHARE, WEAK_SHARE, DRY_SHARE = 0.15, 0.45, 0.14


class Player:
    def __init__(self, paper: Paper, hand: Hand, pen: Pen, is_crowded: bool, needs_dark_pen: bool) -> None:
        self.paper, self.hand, self.pen, self.is_crowded = paper, hand, pen, is_crowded
        self.rng = rng = paper.rng
        self.is_fine = pen.width_mm < WIDE_PEN_MM
        self.late_pen, self.has_faded = pen, False
        if needs_dark_pen:
            return
        if is_borrowed := rng.random() < BORROWED_SHARE:
            self.late_pen = _tinted(PENS[pick([*EVERYDAY_PENS, "pencil", "black"], rng)], rng)
        is_ink = self.is_fine and is_strong_ink(pen)  # beside pencil, pale means rubbed out
        if is_ink and rng.random() < (WEAK_SHARE if is_borrowed else DRY_SHARE):
            self.has_faded = True
            opacity, grain = self.late_pen.opacity * rng.uniform(0.27, 0.62), rng.uniform(0.1, 0.5)
            self.late_pen = self.late_pen._replace(opacity=opacity, grain=grain, unevenness=0)

    def with_other_ink(self) -> "Player":
        other, colour = copy(self), _tinted(PENS[pick(EVERYDAY_PENS, self.rng)], self.rng).colour
        other.pen = other.late_pen = self.pen._replace(colour=colour)
        return other


def any_pen(rng: Generator) -> Pen:
    names = [*PENS, "pencil", "faint-pencil", "blue", "blue", "black"]
    pen = coloured_pen(rng) if rng.random() < 0.12 else _tinted(PENS[pick(names, rng)], rng)
    if pen.width_mm < 0.6 and rng.random() < 0.25:  # a fine or a tired one
        pen = pen._replace(width_mm=rng.uniform(0.24, 0.5), opacity=pen.opacity * rng.uniform(0.7, 1.1))
    return pen._replace(bleed_px=rng.uniform(0.5, 1.1) * (rng.random() < 0.3))


def _tinted(pen: Pen, rng: Generator) -> Pen:
    """No two makes are alike."""
    tint = rng.normal(0, PENCIL_TINT if is_pencil(pen) else INK_TINT, 3)
    return pen._replace(colour=tuple((pen.colour + tint).clip(0.03, 0.97)))


def is_faint(pen: Pen) -> bool:
    return pen.opacity * (1 - min(pen.colour)) * min(pen.width_mm, 0.5) < FAINT_INK


def is_pencil(pen: Pen) -> bool:
    return pen.grain >= PENCIL_GRAIN


def is_strong_ink(pen: Pen) -> bool:
    return not (is_pencil(pen) or is_faint(pen))


def is_pale(pen: Pen) -> bool:
    """Nearer to white than to black, in grey."""
    return pen.opacity * (1 - float(np.mean(pen.colour))) < 0.5
