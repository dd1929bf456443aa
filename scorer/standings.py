"""Who is ahead: within a game, and over many."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from steamrollers.scorer.score import score
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.ticket import EventKey

MOST_PLAYERS = 5


class Standing(NamedTuple):
    """What ranks a sheet. Each field breaks a tie in those before it."""

    total: int
    power: int
    network: int


class PlayerTotal(NamedTuple):
    player: str
    games: int
    wins: int
    total: int
    provisional: bool


class PlacedPlayer(PlayerTotal):
    """It has more attributes, and yet is a tuple of the released length."""

    place: int  # from 1, shared as 1, 1, 3
    rounds: tuple[int | None, ...]  # an event's totals; None where there is no sheet
    event: EventKey | None


def standing(sheet: Sheet) -> Standing:
    points = score(sheet)
    return Standing(points.total, sheet.power, points.network)


def ranks(sheets: Sequence[Sheet]) -> list[int]:
    """From 1, in the sheets' order. A shared place gives 1, 1, 3."""
    standings = [standing(sheet) for sheet in sheets]
    places: dict[Standing, int] = {}
    for place, key in enumerate(sorted(standings, reverse=True), 1):
        places.setdefault(key, place)
    return [places[key] for key in standings]


def name_key(player: str) -> str:
    """Letter case and spacing do not tell names apart."""
    return " ".join(unicodedata.normalize("NFC", player).casefold().split())


def add_up(rows: Iterable[PlayerTotal]) -> list[PlayerTotal]:
    """One row for each player, most points first, under the first spelling of their name."""
    totals: dict[str, PlayerTotal] = {}
    for row in rows:
        key = name_key(row.player)
        if before := totals.get(key):
            row = PlayerTotal(
                before.player,
                before.games + row.games,
                before.wins + row.wins,
                before.total + row.total,
                before.provisional or row.provisional,
            )
        totals[key] = row
    return sorted(totals.values(), key=lambda row: (-row.total, -row.wins))


def by_wins(rows: Iterable[PlayerTotal]) -> list[PlayerTotal]:
    return sorted(rows, key=lambda row: (-row.wins, -row.total, name_key(row.player)))


def placed(
    rows: Iterable[PlayerTotal], rounds: Mapping[str, Sequence[int | None]], event: EventKey | None
) -> list[PlacedPlayer]:
    """By wins, then by total points. `rounds` has each player's totals under the key of their name."""
    players, places = [PlacedPlayer(*row) for row in by_wins(rows)], dict[tuple[int, int], int]()
    for number, player in enumerate(players, 1):
        player.place = places.setdefault((player.wins, player.total), number)
        player.rounds, player.event = tuple(rounds.get(name_key(player.player), ())), event
    return players
