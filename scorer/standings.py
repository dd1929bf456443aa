"""Who is ahead: within a game, and over many."""

import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from steamrollers.scorer.score import score
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.ticket import EventKey

MAX_PLAYERS = 5
MIN_LETTERS, MAX_LETTERS = 3, 100  # shorter names are initials; longer ones are cut
MAX_ALIKE = 5  # more names that differ in one letter, such as "Team A" to "Team Z", are a series


class RankKey(NamedTuple):
    """What ranks a sheet. Each field breaks a tie in those before it."""

    total: int
    power: int
    network: int


@dataclass(frozen=True)
class PlayerStanding:
    player: str
    games: int
    wins: int
    total: int
    provisional: bool
    place: int = 1  # shared as 1, 1, 3
    rounds: tuple[int | None, ...] = ()  # an event's totals; None where there is no sheet
    event: EventKey | None = None


def rank_key(sheet: Sheet) -> RankKey:
    points = score(sheet)
    return RankKey(points.total, sheet.power, points.network)


def ranks(sheets: Sequence[Sheet]) -> list[int]:
    """From 1, in the sheets' order. A shared place gives 1, 1, 3."""
    keys = [rank_key(sheet) for sheet in sheets]
    worst_first = sorted(keys)
    return [1 + len(keys) - bisect_right(worst_first, key) for key in keys]  # one more than the better sheets


def name_key(player: str) -> str:
    """Letter case and spacing do not tell names apart."""
    return " ".join(unicodedata.normalize("NFC", player).casefold().split())


def player_standings(rows: Iterable[PlayerStanding]) -> list[PlayerStanding]:
    """Each player's rows added up, under the first spelling of their name; placed by wins, then by points."""
    by_player: dict[str, list[PlayerStanding]] = defaultdict(list)
    for row in rows:
        by_player[name_key(row.player)].append(row)
    totals = [_added_up(own) for own in by_player.values()]
    totals.sort(key=lambda row: (-row.wins, -row.total, name_key(row.player)))
    places: dict[tuple[int, int], int] = {}
    return [replace(row, place=places.setdefault((row.wins, row.total), n)) for n, row in enumerate(totals, 1)]


def _added_up(rows: Sequence[PlayerStanding]) -> PlayerStanding:
    games, wins, total = sum(r.games for r in rows), sum(r.wins for r in rows), sum(r.total for r in rows)
    return PlayerStanding(rows[0].player, games, wins, total, any(row.provisional for row in rows))


def similar_names(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs that differ by a letter: added, changed, or swapped with the next.

    Such names are equal once a letter is taken from one or both, so not every pair need be compared.
    """
    by_remainder: dict[str, list[str]] = defaultdict(list)
    for name in names:
        key = name_key(name)[:MAX_LETTERS]
        remainders = dict.fromkeys([key, *(key[:n] + key[n + 1 :] for n in range(len(key)))])
        earlier = (by_remainder[rest] for rest in remainders if len(by_remainder[rest]) < MAX_ALIKE)
        for other in dict.fromkeys(other for others in earlier for other in others):
            if _differ_by_a_letter(name_key(other), name_key(name)):
                yield other, name
        for rest in remainders:
            by_remainder[rest].append(name)


def _differ_by_a_letter(one: str, other: str) -> bool:
    if max(len(one), len(other)) < MIN_LETTERS:
        return False
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    while one and other and one[-1] == other[-1]:
        one, other = one[:-1], other[:-1]
    if any(map(str.isdigit, one + other)):  # "Player 1" and "Player 2" are meant
        return False
    return max(len(one), len(other)) == 1 or (len(one) == 2 and one == other[::-1])
