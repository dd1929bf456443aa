"""What the reader is unsure of, and how it tells the player."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scorer.score import score
from scorer.sheet import Doubt, Sheet

Change = Callable[[Sheet], Sheet]


@dataclass(frozen=True)
class Question:
    """A doubt before the whole sheet is known. `others` turn the best reading into its rivals."""

    where: str
    why: str
    others: Sequence[Change] = ()
    otherwise: str = "Read otherwise"

    def doubt(self, sheet: Sheet) -> Doubt:
        if not self.others:
            return Doubt(self.where, self.why)
        total, totals = score(sheet).total, [score(change(sheet)).total for change in self.others]
        low, high = min(totals), max(totals)
        if low == high:
            effect = f"would still be {total}" if low == total else f"would be {low}, not {total}"
        else:
            effect = f"could be from {low} to {high}; as read it is {total}"
        return Doubt(self.where, f"{self.why} {self.otherwise}, the total {effect}.")
