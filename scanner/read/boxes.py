"""Decide the engine's boxes and the three counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from steamrollers.messages import DoubtMsg
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read.beside_boxes import writing_beside_boxes
from steamrollers.scanner.read.box_group import SURE_LOG_ODDS, BoxGroup, box_groups
from steamrollers.scanner.read.counts import POSSIBLE_LOG_ODDS, REFERENCE_COUNT, CountReading
from steamrollers.scanner.read.questions import Question, Rivals
from steamrollers.scanner.read.separate import Separated
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.places import Count, Engine, Mark, Place
from steamrollers.templates.board import COUNTS
from steamrollers.templates.geometry import Rect

WHEEL_LOG_ODDS = 1.5  # a circle round a box strays on to its wheel, so a wheel must be plainly marked
SURE_EMPTY_LOG_ODDS = 1.8  # a dot can hide on a pip, which happens far more often in training than at a table
DOT_LOG_ODDS = 3.5  # but it is likely of a player who dots the other boxes


@dataclass(frozen=True)
class BoxReading:
    engine: frozenset[int]
    counts: dict[str, int]
    questions: tuple[Question, ...]
    runners_up: Rivals  # also of the places that are not in question


def read_boxes(sheet: Separated, unseen: Array) -> BoxReading:
    """`unseen` marks the boxes that lie outside the picture or could not be located."""
    printed = sheet.design.frame.boxes
    missing = [place for place in (Engine(), Count("deliveries")) if not printed[str(place)]]
    unknown = [Question(place, DoubtKind.UNKNOWN, DoubtMsg.BOXES_NOT_LEARNT) for place in missing]
    if not any(printed.values()):
        return BoxReading(frozenset(), {}, tuple(unknown), {})
    groups = box_groups(sheet, unseen)
    if groups[REFERENCE_COUNT].holds_dots():
        seen = ~groups["engine"].hidden
        groups["engine"] = replace(groups["engine"], marked=groups["engine"].marked + DOT_LOG_ODDS * seen)
    is_ours = not sheet.design.is_learnt
    if not is_ours:
        groups["engine"] = groups["engine"].without_traced_rings(is_a_run=False)
    engine, questions = _engine(groups["engine"], groups["wheels"], printed["engine"])
    faint = np.flatnonzero(np.abs(groups["engine"].marked) < POSSIBLE_LOG_ODDS) + 1
    runners_up: dict[Place, Sequence[Mark]] = {Engine(die): [die not in engine] for die in faint.tolist()}
    counts = {}
    written_by, nearest_box = (is_ours and writing_beside_boxes(sheet, groups)) or ("", 0)  # pads leave traces
    for name in filter(printed.get, COUNTS):
        centres = [box.centre for box in printed[name]]
        boxes = groups[name].weighed_by_ink()
        boxes = boxes if is_ours else boxes.without_traced_rings(is_a_run=True)
        reading = CountReading(name, boxes, groups[REFERENCE_COUNT], centres, is_order_sure=is_ours)
        counts[name] = reading.count
        questions += reading.questions()
        if name == written_by and not reading.is_full:  # that doubt asks for the rest
            questions.append(reading.on_writing_by(nearest_box))
        if reading.runners_up:
            runners_up[Count(name)] = reading.runners_up
    return BoxReading(engine, counts, (*questions, *unknown), runners_up)


def _engine(
    boxes: BoxGroup, wheels: BoxGroup, printed: Sequence[Rect]
) -> tuple[frozenset[int], list[Question]]:
    cancelled, suspect = boxes.scribbles(boxes)
    by_wheel = np.zeros(len(boxes.marked), bool)
    if len(wheels.marked):
        by_wheel = (boxes.marked <= 0) & (wheels.marked > WHEEL_LOG_ODDS)
    marked = (boxes.marked > 0) & ~cancelled | by_wheel
    dice = [int(n) + 1 for n in np.flatnonzero(marked)]
    unclear_why = DoubtMsg.ENGINE_BOXES_UNCLEAR(boxes=dice) if dice else DoubtMsg.ENGINE_BOXES_UNCLEAR_NONE
    questions = []
    for n, is_marked in enumerate(marked):
        if boxes.hidden[n]:
            kind, trouble = DoubtKind.HIDDEN, DoubtMsg.ENGINE_BOX_HIDDEN
        elif cancelled[n]:
            kind, trouble = DoubtKind.SCRIBBLED, DoubtMsg.ENGINE_BOX_SCRIBBLED
        elif suspect[n]:
            kind, trouble = DoubtKind.SCRIBBLED, DoubtMsg.ENGINE_BOX_SUSPECT
        elif by_wheel[n]:
            kind, trouble = DoubtKind.WHEEL, DoubtMsg.ENGINE_BOX_WHEEL
        elif -SURE_EMPTY_LOG_ODDS < boxes.marked[n] < SURE_LOG_ODDS:
            kind, trouble = DoubtKind.UNCLEAR, DoubtMsg.ENGINE_BOX_UNCLEAR
        else:
            continue
        why = trouble(box=n + 1, read="marked" if is_marked else "empty")
        spots = [printed[n].centre] if kind is DoubtKind.HIDDEN else []
        together = unclear_why if kind is DoubtKind.UNCLEAR else None
        questions.append(Question(Engine(n + 1), kind, why, spots=spots, why_together=together))
    return frozenset(dice), questions
