"""What the reader is unsure of, and how it tells the player."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.places import Place
from steamrollers.scorer.score import score
from steamrollers.scorer.sheet import Sheet

Change = Callable[[Sheet], Sheet]


@dataclass(frozen=True)
class Question:
    """A doubt before the whole sheet is known. `rivals` turn the best reading into the other likely ones."""

    place: Place
    kind: DoubtKind
    why: str
    rivals: Sequence[Change] = ()
    otherwise: str = "Read otherwise"

    def doubt(self, sheet: Sheet) -> Doubt:
        if not self.rivals:
            return Doubt.about(self.place, self.kind, self.why)
        total, totals = score(sheet).total, [score(change(sheet)).total for change in self.rivals]
        low, high = min(totals), max(totals)
        if low == high:
            effect = f"would still be {total}" if low == total else f"would be {low}, not {total}"
        else:
            effect = f"could be from {low} to {high}; as read it is {total}"
        return Doubt.about(self.place, self.kind, f"{self.why} {self.otherwise}, the total {effect}.")
