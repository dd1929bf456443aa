"""What people write with."""

from typing import NamedTuple

from numpy.random import Generator

from simulator.strokes import pick
from steamrollers.templates.shapes import Colour


class Pen(NamedTuple):
    colour: Colour
    width_mm: float
    opacity: float
    grain: float
    unevenness: float = 0  # from 0 to a little over 1: how much lighter one stroke may be than the next
    bleed_px: float = 0  # how far its ink spreads into the paper


PENS = {
    "blue": Pen((0.13, 0.2, 0.58), 0.36, 0.85, 0.2),
    "black": Pen((0.15, 0.15, 0.17), 0.36, 0.85, 0.2),
    "red": Pen((0.85, 0.2, 0.22), 0.48, 0.85, 0.1),
    "green": Pen((0.1, 0.55, 0.35), 0.48, 0.85, 0.1),
    "felt-tip": Pen((0.1, 0.1, 0.12), 0.9, 0.95, 0.05),
    "pencil": Pen((0.3, 0.3, 0.31), 0.55, 0.72, 0.3),
    "faint-pencil": Pen((0.35, 0.35, 0.36), 0.4, 0.47, 0.35),
    "dry-erase": Pen((0.1, 0.15, 0.45), 1.25, 0.7, 0.22),
}
EVERYDAY_PENS = ("blue", "black", "red", "green", "felt-tip", "pencil")
HIGHLIGHTS: tuple[Colour, ...] = (
    (1, 0.97, 0.2),
    (1, 0.5, 0.78),
    (0.5, 0.97, 0.45),
    (1, 0.7, 0.3),
    (0.45, 0.85, 1),
)


def highlighter(rng: Generator, narrowest_mm: float = 2.2, widest_mm: float = 4.4) -> Pen:
    return Pen(pick(HIGHLIGHTS, rng), rng.uniform(narrowest_mm, widest_mm), rng.uniform(0.55, 0.95), 0.05)


def coloured_pen(rng: Generator) -> Pen:
    """A gel pen, marker, crayon or coloured pencil, of any colour."""
    red, green, blue = rng.permutation(
        [rng.uniform(0.05, 0.35), rng.uniform(0.1, 0.75), rng.uniform(0.3, 0.95)]
    )
    return Pen((red, green, blue), rng.uniform(0.3, 1.5), rng.uniform(0.6, 1), pick([0.08, 0.1, 0.45], rng))
