"""Route planning: the short links that could be built on a map, and whole networks of them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, islice, pairwise, product
from operator import itemgetter
from random import Random
from typing import NamedTuple, TypeVar

from steamrollers.templates.board import DIE_FACES, Barriers, Map
from steamrollers.templates.hexes import SIDES, Edge, Hex, Piece, Side

MAX_DETOUR = 2  # pieces beyond the fewest that join two cities
MAX_PATHS = 60  # for each pair of cities and each length
MIN_PIECE_LIMIT = 5

City = TypeVar("City")
Cost = TypeVar("Cost", int, float)
Exits = dict[Hex, list[tuple[Side, Hex]]]
FULL_POWER = 6
BACKBONE_TRIES = 30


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
    longest = max(MIN_PIECE_LIMIT, max(spanning_tree_costs(fewest), default=0) + 1)
    return tuple(
        _plan(board, path)
        for (start, goal), least in fewest.items()
        for count in range(least, min(least + MAX_DETOUR, longest) + 1)
        for path in islice(_paths([(Side.N, start)], count + 1, exits, steps[goal], board), MAX_PATHS)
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


def spanning_tree_costs(costs: Mapping[tuple[City, City], Cost]) -> Iterator[Cost]:
    """The edge costs of a minimum spanning forest, cheapest first."""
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
    steps = pairwise(path[1:])
    pieces = tuple((at, Piece.joining(heading.opposite, onward)) for (heading, at), (onward, _) in steps)
    edges = frozenset(Edge.between(here, there) for (_, here), (_, there) in pairwise(path))
    cities = board.cities[path[0][1]], board.cities[path[-1][1]]
    hexes = frozenset(at for at, _ in pieces)
    return Plan(cities, pieces, len(hexes & board.towns.keys()), edges, hexes)


def spanning_links(plans: Sequence[Plan]) -> list[Plan]:
    """Kruskal's algorithm, skipping links that share a hex with one taken. Five join all the cities."""
    groups, used, taken = {city: {city} for city in DIE_FACES}, set[Hex](), list[Plan]()
    for plan in plans:
        one, other = plan.cities
        if other not in groups[one] and used.isdisjoint(plan.hexes):
            taken.append(plan)
            used |= plan.hexes
            group = groups[one] | groups[other]
            groups.update(dict.fromkeys(group, group))
    return taken


@lru_cache(maxsize=16)
def backbone(board: Map, barriers: Barriers) -> tuple[Plan, ...]:
    """The cheapest of several random spanning trees, preferring those that a full engine can cross."""
    rng, plans = Random(0), plans_for(board, barriers)

    def draft() -> list[Plan]:
        jitter, town_cost = {plan.cities: rng.uniform(0, 3) for plan in plans}, rng.uniform(-0.5, 1.5)
        ranked = sorted(plans, key=lambda p: len(p.pieces) + jitter[p.cities] + town_cost * p.towns)
        return spanning_links(ranked)

    return tuple(min((draft() for _ in range(BACKBONE_TRIES)), key=_network_cost))


def _network_cost(network: list[Plan]) -> tuple[int, int]:
    distance = {(a, b): 0 if a == b else 99 for a, b in product(DIE_FACES, repeat=2)}
    for plan in network:
        distance[plan.cities] = distance[plan.cities[::-1]] = 1 + plan.towns
    for by, a, b in product(DIE_FACES, repeat=3):
        distance[a, b] = min(distance[a, b], distance[a, by] + distance[by, b])
    too_far = sum(far > FULL_POWER for far in distance.values())
    return too_far, sum(len(plan.pieces) - plan.towns for plan in network)
