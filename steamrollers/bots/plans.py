"""The links that could be built on a map: the short ones and their near alternatives."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import combinations, islice, pairwise
from operator import itemgetter
from typing import NamedTuple, TypeVar

from steamrollers.templates.board import Barriers, Map
from steamrollers.templates.hexes import SIDES, Edge, Hex, Piece, Side

MOST_DETOUR = 2  # pieces beyond the fewest that join two cities
MOST_PATHS = 60  # for each pair of cities and each length
USUAL_PIECES = 5

City = TypeVar("City")
Cost = TypeVar("Cost", int, float)
Exits = dict[Hex, list[tuple[Side, Hex]]]


class Plan(NamedTuple):
    cities: tuple[int, int]
    pieces: tuple[tuple[Hex, Piece], ...]
    towns: int
    edges: frozenset[Edge]
    hexes: frozenset[Hex]


@lru_cache(maxsize=16)
def plans_for(board: Map, barriers: Barriers) -> tuple[Plan, ...]:
    return find_plans(board, barriers)


def find_plans(board: Map, barriers: Barriers, taken: Collection[Hex] = ()) -> tuple[Plan, ...]:
    free = {at for at in board.region_of if at not in taken}
    exits = {
        at: [(s, to) for s in SIDES if (to := at.neighbour(s)) in free and Edge.between(at, to) not in barriers]
        for at in free
    }
    steps = {city: _steps_to(city, exits, board) for city in board.cities}
    fewest = {(a, b): steps[b][a] - 1 for a, b in combinations(board.cities, 2) if a in steps[b]}
    longest = max(USUAL_PIECES, max(cheapest_network(fewest), default=0) + 1)
    return tuple(
        _plan(board, path)
        for (start, goal), least in fewest.items()
        for count in range(least, min(least + MOST_DETOUR, longest) + 1)
        for path in islice(_paths([(Side.N, start)], count + 1, exits, steps[goal], board), MOST_PATHS)
    )


def _steps_to(goal: Hex, exits: Exits, board: Map) -> dict[Hex, int]:
    """Breadth first, and through no other city."""
    steps, frontier = {goal: 0}, [goal]
    for at in frontier:
        for _, there in exits[at]:
            if there not in steps:
                steps[there] = steps[at] + 1
                if there not in board.cities:
                    frontier.append(there)
    return steps


def cheapest_network(costs: Mapping[tuple[City, City], Cost]) -> Iterator[Cost]:
    """The costs of the links that join all that can be joined, cheapest first."""
    groups = {city: {city} for pair in costs for city in pair}
    for (one, other), cost in sorted(costs.items(), key=itemgetter(1)):
        if other not in groups[one]:
            joined = groups[one] | groups[other]
            groups.update(dict.fromkeys(joined, joined))
            yield cost


def _paths(
    path: list[tuple[Side, Hex]], left: int, exits: Exits, steps: dict[Hex, int], board: Map
) -> Iterator[list[tuple[Side, Hex]]]:
    """Every way to finish `path` in exactly `left` steps. Each entry is a hex and the heading into it."""
    for step in exits[path[-1][1]]:
        there = step[1]
        if steps.get(there, left) >= left:
            continue
        if left == 1:
            yield [*path, step]
        elif there not in board.cities and all(there != at for _, at in path):
            yield from _paths([*path, step], left - 1, exits, steps, board)


def _plan(board: Map, path: list[tuple[Side, Hex]]) -> Plan:
    pieces = tuple(
        (at, Piece.joining(heading.opposite, onward)) for (heading, at), (onward, _) in pairwise(path[1:])
    )
    edges = frozenset(Edge.between(here, there) for (_, here), (_, there) in pairwise(path))
    cities = board.cities[path[0][1]], board.cities[path[-1][1]]
    hexes = frozenset(at for at, _ in pieces)
    return Plan(cities, pieces, len(hexes & board.towns.keys()), edges, hexes)
