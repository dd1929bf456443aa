"""The places on a sheet that a doubt or a correction can be about."""

import re
from contextlib import suppress
from dataclasses import dataclass

from steamrollers.exceptions import MalformedError
from steamrollers.templates.board import COUNTS
from steamrollers.templates.hexes import Edge, Hex


@dataclass(frozen=True)
class Engine:
    box: int | None = None  # 1 to 6; None for the engine as a whole

    def __str__(self) -> str:
        return "engine"


@dataclass(frozen=True)
class Count:
    name: str  # one of COUNTS

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class WholeSheet:
    def __str__(self) -> str:
        return "sheet"


Place = Hex | Edge | Engine | Count | WholeSheet
Mark = str | bool | int | None  # a piece's name or "", on or off, or a count; None where there is no one mark


def place_key(place: Place) -> str:
    """Like `str(place)`, but it tells the engine's boxes apart."""
    return f"engine {place.box}" if isinstance(place, Engine) and place.box else str(place)


def parse_place(where: str, box: int | None = None) -> Place:
    """The inverse of `place_key`. A file may say anything: what names no place is the whole sheet."""
    name = where.strip().lower()
    if name == "engine":
        return Engine(box)
    if numbered := re.fullmatch("engine ([1-6])", name):
        return Engine(int(numbered[1]))
    if name in COUNTS:
        return Count(name)
    for parse in (Hex.parse, Edge.parse):
        with suppress(MalformedError):
            return parse(where)
    return WholeSheet()
