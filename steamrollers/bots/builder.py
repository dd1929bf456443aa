"""Which pieces of track a bot wants, and how much."""

from operator import itemgetter
from typing import NamedTuple

from steamrollers.bots.backbone import FULL_POWER, backbone
from steamrollers.bots.plans import Plan, find_plans, plans_for
from steamrollers.bots.table import Player, Table
from steamrollers.templates.board import CITY_COLOURS, DIE_FACES
from steamrollers.templates.hexes import MAX_COLUMNS, MAX_ROWS, Hex, Piece

PLANS_IN_MIND = 14
FEW_PLANS = 150  # with more left, no hex is yet the last way anywhere
WORTH_OF_A_CUBE = 0.42  # in points, for each one that a new link makes deliverable
WORTH_OF_A_TOWN = 1.35  # its point, and longer deliveries
WORTH_OF_A_SECOND_WAY = 0.3
PATIENCE = 0.86  # what a plan keeps of its worth for each further piece that it needs
_SHARE = {n: PATIENCE ** (n - 1) / n for n in range(1, MAX_COLUMNS * MAX_ROWS)}  # of the next of n pieces


class Wish(NamedTuple):
    worth: float
    at: Hex
    piece: Piece


class Builder:
    def __init__(self, table: Table, player: Player, is_planner: bool = False) -> None:
        """A planner keeps room for a whole network. Bots that only seize chances can all wall themselves in."""
        self._table, self._player = table, player
        network = backbone(table.map, player.sheet.barriers) if is_planner else ()
        self.reserved = {at: piece for plan in network for at, piece in plan.pieces}
        self._open: list[tuple[Plan, int]] = []  # with the number of pieces that each lacks
        self._adopt(plans_for(table.map, player.sheet.barriers))
        # Tastes differ, so that the bots at a table do not all build the same network.
        self._taste = {(a, b): table.rng.uniform(0.8, 1.2) for a in DIE_FACES for b in DIE_FACES if a < b}
        self.wishes: dict[int, list[Wish]] = {}  # for each region, best first
        self._rethink()

    def laid(self, at: Hex, piece: Piece) -> None:
        self._open = [
            (plan, lacking - (at in plan.hexes))
            for plan, lacking in self._open
            if at not in plan.hexes or (lacking > 1 and (at, piece) in plan.pieces)
        ]
        self._rethink()

    def _adopt(self, plans: tuple[Plan, ...]) -> None:
        if reserved := self.reserved:
            plans = tuple(p for p in plans if all(reserved.get(at, piece) == piece for at, piece in p.pieces))
        self._open += [(plan, len(plan.pieces)) for plan in plans]

    def _rethink(self) -> None:
        sheet, ways = self._player.sheet, self._player.ways
        groups = {city: {city, *(way.to for way in ways[city])} for city in DIE_FACES}
        if len(groups[1]) < len(DIE_FACES) and all(
            plan.cities[1] in groups[plan.cities[0]] for plan, _ in self._open
        ):
            around = find_plans(sheet.map, sheet.barriers, sheet.tracks)  # own track blocks every usual way
            self._adopt(tuple(plan for plan in around if plan.cities[1] not in groups[plan.cities[0]]))
        near = {
            city: {city, *(way.to for way in ways[city] if way.distance <= FULL_POWER)} for city in DIE_FACES
        }
        gains = {}
        for (a, b), taste in self._taste.items():
            if b not in groups[a]:
                gain = self._opened(groups[a], groups[b])
            else:  # a short cut, if no engine could go the present way
                gain = WORTH_OF_A_SECOND_WAY if b in near[a] else self._opened({a}, {b})
            gains[a, b] = taste * (1 + gain)
        rated = [
            ((gains[plan.cities] + WORTH_OF_A_TOWN * plan.towns) * _SHARE[lacking], plan)
            for plan, lacking in self._open
        ]
        best: dict[tuple[Hex, Piece], float] = {}
        gates = self._gates(groups) if len(self._open) < FEW_PLANS else {}
        for worth, plan in sorted(rated, key=itemgetter(0), reverse=True)[:PLANS_IN_MIND]:
            for wanted in plan.pieces:
                if wanted[0] not in sheet.tracks and wanted[1] in gates.get(wanted[0], wanted[1:]):
                    best.setdefault(wanted, worth)
        self.wishes = {region: [] for region in DIE_FACES}
        claimed: dict[Hex, float] = {}
        for (at, piece), worth in best.items():
            loss = claimed.setdefault(at, worth) - worth  # a lesser piece here would spoil a better plan
            self.wishes[sheet.map.region_of[at]].append(Wish(worth - loss / 2, at, piece))
        for wishes in self.wishes.values():
            wishes.sort(reverse=True)

    def _gates(self, groups: dict[int, set[int]]) -> dict[Hex, set[Piece]]:
        """Hexes on every way out of a group of linked cities, with the pieces that keep a way open."""
        gates: dict[Hex, set[Piece]] = {}
        for group in (group for city, group in groups.items() if city == min(group)):
            ways = [plan for plan, _ in self._open if (plan.cities[0] in group) != (plan.cities[1] in group)]
            for at in frozenset.intersection(*(plan.hexes for plan in ways)) if ways else ():
                gates[at] = {piece for plan in ways for there, piece in plan.pieces if there == at}
        return gates

    def _opened(self, one: set[int], other: set[int]) -> float:
        cubes = 0
        for sources, targets in ((one, other), (other, one)):
            colours = {CITY_COLOURS[city] for city in targets}
            cubes += sum(cube in colours for city in sources for cube in self._table.cubes[city])
        return 0.6 + WORTH_OF_A_CUBE * cubes
