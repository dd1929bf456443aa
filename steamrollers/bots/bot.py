"""A bot: it rates every action that each die allows, in points, and does the best."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter

from steamrollers.bots.backbone import FULL_POWER
from steamrollers.bots.builder import Builder
from steamrollers.bots.components import CARD_POINTS, faces_with, is_lasting
from steamrollers.bots.table import Player, Table
from steamrollers.scorer.routes import Route, reach
from steamrollers.templates.board import CITY_COLOURS, DIE_FACES
from steamrollers.templates.hexes import PIECES, Hex, Piece

Option = tuple[float, Callable[[], None]]

ENGINE_WORTH = (2.0, 1.7, 1.5, 1.7, 1.45, 1.2)  # of one more box, by the power so far
WORTH_OF_A_SHORTFALL = 0.7  # added while a cube waits for more power
GAIN_A_ROUND = {"1b": 0.3, "2b": 0.08, "3b": 0.25, "4b": 0.12, "5b": 0.18, "6b": 0.12}
ONE_SHOT_WORTH = 0.8  # under its point, since a rival may take it
TYPICAL_ROUNDS = 20
POOR, GOOD = 0.7, 2.0  # a die worth rerolling, and a die worth a card 2
WASTED = -5.0


def _cost(cards: tuple[str, ...]) -> float:
    return sum(0.01 if is_lasting(card) else ONE_SHOT_WORTH for card in cards)


class Bot:
    def __init__(self, table: Table, player: Player, is_planner: bool = False) -> None:
        self.table, self.player, self.builder = table, player, Builder(table, player, is_planner)

    def pick_die(self) -> int:
        """Also plays card 2a when two good dice are there."""
        table = self.table
        worth = self._worth_of_dice(table.pool, table.usable())
        ranked = sorted(table.pool, key=lambda face: -worth[face][0])
        if "2a" in table.usable() and not self.player.dice and worth[ranked[1]][0] > ONE_SHOT_WORTH + POOR:
            table.take_two()
        return ranked[0]

    def wants(self, face: int) -> bool:
        return self._best(face, self.player.cards)[0] > GOOD

    def act(self) -> None:
        """Changes or spends one die in hand."""
        table, face = self.table, self.player.dice[0]
        worth, move = self._worth_of_dice([face], table.usable())[face]
        if worth < POOR and "5b" in table.usable():
            table.reroll(face)
        else:
            move()

    def _worth_of_dice(self, faces: list[int], cards: set[str]) -> dict[int, Option]:
        turners = sorted(card for card in cards if card[0] in "15")
        plain = {face: self._best(face, cards) for face in (DIE_FACES if turners else set(faces))}
        best = {face: plain[face] for face in faces}
        for card in turners:
            for face in best:
                for to in faces_with(card, face):
                    if (worth := plain[to][0] - _cost((card,))) > best[face][0]:
                        best[face] = worth, partial(self.table.turn_die, face, card, to)
        return best

    def _best(self, face: int, cards: set[str]) -> Option:
        options = [*self._deliveries(face, cards), *self._track(face, cards), *self._others(face)]
        return max(options, key=itemgetter(0))

    def _deliveries(self, face: int, cards: set[str]) -> Iterator[Option]:
        table, player = self.table, self.player
        longest = int(reach(player.sheet.power, player.cards & {"4b"}))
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
        for worth, at, piece in self.builder.wishes[face]:
            if piece.span in self.table.shapes:
                yield worth, partial(self._lay, face, at, piece, None)
                return
            if card:
                yield worth - _cost((card,)), partial(self._lay, face, at, piece, card)

    def _others(self, face: int) -> Iterator[Option]:
        table, player = self.table, self.player
        if face not in player.sheet.engine:
            yield (
                ENGINE_WORTH[player.sheet.power] + WORTH_OF_A_SHORTFALL * self._lacks_power(),
                partial(table.build, face),
            )
        if table.can_claim(face, player):
            card = table.cards[face]
            rounds_left = max(0, TYPICAL_ROUNDS - table.rounds)
            worth = CARD_POINTS[card] + GAIN_A_ROUND[card] * rounds_left if is_lasting(card) else ONE_SHOT_WORTH
            if card[0] == "4" and player.sheet.power == FULL_POWER and self._lacks_power():
                worth = GOOD
            yield 0 if card in player.cards else worth, partial(table.claim, face)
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
        wished = {wish.at for wish in self.builder.wishes[face]} | self.builder.reserved.keys()
        at = min(free, key=lambda at: (at in wished, len(self.table.map.neighbours[at])))
        self._lay(face, at, next(piece for piece in PIECES if piece.span in self.table.shapes), None)


def play_move(table: Table, bots: list[Bot]) -> None:
    """The next step of the game, by whichever bot it falls to."""
    bot = bots[table.seat]
    if not table.must_take:
        bot.act()
        return
    table.take(face := bot.pick_die())
    if (seat := table.seizer()) is not None and bots[seat].wants(face):
        table.seize(seat)
