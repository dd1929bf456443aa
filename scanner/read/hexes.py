"""Decide each hex's piece."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from steamrollers.messages import DoubtMsg
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import thresholds
from steamrollers.scanner.read.network_columns import PIECE_CHOICES
from steamrollers.scanner.read.questions import Question, Rivals
from steamrollers.scanner.read.walls import read_walls
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.places import Mark, Place
from steamrollers.templates.board import Barriers
from steamrollers.templates.design import Design
from steamrollers.templates.hexes import Hex, Piece, Point


class HexReading(NamedTuple):
    tracks: dict[Hex, Piece]
    inked: Barriers
    hidden: frozenset[Hex]
    questions: tuple[Question, ...]
    runners_up: Rivals  # also of the hexes that are not in question
    sketches: dict[Hex, Piece]  # lines that were not counted, but might be


def read_hexes(design: Design, chances: Array, unseen: Array) -> HexReading:
    """`unseen` marks the hexes that lie outside the picture or could not be located."""
    board, limits = design.blank.map, thresholds()
    rows = dict(zip(board.region_of, chances, strict=True))
    hidden = frozenset(compress(rows, unseen | (chances[:, columns.HEX_HIDDEN] > limits.hex_hidden)))
    scribbled = frozenset(compress(rows, chances[:, columns.SCRIBBLED] > limits.scribbled))
    inked, on_sides = read_walls(design, rows, hidden, scribbled)

    tracks, questions, runners_up, sketches = {}, [], dict[Place, list[Mark]](), {}
    for at, row in rows.items():
        if at in board.cities:
            continue
        pieces = columns.counting_pieces(row)
        piece, question = (
            _hidden(at, pieces, design.layout.centre(at)) if at in hidden else _seen(at, pieces, row)
        )
        if piece:
            tracks[at] = piece
        if question:
            questions.append(question)
        elif others := _rivals(pieces, piece):
            runners_up[at] = others
        line = PIECE_CHOICES[1 + pieces[1:].argmax()]
        is_troubled = question is not None and question.kind is not DoubtKind.UNCLEAR
        if line and not (piece or is_troubled) and pieces[1:].max() > limits.possible:
            sketches[at] = line
    return HexReading(tracks, inked, hidden, (*questions, *on_sides), runners_up, sketches)


def _hidden(at: Hex, pieces: Array, centre: Point) -> tuple[Piece | None, Question]:
    piece = PIECE_CHOICES[pieces.argmax()] if 1 - pieces.max() < thresholds().wrong_piece else None
    return piece, Question(at, DoubtKind.HIDDEN, DoubtMsg.HEX_HIDDEN(read=piece or ""), spots=[centre])


def _seen(at: Hex, pieces: Array, row: Array) -> tuple[Piece | None, Question | None]:
    limits = thresholds()
    best, second = (PIECE_CHOICES[n] for n in np.argsort(-pieces)[:2])
    scribbled, doubled, stray = row[[columns.SCRIBBLED, columns.DOUBLED, columns.STRAY]]
    if scribbled > max(limits.scribbled, doubled):
        return best, Question(at, DoubtKind.SCRIBBLED, DoubtMsg.HEX_SCRIBBLED(read=best or ""))
    if doubled > max(limits.doubled, stray):
        return best, Question(at, DoubtKind.DOUBLED, DoubtMsg.TWO_PIECES(read=best or ""))
    if stray > limits.stray or doubled > limits.doubled:
        return best, Question(at, DoubtKind.UNEXPLAINED, DoubtMsg.STRAY_INK(read=best or ""))
    if 1 - pieces.max() > limits.wrong_piece:
        why = DoubtMsg.HEX_UNCLEAR(other=second or "", read=best or "")
        return best, Question(at, DoubtKind.UNCLEAR, why, {at: _rivals(pieces, best)})
    return best, None


def _rivals(pieces: Array, read: Piece | None) -> list[Mark]:
    likely = (PIECE_CHOICES[n] for n in np.argsort(-pieces) if pieces[n] > thresholds().possible)
    return [str(piece or "") for piece in likely if piece != read]
