"""Decide each hex's piece, and which sides the player inked as barriers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.networks import chance, logits, softmax
from steamrollers.scanner.read.patches import hex_patches
from steamrollers.scanner.read.questions import Change, Question
from steamrollers.scanner.read.separate import Separated
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import Barriers, Blank
from steamrollers.templates.hexes import SIDES, Edge, Hex, Piece

# Chances. A reading below SURE is a doubt, and so is a mistake or an obstacle above SUSPECT.
SURE_PIECE = 0.93
SURE_SIDE = 0.9
SUSPECT = 0.3
EVEN = 0.5
SECOND_LOOK = 0.995
LONE_MARK_LOG_ODDS = 1.5  # barriers and track come in numbers, so a faint one alone is less likely


@dataclass(frozen=True)
class HexReading:
    tracks: dict[Hex, Piece]
    inked: Barriers
    hidden: frozenset[Hex]
    questions: tuple[Question, ...]


def read_hexes(sheet: Separated, unseen: Array) -> HexReading:
    """`unseen` marks the hexes that lie outside the picture or could not be located."""
    blank = sheet.design.blank
    board = blank.map
    scores = dict(zip(board.region_of, _scores(sheet), strict=True))
    hidden = frozenset(
        at
        for at, out in zip(scores, unseen, strict=True)
        if out or chance(scores[at][columns.HEX_HIDDEN]) > SUSPECT
    )
    walls = _walls([edge for edge in board.edges if edge not in blank.barriers], scores, hidden)
    inked = frozenset(edge for edge, likely in walls.items() if likely > EVEN)
    tracks, questions = {}, []
    for at in scores:
        if at in board.cities:
            if at in hidden and inked:
                why = "Something hides this city, and any barrier inked around it."
                questions.append(Question(at, DoubtKind.HIDDEN, why))
            continue
        piece, question = _piece(at, scores[at], at in hidden)
        if piece:
            tracks[at] = piece
        if question:
            questions.append(question)
    return HexReading(tracks, inked, hidden, (*questions, *_wall_questions(walls, bool(blank.barriers))))


@lru_cache(maxsize=16)
def _printed_sides(blank: Blank) -> Array:
    """(hexes, 6), true where a barrier is printed. What the network says of those sides means nothing."""
    hexes = blank.map.region_of
    return np.array([[Edge.between(at, at.neighbour(s)) in blank.barriers for s in SIDES] for at in hexes])


def _scores(sheet: Separated) -> Array:
    """Whatever is not plain at first sight is also judged in its three mirror images."""
    patches, pen = hex_patches(sheet), sheet.pen
    scores = logits("hex", patches, pen)
    sureness = chance(np.abs(scores))
    sureness[:, columns.PIECE] = softmax(scores[:, columns.PIECE]).max(1, keepdims=True)
    sureness[:, columns.INKED_SIDES][_printed_sides(sheet.design.blank)] = 1
    unsure = np.flatnonzero(sureness.min(1) < SECOND_LOOK)
    if len(unsure):
        flips = ((True, False), (False, True), (True, True))
        views = [patches[unsure, :: -1 if down else 1, :: -1 if across else 1] for across, down in flips]
        for flip, seen in zip(
            flips, np.split(logits("hex", np.concatenate(views), pen), len(flips)), strict=True
        ):
            pieces, sides = columns.mirrored(*flip)
            seen[:, columns.PIECE], seen[:, columns.INKED_SIDES] = (
                seen[:, pieces],
                seen[:, columns.INKED_SIDES][:, sides],
            )
            scores[unsure] += seen
        scores[unsure] /= 1 + len(flips)
    if not scores[:, columns.PIECE].argmax(1).any():
        scores[:, columns.PIECE_CHOICES.index(None)] += LONE_MARK_LOG_ODDS
    return scores


def _piece(at: Hex, scores: Array, hidden: bool) -> tuple[Piece | None, Question | None]:
    chances = softmax(scores[columns.PIECE])
    ranked = [columns.PIECE_CHOICES[n] for n in np.argsort(-chances)]
    best, rival = ranked[:2]

    def question(kind: DoubtKind, why: str, rivals: Iterable[Piece | None], otherwise: str) -> Question:
        changes: list[Change] = [partial(Sheet.with_track, at=at, piece=other) for other in rivals]
        return Question(at, kind, f"{why} It was read as {best or 'empty'}.", changes, otherwise)

    if hidden:
        best = best if chances.max() > SURE_PIECE else None
        why = "This hex is covered, in glare or out of the picture."
        return best, question(DoubtKind.HIDDEN, why, ranked, "With any piece there")
    scribbled, doubled = chance(scores[[columns.SCRIBBLED, columns.DOUBLED]])
    if scribbled > max(SUSPECT, doubled):
        why = "Track here seems to be scribbled out, or covered."
        return best, question(DoubtKind.SCRIBBLED, why, ranked, "With any piece there")
    if doubled > SUSPECT:
        best = best or rival
        why = "There seem to be two pieces here; a hex holds one."
        return best, question(DoubtKind.DOUBLED, why, ranked, "With any piece there")
    if chances.max() < SURE_PIECE:
        why = "The track here is unclear."
        return best, question(DoubtKind.UNCLEAR, why, [rival], f"If it is {rival or 'empty'}")
    return best, None


def _walls(edges: list[Edge], scores: dict[Hex, Array], hidden: frozenset[Hex]) -> dict[Edge, float]:
    """Each side's chance of being inked. Both of its hexes see it."""

    def log_odds(edge: Edge) -> float:
        seen_from = [(at, other) for at, other in (edge, edge[::-1]) if at not in hidden]
        views = [scores[at][columns.INKED_SIDES][at.side_facing(other)] for at, other in seen_from]
        return float(sum(views) / len(views)) if views else -np.inf

    odds = np.array([log_odds(edge) for edge in edges])
    if not (chance(odds) > SECOND_LOOK).any():
        odds -= LONE_MARK_LOG_ODDS
    return dict(zip(edges, chance(odds).tolist(), strict=True))


def _wall_questions(walls: dict[Edge, float], has_printed: bool) -> Iterator[Question]:
    for edge, likely in walls.items():
        switched = [partial(_switched, edge=edge)]
        if likely > EVEN and (has_printed or likely < SURE_SIDE):
            why = "A barrier seems to be inked here" + ", beside the printed ones" * has_printed
            kind = DoubtKind.INKED if has_printed else DoubtKind.UNCLEAR
            yield Question(edge, kind, f"{why}. It was counted.", switched, "Without it")
        elif 1 - SURE_SIDE < likely <= EVEN:
            why = "Ink on this side may be a barrier. It was not counted."
            yield Question(edge, DoubtKind.UNCLEAR, why, switched, "With it")


def _switched(sheet: Sheet, edge: Edge) -> Sheet:
    return replace(sheet, barriers=sheet.barriers ^ {edge})
