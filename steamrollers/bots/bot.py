"""A greedy bot: it rates every action that each die allows, in points, and takes the best."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from steamrollers.bots.plans import FULL_POWER, Plan, backbone, find_plans, plans_for
from steamrollers.bots.table import CARD_POINTS, Player, Table, faces_with, is_lasting
from steamrollers.scorer.routes import Route
from steamrollers.templates.board import CITY_COLOURS, DIE_FACES
from steamrollers.templates.hexes import MAX_COLUMNS, MAX_ROWS, PIECES, Hex, Piece

BEAM_WIDTH = 14
FEW_PLANS = 150  # with more left, no hex is a bottleneck yet
CUBE_VALUE = 0.42  # in points, for each one that a new link makes deliverable
TOWN_VALUE = 1.35  # its point, and longer deliveries
SECOND_ROUTE_VALUE = 0.3
DISCOUNT = 0.86  # on a plan's value, for each further piece that it needs
_SHARE = {n: DISCOUNT ** (n - 1) / n for n in range(1, MAX_COLUMNS * MAX_ROWS)}  # of the next of n pieces
Option = tuple[float, Callable[[], None]]

ENGINE_VALUES = (2.0, 1.7, 1.5, 1.7, 1.45, 1.2)  # of one more box, by the power so far
SHORTFALL_VALUE = 0.7  # added while a cube waits for more power
GAIN_PER_ROUND = {"1b": 0.3, "2b": 0.08, "3b": 0.25, "4b": 0.12, "5b": 0.18, "6b": 0.12}
ONE_SHOT_VALUE = 0.8  # under its point, since a rival may take it
TYPICAL_ROUNDS = 20
POOR, GOOD = 0.7, 2.0  # a die worth rerolling, and a die worth a card 2
WASTED = -5.0


class Candidate(NamedTuple):
    value: float
    at: Hex
    piece: Piece


class Builder:
    """Rates the pieces of track that a bot could lay."""

    def __init__(self, table: Table, player: Player, is_planner: bool = False) -> None:
        """A planner reserves hexes for a whole network, since greedy bots can all block themselves in."""
        self._table, self._player = table, player
        network = backbone(table.map, player.sheet.barriers) if is_planner else ()
        self.reserved = {at: piece for plan in network for at, piece in plan.pieces}
        self._open: list[tuple[Plan, int]] = []  # with the number of pieces that each lacks
        self._adopt(plans_for(table.map, player.sheet.barriers))
        # A random bias, so that the bots do not all build the same network.
        self._bias = {(a, b): table.rng.uniform(0.8, 1.2) for a in DIE_FACES for b in DIE_FACES if a < b}
        self.candidates: dict[int, list[Candidate]] = {}  # for each region, best first
        self._replan()

    def laid(self, at: Hex, piece: Piece) -> None:
        self._open = [
            (plan, lacking - (at in plan.hexes))
            for plan, lacking in self._open
            if at not in plan.hexes or (lacking > 1 and (at, piece) in plan.pieces)
        ]
        self._replan()

    def _adopt(self, plans: tuple[Plan, ...]) -> None:
        if reserved := self.reserved:
            plans = tuple(p for p in plans if all(reserved.get(at, piece) == piece for at, piece in p.pieces))
        self._open += [(plan, len(plan.pieces)) for plan in plans]

    def _replan(self) -> None:
        sheet, ways = self._player.sheet, self._player.ways
        groups = {city: {city, *(way.to for way in ways[city])} for city in DIE_FACES}
        is_split = len(groups[1]) < len(DIE_FACES)
        if is_split and all(plan.cities[1] in groups[plan.cities[0]] for plan, _ in self._open):
            around = find_plans(sheet.map, sheet.barriers, sheet.tracks)  # own track blocks every usual way
            self._adopt(tuple(plan for plan in around if plan.cities[1] not in groups[plan.cities[0]]))
        near = {c: {c, *(way.to for way in ways[c] if way.distance <= FULL_POWER)} for c in DIE_FACES}
        gains = {}
        for (a, b), bias in self._bias.items():
            if b not in groups[a]:
                gain = self._link_value(groups[a], groups[b])
            else:  # a short cut, if no engine could go the present way
                gain = SECOND_ROUTE_VALUE if b in near[a] else self._link_value({a}, {b})
            gains[a, b] = bias * (1 + gain)
        rated = [
            ((gains[plan.cities] + TOWN_VALUE * plan.towns) * _SHARE[lacking], plan)
            for plan, lacking in self._open
        ]
        best: dict[tuple[Hex, Piece], float] = {}
        bottlenecks = self._bottlenecks(groups) if len(self._open) < FEW_PLANS else {}
        for value, plan in sorted(rated, key=itemgetter(0), reverse=True)[:BEAM_WIDTH]:
            for wanted in plan.pieces:
                if wanted[0] not in sheet.tracks and wanted[1] in bottlenecks.get(wanted[0], wanted[1:]):
                    best.setdefault(wanted, value)
        self.candidates = {region: [] for region in DIE_FACES}
        claimed: dict[Hex, float] = {}
        for (at, piece), value in best.items():
            loss = claimed.setdefault(at, value) - value  # a lesser piece here would spoil a better plan
            self.candidates[sheet.map.region_of[at]].append(Candidate(value - loss / 2, at, piece))
        for candidates in self.candidates.values():
            candidates.sort(reverse=True)

    def _bottlenecks(self, groups: dict[int, set[int]]) -> dict[Hex, set[Piece]]:
        """Hexes on every way out of a group of linked cities, with the pieces that keep a way open."""
        bottlenecks: dict[Hex, set[Piece]] = {}
        for group in (group for city, group in groups.items() if city == min(group)):
            ways = [plan for plan, _ in self._open if (plan.cities[0] in group) != (plan.cities[1] in group)]
            for at in frozenset.intersection(*(plan.hexes for plan in ways)) if ways else ():
                bottlenecks[at] = {piece for plan in ways for there, piece in plan.pieces if there == at}
        return bottlenecks

    def _link_value(self, one: set[int], other: set[int]) -> float:
        cubes = 0
        for sources, targets in ((one, other), (other, one)):
            colours = {CITY_COLOURS[city] for city in targets}
            cubes += sum(cube in colours for city in sources for cube in self._table.cubes[city])
        return 0.6 + CUBE_VALUE * cubes


def _cost(cards: tuple[str, ...]) -> float:
    return sum(0.01 if is_lasting(card) else ONE_SHOT_VALUE for card in cards)


class Bot:
    def __init__(self, table: Table, player: Player, is_planner: bool = False) -> None:
        self.table, self.player, self.builder = table, player, Builder(table, player, is_planner)

    def pick_die(self) -> int:
        """Also plays card 2a when two good dice are there."""
        table = self.table
        value = self._rate_dice(table.pool, table.usable())
        ranked = sorted(table.pool, key=lambda face: -value[face][0])
        if "2a" in table.usable() and not self.player.dice and value[ranked[1]][0] > ONE_SHOT_VALUE + POOR:
            table.take_two()
        return ranked[0]

    def wants(self, face: int) -> bool:
        return self._best(face, self.player.cards)[0] > GOOD

    def act(self) -> None:
        """Changes or spends one die in hand."""
        table, face = self.table, self.player.dice[0]
        value, move = self._rate_dice([face], table.usable())[face]
        if value < POOR and "5b" in table.usable():
            table.reroll(face)
        else:
            move()

    def _rate_dice(self, faces: list[int], cards: set[str]) -> dict[int, Option]:
        turners = sorted(card for card in cards if card[0] in "15")
        plain = {face: self._best(face, cards) for face in (DIE_FACES if turners else set(faces))}
        best = {face: plain[face] for face in faces}
        for card in turners:
            for face in best:
                for to in faces_with(card, face):
                    if (value := plain[to][0] - _cost((card,))) > best[face][0]:
                        best[face] = value, partial(self.table.turn_die, face, card, to)
        return best

    def _best(self, face: int, cards: set[str]) -> Option:
        options = [*self._deliveries(face, cards), *self._track(face, cards), *self._others(face)]
        return max(options, key=itemgetter(0))

    def _deliveries(self, face: int, cards: set[str]) -> Iterator[Option]:
        table, player = self.table, self.player
        longest = int(player.reach())
        ways: list[tuple[Route, tuple[str, ...]]] = [(way, ()) for way in player.ways[face]]
        if "3a" in cards:
            ways += [(way, ("3a",)) for start in DIE_FACES for way in player.ways[start] if way.to == face]
        for way, played in ways:
            if (cube := CITY_COLOURS[way.to]) not in table.cubes[way.cities[0]]:
                continue
            spare = longest - way.distance
            if spare < 0 and "4a" not in cards:
                continue
            if spare < 0:
                played += ("4a",)
            if spare and "3b" in cards:
                way, played = Route(way.links, way.cities, 2 if spare < 0 else min(2, spare)), (*played, "3b")
            # A little over its points, since the cube is then lost to the others.
            yield way.distance + 0.15 - _cost(played), partial(table.deliver, face, cube, way, played)

    def _track(self, face: int, cards: set[str]) -> Iterator[Option]:
        card = "6a" if "6a" in cards else "6b" if "6b" in cards else None
        for value, at, piece in self.builder.candidates[face]:
            if piece.span in self.table.shapes:
                yield value, partial(self._lay, face, at, piece, None)
                return
            if card:
                yield value - _cost((card,)), partial(self._lay, face, at, piece, card)

    def _others(self, face: int) -> Iterator[Option]:
        table, player = self.table, self.player
        if face not in player.sheet.engine:
            value = ENGINE_VALUES[player.sheet.power] + SHORTFALL_VALUE * self._lacks_power()
            yield value, partial(table.build, face)
        if table.can_claim(face, player):
            card = table.cards[face]
            rounds_left = max(0, TYPICAL_ROUNDS - table.rounds)
            value = ONE_SHOT_VALUE
            if is_lasting(card):
                value = CARD_POINTS[card] + GAIN_PER_ROUND[card] * rounds_left
            if card[0] == "4" and player.sheet.power == FULL_POWER and self._lacks_power():
                value = GOOD
            yield 0 if card in player.cards else value, partial(table.claim, face)
        yield WASTED, partial(self._waste, face)

    def _lacks_power(self) -> bool:
        power, cubes = self.player.sheet.power, self.table.cubes
        return any(
            CITY_COLOURS[way.to] in cubes[city] and way.distance > power
            for city, ways in self.player.ways.items()
            for way in ways
        )

    def _lay(self, face: int, at: Hex, piece: Piece, card: str | None) -> None:
        self.table.lay(face, at, piece, card)
        self.builder.laid(at, piece)

    def _waste(self, face: int) -> None:
        """The rules demand an action while there is one, so draw where it is least in the way."""
        if not (free := self.table.free_hexes(face)):
            self.table.rest(face)
            return
        wanted = {candidate.at for candidate in self.builder.candidates[face]} | self.builder.reserved.keys()
        at = min(free, key=lambda at: (at in wanted, len(self.table.map.neighbours[at])))
        self._lay(face, at, next(piece for piece in PIECES if piece.span in self.table.shapes), None)


def play_move(table: Table, bots: list[Bot]) -> None:
    """The next step of the game, by whichever bot it falls to."""
    bot = bots[table.seat]
    if not table.must_take:
        bot.act()
        return
    table.take(face := bot.pick_die())
    if (seat := table.seat_with_card_2b()) is not None and bots[seat].wants(face):
        table.seize(seat)
