"""Decide each hex's piece."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.continuity import neighbours_say
from steamrollers.scanner.read.corners import second_curves
from steamrollers.scanner.read.hex_scores import hex_scores
from steamrollers.scanner.read.networks import chance, softmax
from steamrollers.scanner.read.pen import inked_lengths
from steamrollers.scanner.read.questions import Question, Rivals
from steamrollers.scanner.read.separate import THIN, Separated
from steamrollers.scanner.read.sketches import may_be_track, without_sketches
from steamrollers.scanner.read.walls import read_walls
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.places import Mark, Place
from steamrollers.templates.board import Barriers, Blank, Map
from steamrollers.templates.hexes import Hex, Piece, Point

# Chances. A reading below SURE is a doubt, and so is a mistake or an obstacle above SUSPECT.
SURE_PIECE = 0.93
SURE_TO_COUNT = 0.85  # lower, since plans and ghosts are far commoner in training than at a table
SUSPECT = 0.35
SURE_SCRIBBLE = 0.7
SUSPECT_DOUBLED = 0.1  # it is next to nothing for a single piece
SUSPECT_HIDDEN_ON_A_PAD = 0.7  # without the print, a shadow looks like a cover; `pad_view` tells them apart
POSSIBLE = 0.004  # a piece that is likelier than this counts towards the total's range
LONE_PIECE_LOG_ODDS = 1.5  # track comes in numbers, so a faint piece alone is less likely

# Whatever the network says, so much of the pen's own ink in a hex that it calls empty wants explaining.
UNEXPLAINED_SHARE, LEAST_UNEXPLAINED_LEVEL = 0.55, 30  # of the pen's sharpness
UNEXPLAINED_RADII = 1.2
TWO_PIECES = "There seem to be two pieces here; a hex holds one."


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
    is_hidden = unseen | (chance(scores[:, columns.HEX_HIDDEN]) > suspect)
    hidden = frozenset(compress(board.region_of, is_hidden))
    lines = _lines(scores, board)
    scores[:, columns.PIECE] = pieces_in_context(scores, design.blank, is_hidden)
    scores_of = dict(zip(board.region_of, scores, strict=True))
    scribbled = frozenset(compress(board.region_of, chance(scores[:, columns.SCRIBBLED]) > SUSPECT))
    walls = read_walls(design, scores_of, hidden, scribbled)

    level = max(UNEXPLAINED_SHARE * sheet.pen.sharpness, LEAST_UNEXPLAINED_LEVEL)
    lengths = inked_lengths(sheet.planes[THIN], design, level)
    tracks, questions, runners_up = {}, [], dict[Place, list[Mark]]()
    for at, length in zip((at for at in board.region_of if at not in board.cities), lengths, strict=True):
        chances = softmax(scores_of[at][columns.PIECE])
        question: Question | None
        if at in hidden:
            piece, question = _hidden_piece(at, chances, design.layout.centre(at))
        else:
            piece, question = _piece(at, chances, scores_of[at], length > UNEXPLAINED_RADII)
        if piece:
            tracks[at] = piece
        if question:
            questions.append(question)
        elif others := _rivals(chances, piece):
            runners_up[at] = others
    for at in sorted(second_curves(sheet, tracks, level) - {question.place for question in questions}):
        questions.append(Question(at, DoubtKind.DOUBLED, f"{TWO_PIECES} It was read as {tracks[at]}."))
    troubled = {question.place for question in questions if question.kind is not DoubtKind.UNCLEAR}
    sketches = {at: piece for at, piece in lines.items() if at not in tracks and at not in troubled}
    return HexReading(tracks, walls.inked, hidden, (*questions, *walls.questions), runners_up, sketches)


def _lines(scores: Array, board: Map) -> dict[Hex, Piece]:
    pieces = (columns.PIECE_CHOICES[best] for best in scores[:, columns.PIECE].argmax(1))
    each = zip(board.region_of, pieces, may_be_track(scores), strict=True)
    return {at: piece for at, piece, is_line in each if is_line and piece and at not in board.cities}


def pieces_in_context(scores: Array, blank: Blank, is_hidden: Array) -> Array:
    """(hexes, choices) log-odds of the piece that counts, with the whole sheet in mind.

    A plan joins on to track just as track does. So the neighbours bear on which line is there, but not on
    whether it is a sketch.
    """
    alone, lines = without_sketches(scores), scores.copy()
    lines[:, columns.PIECE] += neighbours_say(alone, blank, is_hidden)
    counting = without_sketches(lines)
    if not alone.argmax(1).any():
        counting[:, columns.PIECE_CHOICES.index(None)] += LONE_PIECE_LOG_ODDS
    return counting


def _hidden_piece(at: Hex, chances: Array, centre: Point) -> tuple[Piece | None, Question]:
    piece = columns.PIECE_CHOICES[chances.argmax()] if chances.max() > SURE_PIECE else None
    why = f"This hex is covered, in glare or out of the picture. It was read as {piece or 'empty'}."
    return piece, Question(at, DoubtKind.HIDDEN, why, spots=[centre])


def _piece(at: Hex, chances: Array, scores: Array, is_inky: bool) -> tuple[Piece | None, Question | None]:
    best, second = (columns.PIECE_CHOICES[n] for n in np.argsort(-chances)[:2])
    scribbled, doubled, stray = chance(scores[[columns.SCRIBBLED, columns.DOUBLED, columns.STRAY]])
    rivals: Rivals = {}
    if scribbled > max(SUSPECT, doubled):
        if scribbled < SURE_SCRIBBLE and chances.max() < SURE_TO_COUNT:  # ties crowd so on a sharp curve
            best = best or second
        kind, why = DoubtKind.SCRIBBLED, "Track here seems to be scribbled out, or covered."
    elif doubled > (SUSPECT_DOUBLED if best else SUSPECT):
        best = best or second
        kind, why = DoubtKind.DOUBLED, TWO_PIECES
    elif stray > SUSPECT or (is_inky and not best):
        kind, why = DoubtKind.UNEXPLAINED, "There is ink here that makes no piece of track."
    elif not _is_sure(chances):
        kind, why = DoubtKind.UNCLEAR, f"The track here is unclear; it may be {second or 'empty'}."
        rivals = {at: _rivals(chances, best)}
    else:
        return best, None
    return best, Question(at, kind, f"{why} It was read as {best or 'empty'}.", rivals)


def _is_sure(chances: Array) -> bool:
    """Both of whether a piece is there, and of which."""
    pieces = np.delete(chances, columns.PIECE_CHOICES.index(None))
    is_shape_sure = pieces.max() < chances.max() or pieces.max() > SURE_PIECE * pieces.sum()
    return bool(chances.max() > SURE_TO_COUNT and is_shape_sure)


def _rivals(chances: Array, read: Piece | None) -> list[Mark]:
    likely = (columns.PIECE_CHOICES[n] for n in np.argsort(-chances) if chances[n] > POSSIBLE)
    return [str(piece or "") for piece in likely if piece != read]
