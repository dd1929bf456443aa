"""Sheets crowded with every kind of mark, mistake and wear, each with its right answers."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from simulator import machines
from simulator.games import finished_sheet, random_tracks
from simulator.hand import MARKS, Hand
from simulator.paper import Paper
from simulator.pens import EVERYDAY_PENS, PENS, Pen, highlighter
from simulator.strokes import pick
from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.patches import markable
from steamrollers.templates.board import COUNTS
from training.map_marks import WIDE_PEN_MM, MapMarks, Sketch, any_pen

_BOX_MARKS = (*MARKS, "circle", "tick", "wide tick", "digit", "digit", "tally", "dot", "star")
_BOX_CONTENTS = {"scribble": columns.SCRIBBLE, "digit": columns.NUMBER, "tally": columns.NUMBER}
_THINGS = ("die", "die", "die", "cube", "cube", "cube", "coin", "thumb", "pen", "card")
_DARK_PENS = ("blue", "black", "felt-tip")  # others do not survive a black-and-white scan
FAINT_INK = 0.19  # darkness times width
PENCIL_GRAIN = 0.25  # and up
PLAIN_SKETCH_OPACITY = 0.24
TALLY_PEN_MM = 0.65  # with a wider one, a tally's strokes run together


@dataclass
class Drawn:
    hexes: Array  # a row of answers for each
    boxes: Array
    is_faint: bool
    has_pale_barriers: bool


def draw(paper: Paper, rng: Generator, needs_dark_pen: bool = False) -> Drawn:
    _spoil_the_print(paper, rng)
    hand = _any_hand(paper, rng)
    pen = PENS[pick(_DARK_PENS, rng)] if needs_dark_pen else _pen_for(hand, paper, rng)
    sketches = _sketch(paper, hand, pen, rng)
    _wear(paper, hand, pen, rng)
    is_unused = rng.random() < 0.06
    marks = MapMarks(paper, hand, pen, rng)
    marks.draw(0 if is_unused else rng.uniform(0.1, 0.85))
    marks.answer_for(sketches)
    strokes, boxes = _box_marks(hand, is_unused, pen, rng)
    strokes += hand.writing(hand.frame.name) + hand.writing(hand.frame.notes)
    paper.write(strokes, pen if needs_dark_pen or rng.random() < 0.94 else PENS[pick(EVERYDAY_PENS, rng)])
    if rng.random() < 0.06:
        paper.smear(marks.strokes + strokes, pen)
    for _ in range(rng.integers(1, 5) * (rng.random() < 0.28)):
        on_a_hex = pick(list(hand.layout.centres.values()), rng) + rng.normal(0, 1.5, 2)
        paper.place(pick(_THINGS, rng), on_a_hex if rng.random() < 0.3 else _anywhere(hand, rng))
    is_faint = _is_faint(pen) or pen.unevenness > 0.6 or hand.mark_size < 1
    return Drawn(marks.answers, boxes, is_faint, _is_pale(marks.barrier_pen))


def _anywhere(hand: Hand, rng: Generator) -> Array:
    return rng.random(2) * [hand.frame.width, hand.frame.height]


def _spoil_the_print(paper: Paper, rng: Generator) -> None:
    if rng.random() < 0.08:
        paper.image = pick(list(machines.PRINTERS.values()), rng)(paper.image, rng)
    if rng.random() < 0.13:
        paper.drain_colour()
    if rng.random() < 0.1:
        paper.photocopy()
    if rng.random() < 0.3:
        paper.show_through(paper.image, rng.uniform(0.03, 0.14))


def _any_hand(paper: Paper, rng: Generator) -> Hand:
    style = pick(["plain"] * 14 + ["retraced", "ties", "rails"] * 3 + ["dashed"], rng)
    hand = Hand(paper.design.blank.map, rng, style, type(paper.design))
    if rng.random() < 0.15:
        hand.sloppiness, hand.most_offset = rng.uniform(1.1, 2), rng.uniform(0.3, 0.39)
    hand.carelessness = pick([0, 0, 0.1, 0.4], rng)
    if rng.random() < 0.12:
        hand.mark_size = rng.uniform(0.4, 0.8)
    return hand


def _pen_for(hand: Hand, paper: Paper, rng: Generator) -> Pen:
    radius_mm = hand.layout.radius * paper.mm_per_unit
    if hand.style == "plain" and radius_mm > 7 and rng.random() < 0.07:
        return highlighter(rng, WIDE_PEN_MM, 3.2)
    pen = any_pen(rng)
    most_uneven = 0.5 if _is_faint(pen) else 1.15
    pen = pen._replace(unevenness=most_uneven * rng.uniform(0.2, 1) * (rng.random() < 0.6))
    if hand.style != "plain" or radius_mm < 7:  # nobody could read much more ink in so small a space
        return pen._replace(width_mm=min(pen.width_mm, 0.12 * radius_mm))
    return pen


def _is_faint(pen: Pen) -> bool:
    return pen.opacity * (1 - min(pen.colour)) * min(pen.width_mm, 0.5) < FAINT_INK


def _is_pale(pen: Pen) -> bool:
    """Nearer to white than to black, in grey."""
    return pen.opacity * (1 - float(np.mean(pen.colour))) < 0.5


def _sketch(paper: Paper, hand: Hand, pen: Pen, rng: Generator) -> list[Sketch]:
    """Track that must not count: rubbed out, or planned in pencil."""
    blank, is_pencil = paper.design.blank, pen.grain >= PENCIL_GRAIN
    other_hand, sketches = Hand(blank.map, rng, "plain", type(paper.design)), list[Sketch]()

    def lay(count: int, pencil: Pen) -> None:
        tracks = random_tracks(blank, count, rng).items()
        paper.write([other_hand.centre_line(at, piece) for at, piece in tracks], pencil)
        sketches.extend(Sketch(at, piece, pencil.opacity > PLAIN_SKETCH_OPACITY) for at, piece in tracks)

    if rng.random() < (0.5 if is_pencil else 0.04):
        opacity, width = pen.opacity * rng.uniform(0.06, 0.2), pen.width_mm * rng.uniform(0.9, 1.5)
        rubbed = pen._replace(opacity=opacity, width_mm=width)
        lay(8, rubbed)
        paper.write(hand.boxes(hand.mark, hand.frame.boxes["deliveries"][rng.integers(60) :][:6]), rubbed)
    is_coloured = np.ptp(pen.colour) > 0.2
    if not (is_pencil or _is_faint(pen)) and rng.random() < (0.25 if is_coloured else 0.06):
        lay(12, PENS["faint-pencil"]._replace(opacity=rng.uniform(0.18, 0.45 if is_coloured else 0.3)))
    return sketches


def _wear(paper: Paper, hand: Hand, pen: Pen, rng: Generator) -> None:
    """Whatever else is on the paper but must not count."""
    blank = paper.design.blank
    other_hand = Hand(blank.map, rng, "plain", type(paper.design))
    if rng.random() < 0.18:  # the game on the back
        strokes = other_hand.fill_in(finished_sheet(blank, rng))
        strokes += other_hand.boxes(other_hand.mark, hand.frame.boxes["deliveries"][rng.integers(60) :])
        marker = pick([PENS["felt-tip"], any_pen(rng)], rng)._replace(width_mm=rng.uniform(0.7, 1.4))
        back = np.roll(
            paper.ink_alone(strokes, marker), rng.integers(-40, 41, 2) * (rng.random() < 0.6), (0, 1)
        )
        paper.show_through(
            cv2.flip(back, 1) if rng.random() < 0.3 else back,
            rng.uniform(0.08, 0.16 if _is_faint(pen) else 0.3),
        )
    for _ in range(rng.integers(1, 3) * (rng.random() < 0.11)):
        paper.stain(_anywhere(hand, rng), has_rim=not _is_faint(pen) and rng.random() < 0.5)
    for _ in range(rng.integers(1, 4) * (rng.random() < 0.09)):
        way = pick([*300 * np.eye(2), rng.normal(0, 300, 2)], rng) + rng.normal(0, 6, 2)
        at = _anywhere(hand, rng)
        paper.crease(at - way, at + way)
    if rng.random() < 0.35:  # where the pen rested or slipped
        slips = [_anywhere(hand, rng) + rng.normal(0, pick([0.1, 0.15, 0.25], rng), (2, 2)) for _ in range(14)]
        paper.write(slips, pen._replace(width_mm=min(pen.width_mm, 0.5)))


def _box_marks(hand: Hand, empty: bool, pen: Pen, rng: Generator) -> tuple[list[Array], Array]:
    """Short runs with gaps between them, since a box is hardest to read at the end of a run."""
    answers, strokes, is_wide = [], [], pen.width_mm > WIDE_PEN_MM
    for name, boxes in markable(hand.frame).items():
        done, marked = 0, rng.random() < 0.5
        empty = empty or (name == "wheels" and (hand.mark_size < 1 or rng.random() < 0.6))
        while done < len(boxes):
            run = boxes[done : done + rng.integers(1, 9 if name in COUNTS else 3)]
            kind = hand.mark if name in COUNTS and rng.random() < 0.5 else pick(_BOX_MARKS, rng)
            if name == "wheels":
                kind = pick(MARKS, rng)
            elif kind in _BOX_CONTENTS and (is_wide or hand.mark_size < 1):
                kind = "dot"  # none of them could be told from one
            elif kind == "tally" and pen.width_mm > TALLY_PEN_MM:
                kind = "digit"
            content = _BOX_CONTENTS.get(kind, columns.STROKE)
            if empty or not marked:
                content = columns.EMPTY
            elif kind == "scribble" and rng.random() < 0.3:
                strokes += [s for box in run for s in hand.cancelled_box(pick(MARKS, rng), box)]
            else:
                strokes += hand.boxes(kind, run)
            answers += [(content, 0)] * len(run)
            done, marked = done + len(run), not marked or rng.random() < 0.1
    return strokes, np.array(answers, np.int8)
