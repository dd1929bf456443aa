"""Segment the map into six connected regions, each with one city and one town.

Each hex side is scored as a border by tint, pattern and line weight; simulated annealing labels the hexes.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import compress
from random import Random
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.learn.lattice import ACROSS_UNITS, LogImage, centres_of
from steamrollers.templates.board import DIE_FACES
from steamrollers.templates.hexes import SIDES, Edge, Hex
from steamrollers.templates.learnt_pad import HEX_RADIUS

TINT_RADII, CITY_TINT_RADII = np.linspace(0.35, 0.7, 8), np.linspace(0.7, 0.78, 3)
BESIDE_THE_LINE_UNITS = 1.5
PATTERN_RADII, PATTERN_STEP_UNITS = (0.33, 0.62), 0.25
# Most sides lie within a region, so a low quantile estimates each cue's noise. Its threshold is a multiple of
# that, plus a floor.
NOISE_QUANTILE = 0.4
CUE_THRESHOLDS = {"tint": (3.0, 0.03), "hue": (3.0, 0.025), "pattern": (4.0, 0.02), "line": (1.5, 0.06)}
_BESIDE = np.abs(ACROSS_UNITS) > BESIDE_THE_LINE_UNITS
CLEAR_NON_BORDER, CLEAR_BORDER = 0.7, 1.4  # strengths
# Costs. Cutting a side that is clearly no border costs 1.
MAX_JOIN_COST = 1.5
SPLIT_COST = 4.0  # for each further part
TINT_COST, HUE_COST, MAX_TINT_COST = 1.5, 5.0, 1.5  # for each hex, by its distance from its town's
CITY_HUE_COST, CUBE_HUE_COST = 1.0, 0.7
GREY_CHROMA = 0.08
# The usual hues of the cities' cubes; the sixth is purple or green. The third is the lighter grey.
CUBE_HUES = {
    1: [(0.45, 0.35, -0.8)],
    2: [(0.8, -0.35, -0.45)],
    5: [(-0.75, 0.1, 0.65)],
    6: [(0.15, -0.75, 0.6), (-0.3, 0.8, -0.5)],
}
ANNEALING_STEPS, START_TEMPERATURE, END_TEMPERATURE = 7000, 3.0, 0.1
MAX_MOVED_TOGETHER = 3  # parts
CLOSE_COST = 1.5  # a labelling within this of the best may be the true one
CLEAR_HUE_STEP = 0.1  # in logarithms
REGIONS = len(DIE_FACES)


class Borders(NamedTuple):
    strengths: dict[Edge, float]  # above 1, a side is likely a border; absent without evidence
    tints: dict[Hex, Array]  # in logarithms


def find_borders(image: LogImage, hexes: Sequence[Hex], cities: Collection[Hex]) -> Borders:
    centres, numbers = centres_of(hexes), {at: n for n, at in enumerate(hexes)}
    tints = np.median(image.rings(centres, TINT_RADII), axis=(1, 2))
    is_city = np.array([at in cities for at in hexes])
    tints[is_city] = np.median(image.rings(centres[is_city], CITY_TINT_RADII), axis=(1, 2))
    patterns = _patterns(image, centres)

    edges, cues = [], []
    for side in SIDES[1:4]:
        for at, strip in zip(hexes, image.across(centres, side), strict=True):
            if (there := at.neighbour(side)) in numbers:
                one, other = numbers[at], numbers[there]
                edges.append(Edge.between(at, there))
                cues.append(_cues(strip, tints[other] - tints[one], patterns[other] - patterns[one]))
    values, is_plain = np.array(cues), np.array([not any(at in cities for at in edge) for edge in edges])
    multiples, floors = np.array(list(CUE_THRESHOLDS.values())).T
    scaled = values / (multiples * np.quantile(values[is_plain], NOISE_QUANTILE, axis=0) + floors)

    # A city has its own tint, so only line weight counts there, and only if this pad draws borders.
    by_line, by_the_rest = scaled[:, -1], scaled[:, :-1].max(1)
    has_lines = (by_line[is_plain] > 1).mean() > 0.15
    strengths = np.where(is_plain, np.maximum(by_the_rest, by_line), by_line)
    if has_lines:  # a shadow's edge or a stain draws no border
        strengths = np.where(is_plain, np.sqrt(strengths * by_line.clip(0.4)), by_line)
    known = dict(compress(zip(edges, strengths.tolist(), strict=True), is_plain | has_lines))
    return Borders(known, dict(zip(hexes, tints, strict=True)))


def _cues(strip: Array, tint_step: Array, pattern_step: Array) -> list[float]:
    """In the order of `CUE_THRESHOLDS`. A tint, unlike a shadow, differs both at the line and hex to hex."""
    inside = np.median(strip[_BESIDE & (ACROSS_UNITS < 0)], axis=(0, 1))
    outside = np.median(strip[_BESIDE & (ACROSS_UNITS > 0)], axis=(0, 1))
    local_step = outside - inside
    profile = strip.mean((1, 2))
    low, high = sorted([inside.mean(), outside.mean()])
    line = np.abs(profile - profile.clip(low, high))[~_BESIDE].sum() * (ACROSS_UNITS[1] - ACROSS_UNITS[0])
    return [
        min(np.abs(local_step).max(), np.abs(tint_step).max()),
        min(np.ptp(local_step), np.ptp(tint_step)),
        np.abs(pattern_step).max(),
        line,
    ]


def _patterns(image: LogImage, centres: Array) -> Array:
    """(hexes, 4): how much each changes in four directions. Hatching fills a hex, as an icon does not."""
    steps = np.arange(-1, 1, PATTERN_STEP_UNITS / HEX_RADIUS)
    points = np.stack(np.meshgrid(steps, steps), -1)
    inner, outer = PATTERN_RADII
    ring = HEX_RADIUS * points[(inner < np.hypot(*points.T)) & (np.hypot(*points.T) < outer)]
    spots = centres[:, None] + ring
    changes = []
    for angle in np.radians([0, 45, 90, 135]):
        step = 2 * PATTERN_STEP_UNITS * np.array([np.cos(angle), np.sin(angle)])
        change = np.abs(image.colours(spots + step / 2) - image.colours(spots - step / 2)).mean(-1)
        quarters = [np.quantile(change[:, (ring > 0) @ [1, 2] == n], 0.8, axis=1) for n in range(4)]
        changes.append(np.min(quarters, axis=0))
    return np.stack(changes, 1)


class Regions(NamedTuple):
    of_hex: dict[Hex, int]  # from 1
    doubtful: frozenset[Hex]


def find_regions(borders: Borders, cities: Sequence[Hex], towns: Sequence[Hex]) -> Regions:
    problem = _Labelling(borders, cities, towns)
    labels = _hill_climb(problem, _anneal(problem))
    number_of = {labels[REGIONS + n]: n + 1 for n in range(REGIONS)}
    of_hex = {at: number_of[label] for part, label in zip(problem.parts, labels, strict=True) for at in part}
    doubtful = [*_contradicted(of_hex, borders), *_ambiguous(problem, labels), *_off_colour(problem, labels)]
    return Regions(of_hex, frozenset(doubtful))


def _contradicted(of_hex: dict[Hex, int], borders: Borders) -> list[Hex]:
    """Hexes whose sides' border strengths contradict the labelling."""
    against: dict[Hex, list[bool]] = defaultdict(list)
    for edge, strength in borders.strengths.items():
        is_border = of_hex[edge.one] != of_hex[edge.other]
        for at in edge:
            against[at].append(strength < CLEAR_NON_BORDER if is_border else strength > CLEAR_BORDER)
    return [at for at, sides in against.items() if sum(sides) >= min(2, len(sides))]


class _Labelling:
    """Hexes that clearly belong together form one part. The towns' parts come first, then the cities'.

    A part's label is the number of the town whose region it joins.
    """

    def __init__(self, borders: Borders, cities: Sequence[Hex], towns: Sequence[Hex]) -> None:
        self.parts = _parts(borders, cities, towns)
        part_of = {at: n for n, part in enumerate(self.parts) for at in part}
        self.touching: list[set[int]] = [set() for _ in self.parts]
        self._cut_costs: dict[tuple[int, int], float] = defaultdict(float)
        for at, own in part_of.items():
            for there in map(at.neighbour, SIDES):
                if (other := part_of.get(there, own)) != own:
                    self.touching[own].add(other)
                    if own < other and (edge := Edge.between(at, there)) in borders.strengths:
                        cost = 2 * (1 - borders.strengths[edge])
                        self._cut_costs[own, other] += max(-MAX_JOIN_COST, min(1, cost))
        tints = np.array([np.median([borders.tints[at] for at in part], axis=0) for part in self.parts])
        self.hue_steps = np.ptp(tints[:, None] - tints[:REGIONS], axis=-1)  # from each part to each town
        self._label_costs = _label_costs(tints, [len(part) for part in self.parts]).tolist()

    def cost(self, labels: list[int]) -> float:
        cut = sum(tie for (one, other), tie in self._cut_costs.items() if labels[one] != labels[other])
        misfit: float = sum(costs[label] for costs, label in zip(self._label_costs, labels, strict=True))
        return cut + misfit + SPLIT_COST * (self._pieces(labels) - REGIONS)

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
        is_plain = borders.strengths[edge] < CLEAR_NON_BORDER
        if is_plain and merged.isdisjoint(cities) and len(merged.intersection(towns)) <= 1:
            part_of.update(dict.fromkeys(merged, merged))
    firsts = [part_of[at] for at in (*towns, *cities)]
    return firsts + [part for at, part in sorted(part_of.items()) if at == min(part) and part not in firsts]


def _label_costs(tints: Array, sizes: Sequence[int]) -> Array:
    """(parts, labels): how unlike each part is to each town's."""
    steps = tints[:, None] - tints[:REGIONS]
    unlike = (TINT_COST * np.abs(steps.mean(-1)) + HUE_COST * np.ptp(steps, axis=-1)).clip(0, MAX_TINT_COST)
    costs = unlike * np.array(sizes)[:, None]

    chromas = tints - tints.mean(1, keepdims=True)
    chromas -= np.median(chromas[:REGIONS], axis=0)  # the paper's and the lamp's own colour
    hues = chromas / (np.linalg.norm(chromas, axis=1, keepdims=True) + GREY_CHROMA)
    lightness = tints[:REGIONS].mean(1) - tints[:REGIONS].mean()
    for face in DIE_FACES:
        city, cubes = REGIONS + face - 1, np.array(CUBE_HUES.get(face, [(0, 0, 0)]))
        costs[city] = CITY_HUE_COST * np.linalg.norm(hues[city] - hues[:REGIONS], axis=1)
        costs[city] += CUBE_HUE_COST * np.linalg.norm(cubes[:, None] - hues[:REGIONS], axis=2).min(0)
        costs[city] += CUBE_HUE_COST * {3: -1, 4: 1}.get(face, 0) * lightness
    return np.asarray(costs)


def _anneal(problem: _Labelling) -> list[int]:
    """Simulated annealing: a step gives one part to another town, or lets two cities swap."""
    rng, count = Random(0), len(problem.parts)
    labels = [n % REGIONS for n in range(count)]
    cost = problem.cost(labels)
    best, least = labels, cost
    for temperature in np.geomspace(START_TEMPERATURE, END_TEMPERATURE, ANNEALING_STEPS).tolist():
        tried, part = labels.copy(), rng.randrange(REGIONS, count)
        if part < 2 * REGIONS:
            other = rng.randrange(REGIONS, 2 * REGIONS)
            tried[part], tried[other] = tried[other], tried[part]
        else:
            tried[part] = rng.randrange(REGIONS)
        tried_cost = problem.cost(tried)
        if tried_cost <= cost or rng.random() < math.exp((cost - tried_cost) / temperature):
            labels, cost = tried, tried_cost
            if cost < least:
                best, least = labels, cost
    return best


def _hill_climb(problem: _Labelling, labels: list[int]) -> list[int]:
    """Annealing moves one part at a time, so it can leave a small cluster in the wrong region."""
    while True:
        best = min([labels, *_moves(problem, labels)], key=problem.cost)
        if best is labels:
            return labels
        labels = best


def _ambiguous(problem: _Labelling, labels: list[int]) -> Iterator[Hex]:
    """The hexes that fit another region nearly as well, as where a shadow turns one grey into the other."""
    close = problem.cost(labels) + CLOSE_COST
    for move in _moves(problem, labels):
        if problem.cost(move) < close:
            for part, label, other in zip(problem.parts, labels, move, strict=True):
                if label != other:
                    yield from part


def _off_colour(problem: _Labelling, labels: list[int]) -> Iterator[Hex]:
    """The hexes with the hue of the region beside theirs. A hard shadow's edge can pass for a border."""
    for part in range(2 * REGIONS, len(labels)):
        steps, beside = problem.hue_steps[part], [labels[other] for other in problem.touching[part]]
        if (steps[labels[part]] - steps[beside] > CLEAR_HUE_STEP).any():
            yield from problem.parts[part]


def _moves(problem: _Labelling, labels: list[int]) -> Iterator[list[int]]:
    """Each way to give a few joined parts of one region, with no town or city, to a region that they touch."""
    free = set(range(2 * REGIONS, len(labels)))
    groups = {frozenset([part]) for part in free}
    for _ in range(MAX_MOVED_TOGETHER - 1):
        groups |= {
            group | {other}
            for group in groups
            for part in group
            for other in problem.touching[part] & free
            if labels[other] == labels[part]
        }
    for group in sorted(groups, key=sorted):
        beside = {labels[other] for part in group for other in problem.touching[part]}
        for label in sorted(beside - {labels[min(group)]}):
            yield [label if part in group else own for part, own in enumerate(labels)]
