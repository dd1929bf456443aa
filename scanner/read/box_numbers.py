"""Tell numbers in a row of boxes from marks, and read them."""

from collections.abc import Mapping, Sequence

import numpy as np

from steamrollers.scanner.read.context import thresholds
from steamrollers.scanner.read.counts import BoxRow, Numbers
from steamrollers.scanner.read.numbers import NoNumber, Readings, likeliest, read_numbers
from steamrollers.scanner.read.separate import Separated

MAX_NUMBERS = 24  # in a row; more marks than that are a point each
MARKS_COMPARED = 3  # of the player's others, to see whether they ring their boxes
MARK_AMONG_NUMBERS = 0.05  # prior odds, against a digit


def numbers_in_boxes(sheet: Separated, rows: Mapping[str, BoxRow]) -> dict[str, Numbers]:
    """For each count that may be kept in numbers, those of its marked boxes."""
    found: dict[str, Numbers] = {}
    for name, row in rows.items():
        is_lone, may_hold_numbers = len(row.marks) == 1, (row.numbered > thresholds().possible).any()
        if not (is_lone or (may_hold_numbers and len(row.marks) <= MAX_NUMBERS)):
            continue
        readings = read_numbers(sheet, row.marks)
        if is_lone and likeliest(readings[0]) == 0:  # a nought, unless that is how this player marks
            others = [box for other in rows.values() if other is not row for box in other.marks]
            rings = [likeliest(each) == 0 for each in read_numbers(sheet, others[:MARKS_COMPARED])]
            found |= {} if 2 * sum(rings) > len(rings) else {name: Numbers([0], are_plain=True)}
        elif _may_be_numbers(row, readings):
            values = [*map(_number, readings)]
            by_digits = np.mean([each.get(value, 0) for each, value in zip(readings, values, strict=True)])
            found[name] = Numbers(values, by_digits > 1 - row.numbered.mean())  # the surer network decides
    return found


def _may_be_numbers(row: BoxRow, readings: Sequence[Readings]) -> bool:
    """By both networks. A 1 says nothing, since it looks like a slash, and counts the same."""
    by_digits = [sum(p for value, p in each.items() if value not in (1, *NoNumber)) for each in readings]
    both, limit = np.sqrt(row.numbered * by_digits), thresholds().numbers
    return bool(both.mean() > limit or both.max() > 1 - limit)


def _number(readings: Readings) -> int:
    numbers = {value: p for value, p in readings.items() if isinstance(value, int) and value >= 0}
    numbers[1] = numbers.get(1, 0) + MARK_AMONG_NUMBERS * (1 - sum(numbers.values()))
    return max(numbers, key=numbers.__getitem__)
