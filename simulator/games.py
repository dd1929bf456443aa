"""Random maps and plausible finished sheets."""

from dataclasses import replace
from itertools import combinations

from numpy.random import Generator

from simulator.strokes import pick
from steamrollers.scorer.score import find_links
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import Barriers, Blank, Map, Region
from steamrollers.templates.hexes import PIECES, SIDES, Edge, Hex, Piece

CHANGES = ("town", "city", "border", "outline", "barrier", "numbers")  # by which two pads may differ


def random_map(columns: int, rows: int, rng: Generator, name: str = "Own map") -> Map:
    """At least 4 × 4, or six cities cannot keep apart."""
    hexes = [Hex(c, r) for c in range(columns) for r in range(rows)]
    while True:
        cities = [pick(hexes, rng) for _ in range(6)]
        if any(a == b or a.side_facing(b) is not None for a, b in combinations(cities, 2)):
            continue
        nearest = {at: min(cities, key=lambda c: abs(complex(*c.centre) - complex(*at.centre))) for at in hexes}
        members = [[at for at in hexes if nearest[at] == city and at != city] for city in cities]
        if all(members):
            pairs = zip(cities, members, strict=True)
            regions = (Region(city, pick(rest, rng), frozenset([city, *rest])) for city, rest in pairs)
            return Map(name, tuple(regions))


def random_barriers(board: Map, count: int, rng: Generator) -> Barriers:
    return frozenset(board.edges[n] for n in rng.permutation(len(board.edges))[:count])


def with_one_change(blank: Blank, change: str, rng: Generator) -> Blank:
    """The blank of another pad. `change` is one of `CHANGES`."""
    board, regions = blank.map, list(blank.map.regions)
    if change == "barrier":
        return replace(blank, barriers=blank.barriers ^ random_barriers(board, 1, rng))
    if change == "numbers":
        one, other = rng.permutation(len(regions))[:2]
        regions[one], regions[other] = regions[other], regions[one]
        return replace(blank, map=replace(board, regions=tuple(regions)))

    def others(at: Hex) -> list[int]:
        return [
            board.region_of[there]
            for there in board.neighbours[at]
            if board.region_of[there] != board.region_of[at]
        ]

    plain = [at for at in board.region_of if board.kind(at) == "plain"]
    on_the_rim = [at for at in plain if len(board.neighbours[at]) < len(SIDES)]
    at = pick({"border": [*filter(others, plain)], "outline": on_the_rim}.get(change, plain), rng)
    own = regions[n := board.region_of[at] - 1]
    if change in ("town", "city"):
        regions[n] = replace(own, town=at) if change == "town" else replace(own, city=at)
    else:
        regions[n] = replace(own, hexes=own.hexes - {at})
    if change == "border":
        n = pick(others(at), rng) - 1
        regions[n] = replace(regions[n], hexes=regions[n].hexes | {at})
    changed = replace(board, regions=tuple(regions))
    return Blank(changed, blank.barriers & set(changed.edges))


def random_tracks(blank: Blank, wanted: int, rng: Generator) -> dict[Hex, Piece]:
    """Runs of track from the cities, most of which reach another, and a few loose pieces."""
    board = blank.map
    tracks: dict[Hex, Piece] = {}
    for _ in range(300):
        if len(tracks) >= wanted:
            break
        here, side, run = pick(list(board.cities), rng), pick(SIDES, rng), {}
        while (there := here.neighbour(side)) in board.region_of and there not in tracks and there not in run:
            if there in board.cities or (Edge.between(here, there) in blank.barriers and rng.random() < 0.8):
                break
            onward = SIDES[(side + pick([0, 0, 1, -1, 1, -1, 2, -2], rng)) % 6]
            run[there], here, side = Piece.joining(side.opposite, onward), there, onward
        if there in board.cities or rng.random() < 0.05:
            tracks |= run
    free = [at for at in board.region_of if at not in tracks and at not in board.cities]
    loose = rng.permutation(len(free))[: max(rng.integers(4), wanted - len(tracks))]
    return tracks | {free[n]: pick(PIECES, rng) for n in loose}


def finished_sheet(blank: Blank, rng: Generator) -> Sheet:
    sheet = Sheet(
        blank.map,
        blank.barriers,
        random_tracks(blank, int(rng.integers(5, 23)), rng),
        frozenset(int(die) + 1 for die in rng.permutation(6)[: rng.integers(7)]),
        bonus=int(rng.integers(15)) * int(rng.random() < 0.4),
        penalty=int(rng.integers(10)) * int(rng.random() < 0.5),
    )
    return replace(sheet, deliveries=min(int(rng.gamma(3, 6)), 58)) if find_links(sheet) else sheet
