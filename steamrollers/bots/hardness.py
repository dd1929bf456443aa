"""How hard a barrier set is: the pieces that it adds to the cheapest network joining all six cities.

A link's cost is its pieces, a little less for each town on it and for each equally short alternative. Of
the measures tried, this one follows the bots' points a round most closely.
"""

from collections import defaultdict
from functools import lru_cache, reduce
from itertools import combinations
from math import log
from operator import or_

from steamrollers.bots.backbone import joined
from steamrollers.bots.plans import cheapest_network, plans_for
from steamrollers.templates.board import DIE_FACES, Barriers, Map
from steamrollers.templates.hexes import Edge, Hex

WORTH_KEPT_A_PIECE = 0.05
WORTH_OF_A_TOWN = 2


class Gauge:
    """The open map's links as bits of one number, so that trying a barrier is cheap."""

    def __init__(self, board: Map) -> None:
        plans = plans_for(board, frozenset())
        self._shortest_first = sorted(plans, key=lambda plan: (len(plan.pieces), plan.towns))
        self.blocks: dict[Edge, int] = defaultdict(int)
        self._pairs: dict[tuple[int, int], dict[float, int]] = defaultdict(lambda: defaultdict(int))
        for n, plan in enumerate(plans):
            worth = (1 + WORTH_OF_A_TOWN * plan.towns) * WORTH_KEPT_A_PIECE ** len(plan.pieces)
            self._pairs[plan.cities][worth] |= 1 << n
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
        return len(joined(left)) == len(DIE_FACES) - 1

    def has_no_bottleneck(self, barriers: Barriers) -> bool:
        """No single piece, laid the wrong way, could split the cities for the rest of the game."""
        needed: dict[tuple[int, int], frozenset[Hex]] = {}  # by every link between two cities
        for plan in self._shortest_first:
            if barriers.isdisjoint(plan.edges):
                needed[plan.cities] = needed.get(plan.cities, plan.hexes) & plan.hexes
        parts = (part for size in (1, 2, 3) for part in combinations(DIE_FACES, size))
        crossings = (
            [hexes for (a, b), hexes in needed.items() if (a in part) != (b in part)] for part in parts
        )
        return all(ways and not frozenset.intersection(*ways) for ways in crossings)

    def _cost(self, blocked: int) -> float:
        free, costs = ~blocked, {}
        for cities, links in self._pairs.items():
            longer = min(links) * WORTH_KEPT_A_PIECE  # some way round that is too long to be listed
            costs[cities] = log(
                longer + sum([w * (bits & free).bit_count() for w, bits in links.items()]), WORTH_KEPT_A_PIECE
            )
        return sum(cheapest_network(costs))


gauge_for = lru_cache(maxsize=4)(Gauge)


def hardness(board: Map, barriers: Barriers) -> float:
    gauge = gauge_for(board)
    return gauge.hardness(gauge.blocked(barriers))
