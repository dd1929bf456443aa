"""Decide the engine's boxes and the three counts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from scanner import outputs
from scanner.canvas import Array
from scanner.findings import Question
from scanner.networks import chance, logits, softmax
from scanner.patches import MARKABLE, box_patches
from scanner.separate import PAPER_LEVEL, Separated
from scorer.sheet import Sheet
from templates.layout import COUNTS

SURE_LOG_ODDS = 2.8
GAP_LOG_ODDS = 1.5  # a box this much at odds with an unbroken run is worth a look
SUSPECT_HIDDEN = 0.4
SUSPECT_NUMBERS = 0.5
CANCELLING_INK = 1.35  # times that of the count's other marks


@dataclass(frozen=True)
class BoxReading:
    engine: frozenset[int]
    counts: dict[str, int]
    questions: tuple[Question, ...]


@dataclass(frozen=True)
class _Boxes:
    """One value for each box of the engine or of a count."""

    marked: Array  # log-odds; next to 0 where hidden
    content: Array  # chances of each kind
    hidden: Array
    ink: Array

    def scribbled(self, usual: "_Boxes") -> tuple[Array, Array]:
        """Scribbles among plain strokes: those that are cancelled, and those that only may be.

        A lone mark is held against the `usual` ones. One other mark settles it only if both are beyond doubt.
        """
        marks = (self.marked > 0) & ~self.hidden
        others, least_plain = (self, 0.4) if marks.sum() > 1 else (usual, 0.8)
        plain = (others.marked > 0) & (others.content[:, outputs.STROKE] > 0.8)
        if not plain.any() or plain.sum() < least_plain * (others.marked > 0).sum():
            return np.zeros_like(marks), np.zeros_like(marks)
        heavy = self.ink > CANCELLING_INK * np.median(others.ink[plain])
        scribble = self.content[:, outputs.SCRIBBLE]
        suspect = marks & heavy & (scribble > 0.5)
        sure = (plain.sum() > 1) | ((others.content[plain, outputs.STROKE].min() > 0.99) & (scribble > 0.9))
        return suspect & sure, suspect & ~sure

    def hold_numbers(self) -> bool:
        numbers = self.content[(self.marked > 0) & ~self.hidden, outputs.NUMBER]
        return bool(len(numbers) and (numbers.mean() > SUSPECT_NUMBERS or (numbers > 0.95).mean() > 0.15))


def read_boxes(sheet: Separated, unseen: Array) -> BoxReading:
    """`unseen` marks the boxes that lie outside the picture or could not be located."""
    patches = box_patches(sheet)
    scores = logits("box", patches, sheet.pen)
    hidden = unseen | (chance(scores[:, outputs.BOX_HIDDEN]) > SUSPECT_HIDDEN)
    kinds = scores[:, outputs.CONTENT]
    marked = np.logaddexp.reduce(kinds[:, 1:], axis=1) - kinds[:, outputs.EMPTY]
    marked[hidden] = 0.01 * (marked[hidden] - SURE_LOG_ODDS).clip(-1, 1)  # only a guess, for want of better
    ink = patches[:, 8:-8, 8:-8, 0].mean((1, 2)) - (255 - PAPER_LEVEL)
    ends = np.cumsum([len(boxes) for boxes in MARKABLE.values()])[:-1]
    columns = (np.split(values, ends) for values in (marked, softmax(kinds), hidden, ink))
    groups = {name: _Boxes(*values) for name, *values in zip(MARKABLE, *columns, strict=True)}
    engine, questions = _engine(groups["engine"], groups["wheels"])
    counts = {}
    for name in COUNTS:
        counts[name], question = _count(name, groups[name], groups["deliveries"])
        questions += question
    return BoxReading(engine, counts, tuple(questions))


def _engine(boxes: _Boxes, wheels: _Boxes) -> tuple[frozenset[int], list[Question]]:
    cancelled, suspect = boxes.scribbled(boxes)
    by_wheel = (boxes.marked <= 0) & (wheels.marked > GAP_LOG_ODDS)
    marked = (boxes.marked > 0) & ~cancelled | by_wheel
    questions = []
    for n, is_marked in enumerate(marked):
        if boxes.hidden[n]:
            trouble = "is covered, in glare or out of the picture"
        elif cancelled[n]:
            trouble = "seems to be scribbled out"
        elif suspect[n]:
            trouble = "may be scribbled out"
        elif by_wheel[n]:
            trouble = "is empty, but the wheel under it has a mark"
        elif abs(boxes.marked[n]) < SURE_LOG_ODDS:
            trouble = "is unclear"
        else:
            continue
        read, other = ("marked", "empty") if is_marked else ("empty", "marked")
        why = f"Engine box {n + 1} {trouble}. It was read as {read}."
        questions.append(Question("engine", why, [partial(_switched, die=n + 1)], f"If it is {other}"))
    return frozenset(int(n) + 1 for n in np.flatnonzero(marked)), questions


def _switched(sheet: Sheet, die: int) -> Sheet:
    return replace(sheet, engine=sheet.engine ^ {die})


def _count(name: str, boxes: _Boxes, usual: _Boxes) -> tuple[int, list[Question]]:
    """Boxes are marked in order, so the likeliest unbroken run settles any one that is faint."""
    cancelled, suspect = boxes.scribbled(usual)
    marked = boxes.marked[~cancelled]
    runs = np.concatenate([[0], marked.cumsum()])
    run = int(runs.argmax())
    against = np.where(np.arange(len(marked)) < run, -marked, marked)
    count = run + int(np.sign(marked[against > SURE_LOG_ODDS]).sum())

    def question(why: str, others: Iterable[int] = ()) -> Question:
        rivals = sorted(set(others) - {count})
        changes = [partial(Sheet.with_count, name=name, count=rival) for rival in rivals]
        span = " to ".join(map(str, sorted({*rivals[:1], *rivals[-1:]})))
        return Question(name, f"{why} The count was read as {count}.", changes, f"If it is {span}")

    def questions() -> Iterator[Question]:
        close = np.flatnonzero(runs > runs[run] - SURE_LOG_ODDS).tolist()
        if cancelled.any():
            numbers = ", ".join(str(n + 1) for n in np.flatnonzero(cancelled))
            why = f"Box {numbers} seems to be scribbled out, and counts as empty."
            yield question(why, [count + int(cancelled.sum())])
        if suspect.any():
            yield question(f"Box {suspect.argmax() + 1} may be scribbled out.", [max(0, count - 1)])
        if boxes.hold_numbers():
            yield question("These boxes seem to hold numbers, but each box counts as one point.")
        if boxes.hidden[: run + 1].any():
            yield question("Some boxes are covered, in glare or out of the picture.", close)
        elif (against > GAP_LOG_ODDS).any():
            last = int(np.flatnonzero(marked > 0)[-1]) + 1
            yield question("There is a gap in the run of marked boxes.", [run, last, int((marked > 0).sum())])
        elif len(close) > 1:
            yield question("It is unclear where the marks end.", close)
        if boxes.marked[-1] > 0 and count == len(marked):
            yield question("No box is left, so there may be more points than boxes; each adds one.")

    return count, list(questions())
