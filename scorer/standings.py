"""Who is ahead: within a game, and over many."""

import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from steamrollers.scorer.score import Score, score
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.ticket import EventKey

MAX_PLAYERS = 5
PLACE_POINTS = (5, 3, 2, 1, 0)
RANK_BY = ("wins", "place-points", "total")  # the first is the default
PLACE_POINT_DIGITS = 9  # thirds must add up to whole numbers, or equal players would be placed apart
MIN_LETTERS, MAX_LETTERS = 3, 100  # shorter names are initials; longer ones are cut
MAX_ALIKE = 5  # more names that differ in one letter, such as "Team A" to "Team Z", are a series


class RankKey(NamedTuple):
    """What ranks a sheet. Each field breaks a tie in those before it."""

    total: int
    power: int
    network: int


class Play(NamedTuple):
    """One named sheet's part in the standings."""

    player: str
    score: Score
    rank: int
    place_points: float
    source: str
    has_parts: bool  # a bare total has none
    provisional: bool
    is_awaited: bool = False  # their tournament lacks another sheet of theirs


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
    place_points: float = 0
    best: int = 0

    @property
    def mean(self) -> float:
        return self.total / self.games


def rank_key(sheet: Sheet) -> RankKey:
    points = score(sheet)
    return RankKey(points.total, sheet.power, points.network)


def ranks(sheets: Sequence[Sheet]) -> list[int]:
    """From 1, in the sheets' order. A shared place gives 1, 1, 3."""
    keys = [rank_key(sheet) for sheet in sheets]
    worst_first = sorted(keys)
    return [1 + len(keys) - bisect_right(worst_first, key) for key in keys]  # one more than the better sheets


def place_points(rank: int, sharing: int) -> float:
    """Those who share a place split the points of all the places that they cover."""
    return sum(PLACE_POINTS[rank - 1 : rank - 1 + sharing]) / sharing


@lru_cache(maxsize=4096)
def name_key(player: str) -> str:
    """Letter case and spacing do not tell names apart."""
    return " ".join(unicodedata.normalize("NFC", player).casefold().split())


def player_standings(plays: Iterable[Play], rank_by: str = RANK_BY[0]) -> list[PlayerStanding]:
    """Each player's plays added up, under their name's first spelling; placed by that figure, then by total."""
    by_player: dict[str, list[Play]] = defaultdict(list)
    for play in plays:
        by_player[name_key(play.player)].append(play)

    def merit(row: PlayerStanding) -> tuple[float, int]:
        return -getattr(row, rank_by.replace("-", "_")), -row.total

    rows = sorted(map(_added_up, by_player.values()), key=lambda row: (merit(row), name_key(row.player)))
    places: dict[tuple[float, int], int] = {}
    return [replace(row, place=places.setdefault(merit(row), n)) for n, row in enumerate(rows, 1)]


def _added_up(plays: Sequence[Play]) -> PlayerStanding:
    totals, wins = [play.score.total for play in plays], sum(play.rank == 1 for play in plays)
    provisional = any(play.provisional or play.is_awaited for play in plays)
    points = round(sum(play.place_points for play in plays), PLACE_POINT_DIGITS)
    return PlayerStanding(
        plays[0].player, len(plays), wins, sum(totals), provisional, place_points=points, best=max(totals)
    )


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
