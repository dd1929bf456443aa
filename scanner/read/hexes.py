"""Decide each hex's piece."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from steamrollers.messages import DoubtMsg
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.continuity import neighbour_log_odds
from steamrollers.scanner.read.corners import SHARP_CURVES, second_curves
from steamrollers.scanner.read.hex_scores import hex_scores
from steamrollers.scanner.read.line_ink import LineInk, line_inks, scribbled_along
from steamrollers.scanner.read.networks import sigmoid, softmax
from steamrollers.scanner.read.pen import inked_lengths, plain_ink_level
from steamrollers.scanner.read.questions import Question, Rivals
from steamrollers.scanner.read.separate import THIN, Separated
from steamrollers.scanner.read.sketches import (
    SURE_SKETCH,
    is_line,
    over_a_sketch,
    sketch_chances,
    without_sketches,
)
from steamrollers.scanner.read.tips import ends_as_a_sharp_curve
from steamrollers.scanner.read.walls import read_walls
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.places import Mark, Place
from steamrollers.templates.board import Barriers, Blank, Map
from steamrollers.templates.hexes import Hex, Piece, Point

# Probabilities. A reading below SURE is a doubt, and so is a mistake or an obstacle above SUSPECT.
SURE_PIECE = 0.93
LIKELY_BY_ITSELF = 0.8  # a player may draw a dead end, so neighbours alone make no shape or absence sure
SURE_TO_COUNT = 0.85  # lower, since plans and ghosts are far commoner in training than at a table
SUSPECT = 0.35
SURE_SCRIBBLE = 0.7
SUSPECT_DOUBLED = 0.1  # it is next to nothing for a single piece
SUSPECT_HIDDEN_ON_A_PAD = 0.7  # without the print, a shadow looks like a cover; `pad_view` tells them apart
POSSIBLE = 0.004  # a piece that is likelier than this counts towards the total's range
WORTH_FOLLOWING = 0.01  # a sharp curve that is likelier than this is checked against the line's tip
LONE_PIECE_LOG_ODDS = 1.5  # track comes in numbers, so a faint piece alone is less likely

# This length of the player's ink in a hex that the network calls empty raises a doubt.
UNEXPLAINED_RADII = 1.2


@dataclass(frozen=True)
class HexReading:
    tracks: dict[Hex, Piece]
    inked: Barriers
    hidden: frozenset[Hex]
    questions: tuple[Question, ...]
    runners_up: Rivals  # also of the hexes that are not in question
    sketches: dict[Hex, Piece]  # plain lines that were not counted


def read_hexes(sheet: Separated, unseen: Array) -> HexReading:
    """`unseen` marks the hexes that lie outside the picture or could not be located."""
    design, board, scores = sheet.design, sheet.design.blank.map, hex_scores(sheet)
    suspect = SUSPECT_HIDDEN_ON_A_PAD if design.is_learnt else SUSPECT
    is_hidden = unseen | (sigmoid(scores[:, columns.HEX_HIDDEN]) > suspect)
    hidden = frozenset(compress(board.region_of, is_hidden))
    lines = _lines(scores, board)
    inks = line_inks(sheet, {at: piece for at, piece in lines.items() if at not in hidden})
    each_ink = [inks.get(at) for at in board.region_of]
    is_sketch = sketch_chances(scores, each_ink)
    scores[over_a_sketch(scores, each_ink, is_sketch), columns.DOUBLED] = -np.inf
    alone, in_context = weighed_pieces(scores[:, columns.PIECE], is_sketch, design.blank, is_hidden)
    by_itself = dict(zip(board.region_of, softmax(alone), strict=True))
    scores[:, columns.PIECE] = in_context
    scores_of = dict(zip(board.region_of, scores, strict=True))
    scribbled = frozenset(compress(board.region_of, sigmoid(scores[:, columns.SCRIBBLED]) > SUSPECT))
    walls = read_walls(design, scores_of, hidden, scribbled)

    lengths = inked_lengths(sheet.planes[THIN], design, plain_ink_level(sheet.pen))
    tracks, questions, runners_up = {}, [], dict[Place, list[Mark]]()
    for at, length in zip((at for at in board.region_of if at not in board.cities), lengths, strict=True):
        chances = softmax(scores_of[at][columns.PIECE])
        question: Question | None
        if at in hidden:
            piece, question = _hidden_piece(at, chances, design.layout.centre(at))
        else:
            piece, question = _piece(at, chances, by_itself[at], scores_of[at], length > UNEXPLAINED_RADII)
            piece, question = _by_its_tip(sheet, at, chances, piece, question)
            piece, question = _along_a_streak(sheet, at, piece, question)
        if piece:
            tracks[at] = piece
        if question:
            questions.append(question)
        elif others := _rivals(chances, piece):
            runners_up[at] = others
    questions += _overlooked(sheet, tracks, inks, {question.place for question in questions})
    troubled = {question.place for question in questions if question.kind is not DoubtKind.UNCLEAR}
    sketches = {
        at: piece
        for at, piece in lines.items()
        if at not in tracks and at not in troubled and scores_of[at][columns.SKETCHED] < SURE_SKETCH
    }
    return HexReading(tracks, walls.inked, hidden, (*questions, *walls.questions), runners_up, sketches)


def _overlooked(
    sheet: Separated, tracks: dict[Hex, Piece], inks: dict[Hex, LineInk], asked: set[Place]
) -> Iterator[Question]:
    """Doubts from direct ink measurements, on hexes that the network accepted."""
    for at in sorted(second_curves(sheet, tracks, plain_ink_level(sheet.pen)) - asked):
        yield Question(at, DoubtKind.DOUBLED, DoubtMsg.TWO_PIECES(read=tracks[at]))
    # A town's piece may be ringed, and a sharp curve is too short to measure.
    long_pieces = {at for at, piece in tracks.items() if piece not in SHARP_CURVES}
    plain_pieces = long_pieces - sheet.design.blank.map.towns.keys() - asked
    for at in scribbled_along({at: ink for at, ink in inks.items() if at in plain_pieces}):
        yield Question(at, DoubtKind.SCRIBBLED, DoubtMsg.HEAVY_PIECE(read=tracks[at]))


def _lines(scores: Array, board: Map) -> dict[Hex, Piece]:
    pieces = (columns.PIECE_CHOICES[best] for best in scores[:, columns.PIECE].argmax(1))
    each = zip(board.region_of, pieces, is_line(scores), strict=True)
    return {at: piece for at, piece, is_plain in each if is_plain and piece and at not in board.cities}


def weighed_pieces(
    piece_scores: Array, is_sketch: Array, blank: Blank, is_hidden: Array
) -> tuple[Array, Array]:
    """(hexes, choices) log-odds of the piece that counts: for each hex alone, and with its neighbours.

    A plan joins on to track just as track does. So the neighbours bear on which line is there, but not on
    whether it is a sketch.
    """
    alone = without_sketches(piece_scores, is_sketch)
    counting = without_sketches(piece_scores + neighbour_log_odds(alone, blank, is_hidden), is_sketch)
    if not alone.argmax(1).any():
        counting[:, columns.PIECE_CHOICES.index(None)] += LONE_PIECE_LOG_ODDS
    return alone, counting


def _hidden_piece(at: Hex, chances: Array, centre: Point) -> tuple[Piece | None, Question]:
    piece = columns.PIECE_CHOICES[chances.argmax()] if chances.max() > SURE_PIECE else None
    return piece, Question(at, DoubtKind.HIDDEN, DoubtMsg.HEX_HIDDEN(read=piece or ""), spots=[centre])


def _piece(
    at: Hex, chances: Array, by_itself: Array, scores: Array, is_inky: bool
) -> tuple[Piece | None, Question | None]:
    best, second = (columns.PIECE_CHOICES[n] for n in np.argsort(-chances)[:2])
    scribbled, doubled, stray = sigmoid(scores[[columns.SCRIBBLED, columns.DOUBLED, columns.STRAY]])
    if scribbled > max(SUSPECT, doubled):
        # Cross-ties on a sharp curve can resemble a scribble.
        if scribbled < SURE_SCRIBBLE and chances.max() < SURE_TO_COUNT:
            best = best or second
        kind, why = DoubtKind.SCRIBBLED, DoubtMsg.HEX_SCRIBBLED
    elif doubled > (SUSPECT_DOUBLED if best else SUSPECT):
        best = best or second
        kind, why = DoubtKind.DOUBLED, DoubtMsg.TWO_PIECES
    elif stray > SUSPECT or (is_inky and not best):
        kind, why = DoubtKind.UNEXPLAINED, DoubtMsg.STRAY_INK
    elif not _is_sure(chances, by_itself):
        return best, _unclear(at, chances, best, second)
    else:
        return best, None
    return best, Question(at, kind, why(read=best or ""))


def _unclear(at: Hex, chances: Array, read: Piece | None, other: Piece | None) -> Question:
    why = DoubtMsg.HEX_UNCLEAR(other=other or "", read=read or "")
    return Question(at, DoubtKind.UNCLEAR, why, {at: _rivals(chances, read)})


def _by_its_tip(
    sheet: Separated, at: Hex, chances: Array, piece: Piece | None, question: Question | None
) -> tuple[Piece | None, Question | None]:
    """Where the line ends counts for more than where it turns. The player is asked, since the two differ."""
    second = np.argsort(-chances)[1]
    rival = columns.PIECE_CHOICES[second]
    is_one_line = question is None or question.kind is DoubtKind.UNCLEAR
    is_open = is_one_line and chances[second] > WORTH_FOLLOWING
    if is_open and piece and rival and ends_as_a_sharp_curve(sheet, at, piece, rival):
        return rival, _unclear(at, chances, rival, piece)
    return piece, question


def _along_a_streak(
    sheet: Separated, at: Hex, piece: Piece | None, question: Question | None
) -> tuple[Piece | None, Question | None]:
    """Keep the reading unless the amount of ink along the streak contradicts it."""
    if streak := sheet.streaked.get(at):
        about_it = Question(at, DoubtKind.UNCLEAR, DoubtMsg.STREAKED, why_together=DoubtMsg.STREAKED)
        if streak.is_only_its_trace(piece, sheet.pen):
            return None, about_it
        if streak.hides_track(piece, sheet.pen):
            return None, question or about_it
    return piece, question


def _is_sure(chances: Array, by_itself: Array) -> bool:
    """Both of whether a piece is there, and of which."""
    best, empty = chances.argmax(), columns.PIECE_CHOICES.index(None)
    if best == empty:
        return bool(chances[empty] > SURE_TO_COUNT and by_itself[empty] > LIKELY_BY_ITSELF)
    # The dice often force a piece that joins nothing, so loose ends do not speak against a plain one.
    if chances[best] <= SURE_TO_COUNT and by_itself[best] <= SURE_PIECE:
        return False
    share, own_share = (each[best] / np.delete(each, empty).sum() for each in (chances, by_itself))
    return bool(share > SURE_PIECE and own_share > LIKELY_BY_ITSELF)


def _rivals(chances: Array, read: Piece | None) -> list[Mark]:
    likely = (columns.PIECE_CHOICES[n] for n in np.argsort(-chances) if chances[n] > POSSIBLE)
    return [str(piece or "") for piece in likely if piece != read]
