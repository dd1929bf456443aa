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
from steamrollers.scorer.places import Mark
from steamrollers.templates.board import Barriers
from steamrollers.templates.design import Design
from steamrollers.templates.hexes import PIECES, Hex, Piece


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
    hidden = frozenset(compress(rows, unseen | (chances[:, columns.HEX_HIDDEN] > limits.hex_hidden)))
    unclear = frozenset(compress(rows, risks > limits.wrong_piece))
    # Whatever left one piece unclear may have misled the networks elsewhere, and a review is due anyway.
    usual_limit = limits.suspect_piece if unclear - hidden else limits.wrong_piece
    suspects = frozenset(compress(rows, risks > np.where(odd, limits.odd_piece, usual_limit))) - unclear
    scribbled = frozenset(compress(rows, chances[:, columns.SCRIBBLED] > limits.scribbled))
    inked, on_sides = read_walls(design, rows, hidden, scribbled)

    pieces = {at: row for at, row in zip(rows, counting, strict=True) if at not in board.cities}
    read = {at: None if at in hidden & unclear else PIECE_CHOICES[row.argmax()] for at, row in pieces.items()}
    asked = {
        at: _hidden(at, design, read[at]) if at in hidden else _on_other_ink(at, rows[at], read[at])
        for at in pieces
    }
    plain = {at: row for at, row in pieces.items() if not asked[at]}
    slight = [DoubtMsg.HEX_READ(at=at, read=read[at] or "") for at in plain if at in suspects]
    asked |= {at: _unclear(at, plain[at]) for at in unclear & plain.keys()}
    asked |= {
        at: _unclear(at, plain[at], DoubtMsg.HEXES_UNCLEAR(hexes=slight)) for at in suspects & plain.keys()
    }
    runners_up: Rivals = {at: _rivals(row) for at, row in plain.items() if _rivals(row) and not asked[at]}
    lines = {at: row[1:] for at, row in plain.items() if not read[at]}
    sketches = {at: PIECES[row.argmax()] for at, row in lines.items() if row.max() > limits.suspect_piece}
    tracks = {at: piece for at, piece in read.items() if piece}
    return HexReading(tracks, inked, hidden, (*filter(None, asked.values()), *on_sides), runners_up, sketches)


def _hidden(at: Hex, design: Design, read: Piece | None) -> Question:
    return Question(
        at, DoubtKind.HIDDEN, DoubtMsg.HEX_HIDDEN(read=read or ""), spots=[design.layout.centre(at)]
    )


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
