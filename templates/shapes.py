"""Drawing instructions in layout units. The printer turns them into PDF, and the reader into pixels."""

from typing import Literal, NamedTuple

from steamrollers.templates.hexes import Point

Colour = tuple[float, float, float]  # RGB in 0..1


class Outline(NamedTuple):
    points: tuple[Point, ...]
    fill: Colour | None = None
    stroke: Colour | None = None
    width: float = 0
    closed: bool = True


class Disc(NamedTuple):
    centre: Point
    radius: float
    fill: Colour


class Label(NamedTuple):
    text: str
    at: Point  # on the baseline
    size: float
    colour: Colour
    align: Literal["left", "centre", "right"] = "left"
    bold: bool = False
    room: float | None = None  # the width to shrink into


Shape = Outline | Disc | Label


def grey(level: float) -> Colour:
    return level, level, level


BLACK, WHITE, DARK, SOFT, RULE = grey(0), grey(1), grey(0.18), grey(0.36), grey(0.48)


def line(start: Point, end: Point, colour: Colour, width: float) -> Outline:
    return Outline((start, end), stroke=colour, width=width, closed=False)


def hex_code(colour: Colour) -> str:
    return "#" + bytes(round(255 * part) for part in colour).hex()
