"""Tell numbers in a row of boxes from marks, and read them."""

from collections.abc import Mapping, Sequence

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read.context import thresholds
from steamrollers.scanner.read.counts import BoxRow, Numbers, points
from steamrollers.scanner.read.numbers import MIN_CHANCE, NoNumber, Readings, likeliest, read_numbers
from steamrollers.scanner.read.separate import Separated

MARKS_COMPARED = 3  # of the player's others, to see whether they ring their boxes


def numbers_in_boxes(sheet: Separated, rows: Mapping[str, BoxRow]) -> dict[str, Numbers]:
    """For each count that may be kept in numbers, those of its marked boxes."""
    found: dict[str, Numbers] = {}
    for name, row in rows.items():
        if not ((is_lone := len(row.marks) == 1) or (row.numbered > thresholds().possible).any()):
            continue
        readings = read_numbers(sheet, row.marks)
        if is_lone and likeliest(readings[0]) == 0:  # a nought, unless that is how this player marks
            others = [box for other in rows.values() if other is not row for box in other.marks]
            rings = [likeliest(each) == 0 for each in read_numbers(sheet, others[:MARKS_COMPARED])]
            found |= {} if 2 * sum(rings) > len(rings) else {name: Numbers([0], [1])}
        elif (chances := _chances_of_numbers(row, readings)).max() > thresholds().numbers:
            found[name] = _as_numbers(row, readings, chances)
    return found


def _chances_of_numbers(row: BoxRow, readings: Sequence[Readings]) -> Array:
    """The two networks' odds, multiplied. A 0 or a 1 says nothing, since it may be a ring or a slash."""
    digits = np.array([sum(p for v, p in each.items() if v not in (0, 1, *NoNumber)) for each in readings])
    both, neither = row.numbered * digits, (1 - row.numbered) * (1 - digits).clip(MIN_CHANCE)
    return np.asarray(both / (both + neither))


def _as_numbers(row: BoxRow, readings: Sequence[Readings], chances: Array) -> Numbers:
    """The rivals are the count with any one number read otherwise; or as marks, which a total may follow."""
    numbers = [{v: p for v, p in each.items() if isinstance(v, int) and v > 0} for each in readings]
    best = [max(each, key=each.__getitem__, default=1) for each in numbers]
    values = np.where(chances > 1 - chances, best, 1).tolist()
    others = [(n, v) for n, each in enumerate(numbers) for v, p in each.items() if p > thresholds().possible]
    counts = {points([*values[:n], v, *values[n + 1 :]]) for n, v in others}
    rivals = [len(values) - 1, len(values), sum(values), *counts.intersection(range(len(row.marked) + 1))]
    return Numbers(values if max(values) > 1 else [], rivals)
