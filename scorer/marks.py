"""What a sheet shows at one place, whatever kind of place that is."""

from collections.abc import Iterator
from dataclasses import replace

from steamrollers.i18n import Text, term
from steamrollers.messages import ScoreMsg
from steamrollers.scorer.places import Count, Engine, Mark, Place
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import COUNTS
from steamrollers.templates.hexes import Edge, Hex, Piece


def mark_at(sheet: Sheet, place: Place) -> Mark:
    match place:
        case Hex():
            return str(sheet.tracks.get(place, ""))
        case Edge():
            return place in sheet.barriers
        case Engine(box) if box is not None:
            return box in sheet.engine
        case Count(name):
            return int(getattr(sheet, name))
    return None


def with_mark(sheet: Sheet, place: Place, mark: Mark) -> Sheet:
    match place:
        case Hex():
            return sheet.with_track(place, Piece.parse(mark) if mark else None)
        case Edge():
            return replace(sheet, barriers=sheet.barriers | {place} if mark else sheet.barriers - {place})
        case Engine(box) if box is not None:
            return replace(sheet, engine=sheet.engine | {box} if mark else sheet.engine - {box})
        case Count(name):
            return sheet.with_count(name, int(mark or 0))
    return sheet


def without_doubts_at(sheet: Sheet, place: Place) -> Sheet:
    """A doubt that covers other places too goes on covering those."""
    return replace(sheet, doubts=tuple(filter(None, (doubt.without(place) for doubt in sheet.doubts))))


def differences(one: Sheet, other: Sheet) -> Iterator[Place]:
    yield from sorted({at for at, _ in one.tracks.items() ^ other.tracks.items()})
    yield from sorted(one.barriers ^ other.barriers)
    yield from map(Engine, sorted(one.engine ^ other.engine))
    yield from (Count(name) for name in COUNTS if getattr(one, name) != getattr(other, name))


def place_name(place: Place) -> Text:
    if isinstance(place, Engine) and place.box:
        return ScoreMsg.ENGINE_BOX(box=place.box)
    return ScoreMsg.BARRIER(edge=place) if isinstance(place, Edge) else term(str(place))
