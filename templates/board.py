"""A map: six regions of hexes, each with a city and a town, and its barrier tables."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from steamrollers.templates.hexes import SIDES, Edge, Hex

DIE_FACES = (1, 2, 3, 4, 5, 6)
CITY_COLOURS = {1: "yellow", 2: "red", 3: "grey", 4: "grey", 5: "blue", 6: "purple"}
DIFFICULTIES = ("easy", "medium", "hard")
SUMS = ("deliveries", "links", "towns", "engine", "cards", "total")  # the fields of the row of sums
COUNTS = ("deliveries", "bonus", "penalty")  # the rows of boxes that hold a point each

Barriers = frozenset[Edge]
HexKind = Literal["plain", "town", "city"]
MAX_COUNT = 9999


@dataclass(frozen=True)
class Region:
    city: Hex
    town: Hex
    hexes: frozenset[Hex]


@dataclass(frozen=True)
class Map:
    name: str
    regions: tuple[Region, ...]  # in the order of the die faces
    tables: Mapping[str, tuple[Barriers, ...]] = field(default_factory=dict, compare=False)
    built_in: bool = False

    @cached_property
    def region_of(self) -> dict[Hex, int]:
        """Every hex, column by column, with its region's number."""
        return dict(sorted((at, n) for n, region in enumerate(self.regions, 1) for at in region.hexes))

    @cached_property
    def cities(self) -> dict[Hex, int]:
        return {region.city: n for n, region in enumerate(self.regions, 1)}

    @cached_property
    def towns(self) -> dict[Hex, int]:
        return {region.town: n for n, region in enumerate(self.regions, 1)}

    @cached_property
    def neighbours(self) -> dict[Hex, tuple[Hex, ...]]:
        hexes = self.region_of
        return {at: tuple(there for there in map(at.neighbour, SIDES) if there in hexes) for at in hexes}

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        """Every place where a barrier can stand, sorted."""
        edges = {Edge.between(at, there) for at, near in self.neighbours.items() for there in near}
        return tuple(sorted(edges))

    def kind(self, at: Hex) -> HexKind:
        return "city" if at in self.cities else "town" if at in self.towns else "plain"

    def cut_off_cities(self, barriers: Collection[Edge] = ()) -> list[Hex]:
        """The cities that no chain of links can join to the largest group of the others."""
        groups = (self._reach(city, barriers) & self.cities.keys() for city in self.cities)
        largest = max(groups, key=len)
        return sorted(self.cities.keys() - largest)

    def _reach(self, start: Hex, barriers: Collection[Edge]) -> set[Hex]:
        reached, frontier = {start}, [start]
        for at in frontier:
            for there in self.neighbours[at]:
                if there not in reached and Edge.between(at, there) not in barriers:
                    reached.add(there)
                    frontier.append(there)
        return reached


@dataclass(frozen=True)
class Blank:
    """What is printed on a sheet before anyone writes on it."""

    map: Map
    barriers: Barriers = frozenset()
