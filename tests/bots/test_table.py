from collections import Counter
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from steamrollers.bots.bot import Bot, play_move
from steamrollers.bots.table import CARD_POINTS, COLOURS, IllegalMoveError, Table
from steamrollers.scorer.routes import routes
from steamrollers.scorer.sheet import load_sheet
from steamrollers.templates.board import CITY_COLOURS
from steamrollers.templates.hexes import PIECES, Hex, Piece
from tests.helpers import CLASSIC, TWO_ROUTES

A1, STRAIGHT, SHARP = Hex.parse("A1"), Piece.parse("N-S"), Piece.parse("N-NE")


def table_with(*cards, pool=(1, 2, 3, 4), power=4):
    """Three players. The first has the rules' two routes, and a red cube waits in city 1."""
    table = Table(CLASSIC, frozenset(), 3, Random(0))
    table.pool, table.shapes, table.cubes[1] = list(pool), (2, 3), ["red", "blue"]
    table.cards |= {int(card[0]): card for card in cards}
    player = table.player
    player.cards |= set(cards)
    for at, piece in load_sheet(TWO_ROUTES).tracks.items():
        player.draw(at, piece)
    player.sheet = replace(player.sheet, engine=frozenset(range(7 - power, 7)))
    return table


def route(distance, added=0):
    found = routes(load_sheet(TWO_ROUTES), 1, "red", ["3b", "4a"])
    return next(r for r in found if (r.distance, r.added) == (distance + added, added))


def state(table):
    players = [(p.sheet, sorted(p.cards), sorted(p.tapped), p.dice) for p in table.players]
    return repr((players, table.cubes, table.pool, table.waiting, table.must_take, sorted(table.usable())))


def refused(table, move, *arguments):
    before = state(table)
    with pytest.raises(IllegalMoveError):
        move(*arguments)
    assert state(table) == before


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_cubes_and_cards_are_conserved_through_whole_games(players):
    table = Table(CLASSIC, CLASSIC.tables["hard"][0], players, Random(players))
    assert len(table.pool) == players + 1
    assert all(
        CITY_COLOURS[city] not in cubes and len(cubes) <= players + 2 for city, cubes in table.cubes.items()
    )
    bots = [Bot(table, player) for player in table.players]
    while not table.is_over:
        play_move(table, bots)
        delivered = Counter(cube for player in table.players for cube, _ in player.delivered)
        assert sum(map(Counter, table.cubes.values()), table.boxed + delivered) == dict.fromkeys(COLOURS, 10)
        assert max(Counter(card for player in table.players for card in player.cards).values(), default=0) <= 1
    assert sum(not cubes for cubes in table.cubes.values()) >= 3
    for player in table.players:
        assert player.sheet.deliveries == sum(way.distance for _, way in player.delivered)
        for cube, way in player.delivered:
            assert way in routes(player.sheet, way.cities[0], cube, ["3b", "4a"])


def test_illegal_moves_change_nothing():
    table = table_with(power=3)
    refused(table, table.build, 1)
    refused(table, table.take, 6)
    table.take(1)
    refused(table, table.take, 2)
    refused(table, table.build, 2)
    refused(table, table.rest, 1)
    for at, piece in [("G1", STRAIGHT), ("C2", STRAIGHT), ("C3", STRAIGHT), ("A1", SHARP)]:
        refused(table, table.lay, 1, Hex.parse(at), piece)
    refused(table, table.lay, 1, A1, SHARP, "6a")
    refused(table, table.turn_die, 1, "1a", 4)
    refused(table, table.deliver, 1, "red", route(4))
    refused(table, table.deliver, 1, "blue", route(3))
    refused(table, table.deliver, 1, "red", replace(route(3), links=route(3).links[:1]))
    refused(table, table.deliver, 1, "red", route(4), ["4a"])
    table.deliver(1, "red", route(3))
    assert (table.players[0].sheet.deliveries, table.cubes[1], table.seat) == (3, ["blue"], 1)


def test_random_track_is_accepted_exactly_when_the_rules_allow_it():
    rng = Random(1)
    for _ in range(150):
        table, face = table_with(), rng.randint(1, 4)
        player, at, piece = table.player, rng.choice(list(CLASSIC.region_of)), rng.choice(PIECES)
        legal = CLASSIC.region_of[at] == face and CLASSIC.kind(at) != "city" and at not in player.sheet.tracks
        table.take(face)
        with suppress(IllegalMoveError):
            table.lay(face, at, piece)
        assert (table.seat == 1) == (legal and piece.span != 1)


@pytest.mark.parametrize(
    ("card", "faces"), [("1a", {2, 3, 4, 5, 6}), ("1b", {2, 3, 4, 5, 6}), ("5a", {2}), ("5b", {6})]
)
def test_cards_that_turn_a_die(card, faces):
    for to in range(8):
        table = table_with(card)
        table.take(1)
        if to not in faces:
            refused(table, table.turn_die, 1, card, to)
            continue
        table.turn_die(1, card, to)
        assert table.player.dice == [to]
        assert (card in table.player.cards) == card.endswith("b")
        assert not table.usable()


def test_5b_rerolls_once():
    faces = set()
    for seed in range(30):
        table = table_with("5b")
        table.rng.seed(seed)
        table.take(1)
        table.reroll(1)
        faces.add(face := table.player.dice[0])
        refused(table, table.reroll, face)
    assert faces == {1, 2, 3, 4, 5, 6}


def test_2a_gives_two_actions():
    table = table_with("2a")
    table.take_two()
    table.take(1)
    table.take(2)
    table.build(1)
    assert table.seat == 0
    table.build(2)
    assert (table.seat, table.players[0].sheet.power, table.pool) == (1, 6, [3, 4])


def test_2b_takes_another_players_die_for_the_round():
    table = table_with()
    table.players[2].cards.add("2b")
    refused(table, table.seize, 2)
    table.take(1)
    refused(table, table.seize, 1)
    table.seize(2)
    table.take(2)
    refused(table, table.seize, 2)
    table.build(2)
    table.take(3)
    table.build(3)
    assert (table.seat, table.player.dice, table.must_take) == (2, [1], False)


def test_3a_lets_the_die_name_the_destination():
    table = table_with("3a")
    table.take(2)
    refused(table, table.deliver, 2, "red", route(3))
    table.deliver(2, "red", route(3), ["3a"])
    assert (table.players[0].sheet.deliveries, table.players[0].cards) == (3, set())


def test_3b_adds_what_the_engine_covers():
    table = table_with("3b")
    table.take(1)
    refused(table, table.deliver, 1, "red", route(3, 2), ["3b"])
    refused(table, table.deliver, 1, "red", route(3, 1))
    table.deliver(1, "red", route(3, 1), ["3b"])
    assert table.players[0].sheet.deliveries == 4


@pytest.mark.parametrize(("card", "power", "played"), [("4a", 0, ["4a"]), ("4b", 3, [])])
def test_the_4_cards_lengthen_a_delivery_but_not_the_engine(card, power, played):
    table = table_with(card, power=power)
    table.take(1)
    table.deliver(1, "red", route(4), played)
    assert (table.players[0].sheet.deliveries, table.players[0].finished_sheet().power) == (4, power)


@pytest.mark.parametrize("card", ["6a", "6b"])
def test_the_6_cards_allow_any_shape(card):
    table = table_with(card)
    table.take(1)
    table.lay(1, A1, SHARP, card)
    assert table.players[0].sheet.tracks[A1] == SHARP


def test_a_tapped_card_is_safe_until_its_holders_next_turn():
    table = table_with(pool=(1, 1, 2, 3))
    card, (first, second, _) = table.cards[1], table.players
    table.take(1)
    table.claim(1)
    table.take(1)
    refused(table, table.claim, 1)
    table.build(1)
    for _ in range(4):  # the third player, and all of the next round, which the second player begins
        table.pool.append(face := min({2, 5, 6, 1} - table.player.sheet.engine))
        table.take(face)
        table.build(face)
    assert (table.rounds, table.seat, first.tapped) == (2, 2, set())
    table.pool.append(1)
    table.take(1)
    table.claim(1)
    assert (first.cards, second.cards, table.players[2].cards) == (set(), set(), {card})
    finished = table.players[2].finished_sheet()
    assert finished.bonus - finished.penalty == CARD_POINTS[card]
