"""Decide what stands in each field of the row of sums, from its ink and from what the rest of the sheet says.

The sheet predicts each part, and the parts add up to the total. That chooses between readings that the ink
allows, and never supplies one that it does not.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from math import prod
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.read.numbers import MIN_CHANCE, NoNumber, Readings, Value, likeliest
from steamrollers.scorer.written import PARTS, TOTAL
from steamrollers.templates.board import SUMS

# Other numbers can be no score. A player may write the engine's power, or count a town twice.
POSSIBLE = dict.fromkeys(SUMS, range(20)) | {
    "deliveries": range(150),
    "cards": range(-30, 31),
    "total": range(-30, 200),
}
# Prior odds of what a field holds, against the number that is due there.
SLIP = 0.02  # a number that is one off; one further off is less likely in proportion
UNMARKED_COUNT = 0.3  # any usual number, where the boxes say nothing
UNTOLD_COUNT = 0.04  # any total, where a count is neither marked nor written
SELDOM_ABOVE = {"deliveries": 40, "cards": 12}
EMPTY, OTHER_INK, RUNS_ON = 0.5, 0.02, 0.05  # the last: writing that goes on from a neighbour's other ink
SURE = 0.9
MIN_FROM_INK = 0.2  # the chance that a reported number has by its ink alone
CANDIDATES = 3  # for each field, besides the number that is due


class RowOfSums(NamedTuple):
    written: dict[str, int | None]
    ink: dict[str, Readings]  # what each field's ink says by itself
    chances: dict[str, Readings]  # with all else taken into account

    def rules_out(self, name: str, number: int) -> bool:
        """Whether the field holds a number, legible or not, and not this one."""
        own = self.chances.get(name, {})
        others = sum(p for value, p in own.items() if value not in (number, *NoNumber))
        return others > 1 / 2 and others > SURE * (others + own.get(number, 0))

    def seems_unlike(self, name: str, number: int) -> bool:
        """Whether the field more likely holds something else, though it may be no number."""
        return self.chances[name].get(number, 0) + self.chances[name].get(NoNumber.EMPTY, 0) < 1 / 2

    def may_hold_points(self, name: str) -> bool:
        own = self.chances.get(name, {NoNumber.EMPTY: 1})
        return own.get(NoNumber.EMPTY, 0) + own.get(0, 0) < SURE

    def probable(self, name: str) -> int | None:
        """The number that is likelier than not, which is too little for it to be reported."""
        best = likeliest(self.chances[name])
        return best if isinstance(best, int) and self.chances[name][best] > 1 / 2 else None


def read_sums(readings: Mapping[str, Readings], due: Mapping[str, int], unmarked: Collection[str]) -> RowOfSums:
    """`unmarked` are the counts with no mark in their boxes, which may stand here alone."""
    ink = {name: _possible(name, readings[name]) for name in SUMS if name in readings}
    chances = _together({name: _weighed(name, ink, due[name]) for name in ink}, due, unmarked)
    written: dict[str, int | None] = {}
    for name, own in chances.items():
        best = likeliest(own)
        is_sure = own[best] > SURE and ink[name].get(best, 0) > MIN_FROM_INK
        if not (is_sure and best is NoNumber.EMPTY):
            written[name] = best if is_sure and isinstance(best, int) else None
    if written.get(TOTAL) is None:  # a slash for nothing looks like a 1
        written |= {name: None for name in unmarked if written.get(name) == 1}
    return RowOfSums(written, ink, chances)


def _possible(name: str, readings: Readings) -> Readings:
    merged = defaultdict[Value, float](float)
    for value, chance in readings.items():
        is_possible = isinstance(value, NoNumber) or value in POSSIBLE[name]
        merged[value if is_possible else NoNumber.UNREADABLE] += chance
    return dict(merged)


def _weighed(name: str, ink: Mapping[str, Readings], due: int) -> Readings:
    """The candidates for one field, with the priors that depend on no other field's number."""
    own, n = ink[name], SUMS.index(name)
    best = sorted(own, key=own.__getitem__, reverse=True)[:CANDIDATES]
    weights = {value: own.get(value, MIN_CHANCE) for value in (*best, due, *NoNumber)}
    neighbours = (ink.get(other, {}) for other in SUMS[max(n - 1, 0) : n + 2] if other != name)
    spills_over = max(other.get(NoNumber.UNREADABLE, 0) for other in neighbours)
    weights[NoNumber.UNREADABLE] *= OTHER_INK
    weights[NoNumber.UNREADABLE] += RUNS_ON * spills_over**2 * (1 - weights[NoNumber.EMPTY])
    weights[NoNumber.EMPTY] *= EMPTY
    return weights


def _together(
    fields: Mapping[str, Readings], due: Mapping[str, int], unmarked: Collection[str]
) -> dict[str, Readings]:
    """Bayes' rule over every combination of the candidates that are not hopeless."""

    def prior(name: str, value: Value, wanted: int) -> float:
        if isinstance(value, NoNumber) or value == wanted:
            return 1
        if name in unmarked:
            return UNMARKED_COUNT / (1 + (value / SELDOM_ABOVE[name]) ** 4)
        return SLIP / abs(value - wanted)

    candidates = []
    for name, own in fields.items():
        weighed = {v: p * (prior(name, v, due[name]) if name in PARTS else 1) for v, p in own.items()}
        least = MIN_CHANCE * max(weighed.values())
        candidates.append([pair for pair in weighed.items() if pair[1] > least or pair[0] == due[name]])

    # One axis for each field, and a cell for each combination.
    grid = np.ix_(*(range(len(own)) for own in candidates))
    numbers = dict.fromkeys(SUMS, np.array(np.nan))  # where a field holds none
    for name, pairs, at in zip(fields, candidates, grid, strict=True):
        numbers[name] = np.array([value if isinstance(value, int) else np.nan for value, _ in pairs])[at]
    added = sum(np.nan_to_num(numbers[name], nan=due[name]) for name in PARTS)
    is_untold = sum(np.isnan(numbers[name]) for name in unmarked) > 0
    slip = np.abs(numbers[TOTAL] - added)
    of_the_total = np.where(slip > 0, SLIP / np.fmax(slip, 1), 1)
    alone = prod(np.array([p for _, p in own])[at] for own, at in zip(candidates, grid, strict=True))
    weights = alone * np.maximum(of_the_total, UNTOLD_COUNT * is_untold)
    shares = (np.moveaxis(weights, n, 0).reshape(len(own), -1).sum(1) for n, own in enumerate(candidates))
    return {
        name: {value: float(weight / weights.sum()) for (value, _), weight in zip(own, share, strict=True)}
        for name, own, share in zip(fields, candidates, shares, strict=True)
    }
