"""Measure how hard a barrier set is, and generate new sets as hard as a difficulty's own.

Hardness is the number of pieces that barriers add to the cheapest network joining all six cities. A link
costs its pieces, a little less for each town on it and for each equally short alternative. Of the measures
tried, this one follows the bots' points a round most closely.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import combinations
from math import log
from operator import or_
from random import Random
from statistics import fmean

from steamrollers.bots.plans import plans_for, spanning_links, spanning_tree_costs
from steamrollers.exceptions import OptionError, quoted
from steamrollers.messages import OptionMsg
from steamrollers.templates.board import DIE_FACES, Barriers, Map
from steamrollers.templates.hexes import Edge, Hex

DISCOUNT_PER_PIECE = 0.05
TOWN_WEIGHT = 2
DEFAULT_HARDNESS = {"medium": 1.2, "hard": 3.8}  # that of `classic`, for maps without tables
TOLERANCE = 0.2
BARRIERS_PER_HEX = {"medium": (0.2, 0.33), "hard": (0.43, 0.7)}  # the preferred minimum, and the maximum
MIN_OPEN_SIDES = 2
MAX_TRIES = 120


class HardnessModel:
    """Holds the open map's links as a bitset, so that trying a barrier is cheap."""

    def __init__(self, board: Map) -> None:
        plans = plans_for(board, frozenset())
        self._shortest_first = sorted(plans, key=lambda plan: (len(plan.pieces), plan.towns))
        self.blocks: dict[Edge, int] = defaultdict(int)
        self._pairs: dict[tuple[int, int], dict[float, int]] = defaultdict(lambda: defaultdict(int))
        for n, plan in enumerate(plans):
            value = (1 + TOWN_WEIGHT * plan.towns) * DISCOUNT_PER_PIECE ** len(plan.pieces)
            self._pairs[plan.cities][value] |= 1 << n
            for edge in plan.edges:
                self.blocks[edge] |= 1 << n
        self._towns = []
        for town in board.towns:
            lengths = {n: len(plan.pieces) for n, plan in enumerate(plans) if town in plan.hexes}
            if lengths:
                shortest = min(lengths.values())
                self._towns.append(sum(1 << n for n, length in lengths.items() if length <= shortest + 1))
        self._open = self._cost(0)

    def blocked(self, barriers: Barriers) -> int:
        return reduce(or_, (self.blocks[edge] for edge in barriers), 0)

    def hardness(self, blocked: int) -> float:
        return self._cost(blocked) - self._open

    def spares_towns(self, blocked: int) -> bool:
        """Every town is still on a link at most one piece longer than before."""
        return all(links & ~blocked for links in self._towns)

    def leaves_a_network(self, barriers: Barriers) -> bool:
        """One sheet can hold links that join all six cities at once, with no hex wanted twice."""
        left = [plan for plan in self._shortest_first if barriers.isdisjoint(plan.edges)]
        return len(spanning_links(left)) == len(DIE_FACES) - 1

    def has_no_bottleneck(self, barriers: Barriers) -> bool:
        """No single piece, laid the wrong way, could split the cities for the rest of the game."""
        needed: dict[tuple[int, int], frozenset[Hex]] = {}  # by every link between two cities
        for plan in self._shortest_first:
            if barriers.isdisjoint(plan.edges):
                needed[plan.cities] = needed.get(plan.cities, plan.hexes) & plan.hexes
        parts = (part for size in (1, 2, 3) for part in combinations(DIE_FACES, size))
        crossings = ([on for (a, b), on in needed.items() if (a in part) != (b in part)] for part in parts)
        return all(ways and not frozenset.intersection(*ways) for ways in crossings)

    def _cost(self, blocked: int) -> float:
        free, costs = ~blocked, {}
        for cities, links in self._pairs.items():
            longer = min(links) * DISCOUNT_PER_PIECE  # stands for all detours longer than those listed
            listed = sum([weight * (bits & free).bit_count() for weight, bits in links.items()])
            costs[cities] = log(longer + listed, DISCOUNT_PER_PIECE)
        return sum(spanning_tree_costs(costs))


_model_for = lru_cache(maxsize=4)(HardnessModel)


def hardness(board: Map, barriers: Barriers) -> float:
    model = _model_for(board)
    return model.hardness(model.blocked(barriers))


def target_hardness(board: Map, difficulty: str) -> float:
    if sets := board.tables.get(difficulty):
        return fmean(hardness(board, barriers) for barriers in sets)
    return DEFAULT_HARDNESS[difficulty]


def invent(board: Map, difficulty: str, rng: Random) -> Barriers:
    """Medium scatters short walls anywhere; hard builds long ones along the borders of regions."""
    target, model = target_hardness(board, difficulty), _model_for(board)
    fewest, most = (share * len(board.region_of) for share in BARRIERS_PER_HEX[difficulty])
    for attempt in range(MAX_TRIES):
        in_style = attempt < MAX_TRIES / 2  # after that, only the hardness matters
        walls = _walls(board, difficulty == "hard" and in_style, rng)
        barriers = _add_barriers(board, walls, target, fewest, most if in_style else len(board.edges), in_style)
        if abs(hardness(board, barriers) - target) > TOLERANCE or not model.leaves_a_network(barriers):
            continue
        if not in_style or model.has_no_bottleneck(barriers):
            return barriers
    raise OptionError(OptionMsg.MAP_TOO_NARROW(name=quoted(board.name), level=difficulty))


def _add_barriers(
    board: Map, walls: Iterator[Edge], target: float, fewest: float, most: float, gently: bool
) -> Barriers:
    model, blocked, reached = _model_for(board), 0, 0.0
    barriers: set[Edge] = set()
    spare = {at: len(near) - MIN_OPEN_SIDES for at, near in board.neighbours.items()}
    for edge in walls:
        if len(barriers) >= (fewest if reached >= target - TOLERANCE else most):
            break
        trial = blocked | model.blocks[edge]
        if gently and not (spare[edge.one] > 0 and spare[edge.other] > 0 and model.spares_towns(trial)):
            continue
        if (harder := model.hardness(trial)) <= target + TOLERANCE:
            barriers.add(edge)
            blocked, reached = trial, harder
            for at in edge:
                spare[at] -= 1
    return frozenset(barriers)


def _walls(board: Map, on_borders: bool, rng: Random) -> Iterator[Edge]:
    """Edges in runs that join end to end."""
    region = board.region_of
    sites = dict.fromkeys(e for e in board.edges if not on_borders or region[e.one] != region[e.other])
    for start in rng.sample(list(sites), len(sites)):
        edge, behind = start, None
        for _ in range(rng.randint(3, 6) if on_borders else rng.randint(1, 2)):
            if edge not in sites:
                break
            del sites[edge]
            yield edge
            onward = [step for step in _continuations(board, edge, behind) if step[0] in sites]
            if not onward:
                break
            edge, behind = rng.choice(onward)


def _continuations(board: Map, edge: Edge, behind: Hex | None) -> Iterator[tuple[Edge, Hex]]:
    """An edge's end is where a third hex meets its two. Each next edge comes with the hex at its near end."""
    for third in board.neighbours[edge.one]:
        if third != behind and third in board.neighbours[edge.other]:
            yield Edge.between(edge.one, third), edge.other
            yield Edge.between(edge.other, third), edge.one
