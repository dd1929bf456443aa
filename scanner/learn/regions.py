"""Divide the map by the rules: six joined regions, each with one city and one town."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.learn.borders import Borders
from steamrollers.templates.board import DIE_FACES
from steamrollers.templates.hexes import SIDES, Edge, Hex

PLAINLY_NO_BORDER, PLAIN_BORDER = 0.7, 1.4  # strengths
# Prices, beside that of cutting a side which is plainly no border, which is 1.
MOST_FOR_JOINING = 1.5
BROKEN_REGION = 4.0  # for each further part
TINT_PRICE, HUE_PRICE, MOST_FOR_A_TINT = 1.5, 5.0, 1.5  # for each hex, by its distance from its town's
CITY_HUE_PRICE, CUBE_HUE_PRICE = 1.0, 0.7
GREY_CHROMA = 0.08
# The usual hues of the cities' cubes; the sixth is purple or green. The third is the lighter grey.
CUBE_HUES = {
    1: [(0.45, 0.35, -0.8)],
    2: [(0.8, -0.35, -0.45)],
    5: [(-0.75, 0.1, 0.65)],
    6: [(0.15, -0.75, 0.6), (-0.3, 0.8, -0.5)],
}
ANNEALING_STEPS, FIRST_HEAT, LAST_HEAT = 7000, 3.0, 0.1
MOST_MOVED_TOGETHER = 3  # parts
CLOSE_COST = 1.5  # another division that costs no more than this extra may be the true one
PLAINLY_OTHER_HUE = 0.1  # in logarithms
REGIONS = len(DIE_FACES)


class Regions(NamedTuple):
    of_hex: dict[Hex, int]  # from 1
    doubtful: frozenset[Hex]


def find_regions(borders: Borders, cities: Sequence[Hex], towns: Sequence[Hex]) -> Regions:
    puzzle = _Puzzle(borders, cities, towns)
    labels = _polished(puzzle, _annealed(puzzle))
    number_of = {labels[REGIONS + n]: n + 1 for n in range(REGIONS)}
    of_hex = {at: number_of[label] for part, label in zip(puzzle.parts, labels, strict=True) for at in part}
    doubtful = [*_at_odds(of_hex, borders), *_undecided(puzzle, labels), *_off_colour(puzzle, labels)]
    return Regions(of_hex, frozenset(doubtful))


def _at_odds(of_hex: dict[Hex, int], borders: Borders) -> list[Hex]:
    """The hexes most of whose sides towards their own region look like borders, or the other way about."""
    against: dict[Hex, list[bool]] = defaultdict(list)
    for edge, strength in borders.strengths.items():
        is_border = of_hex[edge.one] != of_hex[edge.other]
        for at in edge:
            against[at].append(strength < PLAINLY_NO_BORDER if is_border else strength > PLAIN_BORDER)
    return [at for at, sides in against.items() if sum(sides) >= min(2, len(sides))]


class _Puzzle:
    """Hexes that plainly belong together are one part. The towns' parts come first, and then the cities.

    A part's label is the number of the town whose region it joins.
    """

    def __init__(self, borders: Borders, cities: Sequence[Hex], towns: Sequence[Hex]) -> None:
        self.parts = _parts(borders, cities, towns)
        part_of = {at: n for n, part in enumerate(self.parts) for at in part}
        self.touching: list[set[int]] = [set() for _ in self.parts]
        self._ties: dict[tuple[int, int], float] = defaultdict(float)
        for at, own in part_of.items():
            for there in map(at.neighbour, SIDES):
                if (other := part_of.get(there, own)) != own:
                    self.touching[own].add(other)
                    if own < other and (edge := Edge.between(at, there)) in borders.strengths:
                        self._ties[own, other] += max(
                            -MOST_FOR_JOINING, min(1, 2 * (1 - borders.strengths[edge]))
                        )
        tints = np.array([np.median([borders.tints[at] for at in part], axis=0) for part in self.parts])
        self.hue_steps = np.ptp(tints[:, None] - tints[:REGIONS], axis=-1)  # from each part to each town
        self._prices = _prices(tints, [len(part) for part in self.parts]).tolist()

    def cost(self, labels: list[int]) -> float:
        cut = sum(tie for (one, other), tie in self._ties.items() if labels[one] != labels[other])
        misfit: float = sum(prices[label] for prices, label in zip(self._prices, labels, strict=True))
        return cut + misfit + BROKEN_REGION * (self._pieces(labels) - REGIONS)

    def _pieces(self, labels: list[int]) -> int:
        left, pieces = set(range(len(labels))), 0
        while left:
            pieces, piece = pieces + 1, [left.pop()]
            for part in piece:
                joined = [other for other in self.touching[part] & left if labels[other] == labels[part]]
                left.difference_update(joined)
                piece += joined
        return pieces


def _parts(borders: Borders, cities: Sequence[Hex], towns: Sequence[Hex]) -> list[set[Hex]]:
    part_of = {at: {at} for at in borders.tints}
    for edge in sorted(borders.strengths, key=borders.strengths.__getitem__):
        merged = part_of[edge.one] | part_of[edge.other]
        is_plain = borders.strengths[edge] < PLAINLY_NO_BORDER
        if is_plain and merged.isdisjoint(cities) and len(merged.intersection(towns)) <= 1:
            part_of.update(dict.fromkeys(merged, merged))
    firsts = [part_of[at] for at in (*towns, *cities)]
    return firsts + [part for at, part in sorted(part_of.items()) if at == min(part) and part not in firsts]


def _prices(tints: Array, sizes: Sequence[int]) -> Array:
    """(parts, labels): how unlike each part is to each town's."""
    steps = tints[:, None] - tints[:REGIONS]
    unlike = (TINT_PRICE * np.abs(steps.mean(-1)) + HUE_PRICE * np.ptp(steps, axis=-1)).clip(0, MOST_FOR_A_TINT)
    prices = unlike * np.array(sizes)[:, None]

    chromas = tints - tints.mean(1, keepdims=True)
    chromas -= np.median(chromas[:REGIONS], axis=0)  # the paper's and the lamp's own colour
    hues = chromas / (np.linalg.norm(chromas, axis=1, keepdims=True) + GREY_CHROMA)
    lightness = tints[:REGIONS].mean(1) - tints[:REGIONS].mean()
    for face in DIE_FACES:
        city, cubes = REGIONS + face - 1, np.array(CUBE_HUES.get(face, [(0, 0, 0)]))
        prices[city] = CITY_HUE_PRICE * np.linalg.norm(hues[city] - hues[:REGIONS], axis=1)
        prices[city] += CUBE_HUE_PRICE * np.linalg.norm(cubes[:, None] - hues[:REGIONS], axis=2).min(0)
        prices[city] += CUBE_HUE_PRICE * {3: -1, 4: 1}.get(face, 0) * lightness
    return np.asarray(prices)


def _annealed(puzzle: _Puzzle) -> list[int]:
    """Simulated annealing: a step gives one part to another town, or lets two cities swap."""
    rng, count = Random(0), len(puzzle.parts)
    labels = [n % REGIONS for n in range(count)]
    cost = puzzle.cost(labels)
    best, least = labels, cost
    for heat in np.geomspace(FIRST_HEAT, LAST_HEAT, ANNEALING_STEPS).tolist():
        tried, part = labels.copy(), rng.randrange(REGIONS, count)
        if part < 2 * REGIONS:
            other = rng.randrange(REGIONS, 2 * REGIONS)
            tried[part], tried[other] = tried[other], tried[part]
        else:
            tried[part] = rng.randrange(REGIONS)
        tried_cost = puzzle.cost(tried)
        if tried_cost <= cost or rng.random() < math.exp((cost - tried_cost) / heat):
            labels, cost = tried, tried_cost
            if cost < least:
                best, least = labels, cost
    return best


def _polished(puzzle: _Puzzle, labels: list[int]) -> list[int]:
    """Annealing moves one part at a time, so it can leave a cape of several with the wrong region."""
    while True:
        best = min([labels, *_rivals(puzzle, labels)], key=puzzle.cost)
        if best is labels:
            return labels
        labels = best


def _undecided(puzzle: _Puzzle, labels: list[int]) -> Iterator[Hex]:
    """The hexes that fit another region nearly as well, as where a shadow turns one grey into the other."""
    close = puzzle.cost(labels) + CLOSE_COST
    for rival in _rivals(puzzle, labels):
        if puzzle.cost(rival) < close:
            for part, label, other in zip(puzzle.parts, labels, rival, strict=True):
                if label != other:
                    yield from part


def _off_colour(puzzle: _Puzzle, labels: list[int]) -> Iterator[Hex]:
    """The hexes with the hue of the region beside theirs. A hard shadow's edge can pass for a border."""
    for part in range(2 * REGIONS, len(labels)):
        steps, beside = puzzle.hue_steps[part], [labels[other] for other in puzzle.touching[part]]
        if (steps[labels[part]] - steps[beside] > PLAINLY_OTHER_HUE).any():
            yield from puzzle.parts[part]


def _rivals(puzzle: _Puzzle, labels: list[int]) -> Iterator[list[int]]:
    """Each way to give a few joined parts of one region, with no town or city, to a region that they touch."""
    free = set(range(2 * REGIONS, len(labels)))
    groups = {frozenset([part]) for part in free}
    for _ in range(MOST_MOVED_TOGETHER - 1):
        groups |= {
            group | {other}
            for group in groups
            for part in group
            for other in puzzle.touching[part] & free
            if labels[other] == labels[part]
        }
    for group in sorted(groups, key=sorted):
        beside = {labels[other] for part in group for other in puzzle.touching[part]}
        for label in sorted(beside - {labels[min(group)]}):
            yield [label if part in group else own for part, own in enumerate(labels)]
