"""Sheets crowded with every kind of mark and mistake, each with its right answer."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from simulator.games import random_barriers, random_tracks
from simulator.hand import MARKS, Hand
from simulator.paper import PENS, Paper, Pen
from simulator.strokes import fitted, mark, pick
from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.patches import markable
from steamrollers.templates.board import COUNTS, Blank
from steamrollers.templates.format1 import Format1
from steamrollers.templates.format1.layout import BOXES, HEIGHT, NAME, NOTES, WIDTH
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import PIECES, SIDES, Edge, Hex, Piece

UNKNOWN = -1  # an answer that training leaves alone


@dataclass
class Drawn:
    paper: Paper
    hexes: Array  # (hexes, 10): piece, scribbled, doubled, hidden, six inked sides
    boxes: Array  # (boxes, 2): content, hidden


def draw(blank: Blank, per_page: int, colour: bool, rng: Generator) -> Drawn:
    paper = Paper(blank, rng, per_page, colour)
    if rng.random() < 0.15:
        paper.drain_colour()
    if rng.random() < 0.15:
        paper.photocopy()
    style = pick(["plain"] * 4 + ["retraced", "ties", "rails"], rng)
    hand, pen = Hand(blank.map, rng, style), _any_pen(rng)
    if style != "plain" or per_page == 4:  # nobody could read much more ink in so small a space
        pen = pen._replace(width_mm=min(pen.width_mm, 0.11 * hand.layout.radius * paper.mm_per_unit))
    _wear(paper, blank, hand, pen, rng)
    blank_sheet = rng.random() < 0.09
    hexes = _draw_map(paper, blank, hand, pen, 0 if blank_sheet else rng.uniform(0.1, 0.85), rng)
    boxes = _draw_boxes(paper, hand, pen if rng.random() < 0.9 else _any_pen(rng), blank_sheet, rng)
    for _ in range(rng.integers(1, 4) * (rng.random() < 0.3)):
        paper.place(pick(["die"] * 3 + ["cube", "cube", "coin", "thumb", "pen", "card"], rng), _anywhere(rng))
    return Drawn(paper, hexes, boxes)


def _anywhere(rng: Generator) -> Array:
    return rng.random(2) * [WIDTH, HEIGHT]


def _any_pen(rng: Generator) -> Pen:
    if rng.random() < 0.12:
        colour = rng.permutation([rng.uniform(0.05, 0.3), rng.uniform(0.1, 0.7), rng.uniform(0.3, 0.95)])
        return Pen(tuple(colour), rng.uniform(0.35, 1.5), rng.uniform(0.65, 1), 0.1)
    return PENS[pick([*PENS, "pencil", "faint-pencil"], rng)]


def _wear(paper: Paper, blank: Blank, hand: Hand, pen: Pen, rng: Generator) -> None:
    """What is on the paper but must not count: rubbed-out marks, the print on the back, stains, creases."""
    if rng.random() < 0.3:
        paper.show_through(paper.image, rng.uniform(0.03, 0.14))
    if rng.random() < (0.55 if pen.grain > 0.21 else 0.12):
        ghosts = [s for at, piece in random_tracks(blank, 8, rng).items() for s in hand.track(at, piece)]
        ghosts += hand.boxes(hand.mark, BOXES["deliveries"][rng.integers(60) :][:6])
        smudge = pen.width_mm * rng.uniform(0.9, 1.5)
        paper.write(ghosts, pen._replace(opacity=pen.opacity * rng.uniform(0.06, 0.24), width_mm=smudge))
    if rng.random() < 0.08:
        paper.stain(_anywhere(rng))
    for _ in range(rng.integers(1, 4) * (rng.random() < 0.2)):
        at, way = _anywhere(rng), np.array(pick([(300, 0), (0, 300), tuple(rng.normal(0, 300, 2))], rng))
        paper.crease(at - way, at + way)
    if rng.random() < 0.3:  # where the pen rested
        paper.write([_anywhere(rng) + rng.normal(0, 0.2, (2, 2)) for _ in range(12)], pen)


def _draw_map(paper: Paper, blank: Blank, hand: Hand, pen: Pen, crowding: float, rng: Generator) -> Array:
    board = blank.map
    tracks: dict[Hex, Piece] = (
        random_tracks(blank, int(crowding * len(board.region_of)), rng) if crowding else {}
    )
    inked = random_barriers(board, int(rng.integers(5, 35)) * (crowding > 0 and rng.random() < 0.35), rng)
    answers = np.zeros((len(board.region_of), 10), np.int8)
    mistakes = 0.2 * (rng.random() < 0.4)
    strokes, redrawn = [], []
    for row, at in zip(answers, board.region_of, strict=True):
        for side in SIDES:
            edge = Edge.between(at, at.neighbour(side))
            row[4 + side] = UNKNOWN if edge in blank.barriers else edge in inked
        if (piece := tracks.get(at)) is None:
            continue
        strokes += hand.track(at, piece)
        row[0] = columns.PIECE_CHOICES.index(piece)
        if rng.random() >= mistakes:
            continue
        other = pick([p for p in PIECES if p != piece], rng)
        if rng.random() < 0.45:
            strokes += hand.track(at, other)
            row[0], row[2] = UNKNOWN, 1
            continue
        row[0], row[1] = 0, 1
        if rng.random() < 0.12:
            size = hand.layout.radius * rng.uniform(0.3, 0.6)
            strokes += fitted(mark("cross", rng), Rect(*hand.layout.centre(at), 0, 0).grown(size))
            row[2] = UNKNOWN
        else:
            strokes += hand.scribble_out(at)
        if rng.random() < 0.35:
            redrawn += hand.track(at, other, "retraced")
            row[0] = columns.PIECE_CHOICES.index(other)
    paper.write(strokes + hand.writing(NAME) + hand.writing(NOTES), pen)
    paper.write(redrawn, pen._replace(width_mm=pen.width_mm * 1.3) if rng.random() < 0.7 else _any_pen(rng))
    wall_pen = pen if rng.random() < 0.75 else _any_pen(rng)
    fewest = 1 if wall_pen.width_mm > 0.8 else 2
    paper.write(
        [s for edge in sorted(inked) for s in hand.barrier(edge, int(rng.integers(fewest, 6)))], wall_pen
    )
    return answers


def _draw_boxes(paper: Paper, hand: Hand, pen: Pen, empty: bool, rng: Generator) -> Array:
    """Short runs with gaps between them, since a box is hardest to read at the end of a run."""
    answers, strokes = [], []
    for name, boxes in markable(Format1.FRAME).items():
        done, marked = 0, rng.random() < 0.5
        empty = empty or (name == "wheels" and rng.random() < 0.6)
        while done < len(boxes):
            run = boxes[done : done + rng.integers(1, 9 if name in COUNTS else 3)]
            kind = hand.mark if name in COUNTS and rng.random() < 0.5 else pick([*MARKS, "digit", "digit"], rng)
            content = {"scribble": columns.SCRIBBLE, "digit": columns.NUMBER}.get(kind, columns.STROKE)
            if empty or not marked:
                content = columns.EMPTY
            elif kind == "scribble" and rng.random() < 0.3:
                strokes += [s for box in run for s in hand.cancelled_box(pick(MARKS, rng), box)]
            else:
                strokes += hand.boxes(kind, run)
            answers += [(content, 0)] * len(run)
            done, marked = done + len(run), not marked or rng.random() < 0.25
    paper.write(strokes, pen)
    return np.array(answers, np.int8)
