"""Play games, and add up what they show."""

from collections import Counter
from dataclasses import asdict, dataclass, field, fields
from random import Random
from typing import Any

from steamrollers.bots.bot import Bot, play_move
from steamrollers.bots.table import Table
from steamrollers.scorer.score import Score, score
from steamrollers.scorer.standings import ranks
from steamrollers.templates.board import DIE_FACES, Barriers, Map

MAX_ROUNDS = 100
_WHOLE_WIN = 60  # divides evenly among up to five winners


def play(board: Map, barriers: Barriers, players: int, rng: Random) -> Table:
    table = Table(board, barriers, players, rng)
    planner = rng.choice(table.players)
    bots = [Bot(table, player, player is planner) for player in table.players]
    while not table.is_over and table.rounds < MAX_ROUNDS:
        play_move(table, bots)
    return table


def tally(table: Table) -> Counter[object]:
    """Whole numbers only, so that games add up to the same in any order."""
    if not table.is_over:
        return Counter(["unfinished"])
    counts = Counter[object]({"finished": 1, "rounds": table.rounds})
    sheets = [player.finished_sheet() for player in table.players]
    places = ranks(sheets)
    for seat, (player, sheet, place) in enumerate(zip(table.players, sheets, places, strict=True)):
        counts.update(asdict(score(sheet)))
        counts["win", seat] += _WHOLE_WIN // places.count(1) * (place == 1)
        counts.update({("city", city) for link in player.links for city in link.cities})
        counts.update(("town", table.map.towns[town]) for link in player.links for town in link.towns)
        counts.update(("sent", route.cities[0]) for _, route in player.delivered)
    return counts


@dataclass(frozen=True)
class Study:
    """Means leave unfinished games out, and are None when no game finished."""

    map: Map
    difficulty: str
    players: int
    counts: Counter[object] = field(repr=False)

    @property
    def games(self) -> int:
        return self.counts["finished"] + self.unfinished

    @property
    def unfinished(self) -> int:
        return self.counts["unfinished"]

    @property
    def mean_rounds(self) -> float | None:
        return self._mean("rounds", 1)

    @property
    def mean_total(self) -> float | None:
        return self._mean("total", self.players)

    @property
    def points_a_round(self) -> float | None:
        rounds = self.counts["rounds"]
        return round(self.counts["total"] / self.players / rounds, 3) if rounds else None

    def _mean(self, key: object, each_game: int) -> float | None:
        finished = self.counts["finished"]
        return round(self.counts[key] / (finished * each_game), 3) if finished else None

    def to_data(self) -> dict[str, Any]:
        return {
            "format": 1,
            "games": self.games,
            "unfinished": self.unfinished,
            "mean_rounds": self.mean_rounds,
            "mean_total": self.mean_total,
            "map": self.map.name,
            "difficulty": self.difficulty,
            "players": self.players,
            "points_a_round": self.points_a_round,
            "mean_score": {part.name: self._mean(part.name, self.players) for part in fields(Score)},
            "wins_by_seat": [self._mean(("win", seat), _WHOLE_WIN) for seat in range(self.players)],
            "city_use": {str(n): self._mean(("city", n), self.players) for n in DIE_FACES},
            "town_use": {str(n): self._mean(("town", n), self.players) for n in DIE_FACES},
            "cubes_sent": {str(n): self._mean(("sent", n), 1) for n in DIE_FACES},
        }
