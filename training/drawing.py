"""Draw sheets crowded with every kind of mark, mistake and wear, and label each hex and box."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from simulator.games import finished_sheet, random_barriers, random_tracks
from simulator.hand import MARKS, Hand
from simulator.paper import EVERYDAY_PENS, PENS, PRINTERS, Paper, Pen, coloured_pen, highlighter
from simulator.strokes import pick, resample, rotation
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.network_columns import PIECE_CHOICES
from steamrollers.scanner.read.patches import markable
from steamrollers.templates.board import COUNTS
from steamrollers.templates.hexes import PIECES, SIDES, Edge, Hex, Piece
from training.recipe import (
    DOUBLED,
    FIRST_SIDE,
    HEX_HIDDEN,
    HEX_LABELS,
    PIECE,
    SCRIBBLED,
    SKETCHED,
    STRAY,
    UNKNOWN,
)

_BOX_MARKS = (*MARKS, "circle", "tick", "wide tick", "digit", "digit", "tally", "dot", "star")
_BOX_CONTENTS = {"scribble": columns.SCRIBBLE, "digit": columns.NUMBER, "tally": columns.NUMBER}
_THINGS = ("die", "die", "die", "cube", "cube", "cube", "coin", "thumb", "pen", "card")
_DARK_PENS = ("blue", "black", "felt-tip")  # others do not survive a black-and-white scan
FAINT_INK = 0.19  # darkness times width
PENCIL_GRAIN = 0.25  # and up
PLAIN_SKETCH_OPACITY = 0.24
TALLY_PEN_MM = 0.65  # with a wider one, a tally's strokes run together
_NOTES = ("digit", "digit", "digit", "tick", "tick", "circle", "dot", "cross", "star")
_MISTAKES = ["doubled", "doubled", "branched", "cornered", "scribbled", "scribbled"]
_MISTAKES += ["crossed", "crossed", "crossed", "struck", "struck", "taped", "half"]
WIDE_PEN_MM = 1.7  # too wide for notes and fine corrections


class Sketch(NamedTuple):
    """A piece that was only planned, or was rubbed out."""

    at: Hex
    piece: Piece
    is_plain: bool  # to see


@dataclass
class Drawn:
    hexes: Array  # a row of labels for each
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
    return Drawn(marks.labels, boxes, is_faint, _is_pale(marks.barrier_pen))


def _anywhere(hand: Hand, rng: Generator) -> Array:
    return rng.random(2) * [hand.frame.width, hand.frame.height]


def _spoil_the_print(paper: Paper, rng: Generator) -> None:
    if rng.random() < 0.08:
        paper.image = pick(list(PRINTERS.values()), rng)(paper.image, rng)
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
        hand.sloppiness, hand.max_offset = rng.uniform(1.1, 2), rng.uniform(0.3, 0.39)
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
        back = paper.ink_alone(strokes, marker)
        back = np.roll(back, rng.integers(-40, 41, 2) * (rng.random() < 0.6), (0, 1))
        back = cv2.flip(back, 1) if rng.random() < 0.3 else back
        paper.show_through(back, rng.uniform(0.08, 0.16 if _is_faint(pen) else 0.3))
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
    labels, strokes, is_wide = [], [], pen.width_mm > WIDE_PEN_MM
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
            labels += [(content, 0)] * len(run)
            done, marked = done + len(run), not marked or rng.random() < 0.1
    return strokes, np.array(labels, np.int8)


def any_pen(rng: Generator) -> Pen:
    pen = coloured_pen(rng) if rng.random() < 0.13 else PENS[pick([*PENS, "pencil", "blue", "black"], rng)]
    if pen.width_mm < 0.6 and rng.random() < 0.25:  # a fine or a tired one
        pen = pen._replace(width_mm=rng.uniform(0.24, 0.5), opacity=pen.opacity * rng.uniform(0.7, 1.1))
    return pen._replace(bleed_px=rng.uniform(0.5, 1.1) * (rng.random() < 0.3))


class MapMarks:
    def __init__(self, paper: Paper, hand: Hand, pen: Pen, rng: Generator) -> None:
        self.paper, self.hand, self.pen, self.rng = paper, hand, pen, rng
        self.blank = paper.design.blank
        self.labels = np.zeros((len(self.blank.map.region_of), HEX_LABELS), np.int8)
        self.strokes: list[Array] = []  # in the player's own pen
        self._rows = dict(zip(self.blank.map.region_of, self.labels, strict=True))
        self._lines: dict[Hex, Array] = {}
        self._redrawn: list[Array] = []
        self.barrier_pen = pen

    def draw(self, crowding: float) -> None:
        rng, is_fine = self.rng, self.pen.width_mm < WIDE_PEN_MM
        tracks = random_tracks(self.blank, int(crowding * len(self._rows)), rng) if crowding else {}
        share_of_mistakes = 0.25 * (is_fine and rng.random() < 0.35)
        for at, piece in tracks.items():
            if rng.random() < share_of_mistakes:
                self._mistake(at, piece, pick(_MISTAKES, rng))
            else:
                self._lay(at, piece)
        if tracks and is_fine:
            self._count_up()
        self.paper.write(self.strokes, self.pen)
        bolder = self.pen._replace(width_mm=self.pen.width_mm * 1.3, unevenness=0)
        self.paper.write(self._redrawn, bolder if rng.random() < 0.7 else any_pen(rng))
        self._barriers(int(rng.integers(5, 35)) * (crowding > 0 and rng.random() < 0.33))

    def answer_for(self, sketches: list[Sketch]) -> None:
        """A sketch is a piece like any other, with a flag, which the reader weighs by the whole sheet."""
        for at, row in self._rows.items():
            here = [sketch for sketch in sketches if sketch.at == at]
            is_untouched = not row[:SKETCHED].any()
            if here and is_untouched:
                is_plain = len(here) == 1 and here[0].is_plain
                row[PIECE] = PIECE_CHOICES.index(here[0].piece) if is_plain else UNKNOWN
                row[SKETCHED] = 1
            elif row[PIECE] == PIECE_CHOICES.index(None):
                row[SKETCHED] = UNKNOWN

    def _lay(self, at: Hex, piece: Piece) -> None:
        strokes = self.hand.track(at, piece)
        self.strokes += strokes
        self._lines[at] = np.concatenate(strokes) if self.hand.style in ("plain", "dashed") else strokes[0]
        self._rows[at][PIECE] = PIECE_CHOICES.index(piece)

    def _mistake(self, at: Hex, piece: Piece, kind: str) -> None:
        rng, hand, row = self.rng, self.hand, self._rows[at]
        others = [other for other in PIECES if other != piece]
        other = pick([near for near in others if set(near) & set(piece)] if rng.random() < 0.6 else others, rng)
        if kind == "cornered":  # a second, sharp curve, which may go round the region's digit
            apart = [curve for curve in others if curve.span == 1 and not set(curve) & set(piece)]
            kind, other = "doubled", pick(apart, rng)
        wrong = hand.centre_line(at, other)
        if kind == "half":
            self.strokes.append(resample([wrong[0], hand.layout.centre(at) + rng.normal(0, 0.6, 2)], 8))
            row[STRAY] = 1
        elif kind == "taped":
            self.paper.write([wrong], self.pen)
            self.paper.tape_over(wrong)
            self._lay(at, piece)
            row[HEX_HIDDEN] = UNKNOWN
        elif kind in ("doubled", "branched"):
            free_side = pick([side for side in SIDES if side not in piece], rng)
            self._lay(at, piece)
            line = self._lines[at]
            branch = resample([hand.layout.side_middle(at, free_side), line[len(line) // 2]])
            self.strokes += hand.track(at, other) if kind == "doubled" else [branch]
            row[PIECE], row[DOUBLED], row[STRAY] = UNKNOWN, 1, UNKNOWN
        else:
            self._cancel(at, wrong, piece, kind)

    def _cancel(self, at: Hex, wrong: Array, right: Piece, kind: str) -> None:
        rng, hand, row = self.rng, self.hand, self._rows[at]
        row[SCRIBBLED], row[STRAY] = 1, UNKNOWN
        self.strokes.append(wrong)
        if kind == "struck":
            right_line = hand.centre_line(at, right)
            if np.linalg.norm(right_line[[0, -1]] - wrong[-1], axis=1).min() < hand.layout.radius / 2:
                wrong = wrong[::-1]  # the marks go on the end that the two do not share
            self.strokes += hand.struck_off(wrong)
            if rng.random() < 0.75:
                self._lay(at, right)
        elif kind == "crossed":
            centre = hand.layout.centre(at) + rng.normal(0, 0.5, 2)
            stretch = rotation(rng.normal(0, 0.25)) * rng.permutation([1, rng.uniform(0.55, 1)])
            arms = hand.sign("cross", (0, 0), rng.uniform(0.9, 1.7))
            self.strokes += [centre + arm @ stretch for arm in arms]
        else:
            self.strokes += hand.scribble_out(at)
            if rng.random() < 0.35:
                self._redrawn += hand.track(at, right, "retraced")
                row[PIECE] = PIECE_CHOICES.index(right)

    def _count_up(self) -> None:
        """What players add while they total their links, none of which changes the track."""
        rng, hand, board = self.rng, self.hand, self.blank.map
        notes: list[Array] = []
        sound = [at for at, row in self._rows.items() if not row[SCRIBBLED:].any()]
        if rng.random() < 0.24:
            for at in sound:
                if rng.random() < (0.5 if at in self._lines else 0.07):
                    notes += hand.note(at, self._lines.get(at), pick(_NOTES, rng))
        if rng.random() < 0.24:
            for at in (*board.towns, *board.cities):
                if rng.random() < (0.9 if at in self._lines else 0.3):
                    kind = "circle" if at in board.towns else pick(["circle", "cross", "tick"], rng)
                    centre = hand.layout.centre(at) + rng.normal(0, 0.04 * hand.layout.radius, 2)
                    notes += hand.sign(kind, centre, rng.uniform(0.55, 1.15))
        if rng.random() < 0.8:
            self.strokes += notes
        else:
            self.paper.write(notes, any_pen(rng)._replace(width_mm=rng.uniform(0.3, 0.6)))
        if rng.random() < 0.13:
            share, traced = rng.uniform(0.2, 1), [at for at in sound if at in self._lines]
            pieces = [(at, PIECE_CHOICES[self._rows[at][PIECE]]) for at in traced if rng.random() < share]
            again = [hand.centre_line(at, piece) for at, piece in pieces if piece]
            self.paper.write(again, highlighter(rng) if rng.random() < 0.75 else any_pen(rng))

    def _barriers(self, count: int) -> None:
        rng, hand = self.rng, self.hand
        inked = random_barriers(self.blank.map, count, rng)
        for at, row in self._rows.items():
            for side in SIDES:
                edge = Edge.between(at, at.neighbour(side))
                row[FIRST_SIDE + side] = UNKNOWN if edge in self.blank.barriers else edge in inked
        pen = pick([self.pen] * 7 + [any_pen(rng), any_pen(rng), highlighter(rng), highlighter(rng)], rng)
        kind = pick(["plain"] * 12 + ["zigzag", "hatching", "crosses"], rng) if pen.width_mm < 1 else "plain"
        fewest, most = (1, 2) if pen.width_mm > WIDE_PEN_MM else (1, 4) if pen.width_mm > 0.8 else (2, 6)
        strokes = []
        for edge in sorted(inked):
            passes = int(rng.integers(fewest, most))
            strokes += hand.barrier(edge, passes) if kind == "plain" else hand.fancy_barrier(edge, kind)
        self.barrier_pen = pen._replace(unevenness=pen.unevenness / 2)
        self.paper.write(strokes, self.barrier_pen)
