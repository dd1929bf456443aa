"""Flat-topped hexes, their sides, the edges between them and the pieces of track in them."""

import math
import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from itertools import combinations
from typing import NamedTuple

from steamrollers.exceptions import MalformedError, quoted
from steamrollers.i18n import Message
from steamrollers.messages import FormatMsg

MAX_COLUMNS = MAX_ROWS = 12
APOTHEM = math.sqrt(3) / 2  # centre to side, in radii

_HEX_NAME = re.compile(r"\s*([A-Za-z])([1-9][0-9]?)\s*")

Point = tuple[float, float]


class Side(IntEnum):
    N = 0
    NE = 1
    SE = 2
    S = 3
    SW = 4
    NW = 5

    @property
    def opposite(self) -> "Side":
        return SIDES[(self + 3) % 6]

    @property
    def direction(self) -> Point:
        """The unit vector from a hex's centre through this side, y down."""
        angle = math.radians(60 * self - 90)
        return math.cos(angle), math.sin(angle)


SIDES = tuple(Side)
_STEPS_FROM_HIGH_COLUMN = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1))
_STEPS_FROM_LOW_COLUMN = ((0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0))


class Hex(NamedTuple):
    """Counted from 0, so `A1` is (0, 0). Odd columns lie half a hex lower."""

    column: int
    row: int

    @classmethod
    def parse(cls, text: object) -> "Hex":
        match = _HEX_NAME.fullmatch(text) if isinstance(text, str) else None
        if not match:
            raise MalformedError(FormatMsg.NOT_A_HEX(value=quoted(text)))
        return cls(ord(match[1].upper()) - ord("A"), int(match[2]) - 1)

    def __str__(self) -> str:
        return f"{chr(ord('A') + self.column)}{self.row + 1}"

    @cache  # noqa: B019 (there are few hexes)
    def neighbour(self, side: Side) -> "Hex":
        across, down = self._steps[side]
        return Hex(self.column + across, self.row + down)

    def side_facing(self, other: "Hex") -> Side | None:
        step = other.column - self.column, other.row - self.row
        return SIDES[self._steps.index(step)] if step in self._steps else None

    @property
    def _steps(self) -> tuple[tuple[int, int], ...]:
        return _STEPS_FROM_LOW_COLUMN if self.column % 2 else _STEPS_FROM_HIGH_COLUMN

    @property
    def centre(self) -> Point:
        """In radii from the centre of `A1`, y down."""
        return 1.5 * self.column, APOTHEM * (2 * self.row + self.column % 2)


class Edge(NamedTuple):
    """The side that two hexes share, where a barrier can stand. Build one with `between`."""

    one: Hex
    other: Hex

    @classmethod
    def between(cls, one: Hex, other: Hex) -> "Edge":
        return cls(one, other) if one < other else cls(other, one)

    @classmethod
    def parse(cls, text: object) -> "Edge":
        one, other = map(Hex.parse, _halves(text, FormatMsg.NOT_A_BARRIER))
        if one.side_facing(other) is None:
            raise MalformedError(FormatMsg.HEXES_DO_NOT_TOUCH(one=one, other=other))
        return cls.between(one, other)

    def __str__(self) -> str:
        return f"{self.one}-{self.other}"


class Piece(NamedTuple):
    """Track that joins two sides of a hex. Build one with `joining`."""

    one: Side
    other: Side

    @classmethod
    def joining(cls, one: Side, other: Side) -> "Piece":
        return cls(one, other) if one < other else cls(other, one)

    @classmethod
    def parse(cls, text: object) -> "Piece":
        names = [half.strip().upper() for half in _halves(text, FormatMsg.NOT_A_PIECE)]
        if not all(name in Side.__members__ for name in names):
            raise MalformedError(FormatMsg.NOT_A_PIECE(value=quoted(text)))
        if names[0] == names[1]:
            raise MalformedError(FormatMsg.PIECE_TO_SAME_SIDE(piece="-".join(names)))
        return cls.joining(Side[names[0]], Side[names[1]])

    def __str__(self) -> str:
        return f"{self.one.name}-{self.other.name}"

    def exit_from(self, entry: Side) -> Side | None:
        return self.other if entry == self.one else self.one if entry == self.other else None

    @property
    def span(self) -> int:
        """Sides apart: 1 is a sharp curve, 2 a gentle one, 3 a straight."""
        return min(self.other - self.one, 6 - self.other + self.one)


PIECES = tuple(Piece(*pair) for pair in combinations(SIDES, 2))


def with_neighbours(cells: Iterable[Hex]) -> set[Hex]:
    """Those cells and their neighbours."""
    return {there for cell in cells for there in (cell, *map(cell.neighbour, SIDES))}


def connected_components(cells: Iterable[Hex]) -> list[set[Hex]]:
    """The groups that are joined, the largest first."""
    left, groups = set(cells), []
    while left:
        group = [min(left)]
        left.remove(group[0])
        for cell in group:
            joined = left.intersection(map(cell.neighbour, SIDES))
            left -= joined
            group += sorted(joined)
        groups.append(set(group))
    return sorted(groups, key=len, reverse=True)


def _halves(text: object, error: Message) -> list[str]:
    halves = text.replace("–", "-").split("-") if isinstance(text, str) else []
    if len(halves) != 2:
        raise MalformedError(error(value=quoted(text)))
    return halves
