"""A whole network, planned before the first piece is laid."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from random import Random

from steamrollers.bots.plans import Plan, plans_for
from steamrollers.templates.board import DIE_FACES, Barriers, Map
from steamrollers.templates.hexes import Hex

FULL_POWER = 6
DRAFTS = 30


def joined(plans: Sequence[Plan]) -> list[Plan]:
    """Take each link that joins something new and needs no hex twice. Five join all the cities."""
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
    """The cheapest of some drafts in which, as far as can be, a full engine gets from any city to any other."""
    rng, plans = Random(0), plans_for(board, barriers)

    def draft() -> list[Plan]:
        liking, town_cost = {plan.cities: rng.uniform(0, 3) for plan in plans}, rng.uniform(-0.5, 1.5)
        return joined(sorted(plans, key=lambda p: len(p.pieces) + liking[p.cities] + town_cost * p.towns))

    return tuple(min((draft() for _ in range(DRAFTS)), key=_faults))


def _faults(network: list[Plan]) -> tuple[int, int]:
    distance = {(a, b): 0 if a == b else 99 for a, b in product(DIE_FACES, repeat=2)}
    for plan in network:
        distance[plan.cities] = distance[plan.cities[::-1]] = 1 + plan.towns
    for by, a, b in product(DIE_FACES, repeat=3):
        distance[a, b] = min(distance[a, b], distance[a, by] + distance[by, b])
    too_far = sum(far > FULL_POWER for far in distance.values())
    return too_far, sum(len(plan.pieces) - plan.towns for plan in network)
