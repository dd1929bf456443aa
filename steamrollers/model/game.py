"""One game: its standings, what it still waits for, and what looks wrong about it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from steamrollers.i18n import ENGLISH, Message, Text, using_translations
from steamrollers.messages import CountMsg, GameMsg
from steamrollers.model.duplicates import MAX_COMPARED, have_same_marks
from steamrollers.model.result import Result
from steamrollers.scorer.places import Engine
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.standings import MAX_PLAYERS, PlayerStanding, name_key, rank_key
from steamrollers.scorer.written import accounts_for_cards
from steamrollers.templates.ticket import TableKey


class Seat(NamedTuple):
    number: int
    player: str | None = None


class GameFacts(NamedTuple):
    """What is known of a game beyond its own sheets."""

    waits_for: tuple[Message, ...] = ()  # why it has no winner yet
    compared: frozenset[frozenset[str]] = frozenset()  # pairs of files whose ink has been compared
    warnings: tuple[Message, ...] = ()  # that keep nobody from winning
    # For a tournament's table:
    seated: tuple[str, ...] = ()  # the names that were printed for its seats; empty where unknown
    absent: frozenset[int] = frozenset()  # seats whose players did not play
    missing: tuple[Seat, ...] = ()

    def waiting_for(self, *causes: Message) -> "GameFacts":
        return self._replace(waits_for=(*self.waits_for, *causes))

    def with_warning(self, warning: Message) -> "GameFacts":
        return self._replace(warnings=(*self.warnings, warning))


@dataclass(frozen=True, repr=False)
class Game:
    title: Text
    results: tuple[Result, ...]
    facts: GameFacts = field(default_factory=GameFacts)

    def __repr__(self) -> str:
        return f"<Game {self.name!r}: {CountMsg.RESULTS(count=len(self.results))}>"

    @property
    @using_translations(ENGLISH)
    def name(self) -> str:
        return str(self.title)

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
        """This game as a tournament's table, which is provisional until each seat has exactly one sheet."""
        missing = tuple(seat for seat in seats if seat.number not in self.facts.absent)
        spares = (result for result in self.standings if result.sheet and not (result.ticket or result.player))
        facts = self.facts._replace(missing=missing).waiting_for(
            *(
                (GameMsg.SHEET_MISSING if player else GameMsg.SEAT_MISSING)(player=player, seat=seat)
                for seat, player in missing
            ),
            *(GameMsg.SEAT_TWICE(name=rivals[0].name) for rivals in self.shared_seats),
            *(GameMsg.NAMELESS_SPARE(name=result.name) for result in spares),
        )
        played = {result.ticket.seat for result in self.standings if result.ticket}
        for result in self.results:
            if result.ticket and result.unused and not (result.duplicate_of or result.ticket.seat in played):
                facts = facts.with_warning(GameMsg.UNUSED_SHEET(name=result.name))
        return replace(self, facts=facts)

    @property
    def provisional(self) -> bool:
        is_waiting = self.facts.waits_for or self._unbroken_ties
        return bool(is_waiting) or any(result.status != "ok" for result in self.standings)

    @property
    def lacks_cards(self) -> bool:
        sheets = [sheet for _, sheet in self._read]
        has_points = any(sheet.bonus or sheet.penalty for sheet in sheets)
        return not (has_points or all(map(accounts_for_cards, sheets)))

    @cached_property
    def _unbroken_ties(self) -> list[Message]:
        """A bare total tells nothing of the network, nor of the engine until that is tapped in."""
        ties = []
        for (one, first), (other, second) in combinations(self._read[:MAX_PLAYERS], 2):
            bare = [sheet for sheet in (first, second) if sheet.bare_total is not None]
            is_unknown = first.power == second.power or not all(sheet.power for sheet in bare)
            if bare and is_unknown and (total := rank_key(first).total) == rank_key(second).total:
                ties.append(GameMsg.TIE_UNBROKEN(one=one.name, other=other.name, total=total))
        return ties

    @cached_property
    def _read(self) -> list[tuple[Result, Sheet]]:
        return [(result, result.sheet) for result in self.standings if result.sheet]

    @cached_property
    def warning_messages(self) -> tuple[Message, ...]:
        return (*self.facts.waits_for, *self._unbroken_ties, *self.facts.warnings, *self._inconsistencies())

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(map(str, self.warning_messages))

    def _inconsistencies(self) -> Iterator[Message]:
        if len(self.standings) > MAX_PLAYERS:
            yield GameMsg.TOO_MANY_SHEETS(count=len(self.standings))
        drawn = [sheet for _, sheet in self._read if sheet.bare_total is None]
        if len({sheet.map.regions for sheet in drawn}) > 1:
            yield GameMsg.MAPS_DIFFER
        elif len({sheet.barriers for sheet in drawn}) > 1:
            yield GameMsg.BARRIERS_DIFFER
        for (one, one_sheet), (other, other_sheet) in combinations(self._read[:MAX_COMPARED], 2):
            # Sheets whose ink was compared are not judged by their marks.
            files = (Path(result.source).name for result in (one, other))
            if have_same_marks(one_sheet, other_sheet) and frozenset(files) not in self.facts.compared:
                yield GameMsg.SAME_MARKS(one=one.name, other=other.name)
        names = [sheet.player for _, sheet in self._read if sheet.player]
        spelt = {name_key(name): name for name in reversed(names)}
        for key, count in Counter(map(name_key, names)).items():
            if count > 1:
                yield GameMsg.NAME_TWICE(count=count, name=spelt[key])

    @property
    def tie_breaks(self) -> list[str]:
        """Only those that decide a place in a game; more than five sheets are no game."""
        ranked = [(result.name, rank_key(sheet)) for result, sheet in self._read]
        if len(ranked) > MAX_PLAYERS or self._unbroken_ties:
            return []
        found = []
        for (ahead, first), (behind, second) in pairwise(ranked):
            if first.total == second.total and first != second:
                tie = GameMsg.TIE_BY_NETWORK(more=first.network, less=second.network)
                if first.power != second.power:
                    tie = GameMsg.TIE_BY_ENGINE(more=first.power, less=second.power)
                found.append(str(tie(ahead=ahead, behind=behind, total=first.total)))
        return found

    @property
    def winner_is_sure(self) -> bool:
        """Whether no way of settling its doubts could change who comes first."""
        if not self.provisional:
            return True
        totals = [result.total_range for result in self.standings if result.total_range]
        is_known = all(doubt.is_bounded for result in self.standings for doubt in result.doubts)
        if self.facts.waits_for or self._unbroken_ties or len(totals) < len(self.standings) or not is_known:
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
        return self.tie_breaks + [str(GameMsg.WINNER_IS_SURE)] * is_reassuring

    @property
    def players(self) -> list[PlayerStanding]:
        """A row for each named sheet, to be added up over games."""
        provisional = self.provisional
        extra = {id(result) for _, *others in self.shared_seats for result in others}  # a seat scores once
        return [
            PlayerStanding(result.player, 1, int(result.rank == 1), result.score.total, provisional)
            for result in self.results
            if result.player and result.score and result.is_player and id(result) not in extra
        ]

    def to_data(self) -> dict[str, Any]:
        from steamrollers.render.json_data import game_data

        return game_data(self)
