"""What scoring gives: a result for each sheet, grouped into games."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple, overload

from scorer.score import Score, ranks, score
from scorer.sheet import Doubt, Sheet
from scorer.sheet_file import sheet_to_data

MOST_PLAYERS = 5
MOST_COMPARED = 60  # a folder with more is no game, and has been warned of already
EXIT_STATUS = {"ok": 0, "failed": 1, "review": 3}


@dataclass(frozen=True)
class Result:
    source: str
    game: str
    sheet: Sheet | None = None
    error: str | None = None
    rank: int | None = None
    number: int | None = None  # among the sheets of its file, if that holds several
    page: int | None = None  # if its file has several

    @classmethod
    def of(
        cls, source: str, game: str, outcome: Sheet | str, number: int | None = None, page: int | None = None
    ) -> "Result":
        sheet, error = (None, outcome) if isinstance(outcome, str) else (outcome, None)
        return cls(source, game, sheet, error, None, number, page)

    @property
    def status(self) -> Literal["ok", "review", "failed"]:
        return "failed" if self.sheet is None else "review" if self.sheet.doubts else "ok"

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return self.sheet.doubts if self.sheet else ()

    @cached_property
    def score(self) -> Score | None:
        return score(self.sheet) if self.sheet else None

    @property
    def player(self) -> str | None:
        return self.sheet.player if self.sheet else None

    @property
    def place(self) -> str:
        """Where in its file the sheet is, as words to follow the file's name."""
        return f", page {self.page}" * bool(self.page) + f", sheet {self.number}" * bool(self.number)

    @property
    def label(self) -> str:
        return self.player or (Path(self.source).name.removesuffix(".json") or self.source) + self.place

    def to_data(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "game": self.game,
            "status": self.status,
            "error": self.error,
            "sheet": sheet_to_data(self.sheet) if self.sheet else None,
            "doubts": [asdict(doubt) for doubt in self.doubts],
            "score": asdict(self.score) if self.score else None,
            "rank": self.rank,
            "number": self.number,
            "page": self.page,
        }


@dataclass(frozen=True)
class Game:
    name: str
    results: tuple[Result, ...]

    @property
    def standings(self) -> list[Result]:
        """Best first, and the failed last."""
        return sorted(self.results, key=lambda result: result.rank or len(self.results) + 1)

    @property
    def provisional(self) -> bool:
        return any(result.status != "ok" for result in self.results)

    @property
    def lacks_cards(self) -> bool:
        return bool(self._read) and not any(sheet.bonus or sheet.penalty for _, sheet in self._read)

    @cached_property
    def _read(self) -> list[tuple[str, Sheet]]:
        return [(result.label, result.sheet) for result in self.standings if result.sheet]

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        warnings, sheets = [], [sheet for _, sheet in self._read]
        if len(self.results) > MOST_PLAYERS:
            warnings.append(
                f"It has {len(self.results)} sheets, but a game has at most five players. Keep each game apart."
            )
        if len({sheet.map.regions for sheet in sheets}) > 1:
            warnings.append("Its sheets have different maps. Check that they are from one game.")
        elif len({sheet.barriers for sheet in sheets}) > 1:
            warnings.append("Its sheets have different barriers. Check that they are from one game.")
        warnings += (
            f"{one} and {other} look like the same sheet photographed twice. If so, remove one."
            for (one, a), (other, b) in combinations(self._read[:MOST_COMPARED], 2)
            if _are_twins(a, b)
        )
        return tuple(warnings)

    @property
    def tie_breaks(self) -> list[str]:
        notes = []
        for (ahead, a), (behind, b) in pairwise(self._read):
            first, second = score(a), score(b)
            if first.total != second.total:
                continue
            if a.power != b.power:
                how = f"{ahead} has the stronger engine, {a.power} to {b.power}"
            elif first.network != second.network:
                how = f"with equal engines, {ahead} has the better network, {first.network} to {second.network}"
            else:
                how = "their engines and networks are equal too, so they share the place"
            notes.append(f"{ahead} and {behind} tie on {first.total}: {how}.")
        return notes

    def to_data(self) -> dict[str, Any]:
        return {"game": self.name, "provisional": self.provisional, "warnings": list(self.warnings)}


def _are_twins(one: Sheet, other: Sheet) -> bool:
    """Alike but for one misread mark. Sheets with hardly any track can be alike by chance."""
    if not one.tracks or (one.player and other.player and one.player != other.player):
        return False
    hexes = {at for at, _ in one.tracks.items() ^ other.tracks.items()}
    boxes = sum(
        getattr(one, name) != getattr(other, name) for name in ("engine", "deliveries", "bonus", "penalty")
    )
    doubtful = bool(one.doubts or other.doubts) and len(one.tracks) > 4
    return len(hexes) + boxes <= doubtful


class PlayerTotal(NamedTuple):
    player: str
    games: int
    wins: int
    total: int
    provisional: bool


@dataclass
class Results(Sequence[Result]):
    """Every result, in the order of the inputs."""

    results: tuple[Result, ...]
    notes: list[str] = field(default_factory=list)  # about saving
    write_errors: list[str] = field(default_factory=list)

    @classmethod
    def ranked(cls, unranked: Sequence[Result]) -> "Results":
        games: dict[str, dict[int, Sheet]] = defaultdict(dict)
        for n, result in enumerate(unranked):
            if result.sheet:
                games[result.game][n] = result.sheet
        places = {
            n: rank for game in games.values() for n, rank in zip(game, ranks([*game.values()]), strict=True)
        }
        return cls(tuple(replace(result, rank=places.get(n)) for n, result in enumerate(unranked)))

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | Sequence[Result]:
        return self.results[index]

    def __len__(self) -> int:
        return len(self.results)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    @cached_property
    def games(self) -> tuple[Game, ...]:
        members = defaultdict(list)
        for result in self.results:
            members[result.game].append(result)
        return tuple(Game(name, tuple(results)) for name, results in members.items())

    @property
    def players(self) -> list[PlayerTotal]:
        """Those who are named, over all their games, best first. Letter case does not tell names apart."""
        totals: dict[str, PlayerTotal] = {}
        for game in self.games:
            open_game = game.provisional
            for result in game.results:
                if result.player and result.score:
                    key = " ".join(result.player.casefold().split())
                    name, games, wins, total, provisional = totals.get(key, (result.player, 0, 0, 0, False))
                    wins, total = wins + (result.rank == 1), total + result.score.total
                    totals[key] = PlayerTotal(name, games + 1, wins, total, provisional or open_game)
        return sorted(totals.values(), key=lambda row: (-row.total, -row.wins))

    @property
    def warnings(self) -> list[str]:
        return [f"game {game.name}: {warning}" for game in self.games for warning in game.warnings] + self.notes

    @property
    def exit_status(self) -> int:
        statuses = {result.status for result in self.results}
        worst = (
            "failed"
            if "failed" in statuses or self.write_errors
            else "review"
            if "review" in statuses
            else "ok"
        )
        return EXIT_STATUS[worst]

    def to_data(self) -> dict[str, Any]:
        return {
            "format": 1,
            "results": [result.to_data() for result in self.results],
            "games": [game.to_data() for game in self.games],
            "players": [row._asdict() for row in self.players],
        }
