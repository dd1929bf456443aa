"""Decide each hex's piece, and which sides the player inked as barriers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from scanner import outputs
from scanner.canvas import Array
from scanner.findings import Change, Question
from scanner.networks import chance, logits, softmax
from scanner.patches import hex_patches
from scanner.separate import Separated
from scorer.sheet import Sheet
from templates.board import Barriers
from templates.code import Blank
from templates.hexes import SIDES, Edge, Hex, Piece
from templates.layout import lay_out

# Chances. A reading below SURE is a doubt, and so is a mistake or an obstacle above SUSPECT.
SURE_PIECE = 0.93
SURE_SIDE = 0.9
SUSPECT = 0.3
SECOND_LOOK = 0.995
LONE_MARK_LOG_ODDS = 1.5  # barriers and track come in numbers, so a faint one alone is less likely


@dataclass(frozen=True)
class HexReading:
    tracks: dict[Hex, Piece]
    inked: Barriers
    hidden: frozenset[Hex]
    questions: tuple[Question, ...]


def read_hexes(sheet: Separated, blank: Blank, unseen: Array) -> HexReading:
    """`unseen` marks the hexes that lie outside the picture or could not be located."""
    board = blank.map
    scores = dict(zip(board.region_of, _scores(sheet, blank), strict=True))
    hidden = frozenset(
        at
        for at, out in zip(scores, unseen, strict=True)
        if out or chance(scores[at][outputs.HEX_HIDDEN]) > SUSPECT
    )
    walls = _walls([edge for edge in board.edges if edge not in blank.barriers], scores, hidden)
    inked = frozenset(edge for edge, likely in walls.items() if likely > 0.5)
    tracks, questions = {}, []
    for at in scores:
        if at in board.cities:
            if at in hidden and inked:
                questions.append(
                    Question(str(at), "Something hides this city, and any barrier inked around it.")
                )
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


def _scores(sheet: Separated, blank: Blank) -> Array:
    """Whatever is not plain at first sight is also judged in its three mirror images."""
    patches, pen = hex_patches(sheet, lay_out(blank.map)), sheet.pen
    scores = logits("hex", patches, pen)
    sureness = chance(np.abs(scores))
    sureness[:, outputs.PIECE] = softmax(scores[:, outputs.PIECE]).max(1, keepdims=True)
    sureness[:, outputs.INKED_SIDES][_printed_sides(blank)] = 1
    unsure = np.flatnonzero(sureness.min(1) < SECOND_LOOK)
    if len(unsure):
        flips = ((True, False), (False, True), (True, True))
        views = [patches[unsure, :: -1 if down else 1, :: -1 if across else 1] for across, down in flips]
        for flip, seen in zip(flips, np.split(logits("hex", np.concatenate(views), pen), 3), strict=True):
            pieces, sides = outputs.mirrored(*flip)
            seen[:, outputs.PIECE], seen[:, outputs.INKED_SIDES] = (
                seen[:, pieces],
                seen[:, outputs.INKED_SIDES][:, sides],
            )
            scores[unsure] += seen
        scores[unsure] /= 4
    if not scores[:, outputs.PIECE].argmax(1).any():
        scores[:, outputs.PIECE_CHOICES.index(None)] += LONE_MARK_LOG_ODDS
    return scores


def _piece(at: Hex, scores: Array, hidden: bool) -> tuple[Piece | None, Question | None]:
    chances = softmax(scores[outputs.PIECE])
    ranked = [outputs.PIECE_CHOICES[n] for n in np.argsort(-chances)]
    best, rival = ranked[:2]

    def question(why: str, others: Iterable[Piece | None], otherwise: str) -> Question:
        changes: list[Change] = [partial(Sheet.with_track, at=at, piece=other) for other in others]
        return Question(str(at), f"{why} It was read as {best or 'empty'}.", changes, otherwise)

    if hidden:
        best = best if chances.max() > SURE_PIECE else None
        return best, question(
            "This hex is covered, in glare or out of the picture.", ranked, "With any piece there"
        )
    scribbled, doubled = chance(scores[[outputs.SCRIBBLED, outputs.DOUBLED]])
    if scribbled > max(SUSPECT, doubled):
        return best, question(
            "Track here seems to be scribbled out, or covered.", ranked, "With any piece there"
        )
    if doubled > SUSPECT:
        best = best or rival
        return best, question(
            "There seem to be two pieces here; a hex holds one.", ranked, "With any piece there"
        )
    if chances.max() < SURE_PIECE:
        return best, question("The track here is unclear.", [rival], f"If it is {rival or 'empty'}")
    return best, None


def _walls(edges: list[Edge], scores: dict[Hex, Array], hidden: frozenset[Hex]) -> dict[Edge, float]:
    """Each side's chance of being inked. Both of its hexes see it."""

    def log_odds(edge: Edge) -> float:
        seen_from = [(at, other) for at, other in (edge, edge[::-1]) if at not in hidden]
        views = [scores[at][outputs.INKED_SIDES][at.side_facing(other)] for at, other in seen_from]
        return float(sum(views) / len(views)) if views else -np.inf

    odds = np.array([log_odds(edge) for edge in edges])
    if not (chance(odds) > SECOND_LOOK).any():
        odds -= LONE_MARK_LOG_ODDS
    return dict(zip(edges, chance(odds).tolist(), strict=True))


def _wall_questions(walls: dict[Edge, float], has_printed: bool) -> Iterator[Question]:
    for edge, likely in walls.items():
        switched = [partial(_switched, edge=edge)]
        if likely > 0.5 and (has_printed or likely < SURE_SIDE):
            why = "A barrier seems to be inked here" + ", beside the printed ones" * has_printed
            yield Question(str(edge), f"{why}. It was counted.", switched, "Without it")
        elif 1 - SURE_SIDE < likely <= 0.5:
            yield Question(
                str(edge), "Ink on this side may be a barrier. It was not counted.", switched, "With it"
            )


def _switched(sheet: Sheet, edge: Edge) -> Sheet:
    return replace(sheet, barriers=sheet.barriers ^ {edge})
