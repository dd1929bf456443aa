"""Decide the map: each hex's piece, and which sides the player inked as barriers."""

from collections.abc import Iterator, Mapping
from itertools import compress
from math import prod
from typing import NamedTuple

import numpy as np

from steamrollers.i18n import Message
from steamrollers.messages import DoubtMsg
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import thresholds
from steamrollers.scanner.read.network_columns import PIECE_CHOICES
from steamrollers.scanner.read.questions import Question, Rivals
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.places import Mark
from steamrollers.templates.board import Barriers
from steamrollers.templates.design import Design
from steamrollers.templates.hexes import PIECES, Edge, Hex, Piece

EVEN = 0.5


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
    # Whatever left one piece unclear may have misled the networks elsewhere.
    risks += chances[:, columns.SCRIBBLED]
    is_suspect = odd | (risks > limits.suspect_piece) if unclear - hidden else odd & (risks > limits.odd_piece)
    suspects = frozenset(compress(rows, is_suspect)) - unclear
    scribbled = frozenset(compress(rows, chances[:, columns.SCRIBBLED] > limits.scribbled))
    inked, on_sides = read_walls(design, rows, hidden, scribbled)

    pieces = {at: row for at, row in zip(rows, counting, strict=True) if at not in board.cities}
    read = {at: None if at in hidden & unclear else PIECE_CHOICES[row.argmax()] for at, row in pieces.items()}
    asked = {at: _on_other_ink(at, rows[at], read[at]) for at in pieces if at not in hidden}
    for at in filter(hidden.__contains__, pieces):
        why = DoubtMsg.HEX_HIDDEN(read=read[at] or "")
        asked[at] = Question(at, DoubtKind.HIDDEN, why, spots=[design.layout.centre(at)])
    plain = {at: row for at, row in pieces.items() if not asked[at]}
    slight = [DoubtMsg.HEX_READ(at=at, read=read[at] or "") for at in plain if at in suspects]
    shared = dict.fromkeys(suspects, DoubtMsg.HEXES_UNCLEAR(hexes=slight))
    asked |= {at: _unclear(at, row, shared.get(at)) for at, row in plain.items() if at in unclear | suspects}
    runners_up: Rivals = {at: _rivals(row) for at, row in plain.items() if _rivals(row) and not asked[at]}
    lines = {at: rows[at][columns.PIECE][1:] for at in plain if not read[at]}  # be they plans or not
    sketches = {at: PIECES[row.argmax()] for at, row in lines.items() if row.max() > limits.suspect_piece}
    tracks = {at: piece for at, piece in read.items() if piece}
    return HexReading(tracks, inked, hidden, (*filter(None, asked.values()), *on_sides), runners_up, sketches)


def _on_other_ink(at: Hex, row: Array, read: Piece | None) -> Question | None:
    limits, (scribbled, doubled, stray) = thresholds(), row[[columns.SCRIBBLED, columns.DOUBLED, columns.STRAY]]
    if scribbled > max(limits.scribbled, doubled):
        return Question(at, DoubtKind.SCRIBBLED, DoubtMsg.HEX_SCRIBBLED(read=read or ""))
    if doubled > max(limits.doubled, stray):
        return Question(at, DoubtKind.DOUBLED, DoubtMsg.TWO_PIECES(read=read or ""))
    if stray > limits.stray or doubled > limits.doubled:
        return Question(at, DoubtKind.UNEXPLAINED, DoubtMsg.STRAY_INK(read=read or ""))
    return None


def _unclear(at: Hex, pieces: Array, together: Message | None) -> Question:
    best, second = (PIECE_CHOICES[n] or "" for n in np.argsort(-pieces)[:2])
    why = DoubtMsg.HEX_UNCLEAR(other=second, read=best)
    return Question(at, DoubtKind.UNCLEAR, why, {at: _rivals(pieces)}, why_together=together)


def _rivals(pieces: Array) -> list[Mark]:
    possible = (pieces > thresholds().possible).sum()
    return [str(PIECE_CHOICES[n] or "") for n in np.argsort(-pieces)[1:possible]]


def read_walls(
    design: Design, rows: Mapping[Hex, Array], hidden: frozenset[Hex], scribbled: frozenset[Hex]
) -> tuple[Barriers, list[Question]]:
    blank = design.blank
    open_sides = [edge for edge in blank.map.edges if edge not in blank.barriers]
    chances = {edge: _of_a_wall(edge, rows, hidden) for edge in open_sides if not hidden.issuperset(edge)}
    inked = frozenset(edge for edge, likely in chances.items() if likely > EVEN)
    # A die's edge or shadow resembles ink. So these count only where the player has inked others.
    by_a_cover = [edge for edge in chances if edge in inked and not hidden.isdisjoint(edge)]
    if len(by_a_cover) == len(inked):
        inked = frozenset()
    in_the_clear = {edge: likely for edge, likely in chances.items() if edge not in by_a_cover}
    questions = list(_on_walls(in_the_clear, bool(blank.barriers), scribbled))
    whys = dict.fromkeys(by_a_cover, DoubtMsg.EDGE_COUNTED if inked else DoubtMsg.EDGE_NOT_COUNTED)
    whys |= {edge: DoubtMsg.SIDE_HIDDEN for edge in open_sides if inked and edge not in chances}
    questions += [Question(at, DoubtKind.HIDDEN, why, spots=design.layout.edge(at)) for at, why in whys.items()]
    return inked, questions


def _of_a_wall(edge: Edge, rows: Mapping[Hex, Array], hidden: frozenset[Hex]) -> float:
    """Both of its hexes see it, and their log-odds are averaged."""
    seen_from = [(at, other) for at, other in (edge, edge[::-1]) if at not in hidden]
    views = [float(rows[at][columns.INKED_SIDES][at.side_facing(other)]) for at, other in seen_from]
    inked, bare = (prod(each) ** (1 / len(views)) for each in (views, [1 - view for view in views]))
    return float(inked / (inked + bare))


def _on_walls(chances: dict[Edge, float], has_printed: bool, scribbled: frozenset[Hex]) -> Iterator[Question]:
    risk = thresholds().wrong_side
    for edge, likely in chances.items():
        if likely > EVEN and has_printed:
            yield Question(edge, DoubtKind.INKED, DoubtMsg.EXTRA_BARRIER)
        elif EVEN < likely < 1 - risk:
            yield Question(edge, DoubtKind.UNCLEAR, DoubtMsg.BARRIER_LIKELY)
        elif likely > EVEN and not scribbled.isdisjoint(edge):
            yield Question(edge, DoubtKind.UNCLEAR, DoubtMsg.BARRIER_BY_SCRIBBLE)
        elif risk < likely <= EVEN:
            yield Question(edge, DoubtKind.UNCLEAR, DoubtMsg.BARRIER_UNLIKELY)
