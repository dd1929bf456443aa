"""What a reading is unsure of."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from steamrollers.scorer.places import Engine, Place, parse_place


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
    TINY = "tiny"
    BLURRED = "blurred"
    RETAKEN = "retaken"  # a new photo disagrees with a correction
    UNFINISHED = "unfinished"  # someone is still tapping it in
    OTHER = "other"


@dataclass(frozen=True)
class Doubt:
    """`where` and `why` alone tell two doubts apart; `kind` and `box` say the same to programs."""

    where: str  # a hex, a barrier, "engine", "deliveries", "bonus", "penalty" or "sheet"
    why: str
    kind: DoubtKind = field(default=DoubtKind.OTHER, compare=False)
    box: int | None = field(default=None, compare=False)  # which of the engine's

    @classmethod
    def about(cls, place: Place, kind: DoubtKind, why: str) -> "Doubt":
        return cls(str(place), why, kind, place.box if isinstance(place, Engine) else None)

    @property
    def place(self) -> Place:
        return parse_place(self.where, self.box)

    def to_data(self) -> dict[str, Any]:
        data = {"where": self.where, "why": self.why, "kind": str(self.kind)}
        return data if self.box is None else data | {"box": self.box}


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
