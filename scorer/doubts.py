"""What a reading is unsure of."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from steamrollers.scorer.places import Count, Engine, Mark, Place, WholeSheet, parse_place, place_key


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
    UNLINKED = "unlinked"  # deliveries without a link
    UNEXPLAINED = "unexplained"  # ink that makes no piece, or lies beside the boxes
    TINY = "tiny"
    BLURRED = "blurred"
    RETAKEN = "retaken"  # a new photo disagrees with a correction
    UNFINISHED = "unfinished"  # someone is still tapping it in
    UNKNOWN = "unknown"  # a learnt pad may not say rightly what is printed
    OTHER = "other"


# These say that something is amiss, but not how much.
_UNBOUNDED = (DoubtKind.NUMBERS, DoubtKind.FULL, DoubtKind.UNLINKED, DoubtKind.UNKNOWN)


@dataclass(frozen=True)
class Doubt:
    """`where` and `why` alone tell two doubts apart; the rest says the same to programs."""

    where: str  # a hex, a barrier, "engine", "deliveries", "bonus", "penalty" or "sheet"
    why: str
    kind: DoubtKind = field(default=DoubtKind.OTHER, compare=False)
    box: int | None = field(default=None, compare=False)  # which of the engine's
    also: tuple[str, ...] = field(default=(), compare=False)  # further places with the same cause
    # The other marks that a place may bear. One that is covered, but not listed here, may bear any.
    could_be: tuple[tuple[Place, tuple[Mark, ...]], ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def covering(
        cls, places: Sequence[Place], kind: DoubtKind, why: str, could_be: Mapping[Place, Sequence[Mark]]
    ) -> "Doubt":
        first, *others = places
        where, *also = dict.fromkeys(map(str, places))
        # `also` can only say "engine", so its boxes are told here.
        rivals: dict[Place, Sequence[Mark]] = {
            place: (True, False) for place in others if isinstance(place, Engine) and place.box
        }
        listed = tuple((place, tuple(marks)) for place, marks in {**could_be, **rivals}.items())
        return cls(where, why, kind, first.box if isinstance(first, Engine) else None, tuple(also), listed)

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
        return Doubt.covering(left, self.kind, self.why, could_be) if left else None

    def to_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"where": self.where, "why": self.why, "kind": str(self.kind)}
        if self.box is not None:
            data["box"] = self.box
        if self.also:
            data["also"] = list(self.also)
        if self.could_be:
            data["could_be"] = {place_key(place): list(marks) for place, marks in self.could_be}
        return data


# How release 1 worded each kind. Its files hold nothing else, so this list never changes. The first match wins.
_RELEASED_WORDS = (
    ("scribbled out", DoubtKind.SCRIBBLED),
    ("covered, in glare", DoubtKind.HIDDEN),
    ("Something hides this city", DoubtKind.HIDDEN),
    ("two pieces here", DoubtKind.DOUBLED),
    ("beside the printed ones", DoubtKind.INKED),
    ("the wheel under it", DoubtKind.WHEEL),
    ("seem to hold numbers", DoubtKind.NUMBERS),
    ("gap in the run", DoubtKind.GAP),
    ("No box is left", DoubtKind.FULL),
    ("no track links", DoubtKind.UNLINKED),
    ("so small in the picture", DoubtKind.TINY),
    ("so blurred", DoubtKind.BLURRED),
    ("is unclear", DoubtKind.UNCLEAR),
    ("seems to be inked", DoubtKind.UNCLEAR),
    ("may be a barrier", DoubtKind.UNCLEAR),
)


def doubt_from_words(where: str, why: str) -> Doubt:
    """A doubt that was stored without its kind."""
    kind = next((kind for words, kind in _RELEASED_WORDS if words in why), DoubtKind.OTHER)
    box = re.match("Engine box ([1-6])", why) if where == "engine" else None
    return Doubt(where, why, kind, int(box[1]) if box else None)
