"""Decide the engine's boxes and the three counts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read.box_group import SURE_LOG_ODDS, BoxGroup, box_groups
from steamrollers.scanner.read.questions import Question
from steamrollers.scanner.read.separate import Separated
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.places import Count, Engine
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import COUNTS

GAP_LOG_ODDS = 1.5  # a box this much at odds with an unbroken run is worth a look
WHEEL_LOG_ODDS = 1.5  # a circle round a box strays on to its wheel, so a wheel must be plainly marked


@dataclass(frozen=True)
class BoxReading:
    engine: frozenset[int]
    counts: dict[str, int]
    questions: tuple[Question, ...]


def read_boxes(sheet: Separated, unseen: Array) -> BoxReading:
    """`unseen` marks the boxes that lie outside the picture or could not be located."""
    groups = box_groups(sheet, unseen)
    engine, questions = _engine(groups["engine"], groups["wheels"])
    counts = {}
    for name in COUNTS:
        counts[name], question = _count(name, groups[name], groups["deliveries"])
        questions += question
    return BoxReading(engine, counts, tuple(questions))


def _engine(boxes: BoxGroup, wheels: BoxGroup) -> tuple[frozenset[int], list[Question]]:
    cancelled, suspect = boxes.scribbles(boxes)
    by_wheel = np.zeros(len(boxes.marked), bool)
    if len(wheels.marked):
        by_wheel = (boxes.marked <= 0) & (wheels.marked > WHEEL_LOG_ODDS)
    marked = (boxes.marked > 0) & ~cancelled | by_wheel
    questions = []
    for n, is_marked in enumerate(marked):
        if boxes.hidden[n]:
            kind, trouble = DoubtKind.HIDDEN, "is covered, in glare or out of the picture"
        elif cancelled[n]:
            kind, trouble = DoubtKind.SCRIBBLED, "seems to be scribbled out"
        elif suspect[n]:
            kind, trouble = DoubtKind.SCRIBBLED, "may be scribbled out"
        elif by_wheel[n]:
            kind, trouble = DoubtKind.WHEEL, "is empty, but the wheel under it has a mark"
        elif abs(boxes.marked[n]) < SURE_LOG_ODDS:
            kind, trouble = DoubtKind.UNCLEAR, "is unclear"
        else:
            continue
        read, other = ("marked", "empty") if is_marked else ("empty", "marked")
        why = f"Engine box {n + 1} {trouble}. It was read as {read}."
        questions.append(
            Question(Engine(n + 1), kind, why, [partial(_switched, die=n + 1)], f"If it is {other}")
        )
    return frozenset(int(n) + 1 for n in np.flatnonzero(marked)), questions


def _switched(sheet: Sheet, die: int) -> Sheet:
    return replace(sheet, engine=sheet.engine ^ {die})


def _count(name: str, boxes: BoxGroup, usual: BoxGroup) -> tuple[int, list[Question]]:
    """Boxes are marked in order, so the likeliest unbroken run settles any one that is faint."""
    cancelled, suspect = boxes.scribbles(usual)
    marked = boxes.marked[~cancelled]
    runs = np.concatenate([[0], marked.cumsum()])  # the log-odds of each length of run, against none
    run = int(runs.argmax())
    # How firmly each box contradicts that run. One that surely does is counted as it looks.
    against = np.where(np.arange(len(marked)) < run, -marked, marked)
    count = run + int(np.sign(marked[against > SURE_LOG_ODDS]).sum())

    def question(kind: DoubtKind, why: str, others: Iterable[int] = ()) -> Question:
        rivals = sorted(set(others) - {count})
        changes = [partial(Sheet.with_count, name=name, count=rival) for rival in rivals]
        span = " to ".join(map(str, sorted({*rivals[:1], *rivals[-1:]})))
        return Question(Count(name), kind, f"{why} The count was read as {count}.", changes, f"If it is {span}")

    def questions() -> Iterator[Question]:
        close = np.flatnonzero(runs > runs[run] - SURE_LOG_ODDS).tolist()
        if cancelled.any():
            numbers = ", ".join(str(n + 1) for n in np.flatnonzero(cancelled))
            why = f"Box {numbers} seems to be scribbled out, and counts as empty."
            yield question(DoubtKind.SCRIBBLED, why, [count + int(cancelled.sum())])
        if suspect.any():
            yield question(
                DoubtKind.SCRIBBLED, f"Box {suspect.argmax() + 1} may be scribbled out.", [max(0, count - 1)]
            )
        if boxes.holds_numbers():
            yield question(
                DoubtKind.NUMBERS, "These boxes seem to hold numbers, but each box counts as one point."
            )
        if boxes.hidden[: run + 1].any():
            yield question(DoubtKind.HIDDEN, "Some boxes are covered, in glare or out of the picture.", close)
        elif (against > GAP_LOG_ODDS).any():
            last = int(np.flatnonzero(marked > 0)[-1]) + 1
            yield question(
                DoubtKind.GAP,
                "There is a gap in the run of marked boxes.",
                [run, last, int((marked > 0).sum())],
            )
        elif len(close) > 1:
            yield question(DoubtKind.UNCLEAR, "It is unclear where the marks end.", close)
        if boxes.marked[-1] > 0 and count == len(marked):
            yield question(
                DoubtKind.FULL, "No box is left, so there may be more points than boxes; each adds one."
            )

    return count, list(questions())
