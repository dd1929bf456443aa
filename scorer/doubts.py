"""What a reading is unsure of, and its keys in a sheet file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from steamrollers.exceptions import MalformedError, quoted
from steamrollers.i18n import Message, Text, checksum, text_from_data, text_to_data
from steamrollers.messages import FormatMsg
from steamrollers.migrations import upgrade_doubt
from steamrollers.scorer.places import Count, Engine, Mark, Place, WholeSheet, parse_place, place_key
from steamrollers.templates.board import DIE_FACES, MAX_COUNT
from steamrollers.templates.hexes import Edge, Hex, Piece
from steamrollers.templates.text_file import Problems, as_int, valid_unicode

MAX_PLACES = 1000  # named by one sheet's doubts, counting repeats; each may cost a search for its best network
DOUBT_KEYS = ("where", "why", "kind", "box", "also", "could_be", "id", "message")


class DoubtKind(StrEnum):
    UNCLEAR = "unclear"
    HIDDEN = "hidden"
    SCRIBBLED = "scribbled"
    DOUBLED = "doubled"  # two pieces in one hex
    INKED = "inked"  # a barrier drawn by hand on a sheet that has printed ones
    WHEEL = "wheel"  # marked in place of its engine box
    NUMBERS = "numbers"
    GAP = "gap"
    FULL = "full"  # no box is left
    UNLINKED = "unlinked"  # deliveries without a link, or the reverse
    UNEXPLAINED = "unexplained"  # ink that makes no piece, or lies beside the boxes
    TINY = "tiny"
    BLURRED = "blurred"
    RETAKEN = "retaken"  # a new photo disagrees with a correction
    UNFINISHED = "unfinished"  # someone is still tapping it in
    UNKNOWN = "unknown"  # a learnt pad may not say rightly what is printed
    SUM = "sum"  # a number in the row of sums differs from the reading
    OTHER = "other"


# Kinds whose effect on the total has no known limit.
_UNBOUNDED = (DoubtKind.NUMBERS, DoubtKind.FULL, DoubtKind.UNLINKED, DoubtKind.UNKNOWN)


@dataclass(frozen=True)
class Doubt:
    """`where` and `id` alone tell two doubts apart."""

    where: str  # a hex, a barrier, "engine", "deliveries", "bonus", "penalty" or "sheet"
    message: Text = field(compare=False)
    kind: DoubtKind = field(default=DoubtKind.OTHER, compare=False)
    box: int | None = field(default=None, compare=False)  # which of the engine's
    also: tuple[str, ...] = field(default=(), compare=False)  # further places with the same cause
    # Alternative readings of each place. A doubted place that is not listed here may hold any mark.
    could_be: tuple[tuple[Place, tuple[Mark, ...]], ...] = field(default=(), compare=False, repr=False)
    id: str = ""  # from its first place and its message; it stays as the doubt is reworded or partly settled

    def __post_init__(self) -> None:
        if not self.id:
            cause = self.message.to_data() if isinstance(self.message, Message) else self.message
            object.__setattr__(self, "id", checksum([self.where, self.box, cause]))

    @classmethod
    def covering(
        cls, places: Sequence[Place], kind: DoubtKind, message: Text, could_be: Mapping[Place, Sequence[Mark]]
    ) -> "Doubt":
        first, *others = places
        where, *also = dict.fromkeys(map(str, places))
        # `also` holds only "engine", so the engine's box numbers are kept in `could_be`.
        alternatives: dict[Place, Sequence[Mark]] = {
            place: (True, False) for place in others if isinstance(place, Engine) and place.box
        }
        listed = tuple((place, tuple(marks)) for place, marks in {**could_be, **alternatives}.items())
        return cls(where, message, kind, first.box if isinstance(first, Engine) else None, tuple(also), listed)

    @property
    def why(self) -> str:
        return str(self.message)

    @property
    def place(self) -> Place:
        return parse_place(self.where, self.box)

    @property
    def places(self) -> tuple[Place, ...]:
        boxes = [place for place, _ in self.could_be if isinstance(place, Engine)]
        places = [self.place, *(boxes if isinstance(self.place, Engine) else [])]
        for place in map(parse_place, self.also):
            places += boxes if boxes and place == Engine() else [place]
        return tuple(dict.fromkeys(places))

    @property
    def is_bounded(self) -> bool:
        """Whether it is known how much it can change."""
        if self.kind is DoubtKind.UNEXPLAINED and isinstance(self.place, Count):  # it may be any number
            return False
        return self.kind not in _UNBOUNDED and not {WholeSheet(), Engine()} & set(self.places)

    def without(self, settled: Place) -> "Doubt | None":
        could_be = {place: marks for place, marks in self.could_be if place != settled}
        if settled not in self.places:
            return replace(self, could_be=tuple(could_be.items()))
        left = [place for place in self.places if place != settled]
        return replace(Doubt.covering(left, self.kind, self.message, could_be), id=self.id) if left else None

    def to_data(self) -> dict[str, Any]:
        data = {"where": self.where, **text_to_data(self.message, "why"), "kind": str(self.kind), "id": self.id}
        if self.box is not None:
            data["box"] = self.box
        if self.also:
            data["also"] = list(self.also)
        if self.could_be:
            data["could_be"] = {place_key(place): list(marks) for place, marks in self.could_be}
        return data


def parse_doubts(value: object, problems: Problems) -> tuple[Doubt, ...]:
    doubts, ids = [], set[str]()
    entries = problems.items("doubts", value)
    further = (keys.get(key) for keys in entries if isinstance(keys, dict) for key in ("also", "could_be"))
    places = len(entries) + sum(len(listed) for listed in further if isinstance(listed, list | dict))
    if places > MAX_PLACES:
        problems.add("doubts", FormatMsg.TOO_MANY_DOUBTS(count=places, limit=MAX_PLACES))
        return ()
    for entry in entries:
        keys = problems.table("doubts", entry, DOUBT_KEYS)
        if isinstance(where := keys.get("where"), str) and isinstance(why := keys.get("why"), str):
            texts = {"where": valid_unicode(where), "why": valid_unicode(why)}
            doubt = _doubt(upgrade_doubt(keys | texts), problems)
            doubts.append(replace(doubt, id="") if doubt.id in ids else doubt)  # a copy gets an id of its own
            ids.add(doubt.id)
        elif isinstance(entry, dict):
            problems.add("doubts", FormatMsg.DOUBT_INCOMPLETE)
    return tuple(doubts)


def _doubt(keys: Mapping[str, Any], problems: Problems) -> Doubt:
    box = keys.get("box")
    if box is not None and as_int(box) not in DIE_FACES:
        problems.add("doubts", FormatMsg.NOT_AN_ENGINE_BOX(value=quoted(box)))
    kind = next((known for known in DoubtKind if known == str(keys.get("kind")).lower()), DoubtKind.OTHER)
    listed = problems.items("doubts, also", keys.get("also", []))
    also = (problems.parsed("doubts, also", _name, entry) for entry in listed)
    could_be = problems.parsed("doubts, could_be", _alternatives, keys.get("could_be", {}))
    message, doubt_id = text_from_data(keys, "why"), valid_unicode(str(keys.get("id") or ""))
    return Doubt(keys["where"], message, kind, as_int(box), tuple(filter(None, also)), could_be or (), doubt_id)


def _name(value: object) -> str:
    if not isinstance(value, str):
        raise MalformedError(FormatMsg.NOT_A_PLACE(value=quoted(value)))
    return valid_unicode(value)


def _alternatives(value: object) -> tuple[tuple[Place, tuple[Mark, ...]], ...]:
    if not isinstance(value, dict) or not all(isinstance(marks, list | tuple) for marks in value.values()):
        raise MalformedError(FormatMsg.NEEDS_MARK_LISTS(value=quoted(value)))
    alternatives = {}
    for name, marks in value.items():
        place = parse_place(_name(name))
        if place in (WholeSheet(), Engine()):
            raise MalformedError(FormatMsg.PLACE_WITHOUT_MARK(value=quoted(name)))
        alternatives[place] = tuple(_mark(place, mark) for mark in marks)
    return tuple(alternatives.items())


def _mark(place: Place, mark: object) -> Mark:
    if isinstance(place, Hex):
        return "" if mark == "" else str(Piece.parse(mark))
    if isinstance(place, Edge | Engine) and isinstance(mark, bool):
        return mark
    if isinstance(place, Count) and as_int(mark) in range(MAX_COUNT + 1):
        return as_int(mark)
    raise MalformedError(FormatMsg.BAD_MARK(place=place, value=quoted(mark)))
