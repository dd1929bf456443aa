"""Turn a row of boxes into a count, whichever way the player kept it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from steamrollers.i18n import Message
from steamrollers.messages import DoubtMsg
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import thresholds
from steamrollers.scanner.read.ink_check import HEAVIER, USUAL
from steamrollers.scanner.read.questions import Question, Rivals
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.places import Count
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Point

# On a score track only each new total is marked, so gaps are many, and seldom longer than a delivery.
MIN_SHARE_OF_JUMPS, LONGEST_DELIVERY = 0.25, 11
BLOCK, MIN_BLOCKS = 5, 3  # every format has boxes in fives, which some players fill downwards or begin afresh
PLAIN_RUN = 3  # marks; a far one after so many is a stray, and no total
TYPICAL_DELIVERY = 6  # the most that is taken to lie past the last box


class BoxRow(NamedTuple):
    """One value for each box, unless it says otherwise."""

    centres: Array
    marked: Array  # with a mark that counts
    risks: Array  # the chance that this is wrong
    unclear: Array
    hidden: Array
    taken_back: Array  # or suspected of it, if still marked
    marks: list[Rect]  # the boxes with a mark that shows
    numbered: Array  # for each of those, the chance that it is a number

    @classmethod
    def of(cls, boxes: Sequence[Rect], chances: Array, unseen: Array, odd: Array) -> "BoxRow":
        limits, counts = thresholds(), columns.counting_marks(chances)
        hidden = unseen | (chances[:, columns.BOX_HIDDEN] > limits.box_hidden)
        risks = np.minimum(counts, 1 - counts)
        is_open = np.minimum(chances[:, columns.EMPTY], 1 - chances[:, columns.EMPTY]) > limits.odd_mark
        unclear = ~hidden & (((odd != USUAL) & is_open) | (risks > limits.wrong_mark))
        marked = (counts > 1 - counts) & ~(hidden & (risks > limits.possible))
        struck = (1 - chances[:, columns.EMPTY]) * chances[:, columns.TAKEN_BACK]
        taken_back = ~hidden & (struck > np.where(odd == HEAVIER, limits.odd_mark, limits.taken_back))
        centres, shown = np.array([box.centre for box in boxes]), np.flatnonzero(marked & ~hidden)
        marks, numbered = [boxes[n] for n in shown.tolist()], chances[shown, columns.NUMBER]
        return cls(centres, marked, risks * ~hidden, unclear, hidden, taken_back, marks, numbered)


class Numbers(NamedTuple):
    values: list[int]  # that a row's marked boxes seem to hold; none, if they may as well be marks
    rivals: list[int]  # other counts


def points(numbers: Sequence[int]) -> int:
    """Their sum; or the last, if they are running totals or the boxes' numbers, or it totals the marks."""
    steps, last = np.diff(numbers, prepend=0), numbers[-1]
    is_numbering = len(steps) >= PLAIN_RUN and (steps == 1).all()
    is_running = (steps > 0).all() and last >= LONGEST_DELIVERY
    is_total = last >= PLAIN_RUN and list(numbers[:-1]) == [1] * last
    return last if is_numbering or is_running or is_total else sum(numbers)


class CountReading:
    def __init__(self, name: str, boxes: BoxRow, is_order_sure: bool, numbers: Numbers | None) -> None:
        self._place, self._boxes, self._seeming = Count(name), boxes, numbers
        self._numbers = numbers.values if numbers else []
        self._is_order_sure = is_order_sure  # if not, gaps may only mean that the boxes run another way
        self._struck = boxes.taken_back & ~boxes.marked
        self._last = int(np.flatnonzero(boxes.marked).max(initial=-1)) + 1
        # Boxes are marked in order, so a hidden one before the last mark is marked.
        self._marked = boxes.marked | boxes.hidden & (np.arange(len(boxes.marked)) < self._last)
        self._numbers_marked = np.flatnonzero(self._marked) + 1
        self._steps = np.diff(self._numbers_marked, prepend=0)
        self._first_empty = int(np.append(self._marked | self._struck, False).argmin()) + 1

    @property
    def count(self) -> int:
        if self._numbers:
            return points(self._numbers)
        return self._last if self._is_score_track else len(self._numbers_marked)

    @property
    def runners_up(self) -> list[int]:
        """The count if every mark that is not beyond doubt were none, and if every such empty box had one."""
        faint = self._boxes.risks > thresholds().possible
        fewer, more = int((faint & self._marked).sum()), int((faint & ~self._marked).sum())
        return sorted({max(0, self.count - fewer), self.count + more} - {self.count})

    def questions(self, writing_by_box: int | None) -> Iterator[Question]:
        boxes = self._boxes
        yield from self._on_marks_taken_back()
        if self._seeming:
            follow_marks = self._numbers[:PLAIN_RUN] == [1] * PLAIN_RUN
            numbers = [number for number in self._numbers if number > 1 or not follow_marks]
            why = DoubtMsg.NUMBERS_READ(numbers=numbers) if numbers else DoubtMsg.NUMBERS_IN_BOXES
            yield self._ask(DoubtKind.NUMBERS, why, self._seeming.rivals)
        yield from self._on_the_run()
        if self._first_empty > len(boxes.marked) or (not self._numbers and self.count == len(boxes.marked)):
            yield self._ask(DoubtKind.FULL, DoubtMsg.BOXES_FULL, [self.count + TYPICAL_DELIVERY])
        elif writing_by_box:  # a full row's doubt asks for the rest already
            yield self.on_writing(DoubtMsg.INK_BY_BOX(box=writing_by_box, read=self.count), writing_by_box)

    def on_writing(self, why: Message, *others: int) -> Question:
        most = self.count + TYPICAL_DELIVERY if self.count else len(self._boxes.marked)  # it may be the total
        return Question(self._place, DoubtKind.UNEXPLAINED, why, self._ends([*others, most]), why_together=why)

    @cached_property
    def _is_score_track(self) -> bool:
        if not self._is_order_sure or self._last <= self._first_empty or self._boxes.hidden[: self._last].any():
            return False
        has_jumps = (self._steps > 1).mean() >= MIN_SHARE_OF_JUMPS
        return bool(has_jumps and self._may_end_on_a_total and not self._goes_by_blocks)

    @property
    def _may_end_on_a_total(self) -> bool:
        return bool(self._steps.max(initial=0) <= LONGEST_DELIVERY or (self._steps == 1).sum() < PLAIN_RUN)

    @property
    def _goes_by_blocks(self) -> bool:
        """Whether each stretch of marks begins with a block's first box."""
        firsts = self._numbers_marked[np.diff(self._numbers_marked, prepend=-1) > 1]
        return bool(len(firsts) >= MIN_BLOCKS and (firsts % BLOCK == 1).all())

    def _on_marks_taken_back(self) -> Iterator[Question]:
        if struck := (np.flatnonzero(self._struck) + 1).tolist():
            why = DoubtMsg.BOXES_SCRIBBLED(boxes=struck, count=len(struck))
            restored = max(struck) if self._is_score_track else self.count + len(struck)
            yield self._ask(DoubtKind.SCRIBBLED, why, [restored])
        if (suspect := self._boxes.taken_back & self._boxes.marked).any():
            kept = np.flatnonzero(self._marked & ~suspect) + 1
            without = int(kept.max(initial=0)) if self._is_score_track else len(kept)
            yield self._ask(DoubtKind.SCRIBBLED, DoubtMsg.BOX_SUSPECT(box=suspect.argmax() + 1), [without])

    def _on_the_run(self) -> Iterator[Question]:
        boxes, marks, last, run = self._boxes, len(self._numbers_marked), self._last, self._first_empty - 1
        if boxes.hidden[: max(run, last) + 1].any():
            beyond = int(np.append(boxes.hidden[last:], False).argmin())
            others = [int((boxes.marked & ~boxes.hidden).sum()), last + beyond]
            spots = boxes.centres[boxes.hidden].tolist()
            yield self._ask(DoubtKind.HIDDEN, DoubtMsg.BOXES_HIDDEN, others, spots)
        elif self._is_score_track:
            yield self._ask(DoubtKind.GAP, DoubtMsg.SCORE_TRACK, [marks, run])
        elif last > self._first_empty:
            why = DoubtMsg.GAP_BEFORE_LAST(box=self._first_empty, last=last)
            yield self._ask(DoubtKind.GAP, why, [run, last] if self._may_end_on_a_total else [marks - 1])
        elif (boxes.unclear & ~boxes.taken_back).any():
            yield self._ask(DoubtKind.UNCLEAR, DoubtMsg.END_UNCLEAR, [])

    def _ask(self, kind: DoubtKind, why: Message, others: list[int], spots: Sequence[Point] = ()) -> Question:
        return Question(self._place, kind, why(read=self.count), self._ends(others), spots)

    def _ends(self, others: Iterable[int]) -> Rivals:
        counts = {self.count, *self.runners_up, *others}
        if self.count <= 1 and self._place == Count("deliveries"):  # if none, they may be kept anywhere
            counts.add(len(self._marked))
        return {self._place: sorted({min(counts), max(counts)})}
