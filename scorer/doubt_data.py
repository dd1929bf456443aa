"""A sheet file's doubts, read and checked. `Doubt.to_data` writes them."""

from steamrollers.scorer.doubts import Doubt, DoubtKind, doubt_from_words
from steamrollers.scorer.json_values import MAX_COUNT, text_of, whole
from steamrollers.scorer.places import Count, Engine, Mark, Place, WholeSheet, parse_place
from steamrollers.templates.board import DIE_FACES
from steamrollers.templates.errors import MalformedError, quoted
from steamrollers.templates.hexes import Edge, Hex, Piece
from steamrollers.templates.text_file import Problems

DOUBT_KEYS = ("where", "why", "kind", "box", "also", "could_be")


def parse_doubts(value: object, problems: Problems) -> tuple[Doubt, ...]:
    doubts = []
    for entry in problems.items("doubts", value):
        keys = problems.table("doubts", entry, DOUBT_KEYS)
        if isinstance(where := keys.get("where"), str) and isinstance(why := keys.get("why"), str):
            doubts.append(_doubt(text_of(where), text_of(why), keys, problems))
        elif isinstance(entry, dict):
            problems.append("doubts: each needs a where and a why, both in quotes")
    return tuple(doubts)


def _doubt(where: str, why: str, keys: dict[str, object], problems: Problems) -> Doubt:
    """A kind that is missing, or that this release does not know, is taken from the words."""
    box = keys.get("box")
    if box is not None and whole(box) not in DIE_FACES:
        problems.append(f"doubts: {quoted(box)} is not an engine box; give one from 1 to 6")
    worded, named = doubt_from_words(where, why), str(keys.get("kind")).lower()
    kind = next((known for known in DoubtKind if known is not DoubtKind.OTHER and known == named), worded.kind)
    also = (
        problems.parsed("doubts, also", _name, entry)
        for entry in problems.items("doubts, also", keys.get("also", []))
    )
    could_be = problems.parsed("doubts, could_be", _rivals, keys.get("could_be", {}))
    return Doubt(where, why, kind, whole(box) or worded.box, tuple(filter(None, also)), could_be or ())


def _name(value: object) -> str:
    if not isinstance(value, str):
        raise MalformedError(f"{quoted(value)} is not a place; write one such as C4 in quotes")
    return text_of(value)


def _rivals(value: object) -> tuple[tuple[Place, tuple[Mark, ...]], ...]:
    if not isinstance(value, dict) or not all(isinstance(marks, list | tuple) for marks in value.values()):
        raise MalformedError(f'expected a list for each place, as in {{"C4": ["N-S"]}}, not {quoted(value)}')
    rivals = {}
    for name, marks in value.items():
        place = parse_place(_name(name))
        if place in (WholeSheet(), Engine()):
            raise MalformedError(f"{quoted(name)} is no hex, barrier, engine box or count; remove it")
        rivals[place] = tuple(_mark(place, mark) for mark in marks)
    return tuple(rivals.items())


def _mark(place: Place, mark: object) -> Mark:
    if isinstance(place, Hex):
        return "" if mark == "" else str(Piece.parse(mark))
    if isinstance(place, Edge | Engine) and isinstance(mark, bool):
        return mark
    if isinstance(place, Count) and whole(mark) in range(MAX_COUNT + 1):
        return whole(mark)
    raise MalformedError(f"{place} cannot be {quoted(mark)}; remove it")
