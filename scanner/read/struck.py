"""Find marks that the player took back at the end of a count, by drawing through them."""

from itertools import product

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read.box_group import MIDDLE_PX, BoxGroup
from steamrollers.scanner.read.ink import BARE_INK

MIN_MARKS_BEFORE, MANY_MARKS = 3, 8  # fewer marks say little about a hand's variance
# The ink that the last marks need, as multiples of the earlier marks' median and maximum.
FAR_HEAVIER, SEVERAL_HEAVIER = (1.7, 1.4), (1.3, 1.2)
MIN_LINED_RATIO = 1.1  # a line alone is a way to mark, and has less ink
MIN_LINED = 2  # one careless mark can make a line by chance

# A line goes through a box if it is nowhere paler than this share of the mark's darker ink.
UNBROKEN_SHARE, DARKER_INK_QUANTILE, FAINTEST_INK = 0.6, 0.9, 10
_COLUMNS, _END_ROWS, _MAX_SLANT_PX = np.arange(8, 24), range(11, 21), 4  # of a box's patch
_ENDS = [(left, right) for left, right in product(_END_ROWS, repeat=2) if abs(left - right) <= _MAX_SLANT_PX]
_ROWS = np.array([np.linspace(left, right, len(_COLUMNS)) for left, right in _ENDS]).round().astype(int)


def struck_at_the_end(boxes: BoxGroup, reference: BoxGroup, is_reference: bool) -> int:
    """How many of the last marks may be struck out. Short counts are compared with `reference`."""
    heaviest_elsewhere = 0 if is_reference else reference.ink[reference.seen_marks].max(initial=0)
    return max(_heavy(boxes.ink[boxes.seen_marks], heaviest_elsewhere), _lined(boxes, reference))


def _heavy(ink: Array, heaviest_elsewhere: float) -> int:
    for first in range(MIN_MARKS_BEFORE, len(ink)):
        before, last = ink[:first], ink[first:]
        over_median, over_any = SEVERAL_HEAVIER if len(last) > 1 and first >= MANY_MARKS else FAR_HEAVIER
        if last.min() > max(over_median * np.median(before), over_any * before.max(), heaviest_elsewhere):
            return len(last)
    return 0


def _lined(boxes: BoxGroup, reference: BoxGroup) -> int:
    """Those with a line through them that none of the player's other marks has."""
    marks, count = boxes.patches[boxes.seen_marks], 0
    while count < len(marks) and _has_a_line(marks[-1 - count]):
        count += 1
    if count < MIN_LINED:
        return 0
    others, ink = marks[:-count], boxes.ink[boxes.seen_marks]
    others_ink = ink[:-count]
    if len(others) < MIN_MARKS_BEFORE:
        others, others_ink = reference.patches[reference.seen_marks], reference.ink[reference.seen_marks]
    if len(others) < MIN_MARKS_BEFORE or any(map(_has_a_line, others)):
        return 0
    return count if ink[-count:].min() > MIN_LINED_RATIO * np.median(others_ink) else 0


def _has_a_line(patch: Array) -> bool:
    level = np.quantile(patch[MIDDLE_PX, MIDDLE_PX], DARKER_INK_QUANTILE)
    darker_ink = max(float(level) - BARE_INK, FAINTEST_INK)
    return bool(int(patch[_ROWS, _COLUMNS].min(1).max()) - BARE_INK > UNBROKEN_SHARE * darker_ink)
