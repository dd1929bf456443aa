"""Decide each hex's piece."""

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
    board, limits, counting = design.blank.map, thresholds(), columns.counting_pieces(chances)
    rows, risks = dict(zip(board.region_of, chances, strict=True)), 1 - counting.max(1)
    is_hidden = unseen | (chances[:, columns.HEX_HIDDEN] > limits.hex_hidden)
    # Whatever left one piece unclear may have misled the networks elsewhere, and a review is due anyway.
    usual_limit = limits.suspect_piece if (risks[~is_hidden] > limits.wrong_piece).any() else limits.wrong_piece
    suspects = set(compress(rows, risks > np.where(odd, limits.odd_piece, usual_limit)))
    hidden = frozenset(compress(rows, is_hidden))
    scribbled = frozenset(compress(rows, chances[:, columns.SCRIBBLED] > limits.scribbled))
    inked, on_sides = read_walls(design, rows, hidden, scribbled)

    tracks, questions, slight, runners_up, sketches = {}, [], {}, dict[Place, list[Mark]](), {}
    for at, pieces, risk in zip(rows, counting, risks, strict=True):
        if at in board.cities:
            continue
        piece = None if at in hidden and risk > limits.wrong_piece else PIECE_CHOICES[pieces.argmax()]
        line = PIECE_CHOICES[1 + pieces[1:].argmax()]
        if piece:
            tracks[at] = piece
        if at in hidden:
            why = DoubtMsg.HEX_HIDDEN(read=piece or "")
            questions.append(Question(at, DoubtKind.HIDDEN, why, spots=[design.layout.centre(at)]))
        elif question := _on_other_ink(at, rows[at], piece):
            questions.append(question)
        else:
            if risk > limits.wrong_piece:
                questions.append(_unclear(at, pieces))
            elif at in suspects:
                slight[at] = pieces
            elif others := _rivals(pieces):
                runners_up[at] = others
            if line and not piece and pieces[1:].max() > limits.suspect_piece:
                sketches[at] = line
    together = DoubtMsg.HEXES_UNCLEAR(
        hexes=[DoubtMsg.HEX_READ(at=at, read=tracks.get(at, "")) for at in slight]
    )
    questions += [_unclear(at, pieces, together) for at, pieces in slight.items()]
    return HexReading(tracks, inked, hidden, (*questions, *on_sides), runners_up, sketches)


def _on_other_ink(at: Hex, row: Array, read: Piece | None) -> Question | None:
    limits, (scribbled, doubled, stray) = thresholds(), row[[columns.SCRIBBLED, columns.DOUBLED, columns.STRAY]]
    if scribbled > max(limits.scribbled, doubled):
        return Question(at, DoubtKind.SCRIBBLED, DoubtMsg.HEX_SCRIBBLED(read=read or ""))
    if doubled > max(limits.doubled, stray):
        return Question(at, DoubtKind.DOUBLED, DoubtMsg.TWO_PIECES(read=read or ""))
    if stray > limits.stray or doubled > limits.doubled:
        return Question(at, DoubtKind.UNEXPLAINED, DoubtMsg.STRAY_INK(read=read or ""))
    return None


def _unclear(at: Hex, pieces: Array, together: Message | None = None) -> Question:
    best, second = (PIECE_CHOICES[n] or "" for n in np.argsort(-pieces)[:2])
    why = DoubtMsg.HEX_UNCLEAR(other=second, read=best)
    return Question(at, DoubtKind.UNCLEAR, why, {at: _rivals(pieces)}, why_together=together)


def _rivals(pieces: Array) -> list[Mark]:
    return [str(PIECE_CHOICES[n] or "") for n in np.argsort(-pieces)[1:] if pieces[n] > thresholds().possible]
