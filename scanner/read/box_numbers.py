"""Tell numbers in a row of boxes from marks, and read them."""

from collections.abc import Mapping, Sequence

import numpy as np

from steamrollers.scanner.read.context import thresholds
from steamrollers.scanner.read.counts import BoxRow, Numbers, points
from steamrollers.scanner.read.numbers import NoNumber, Readings, likeliest, read_numbers
from steamrollers.scanner.read.separate import Separated

MARKS_COMPARED = 3  # of the player's others, to see whether they ring their boxes
MARK_AMONG_NUMBERS = 0.05  # prior odds, against a digit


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
        elif _may_be_numbers(row, readings):
            found[name] = _as_numbers(row, readings)
    return found


def _as_numbers(row: BoxRow, readings: Sequence[Readings]) -> Numbers:
    """The rivals are the count with any one number read otherwise; or as marks, which a total may follow."""
    values, possible = [*map(_number, readings)], thresholds().possible
    others = [(n, v) for n, each in enumerate(readings) for v, p in each.items() if p > possible]
    counts = {points([*values[:n], v, *values[n + 1 :]]) for n, v in others if isinstance(v, int)}
    rivals = [len(values), sum(values), *counts.intersection(range(len(row.marked) + 1))]
    by_digits = np.mean([each.get(value, 0) for each, value in zip(readings, values, strict=True)])
    are_plain = by_digits > 1 - row.numbered.mean()  # the surer network decides
    return Numbers(values, rivals) if are_plain else Numbers([], [*rivals, len(values) - 1])


def _may_be_numbers(row: BoxRow, readings: Sequence[Readings]) -> bool:
    """By both networks. A 0 or a 1 says nothing, since it may be a ring or a slash."""
    by_digits = [sum(p for value, p in each.items() if value not in (0, 1, *NoNumber)) for each in readings]
    return bool((row.numbered * by_digits).sum() > thresholds().numbers)


def _number(readings: Readings) -> int:
    numbers = {value: p for value, p in readings.items() if isinstance(value, int) and value > 0}
    numbers[1] = numbers.get(1, 0) + MARK_AMONG_NUMBERS * (1 - sum(numbers.values()))
    return max(numbers, key=numbers.__getitem__)
