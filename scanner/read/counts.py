"""Decide a count of points from its row of boxes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from steamrollers.i18n import Message
from steamrollers.messages import DoubtMsg
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read.box_group import SURE_LOG_ODDS, BoxGroup
from steamrollers.scanner.read.questions import Question
from steamrollers.scanner.read.struck import struck_at_the_end
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.places import Count
from steamrollers.templates.hexes import Point

REFERENCE_COUNT = "deliveries"  # the longest count, which best shows the player's style
GAP_LOG_ODDS = 1.5  # a box this much at odds with an unbroken run is worth a look
POSSIBLE_LOG_ODDS = 5.5  # runs within this of the best count towards the total's range
# On a score track only each new total is marked, so gaps are many, and seldom longer than a delivery.
MIN_SHARE_OF_JUMPS, LONGEST_DELIVERY = 0.25, 11
BLOCK, MIN_BLOCKS = 5, 3  # every format has boxes in fives, which some players fill downwards or begin afresh
PLAIN_RUN = 3  # marks; a far one after so many is a stray, and no total
TYPICAL_DELIVERY = 6  # the most that a number in a box, or a point past the last box, is taken to be


class CountReading:
    """Boxes are marked in order, so the likeliest unbroken run settles any one that is faint."""

    def __init__(
        self, name: str, boxes: BoxGroup, usual: BoxGroup, centres: Sequence[Point], is_order_sure: bool = True
    ) -> None:
        self._place, self._boxes, self._reference, self._centres = Count(name), boxes, usual, np.array(centres)
        self._is_order_sure = is_order_sure  # if not, gaps may only mean that the boxes run another way
        self._cancelled, self._suspect = boxes.scribbles(usual)
        self._marked = marked = boxes.marked[~self._cancelled]
        self._runs = np.concatenate([[0], marked.cumsum()])  # the log-odds of each length of run, against none
        self._run = int(self._runs.argmax())
        # How firmly each box contradicts that run.
        self._against = np.where(np.arange(len(marked)) < self._run, -marked, marked)
        self._numbers_marked = np.flatnonzero((boxes.marked > 0) & ~self._cancelled) + 1

    @cached_property
    def count(self) -> int:
        if self._is_score_track:
            return int(self._numbers_marked[-1])
        if not self._is_order_sure and (self._against > SURE_LOG_ODDS).any():
            return len(self._numbers_marked)
        # A box that surely contradicts the run is counted as it looks.
        return self._run + int(np.sign(self._marked[self._against > SURE_LOG_ODDS]).sum())

    @property
    def runners_up(self) -> list[int]:
        likely = np.flatnonzero(self._runs > self._runs[self._run] - POSSIBLE_LOG_ODDS) - self._run + self.count
        return [int(count) for count in likely if count != self.count and count >= 0]

    @property
    def is_full(self) -> bool:
        return bool(self._marked[-1:].sum() > 0 and self.count >= len(self._marked))

    def questions(self) -> Iterator[Question]:
        yield from self._on_scribbles()
        if self._boxes.holds_numbers():
            why = DoubtMsg.NUMBERS_IN_BOXES
            most = len(self._marked) if self.count == 1 else self.count * TYPICAL_DELIVERY  # one may be the sum
            yield self._question(DoubtKind.NUMBERS, why, [most])
        yield from self._on_the_run()
        if self.is_full:
            yield self._question(DoubtKind.FULL, DoubtMsg.BOXES_FULL, [self.count + TYPICAL_DELIVERY])

    def on_writing_by(self, box: int) -> Question:
        why = DoubtMsg.INK_BY_BOX(box=box)
        return self._question(DoubtKind.UNEXPLAINED, why, [box, self.count + TYPICAL_DELIVERY])

    @cached_property
    def _steps(self) -> Array:
        return np.diff(self._numbers_marked, prepend=0)

    @property
    def _struck(self) -> int:
        return struck_at_the_end(self._boxes, self._reference, is_reference=self._place.name == REFERENCE_COUNT)

    @property
    def _first_empty(self) -> int:
        return int(np.argmax((self._boxes.marked <= 0) & ~self._cancelled)) + 1

    @cached_property
    def _is_score_track(self) -> bool:
        if not (self._is_order_sure and (self._against > SURE_LOG_ODDS).any() and len(self._steps)):
            return False
        if self._boxes.hidden[: self._numbers_marked[-1]].any():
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

    def _on_scribbles(self) -> Iterator[Question]:
        if self._cancelled.any():
            numbers = (np.flatnonzero(self._cancelled) + 1).tolist()
            why = DoubtMsg.BOXES_SCRIBBLED(boxes=numbers, count=len(numbers))
            yield self._question(DoubtKind.SCRIBBLED, why, [self.count + int(self._cancelled.sum())])
        if self._suspect.any():
            why = DoubtMsg.BOX_SUSPECT(box=self._suspect.argmax() + 1)
            yield self._question(DoubtKind.SCRIBBLED, why, [max(0, self.count - int(self._suspect.sum()))])
        elif not self._cancelled.any() and (struck := self._struck):
            why = DoubtMsg.BOXES_STRUCK(box=self._numbers_marked[-struck])
            kept = (
                self._numbers_marked[:-struck].max(initial=0) if self._is_score_track else self.count - struck
            )
            yield self._question(DoubtKind.SCRIBBLED, why, [max(0, int(kept))])

    def _on_the_run(self) -> Iterator[Question]:
        hidden, marks = self._boxes.hidden, len(self._numbers_marked)
        last = int(self._numbers_marked[-1]) if marks else 0
        if hidden[: max(self._run, last) + 1].any():
            why = DoubtMsg.BOXES_HIDDEN
            spots = self._centres[hidden].tolist()
            yield self._question(DoubtKind.HIDDEN, why, [*self.runners_up, last], spots)
        elif self._is_score_track:
            why = DoubtMsg.SCORE_TRACK
            may_be_stray = self._steps[-1] > LONGEST_DELIVERY
            yield self._question(DoubtKind.GAP, why, [marks - 1 if may_be_stray else marks])
        elif (self._against > GAP_LOG_ODDS).any():
            others = [marks, self._run, last] if self._may_end_on_a_total else [marks, marks - 1]
            why = DoubtMsg.GAP(box=self._first_empty)
            if last > self._first_empty:
                why = DoubtMsg.GAP_BEFORE_LAST(box=self._first_empty, last=last)
            yield self._question(DoubtKind.GAP, why, others)
        elif (self._runs > self._runs[self._run] - SURE_LOG_ODDS).sum() > 1:
            yield self._question(DoubtKind.UNCLEAR, DoubtMsg.END_UNCLEAR, self.runners_up)

    def _question(
        self, kind: DoubtKind, why: Message, others: Iterable[int], spots: Sequence[Point] = ()
    ) -> Question:
        counts = sorted({self.count, *others})
        ends = sorted({counts[0], counts[-1]})
        return Question(self._place, kind, why(read=self.count), {self._place: ends}, spots)
