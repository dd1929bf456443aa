"""One game in progress. Every move is checked in full before anything changes."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from random import Random

from steamrollers.scorer.routes import Route, reach, ways_from
from steamrollers.scorer.score import Link, find_links
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import CITY_COLOURS, DIE_FACES, Barriers, Map
from steamrollers.templates.hexes import PIECES, Hex, Piece

COLOURS = tuple(dict.fromkeys(CITY_COLOURS.values()))
CUBES_PER_COLOUR = 10

# What the published rules leave open about the components is chosen here.
# The shapes that each face allows, as `Piece.span`: 1 sharp, 2 gentle, 3 straight.
BLACK_DIE = ((1, 2), (1, 3), (2, 3)) * 2

# Every a side is one-shot, and worth a point if still unused at the end. Every b side lasts, at a price.
CARD_POINTS = {f"{number}a": 1 for number in DIE_FACES}
CARD_POINTS |= {"1b": -3, "2b": -1, "3b": -3, "4b": -1, "5b": -2, "6b": -1}
EMPTY_CITIES_TO_END = 3


def is_lasting(card: str) -> bool:
    return card.endswith("b")


def faces_with(card: str, face: int) -> tuple[int, ...]:
    """What a card can turn a white die to. Card 5b's reroll is a move of its own."""
    if card in ("1a", "1b"):
        return tuple(other for other in DIE_FACES if other != face)
    if card == "5a":
        return tuple(other for other in (face - 1, face + 1) if 1 <= other <= 6)
    return (7 - face,) if card == "5b" else ()


class IllegalMoveError(Exception):
    pass


def _require(condition: object, rule: str) -> None:
    if not condition:
        raise IllegalMoveError(rule)


@dataclass
class Player:
    sheet: Sheet
    cards: set[str] = field(default_factory=set)
    tapped: set[str] = field(default_factory=set)
    dice: list[int] = field(default_factory=list)  # taken, and not yet used
    links: tuple[Link, ...] = ()
    ways: dict[int, list[Route]] = field(default_factory=lambda: {city: [] for city in DIE_FACES})
    delivered: list[tuple[str, Route]] = field(default_factory=list)

    def draw(self, at: Hex, piece: Piece) -> None:
        self.sheet = sheet = self.sheet.with_track(at, piece)
        ends = (at.neighbour(side) for side in piece)
        may_link = all(end in sheet.tracks or end in sheet.map.cities for end in ends)
        if may_link and (links := find_links(sheet)) != self.links:
            self.links = links
            self.ways = {city: list(ways_from(links, city)) for city in DIE_FACES}

    def reach(self, cards: Collection[str] = ()) -> float:
        """The longest delivery with those cards played. Card 4b works by being held."""
        return reach(self.sheet.power, {*cards, *self.cards & {"4b"}})

    def finished_sheet(self) -> Sheet:
        points = [CARD_POINTS[card] for card in self.cards]
        bonus = sum(p for p in points if p > 0)
        return replace(self.sheet, bonus=bonus, penalty=bonus - sum(points))


class Table:
    """`seat` is to move: take a die, perhaps change it, and spend it on an action."""

    def __init__(self, board: Map, barriers: Barriers, players: int, rng: Random) -> None:
        self.map, self.rng = board, rng
        self.players = [Player(Sheet(board, barriers)) for _ in range(players)]
        bag = [colour for colour in COLOURS for _ in range(CUBES_PER_COLOUR)]
        rng.shuffle(bag)
        drawn = {city: [bag.pop() for _ in range(players + 2)] for city in DIE_FACES}
        self.cubes = {city: [c for c in cubes if c != CITY_COLOURS[city]] for city, cubes in drawn.items()}
        self.boxed = Counter(bag) + Counter(c for city in drawn for c in drawn[city] if c == CITY_COLOURS[city])
        self.cards = {number: f"{number}{rng.choice('ab')}" for number in DIE_FACES}
        self.rounds, self.is_over = 0, False
        self._start_round()

    @property
    def seat(self) -> int:
        return self.waiting[0]

    @property
    def player(self) -> Player:
        return self.players[self.waiting[0]]

    @property
    def must_take(self) -> bool:
        return self._to_take > 0

    def holder(self, card: str) -> Player | None:
        return next((player for player in self.players if card in player.cards), None)

    def usable(self) -> set[str]:
        """The mover's cards. A lasting one works once a turn."""
        return self.player.cards - self._used

    def take(self, face: int) -> None:
        _require(self._to_take and not self.is_over, "no die may be taken now")
        _require(face in self.pool, "no such die is left")
        self.pool.remove(face)
        self.player.dice.append(face)
        self._to_take -= 1
        self._just_took = True

    def take_two(self) -> None:
        """Card 2a, before the first action."""
        _require(not self._acted and not self.is_over, "the turn has begun")
        self._spend(["2a"])
        self._to_take += 1

    def seat_with_card_2b(self) -> int | None:
        """Who may use card 2b now."""
        waiting = self.waiting[1:] if self._just_took else []
        return next((s for s in waiting if "2b" in self.players[s].cards and not self.players[s].dice), None)

    def seize(self, seat: int) -> None:
        _require(
            seat == self.seat_with_card_2b(),
            "card 2b works before its holder's turn, just after a die is taken",
        )
        self.players[seat].dice.append(self.player.dice.pop())
        self._to_take += 1
        self._just_took = False

    def turn_die(self, face: int, card: str, to: int) -> None:
        self._check_die(face)
        _require(to in faces_with(card, face), "that card cannot make that number")
        self._spend([card])
        self.player.dice[self.player.dice.index(face)] = to

    def reroll(self, face: int) -> None:
        self._check_die(face)
        self._spend(["5b"])
        self.player.dice[self.player.dice.index(face)] = self.rng.choice(DIE_FACES)

    def lay(self, face: int, at: Hex, piece: Piece, card: str | None = None) -> None:
        self._check_die(face)
        player = self.player
        _require(self.map.region_of.get(at) == face, "the hex is not in the die's region")
        _require(at not in self.map.cities and at not in player.sheet.tracks, "the hex is not free")
        _require(piece in PIECES, "a piece joins two different sides")
        is_allowed = card in ("6a", "6b") if card else piece.span in self.shapes
        _require(is_allowed, "the black die forbids that shape")
        self._spend([card] if card else [])
        player.draw(at, piece)
        self._done(face)

    def build(self, face: int) -> None:
        self._check_die(face)
        sheet = self.player.sheet
        _require(face not in sheet.engine, "that box is marked already")
        self.player.sheet = replace(sheet, engine=sheet.engine | {face})
        self._done(face)

    def deliver(self, face: int, cube: str, route: Route, cards: Collection[str] = ()) -> None:
        """`cards` are those played, among 3a, 3b and 4a."""
        self._check_die(face)
        player, start = self.player, route.cities[0]
        _require(set(cards) <= {"3a", "3b", "4a"}, "that card does nothing for a delivery")
        _require(face == (route.to if "3a" in cards else start), "the die does not name that city")
        _require(Route(route.links, route.cities) in player.ways.get(start, ()), "the player has no such track")
        _require(cube in self.cubes[start], "the city has no such cube")
        _require(CITY_COLOURS[route.to] == cube, "the cube must go to a city of its colour")
        allowed = (1, 2) if "3b" in cards else (0,)
        _require(route.added in allowed, "only card 3b adds to a distance, by 1 or 2")
        _require(route.distance <= player.reach(cards), "the engine is too weak")
        self._spend(cards)
        self.cubes[start].remove(cube)
        player.delivered.append((cube, route))
        player.sheet = replace(player.sheet, deliveries=player.sheet.deliveries + route.distance)
        self._done(face)

    def can_claim(self, face: int, player: Player) -> bool:
        return not any(self.cards[face] in other.tapped for other in self.players if other is not player)

    def claim(self, face: int) -> None:
        self._check_die(face)
        _require(self.can_claim(face, self.player), "that card is tapped")
        card = self.cards[face]
        if holder := self.holder(card):
            holder.cards.remove(card)
        self.player.cards.add(card)
        self.player.tapped.add(card)
        self._done(face)

    def free_hexes(self, face: int) -> list[Hex]:
        region = self.map.regions[face - 1]
        return sorted(region.hexes - {region.city} - self.player.sheet.tracks.keys())

    def rest(self, face: int) -> None:
        """Only with a die that allows no action. Nobody has to play a card to make one."""
        self._check_die(face)
        player = self.player
        in_reach = (way for way in player.ways[face] if way.distance <= player.reach())
        can_deliver = any(CITY_COLOURS[way.to] in self.cubes[face] for way in in_reach)
        can_draw = self.free_hexes(face) or face not in player.sheet.engine
        _require(not (can_deliver or can_draw or self.can_claim(face, player)), "that die allows an action")
        self._done(face)

    def _check_die(self, face: int) -> None:
        _require(not self._to_take and face in self.player.dice, "take that die first")

    def _spend(self, cards: Collection[str]) -> None:
        _require(self.usable() >= set(cards), "the player cannot use that card now")
        for card in cards:
            self._just_took = False
            if is_lasting(card):
                self._used.add(card)
            else:
                self.player.cards.discard(card)
                self.player.tapped.discard(card)

    def _done(self, face: int) -> None:
        self.player.dice.remove(face)
        self._acted, self._just_took = True, False
        if self.player.dice:
            return
        if len(self.waiting) > 1:
            self.waiting.pop(0)
            self._start_turn()
            return
        self.rounds += 1
        self.is_over = sum(not cubes for cubes in self.cubes.values()) >= EMPTY_CITIES_TO_END
        if not self.is_over:
            self._start_round()

    def _start_round(self) -> None:
        count = len(self.players)
        self.pool = self.rng.choices(DIE_FACES, k=count + 1)
        self.shapes = self.rng.choice(BLACK_DIE)
        self.waiting: list[int] = [(self.rounds + n) % count for n in range(count)]
        self._start_turn()

    def _start_turn(self) -> None:
        self.player.tapped.clear()
        self._used: set[str] = set()
        self._to_take: int = 0 if self.player.dice else 1
        self._acted = self._just_took = False
