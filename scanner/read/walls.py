"""Decide which sides the player inked as barriers."""

from collections.abc import Iterator, Mapping
from math import prod

from steamrollers.messages import DoubtMsg
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import thresholds
from steamrollers.scanner.read.questions import Question
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.templates.board import Barriers
from steamrollers.templates.design import Design
from steamrollers.templates.hexes import Edge, Hex

EVEN = 0.5


def read_walls(
    design: Design, rows: Mapping[Hex, Array], hidden: frozenset[Hex], scribbled: frozenset[Hex]
) -> tuple[Barriers, list[Question]]:
    blank = design.blank
    open_sides = [edge for edge in blank.map.edges if edge not in blank.barriers]
    chances = {edge: _chance(edge, rows, hidden) for edge in open_sides if not hidden.issuperset(edge)}
    inked = frozenset(edge for edge, likely in chances.items() if likely > EVEN)
    # A die's edge or shadow resembles ink. So these count only where the player has inked others.
    by_a_cover = [edge for edge in chances if edge in inked and not hidden.isdisjoint(edge)]
    if len(by_a_cover) == len(inked):
        inked = frozenset()
    in_the_clear = {edge: likely for edge, likely in chances.items() if edge not in by_a_cover}
    questions = list(_questions(in_the_clear, bool(blank.barriers), scribbled))
    whys = dict.fromkeys(by_a_cover, DoubtMsg.EDGE_COUNTED if inked else DoubtMsg.EDGE_NOT_COUNTED)
    whys |= {edge: DoubtMsg.SIDE_HIDDEN for edge in open_sides if inked and edge not in chances}
    questions += [Question(at, DoubtKind.HIDDEN, why, spots=design.layout.edge(at)) for at, why in whys.items()]
    return inked, questions


def _chance(edge: Edge, rows: Mapping[Hex, Array], hidden: frozenset[Hex]) -> float:
    """Both of its hexes see it, and their log-odds are averaged."""
    seen_from = [(at, other) for at, other in (edge, edge[::-1]) if at not in hidden]
    views = [float(rows[at][columns.INKED_SIDES][at.side_facing(other)]) for at, other in seen_from]
    inked, bare = (prod(each) ** (1 / len(views)) for each in (views, [1 - view for view in views]))
    return float(inked / (inked + bare))


def _questions(chances: dict[Edge, float], has_printed: bool, scribbled: frozenset[Hex]) -> Iterator[Question]:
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
