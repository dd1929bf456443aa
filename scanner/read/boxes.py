"""Decide the engine's boxes and the three counts, and ask about any writing elsewhere."""

from collections.abc import Iterator
from itertools import compress
from math import hypot
from typing import NamedTuple

import numpy as np

from steamrollers.messages import DoubtMsg
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.box_numbers import numbers_in_boxes
from steamrollers.scanner.read.context import thresholds
from steamrollers.scanner.read.counts import BoxRow, CountReading
from steamrollers.scanner.read.patches import TILE_UNITS, all_box_places, box_groups, markable
from steamrollers.scanner.read.questions import Question, Rivals
from steamrollers.scanner.read.separate import Separated
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.places import Count, Engine
from steamrollers.templates.board import COUNTS
from steamrollers.templates.design import Design

ALONG_A_ROW = 0.25  # what distance counts for: writing at a row's end belongs to that row
NEAR_UNITS = 14  # writing that is further from every box belongs to no row


class BoxReading(NamedTuple):
    engine: frozenset[int]
    counts: dict[str, int]
    questions: tuple[Question, ...]
    runners_up: Rivals  # also of the places that are not in question


def read_boxes(sheet: Separated, chances: Array, unseen: Array, odd: Array, notes: list[Array]) -> BoxReading:
    """`unseen` boxes are out of view, `odd` ones are unlike the rest, and `notes` lie in the margin."""
    design, places, groups = sheet.design, markable(sheet.design.frame), box_groups(sheet.design)
    own = {name: np.flatnonzero(groups == name) for name in places}
    rows = {name: BoxRow.of(places[name], chances[n], unseen[n], odd[n]) for name, n in own.items()}
    engine, questions = _engine(rows["engine"], rows["wheels"])
    any_die: Rivals = {Engine(die): [die not in engine] for die in range(1, len(places["engine"]) + 1)}
    runners_up = dict(compress(any_die.items(), rows["engine"].risks > thresholds().possible))
    numbers = numbers_in_boxes(sheet, {name: rows[name] for name in COUNTS})
    readings = {
        name: CountReading(name, rows[name], not design.is_learnt, numbers.get(name))
        for name in filter(places.get, COUNTS)
    }
    writing = [(at, _boxes_by(design, at)) for at in _writing(design, chances)]
    written_by = {name: box for _, boxes in writing for name, box in boxes}
    if "engine" in written_by:  # it may be the power
        questions.append(Question(Engine(), DoubtKind.UNEXPLAINED, DoubtMsg.INK_BY_ENGINE, any_die))
    for name, reading in readings.items():
        questions += reading.questions(written_by.get(name))
    if far := [*(at for at, boxes in writing if not boxes), *notes]:  # it may be any count, or add to one
        gaps = [*far[-1], *(design.frame.outline[2:] - far[-1])]
        why = DoubtMsg.INK_ELSEWHERE(side=("left", "top", "right", "bottom")[np.argmin(gaps)])
        questions += [reading.on_writing(why) for name, reading in readings.items() if name not in written_by]
    runners_up |= {Count(name): others for name, reading in readings.items() if (others := reading.runners_up)}
    counts = {name: reading.count for name, reading in readings.items()}
    missing = [place for place in (Engine(), Count("deliveries")) if not places[str(place)]]
    questions += [Question(place, DoubtKind.UNKNOWN, DoubtMsg.BOXES_NOT_LEARNT) for place in missing]
    return BoxReading(engine, counts, tuple(questions), runners_up)


def _writing(design: Design, chances: Array) -> Iterator[Array]:
    """Where each piece of it lies. The plainest is last."""
    written, centres = chances[:, columns.WRITING], np.array([place.centre for place in all_box_places(design)])
    for n in np.argsort(written)[np.sort(written) > thresholds().writing]:
        is_near = np.abs(centres - centres[n]).max(1) < TILE_UNITS + 1
        yield np.average(centres[is_near], axis=0, weights=written[is_near])


def _boxes_by(design: Design, at: Array) -> list[tuple[str, int]]:
    """Those that writing there may belong to, by row and number. The nearest is last."""
    rows = design.frame.boxes
    offsets = {(name, n): box.centre - at for name in rows for n, box in enumerate(rows[name], 1)}
    away = {box: hypot(ALONG_A_ROW * x, y) for box, (x, y) in offsets.items()}
    is_near = any(hypot(*offset) <= NEAR_UNITS for offset in offsets.values())
    reach = min(away.values()) + TILE_UNITS / 2 if is_near else 0  # it may lie anywhere in its tile
    return [box for box in sorted(away, key=lambda box: -away[box]) if away[box] < reach]


def _engine(boxes: BoxRow, wheels: BoxRow) -> tuple[frozenset[int], list[Question]]:
    by_wheel, on_wheel = np.zeros((2, len(boxes.marked)), bool)
    if len(wheels.marked):  # only format 1 has them; a ring round a box can stray on to one
        by_wheel = ~boxes.marked & wheels.marked & ~wheels.unclear
        on_wheel = ~boxes.marked & (wheels.unclear | wheels.taken_back)
    marked = boxes.marked | by_wheel
    dice = [int(n) + 1 for n in np.flatnonzero(marked)]
    unclear_why = DoubtMsg.ENGINE_BOXES_UNCLEAR(boxes=dice) if dice else DoubtMsg.ENGINE_BOXES_UNCLEAR_NONE
    questions = []
    for n, is_marked in enumerate(marked):
        if boxes.hidden[n]:
            kind, trouble = DoubtKind.HIDDEN, DoubtMsg.ENGINE_BOX_HIDDEN
        elif boxes.taken_back[n]:
            kind = DoubtKind.SCRIBBLED
            trouble = DoubtMsg.ENGINE_BOX_SUSPECT if is_marked else DoubtMsg.ENGINE_BOX_SCRIBBLED
        elif by_wheel[n]:
            kind, trouble = DoubtKind.WHEEL, DoubtMsg.ENGINE_BOX_WHEEL
        elif boxes.unclear[n] or on_wheel[n]:
            kind, trouble = DoubtKind.UNCLEAR, DoubtMsg.ENGINE_BOX_UNCLEAR
        else:
            continue
        why = trouble(box=n + 1, read="marked" if is_marked else "empty")
        spots = [boxes.centres[n].tolist()] if kind is DoubtKind.HIDDEN else []
        together = unclear_why if kind is DoubtKind.UNCLEAR else None
        questions.append(Question(Engine(n + 1), kind, why, spots=spots, why_together=together))
    return frozenset(dice), questions
