"""Decide each hex's piece."""

from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from steamrollers.i18n import Message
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
from steamrollers.templates.hexes import Hex, Piece


class HexReading(NamedTuple):
    tracks: dict[Hex, Piece]
    inked: Barriers
    hidden: frozenset[Hex]
    questions: tuple[Question, ...]
    runners_up: Rivals  # also of the hexes that are not in question
    sketches: dict[Hex, Piece]  # lines that were not counted, but might be


def read_hexes(design: Design, chances: Array, unseen: Array, odd: Array) -> HexReading:
    """`unseen` hexes lie outside the picture or could not be located. `odd` ones are unlike the rest."""
    board, limits = design.blank.map, thresholds()
    rows = dict(zip(board.region_of, chances, strict=True))
    is_hidden = unseen | (chances[:, columns.HEX_HIDDEN] > limits.hex_hidden)
    # Whatever left one piece unclear may have misled the networks elsewhere, and a review is due anyway.
    has_unclear = (1 - columns.counting_pieces(chances[~is_hidden]).max(1) > limits.wrong_piece).any()
    max_risks = np.where(odd, limits.odd_piece, limits.suspect_piece if has_unclear else limits.wrong_piece)
    hidden = frozenset(compress(rows, is_hidden))
    scribbled = frozenset(compress(rows, chances[:, columns.SCRIBBLED] > limits.scribbled))
    inked, on_sides = read_walls(design, rows, hidden, scribbled)

    tracks, questions, slight, runners_up, sketches = {}, [], list[Message](), dict[Place, list[Mark]](), {}
    for (at, row), max_risk in zip(rows.items(), max_risks, strict=True):
        if at in board.cities:
            continue
        pieces = columns.counting_pieces(row)
        piece, question = _hidden(at, pieces, design) if at in hidden else _seen(at, row, max_risk)
        if piece:
            tracks[at] = piece
        if question:
            questions.append(question)
            slight += [DoubtMsg.HEX_READ(at=at, read=piece or "")] if question.why_together else []
        elif others := _rivals(pieces, piece):
            runners_up[at] = others
        line = PIECE_CHOICES[1 + pieces[1:].argmax()]
        is_troubled = question is not None and question.kind is not DoubtKind.UNCLEAR
        if line and not (piece or is_troubled) and pieces[1:].max() > limits.suspect_piece:
            sketches[at] = line
    together = DoubtMsg.HEXES_UNCLEAR(hexes=slight)
    questions = [replace(each, why_together=together) if each.why_together else each for each in questions]
    return HexReading(tracks, inked, hidden, (*questions, *on_sides), runners_up, sketches)


def _hidden(at: Hex, pieces: Array, design: Design) -> tuple[Piece | None, Question]:
    piece = PIECE_CHOICES[pieces.argmax()] if 1 - pieces.max() < thresholds().wrong_piece else None
    why = DoubtMsg.HEX_HIDDEN(read=piece or "")
    return piece, Question(at, DoubtKind.HIDDEN, why, spots=[design.layout.centre(at)])


def _seen(at: Hex, row: Array, max_risk: float) -> tuple[Piece | None, Question | None]:
    limits, pieces = thresholds(), columns.counting_pieces(row)
    best, second = (PIECE_CHOICES[n] for n in np.argsort(-pieces)[:2])
    scribbled, doubled, stray = row[[columns.SCRIBBLED, columns.DOUBLED, columns.STRAY]]
    if scribbled > max(limits.scribbled, doubled):
        return best, Question(at, DoubtKind.SCRIBBLED, DoubtMsg.HEX_SCRIBBLED(read=best or ""))
    if doubled > max(limits.doubled, stray):
        return best, Question(at, DoubtKind.DOUBLED, DoubtMsg.TWO_PIECES(read=best or ""))
    if stray > limits.stray or doubled > limits.doubled:
        return best, Question(at, DoubtKind.UNEXPLAINED, DoubtMsg.STRAY_INK(read=best or ""))
    if (risk := 1 - pieces.max()) > max_risk:
        why = DoubtMsg.HEX_UNCLEAR(other=second or "", read=best or "")
        together = DoubtMsg.HEXES_UNCLEAR if risk <= limits.wrong_piece else None
        return best, Question(at, DoubtKind.UNCLEAR, why, {at: _rivals(pieces, best)}, why_together=together)
    return best, None


def _rivals(pieces: Array, read: Piece | None) -> list[Mark]:
    likely = (PIECE_CHOICES[n] for n in np.argsort(-pieces) if pieces[n] > thresholds().possible)
    return [str(piece or "") for piece in likely if piece != read]
