"""A map crowded with every kind of mark and mistake, with the right answer for each hex."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from simulator.games import random_barriers, random_tracks
from simulator.hand import Hand
from simulator.paper import Paper
from simulator.pens import PENS, Pen, coloured_pen, highlighter
from simulator.strokes import pick, through, turn
from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read.network_columns import PIECE_CHOICES
from steamrollers.templates.hexes import PIECES, SIDES, Edge, Hex, Piece
from training import answers
from training.answers import UNKNOWN

_NOTES = ("digit", "digit", "digit", "tick", "tick", "circle", "dot", "cross", "star")
_MISTAKES = (
    "doubled",
    "doubled",
    "branched",
    "cornered",
    "scribbled",
    "scribbled",
    "crossed",
    "crossed",
    "crossed",
    "struck",
    "struck",
    "taped",
    "half",
)
WIDE_PEN_MM = 1.7  # too wide for notes and fine corrections


class Sketch(NamedTuple):
    """A piece that was only planned, or was rubbed out."""

    at: Hex
    piece: Piece
    is_plain: bool  # to see


def any_pen(rng: Generator) -> Pen:
    pen = coloured_pen(rng) if rng.random() < 0.13 else PENS[pick([*PENS, "pencil", "blue", "black"], rng)]
    if pen.width_mm < 0.6 and rng.random() < 0.25:  # a fine or a tired one
        pen = pen._replace(width_mm=rng.uniform(0.24, 0.5), opacity=pen.opacity * rng.uniform(0.7, 1.1))
    return pen._replace(bleed_px=rng.uniform(0.5, 1.1) * (rng.random() < 0.3))


class MapMarks:
    def __init__(self, paper: Paper, hand: Hand, pen: Pen, rng: Generator) -> None:
        self.paper, self.hand, self.pen, self.rng = paper, hand, pen, rng
        self.blank = paper.design.blank
        self.answers = np.zeros((len(self.blank.map.region_of), answers.HEX_ANSWERS), np.int8)
        self.strokes: list[Array] = []  # in the player's own pen
        self._rows = dict(zip(self.blank.map.region_of, self.answers, strict=True))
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
            is_untouched = not row[: answers.SKETCHED].any()
            if here and is_untouched:
                is_plain = len(here) == 1 and here[0].is_plain
                row[answers.PIECE] = PIECE_CHOICES.index(here[0].piece) if is_plain else UNKNOWN
                row[answers.SKETCHED] = 1
            elif row[answers.PIECE] == PIECE_CHOICES.index(None):
                row[answers.SKETCHED] = UNKNOWN

    def _lay(self, at: Hex, piece: Piece) -> None:
        strokes = self.hand.track(at, piece)
        self.strokes += strokes
        self._lines[at] = np.concatenate(strokes) if self.hand.style in ("plain", "dashed") else strokes[0]
        self._rows[at][answers.PIECE] = PIECE_CHOICES.index(piece)

    def _mistake(self, at: Hex, piece: Piece, kind: str) -> None:
        rng, hand, row = self.rng, self.hand, self._rows[at]
        others = [other for other in PIECES if other != piece]
        other = pick([near for near in others if set(near) & set(piece)] if rng.random() < 0.6 else others, rng)
        if kind == "cornered":  # a second, sharp curve, which may go round the region's digit
            apart = [curve for curve in others if curve.span == 1 and not set(curve) & set(piece)]
            kind, other = "doubled", pick(apart, rng)
        wrong = hand.centre_line(at, other)
        if kind == "half":
            self.strokes.append(through([wrong[0], hand.layout.centre(at) + rng.normal(0, 0.6, 2)], 8))
            row[answers.STRAY] = 1
        elif kind == "taped":
            self.paper.write([wrong], self.pen)
            self.paper.tape_over(wrong)
            self._lay(at, piece)
            row[answers.HEX_HIDDEN] = UNKNOWN
        elif kind in ("doubled", "branched"):
            free_side = pick([side for side in SIDES if side not in piece], rng)
            self._lay(at, piece)
            branch = through(
                [hand.layout.side_middle(at, free_side), self._lines[at][len(self._lines[at]) // 2]]
            )
            self.strokes += hand.track(at, other) if kind == "doubled" else [branch]
            row[answers.PIECE], row[answers.DOUBLED], row[answers.STRAY] = UNKNOWN, 1, UNKNOWN
        else:
            self._cancel(at, wrong, piece, kind)

    def _cancel(self, at: Hex, wrong: Array, right: Piece, kind: str) -> None:
        rng, hand, row = self.rng, self.hand, self._rows[at]
        row[answers.SCRIBBLED], row[answers.STRAY] = 1, UNKNOWN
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
            stretch = turn(rng.normal(0, 0.25)) * rng.permutation([1, rng.uniform(0.55, 1)])
            self.strokes += [
                centre + arm @ stretch for arm in hand.sign("cross", (0, 0), rng.uniform(0.9, 1.7))
            ]
        else:
            self.strokes += hand.scribble_out(at)
            if rng.random() < 0.35:
                self._redrawn += hand.track(at, right, "retraced")
                row[answers.PIECE] = PIECE_CHOICES.index(right)

    def _count_up(self) -> None:
        """What players add while they total their links, none of which changes the track."""
        rng, hand, board = self.rng, self.hand, self.blank.map
        notes: list[Array] = []
        sound = [at for at, row in self._rows.items() if not row[answers.SCRIBBLED :].any()]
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
            pieces = [
                (at, PIECE_CHOICES[self._rows[at][answers.PIECE]]) for at in traced if rng.random() < share
            ]
            again = [hand.centre_line(at, piece) for at, piece in pieces if piece]
            self.paper.write(again, highlighter(rng) if rng.random() < 0.75 else any_pen(rng))

    def _barriers(self, count: int) -> None:
        rng, hand = self.rng, self.hand
        inked = random_barriers(self.blank.map, count, rng)
        for at, row in self._rows.items():
            for side in SIDES:
                edge = Edge.between(at, at.neighbour(side))
                row[answers.FIRST_SIDE + side] = UNKNOWN if edge in self.blank.barriers else edge in inked
        pen = pick([self.pen] * 7 + [any_pen(rng), any_pen(rng), highlighter(rng), highlighter(rng)], rng)
        kind = pick(["plain"] * 12 + ["zigzag", "hatching", "crosses"], rng) if pen.width_mm < 1 else "plain"
        fewest, most = (1, 2) if pen.width_mm > WIDE_PEN_MM else (1, 4) if pen.width_mm > 0.8 else (2, 6)
        strokes = []
        for edge in sorted(inked):
            passes = int(rng.integers(fewest, most))
            strokes += hand.barrier(edge, passes) if kind == "plain" else hand.fancy_barrier(edge, kind)
        self.barrier_pen = pen._replace(unevenness=pen.unevenness / 2)
        self.paper.write(strokes, self.barrier_pen)
