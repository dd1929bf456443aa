"""What scoring gives: a result for each sheet, grouped into games.

These are plain values. The rules behind them are in `scorer`, and their words and JSON in `show`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import InitVar, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, overload

from steamrollers import exit_status
from steamrollers.leagues import League, Seating, leagues_of
from steamrollers.scanner.reading import Jpeg, Reading
from steamrollers.scorer.attendance import Seat
from steamrollers.scorer.doubts import Doubt
from steamrollers.scorer.places import Engine
from steamrollers.scorer.ranges import Range, total_range
from steamrollers.scorer.score import Score, score
from steamrollers.scorer.sheet import Failure, Sheet
from steamrollers.scorer.standings import PlacedPlayer, PlayerTotal, ranks
from steamrollers.show import event_remarks, json_data, remarks
from steamrollers.show.breakdown import result_lines
from steamrollers.show.plain_text import counted
from steamrollers.templates.ticket import EventKey, TableKey, Ticket


class Origin(NamedTuple):
    """Which result is meant."""

    source: str
    page: int | None
    number: int | None

    @property
    def label(self) -> str:
        return self.source + remarks.place_in_file(self.page, self.number)


@dataclass(frozen=True, repr=False)
class Result:
    source: str
    game: str
    sheet: Sheet | None = None
    error: str | None = None
    rank: int | None = None
    number: int | None = None  # among the sheets of its page, if that holds several
    page: int | None = None  # if its file has several
    # What it was read from. As no field, its picture stays out of `asdict` and of comparisons.
    scanned: InitVar[Reading | None] = None
    # No field either, since `astuple` of a released result keeps its length.
    counted_instead: InitVar[Origin | None] = None

    def __post_init__(self, scanned: Reading | None, counted_instead: Origin | None) -> None:
        vars(self).update(scanned=scanned, counted_instead=counted_instead)

    @classmethod
    def of(
        cls,
        source: str,
        game: str,
        outcome: Reading | Sheet | str,
        number: int | None = None,
        page: int | None = None,
    ) -> "Result":
        if not isinstance(outcome, Reading):
            outcome = Reading(Failure(outcome) if isinstance(outcome, str) else outcome)
        read = outcome.outcome
        sheet, error = (None, read.why) if isinstance(read, Failure) else (read, None)
        return cls(source, game, sheet, error, None, number, page, outcome)

    def __repr__(self) -> str:
        points = f", total {self.score.total}, rank {self.rank}" if self.score else ""
        return f"<Result {self.source + self.place!r}: {self.status}{points}>"

    @property
    def reading(self) -> Reading:
        outcome = self.sheet or Failure(str(self.error))
        scanned: Reading | None = vars(self).get("scanned")
        return replace(scanned, outcome=outcome) if scanned else Reading(outcome)

    @property
    def jpeg(self) -> Jpeg | None:
        """The flattened sheet."""
        return self.reading.jpeg

    @property
    def status(self) -> Literal["ok", "review", "failed"]:
        return "failed" if self.sheet is None else "review" if self.sheet.doubts else "ok"

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return self.sheet.doubts if self.sheet else ()

    @cached_property
    def score(self) -> Score | None:
        return score(self.sheet) if self.sheet else None

    @cached_property
    def total_range(self) -> Range | None:
        """The lowest and highest total, over all its doubts taken together."""
        return total_range(self.sheet) if self.sheet else None

    @property
    def player(self) -> str | None:
        return self.sheet.player if self.sheet else None

    @property
    def ticket(self) -> Ticket | None:
        return self.sheet.ticket if self.sheet else None

    @cached_property
    def unused(self) -> bool:
        """Whether it is a photographed sheet with no mark on it."""
        return self.reading.is_unused

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What is worth knowing about it, and is no doubt."""
        return tuple(remarks.on_cards(self.reading))

    @property
    def is_player(self) -> bool:
        """Whether it stands for someone in its game, though it may have failed."""
        return not (self.duplicate_of or self.unused)

    @property
    def place(self) -> str:
        """Where in its file the sheet is, as words to follow the file's name."""
        return remarks.place_in_file(self.page, self.number)

    @property
    def duplicate_of(self) -> Origin | None:
        """The result that counts for this piece of paper, if this one does not."""
        origin: Origin | None = vars(self).get("counted_instead")
        return origin

    @property
    def origin(self) -> Origin:
        return Origin(self.source, self.page, self.number)

    @property
    def label(self) -> str:
        return self.player or (Path(self.source).name.removesuffix(".json") or self.source) + self.place

    def text(self) -> str:
        """The breakdown and the doubts, or the error, as plain text."""
        return "\n".join(result_lines(self))

    def picture(self) -> bytes:
        """A PNG of the reading, drawn over its photographed sheet or else over a blank one."""
        from steamrollers.show.png import reading_png

        return reading_png(self.reading)

    def to_data(self) -> dict[str, Any]:
        return json_data.of_result(self)


class Skipped(NamedTuple):
    """A file in a folder, or a blank page, that got no result."""

    source: str
    why: str
    page: int | None = None

    @property
    def label(self) -> str:
        return self.source + remarks.place_in_file(self.page, None)


class GameFacts(NamedTuple):
    """What is known of a game beyond its own sheets."""

    waits_for: tuple[str, ...] = ()  # why it has no winner yet
    compared: frozenset[frozenset[str]] = frozenset()  # pairs of files whose ink has been compared
    warnings: tuple[str, ...] = ()  # that keep nobody from winning
    # For a tournament's table:
    seated: tuple[str, ...] = ()  # the names that were printed for its seats; empty where unknown
    absent: frozenset[int] = frozenset()  # seats whose players did not play
    missing: tuple[Seat, ...] = ()

    def waiting_for(self, *causes: str) -> "GameFacts":
        return self._replace(waits_for=(*self.waits_for, *causes))

    def warning_of(self, warning: str) -> "GameFacts":
        return self._replace(warnings=(*self.warnings, warning))


@dataclass(frozen=True, repr=False)
class Game:
    name: str
    results: tuple[Result, ...]
    facts: GameFacts = field(default_factory=GameFacts)

    def __repr__(self) -> str:
        return f"<Game {self.name!r}: {counted(len(self.results), 'result')}>"

    @cached_property
    def table(self) -> TableKey | None:
        """Where it was played, if in a tournament."""
        return next((result.ticket.table_key for result in self.results if result.ticket), None)

    @property
    def standings(self) -> list[Result]:
        """Best first, and the failed last. A duplicate or an unused sheet is no player."""
        players = (result for result in self.results if result.is_player)
        return sorted(players, key=lambda result: result.rank or len(self.results) + 1)

    @property
    def shared_seats(self) -> list[list[Result]]:
        """The sheets of each seat that has several, best first."""
        seats: dict[int, list[Result]] = defaultdict(list)
        for result in self.standings:
            if result.ticket:
                seats[result.ticket.seat].append(result)
        return [rivals for rivals in seats.values() if len(rivals) > 1]

    def with_missing(self, seats: Sequence[Seat]) -> "Game":
        """As a tournament's table, which waits until each seat has one sheet."""
        missing = tuple(seat for seat in seats if seat.number not in self.facts.absent)
        facts = self.facts._replace(missing=missing).waiting_for(*map(event_remarks.missing_sheet, missing))
        facts = facts.waiting_for(*(event_remarks.seat_twice(rivals[0].label) for rivals in self.shared_seats))
        spares = (result for result in self.standings if result.sheet and not (result.ticket or result.player))
        facts = facts.waiting_for(*(event_remarks.nameless_spare(result.label) for result in spares))
        played = {result.ticket.seat for result in self.standings if result.ticket}
        for result in self.results:
            if result.ticket and result.unused and not (result.duplicate_of or result.ticket.seat in played):
                facts = facts.warning_of(event_remarks.unused_sheet(result.label))
        return replace(self, facts=facts)

    @property
    def provisional(self) -> bool:
        return bool(self.facts.waits_for) or any(result.status != "ok" for result in self.standings)

    @property
    def lacks_cards(self) -> bool:
        return bool(self._read) and not any(sheet.bonus or sheet.penalty for _, sheet in self._read)

    @cached_property
    def _read(self) -> list[tuple[str, Sheet]]:
        return [(result.label, result.sheet) for result in self.standings if result.sheet]

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        sources = [result.source for result in self.standings]

        def were_compared(*places: int) -> bool:
            return frozenset(Path(sources[n]).name for n in places) in self.facts.compared

        own = remarks.warnings(self._read, len(sources), were_compared)
        return (*self.facts.waits_for, *self.facts.warnings, *own)

    @property
    def tie_breaks(self) -> list[str]:
        return list(remarks.tie_breaks(self._read))

    @property
    def winner_is_sure(self) -> bool:
        """Whether no way of settling its doubts could change who comes first."""
        if not self.provisional:
            return True
        totals = [result.total_range for result in self.standings if result.total_range]
        is_known = all(doubt.is_bounded for result in self.standings for doubt in result.doubts)
        if self.facts.waits_for or len(totals) < len(self.standings) or not is_known:
            return False
        places = [place for result in self.standings for doubt in result.doubts for place in doubt.places]
        ties_hold = not any(isinstance(place, Engine) for place in places)
        leader, *others = totals
        return all(
            other.highest < leader.lowest or (ties_hold and not other.width + leader.width) for other in others
        )

    @property
    def remarks(self) -> list[str]:
        """What to say under its standings."""
        is_reassuring = self.provisional and len(self.standings) > 1 and self.winner_is_sure
        return self.tie_breaks + ["None of the doubts can change the winner."] * is_reassuring

    @property
    def players(self) -> list[PlayerTotal]:
        """A row for each named sheet, to be added up over games."""
        provisional = self.provisional
        extra = {id(result) for _, *others in self.shared_seats for result in others}  # a seat scores once
        return [
            PlayerTotal(result.player, 1, int(result.rank == 1), result.score.total, provisional)
            for result in self.results
            if result.player and result.score and result.is_player and id(result) not in extra
        ]

    def to_data(self) -> dict[str, Any]:
        return json_data.of_game(self)


@dataclass(repr=False)
class Results(Sequence[Result]):
    """Every result, in the order of the inputs."""

    results: tuple[Result, ...]
    notes: list[str] = field(default_factory=list)  # about saving
    write_errors: list[str] = field(default_factory=list)
    facts: Mapping[str, GameFacts] = field(default_factory=dict)  # by game
    skipped: list[Skipped] = field(default_factory=list)
    seating: Mapping[EventKey, Seating] = field(default_factory=dict)  # as printed, where that was kept

    @classmethod
    def ranked(cls, unranked: Sequence[Result], facts: Mapping[str, GameFacts] | None = None) -> "Results":
        games: dict[str, dict[int, Sheet]] = defaultdict(dict)
        for n, result in enumerate(unranked):
            if result.sheet and result.is_player:
                games[result.game][n] = result.sheet
        places = {
            n: rank for game in games.values() for n, rank in zip(game, ranks([*game.values()]), strict=True)
        }
        for n, result in enumerate(unranked):
            if result.sheet and not result.is_player:
                places[n] = ranks([result.sheet, *games[result.game].values()])[0]
        results = tuple(replace(result, rank=places.get(n)) for n, result in enumerate(unranked))
        return cls(results, facts=facts or {})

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
        """In the order of the inputs; and then each event's, round by round."""
        return tuple(game for league in self.leagues for game in league.games)

    @cached_property
    def leagues(self) -> tuple[League, ...]:
        members = defaultdict(list)
        for result in self.results:
            members[result.game].append(result)
        games = (Game(name, tuple(own), self.facts.get(name, GameFacts())) for name, own in members.items())
        return leagues_of(games, self.seating)

    def __repr__(self) -> str:
        return f"<Results: {counted(len(self), 'result')} in {counted(len(self.games), 'game')}>"

    @property
    def events_first(self) -> list[League]:
        return sorted(self.leagues, key=lambda league: not league.event)

    @property
    def players(self) -> list[PlacedPlayer]:
        """Those who are named. Each event's are placed among themselves."""
        return [row for league in self.events_first for row in league.listed]

    @property
    def warnings(self) -> list[str]:
        said = [
            f"{'' if game.table else 'game '}{game.name}: {warning}"
            for game in self.games
            for warning in game.warnings
        ]
        for league in self.leagues:
            said += [f"{league.title}: {warning}" if league.event else warning for warning in league.warnings]
        return said + self.notes

    @property
    def exit_status(self) -> int:
        if self.write_errors:
            return exit_status.FAILED
        return exit_status.worst_of(result.status for result in self.results)

    def to_data(self) -> dict[str, Any]:
        return json_data.of_results(self)
