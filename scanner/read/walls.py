"""Decide which sides the player inked as barriers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from steamrollers.messages import DoubtMsg
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.networks import sigmoid
from steamrollers.scanner.read.questions import Question
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.templates.board import Barriers
from steamrollers.templates.design import Design
from steamrollers.templates.hexes import SIDES, Edge, Hex

SURE_SIDE, EVEN, PLAIN_BARRIER = 0.9, 0.5, 0.995  # probabilities
LONE_BARRIER_LOG_ODDS = 2.0  # barriers come in numbers, so a faint one alone is less likely


@dataclass(frozen=True)
class WallReading:
    inked: Barriers
    questions: tuple[Question, ...]


def read_walls(
    design: Design, scores: Mapping[Hex, Array], hidden: frozenset[Hex], scribbled: frozenset[Hex]
) -> WallReading:
    blank = design.blank
    open_sides = [edge for edge in blank.map.edges if edge not in blank.barriers]
    chances = _chances([edge for edge in open_sides if not hidden.issuperset(edge)], scores, hidden)
    inked = frozenset(edge for edge, likely in chances.items() if likely > EVEN)
    # A die's edge or shadow resembles ink. So these count only where the player has inked others.
    by_a_cover = [edge for edge in chances if edge in inked and not hidden.isdisjoint(edge)]
    if len(by_a_cover) == len(inked):
        inked = frozenset()
    in_the_clear = {edge: likely for edge, likely in chances.items() if edge not in by_a_cover}
    sure = PLAIN_BARRIER if _has_inked_rim(scores) else SURE_SIDE
    questions = list(_questions(in_the_clear, sure, bool(blank.barriers), scribbled))
    for edge in by_a_cover:
        why = DoubtMsg.EDGE_COUNTED if inked else DoubtMsg.EDGE_NOT_COUNTED
        questions.append(Question(edge, DoubtKind.HIDDEN, why, spots=design.layout.edge(edge)))
    for edge in open_sides if inked else ():
        if edge not in chances:
            why = DoubtMsg.SIDE_HIDDEN
            questions.append(Question(edge, DoubtKind.HIDDEN, why, spots=design.layout.edge(edge)))
    return WallReading(inked, tuple(questions))


def _chances(edges: list[Edge], scores: Mapping[Hex, Array], hidden: frozenset[Hex]) -> dict[Edge, float]:
    """Each side's chance of being inked. Both of its hexes see it."""

    def log_odds(edge: Edge) -> float:
        seen_from = [(at, other) for at, other in (edge, edge[::-1]) if at not in hidden]
        views = [scores[at][columns.INKED_SIDES][at.side_facing(other)] for at, other in seen_from]
        return float(sum(views) / len(views))

    odds = np.array([log_odds(edge) for edge in edges])
    if not (sigmoid(odds) > PLAIN_BARRIER).any():
        odds -= LONE_BARRIER_LOG_ODDS
    return dict(zip(edges, sigmoid(odds).tolist(), strict=True))


def _has_inked_rim(scores: Mapping[Hex, Array]) -> bool:
    """No barrier lies there, so something else passes for one, such as traces of a learnt pad's lines."""
    rim = ((at, side) for at in scores for side in SIDES if at.neighbour(side) not in scores)
    return any(scores[at][columns.INKED_SIDES][side] > 0 for at, side in rim)


def _questions(
    chances: dict[Edge, float], sure: float, has_printed: bool, scribbled: frozenset[Hex]
) -> Iterator[Question]:
    for edge, likely in chances.items():
        if likely > EVEN and has_printed:
            yield Question(edge, DoubtKind.INKED, DoubtMsg.EXTRA_BARRIER)
        elif EVEN < likely < sure:
            yield Question(edge, DoubtKind.UNCLEAR, DoubtMsg.BARRIER_LIKELY)
        elif likely > EVEN and not scribbled.isdisjoint(edge):
            yield Question(edge, DoubtKind.UNCLEAR, DoubtMsg.BARRIER_BY_SCRIBBLE)
        elif 1 - SURE_SIDE < likely <= EVEN:
            yield Question(edge, DoubtKind.UNCLEAR, DoubtMsg.BARRIER_UNLIKELY)
