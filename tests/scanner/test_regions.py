"""Dividing a map into regions, from borders and tints that are given."""

import numpy as np

from steamrollers.scanner.learn import regions
from steamrollers.scanner.learn.regions import Borders, find_regions
from steamrollers.templates.hexes import Edge, Hex
from tests.helpers import CLASSIC

TINTS = {
    1: (0.0, 0.0, -0.3),
    2: (0.0, -0.25, -0.25),
    3: (-0.1, -0.1, -0.1),
    4: (-0.3, -0.3, -0.3),
    5: (-0.3, -0.1, 0.0),
    6: (-0.1, -0.3, 0.0),
}
CITIES, TOWNS = list(CLASSIC.cities), list(CLASSIC.towns)


def plain_borders():
    region_of = CLASSIC.region_of
    strengths = {edge: 0.2 if region_of[edge.one] == region_of[edge.other] else 2.0 for edge in CLASSIC.edges}
    return Borders(strengths, {at: np.array(TINTS[region]) for at, region in region_of.items()})


def test_plain_borders_leave_no_doubt():
    assert find_regions(plain_borders(), CITIES, TOWNS) == (CLASSIC.region_of, frozenset())


def blur_sides(borders, at, strength, towards):
    for there in CLASSIC.neighbours[at]:
        if CLASSIC.region_of[there] in towards:
            borders.strengths[Edge.between(at, there)] = strength


def test_a_hex_between_two_greys_is_doubted():
    borders, shadowed = plain_borders(), Hex.parse("D4")
    blur_sides(borders, shadowed, 1.0, towards=(3, 4))
    borders.tints[shadowed] = np.mean([TINTS[3], TINTS[4]], axis=0)
    assert find_regions(borders, CITIES, TOWNS).doubtful == {shadowed}


def test_a_cape_that_annealing_left_with_its_neighbour_is_given_back(monkeypatch):
    borders, cape = plain_borders(), {Hex.parse("C4"), Hex.parse("D4")}
    for at in cape:
        blur_sides(borders, at, 0.75, towards=(3,))

    def stuck(puzzle):
        return [(4 if part <= cape else CLASSIC.region_of[min(part)]) - 1 for part in puzzle.parts]

    monkeypatch.setattr(regions, "_anneal", stuck)
    assert find_regions(borders, CITIES, TOWNS).of_hex == CLASSIC.region_of


def test_hexes_that_a_hard_shadow_cuts_off_from_their_region_are_doubted():
    borders, lit = plain_borders(), {Hex.parse("A6"), Hex.parse("A7")}
    for at in lit:
        borders.tints[at] += 1
    for edge in CLASSIC.edges:
        if (edge.one in lit) != (edge.other in lit):
            borders.strengths[edge] = 2.0
    blur_sides(borders, Hex.parse("A6"), 0.9, towards=(3,))
    assert find_regions(borders, CITIES, TOWNS).doubtful >= lit
