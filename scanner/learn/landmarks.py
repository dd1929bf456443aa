"""Decide from a survey which cells make the map, its six cities and six towns, and its printed barriers."""

from collections.abc import Collection, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.learn.survey import Survey, thresholds
from steamrollers.scanner.learn.window import FIRST_CITY, OFF_MAP, PLAIN, TOWN
from steamrollers.templates.board import DIE_FACES, Barriers
from steamrollers.templates.hexes import Hex, connected_components, with_neighbours

FINALISTS = 8  # for the six cities
TOUCHING_COST = 20.0  # in log-odds; no map has cities that touch
MIN_BARRIERS = 3  # a pad has a set of them or none, and artwork may resemble one or two


class Outline(NamedTuple):
    hexes: list[Hex]
    doubtful: list[Hex]  # whether on the map or not


def find_outline(seen: Survey) -> Outline:
    on_the_map = {at: np.logaddexp.reduce(kinds[PLAIN:]) - kinds[OFF_MAP] for at, kinds in seen.kinds.items()}
    hexes = next(iter(connected_components(at for at, odds in on_the_map.items() if odds > 0)), set())
    # A cell beyond the survey may be a hex too.
    doubtful = (at for at in with_neighbours(hexes) if abs(on_the_map.get(at, 0)) < thresholds().sure_hex)
    return Outline(sorted(hexes), sorted(doubtful))


class Landmarks(NamedTuple):
    cities: list[Hex]  # in the order of their numbers
    towns: list[Hex]
    doubtful_cities: list[Hex]
    doubtful_towns: list[Hex]


def find_landmarks(seen: Survey, hexes: Sequence[Hex]) -> Landmarks:
    kinds, count = np.array([seen.kinds[at] for at in hexes]), len(DIE_FACES)
    faces = kinds[:, FIRST_CITY:] - np.logaddexp.reduce(kinds[:, :FIRST_CITY], axis=1, keepdims=True)
    finalists = np.argsort(-faces.max(1))[:FINALISTS]
    orders = np.array(list(permutations(finalists, count)))
    sums = faces[orders, np.arange(count)].sum(1)
    for one, other in combinations(finalists, 2):
        if hexes[one].side_facing(hexes[other]) is not None:
            sums -= TOUCHING_COST * ((orders == one).any(1) & (orders == other).any(1))
    best = orders[sums.argmax()]
    margins = np.array([sums.max() - sums[is_other].max() for is_other in (orders != best).T])
    # The best of a bad lot is no sure city either.
    is_unsure = (margins < thresholds().sure_city) | (faces[best].max(1) < 0)

    signs = kinds[:, TOWN] - np.logaddexp(kinds[:, PLAIN], kinds[:, OFF_MAP])
    ranked = [n for n in np.argsort(-signs) if n not in best]
    towns, runner_up = ranked[:count], signs[ranked[count]]
    unsure_towns = [n for n in towns if signs[n] < max(0, runner_up + thresholds().sure_town)]
    return Landmarks(*([hexes[n] for n in some] for some in (best, towns, best[is_unsure], unsure_towns)))


class PrintedBarriers(NamedTuple):
    counted: Barriers
    doubtful: Barriers  # and not counted


def find_barriers(seen: Survey, hexes: Collection[Hex]) -> PrintedBarriers:
    odds = {edge: own for edge, own in seen.barriers.items() if edge.one in hexes and edge.other in hexes}
    limits = thresholds()
    has_a_set = sum(own > limits.sure_barrier for own in odds.values()) >= MIN_BARRIERS
    counted = frozenset(edge for edge in odds if has_a_set and odds[edge] > 0)
    return PrintedBarriers(
        counted, frozenset(edge for edge in odds if odds[edge] > limits.possible_barrier) - counted
    )
