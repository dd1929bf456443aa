"""Games whose players are placed together: one event's, or all those without a ticket."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from steamrollers.scorer.attendance import Roll, Table
from steamrollers.scorer.like_names import near_misses
from steamrollers.scorer.standings import PlacedPlayer, PlayerTotal, add_up, name_key, placed
from steamrollers.show import event_remarks
from steamrollers.templates.ticket import EventKey, TableKey

if TYPE_CHECKING:
    from steamrollers.results import Game

Seating = Mapping[Table, Sequence[str]]  # the names at each table


class Fixture(NamedTuple):
    """A table in a round, whether or not it has played."""

    round: int
    table: int
    game: "Game | None"
    names: Sequence[str]


def event_titles(events: Iterable[EventKey]) -> dict[EventKey, str]:
    """An event's id is shown only where another has its name."""
    keys = dict.fromkeys(events)
    uses = Counter(key.name for key in keys)
    return {key: key.name if key.name and uses[key.name] == 1 else key.label.strip() for key in keys}


def game_title(event_title: str, table: TableKey) -> str:
    return f"{event_title}, round {table.round}, table {table.table}"


def _table_of(game: "Game") -> Table:
    assert game.table
    return game.table.round, game.table.table


def _roll_of(games: Iterable["Game"], seating: Seating) -> Roll:
    """A table where every sheet is unused has not played: they were on an uncut page."""
    seated = [(game, _table_of(game)) for game in games if game.table]
    sheets = {
        table: [result.sheet for result in game.results if result.sheet and not result.duplicate_of]
        for game, table in seated
        if game.standings
    }
    return Roll(
        sheets, {table: game.facts.seated for game, table in seated if game.facts.seated} | dict(seating)
    )


@dataclass(frozen=True, repr=False)
class League:
    event: EventKey | None
    title: str
    games: tuple["Game", ...]
    seating: Seating = field(default_factory=dict)  # as printed, where that was kept

    @classmethod
    def of_event(cls, event: EventKey, title: str, games: Iterable["Game"], seating: Seating) -> "League":
        by_table = sorted(((_table_of(game), game) for game in games), key=lambda pair: pair[0])
        roll = _roll_of((game for _, game in by_table), seating)
        checked = (
            game.with_missing(roll.missing(table)) if game.standings else game for table, game in by_table
        )
        return cls(event, title, tuple(checked), seating)

    @cached_property
    def roll(self) -> Roll:
        return _roll_of(self.games, self.seating)

    @cached_property
    def players(self) -> list[PlacedPlayer]:
        """By wins, then by total points."""
        rounds: dict[str, list[int | None]] = defaultdict(lambda: [None] * self.roll.rounds)
        for game in self.games if self.event else ():
            round_number, _ = _table_of(game)
            for row in game.players:
                totals = rounds[name_key(row.player)]
                totals[round_number - 1] = (totals[round_number - 1] or 0) + row.total
        rows = [
            row._replace(provisional=row.provisional or name_key(row.player) in self._awaited)
            for row in self._totals
        ]
        return placed(rows, rounds, self.event)

    @property
    def schedule(self) -> list[Fixture]:
        played = {_table_of(game): game for game in self.games if game.standings}
        tables = product(range(1, self.roll.rounds + 1), range(1, self.roll.tables + 1))
        return [Fixture(*table, played.get(table), self.seating.get(table, ())) for table in tables]

    @property
    def listed(self) -> list[PlacedPlayer]:
        """For programs. Outside events, they rely on the released order, which is by points."""
        by_name = {row.player: row for row in self.players}
        return self.players if self.event else [by_name[row.player] for row in self._totals]

    @cached_property
    def _totals(self) -> list[PlayerTotal]:
        return add_up(row for game in self.games for row in game.players)

    def names_at(self, game: "Game") -> tuple[str, ...]:
        """Seat by seat; empty where the name is not known."""
        return tuple(seat.player or "" for seat in self.roll.seats(_table_of(game))) if game.table else ()

    @cached_property
    def _begun(self) -> list[int]:
        return [number for number in range(1, self.roll.rounds + 1) if self.roll.has_begun(number)]

    @cached_property
    def _awaited(self) -> set[str]:
        """Those whose sheet for a round that has begun is still to come."""
        names = [seat.player for game in self.games for seat in game.facts.missing if seat.player]
        names += [name for unplaced in self._unplaced.values() for name in unplaced]
        return set(map(name_key, names))

    @cached_property
    def _unplaced(self) -> dict[int, list[str]]:
        """For each round that lacks sheets which cannot be named, whose they may be."""
        lacking = {
            _table_of(game)[0] for game in self.games if any(not seat.player for seat in game.facts.missing)
        }
        return {n: self.roll.unplaced(n) for n in self._begun if n in lacking or self.roll.silent_tables(n)}

    @cached_property
    def gaps(self) -> list[str]:
        """Whole tables and rounds that no sheet has come from."""
        roll = self.roll
        to_come = [number for number in range(1, roll.rounds + 1) if number not in self._begun]
        said = [
            event_remarks.gaps_in_round(number, roll.silent_tables(number), players)
            for number, players in self._unplaced.items()
            if players or roll.silent_tables(number)
        ]
        return said + ([event_remarks.rounds_to_come(to_come)] if to_come else [])

    @property
    def provisional(self) -> bool:
        return bool(self.gaps) or any(game.provisional for game in self.games)

    @cached_property
    def warnings(self) -> list[str]:
        """About the whole; each game has its own."""
        return [*self.gaps, *self._like_names()]

    def _like_names(self) -> Iterator[str]:
        """Two names are two people's if they played at the same time, or are both on the roster."""
        occasions: dict[str, set[object]] = defaultdict(set)
        entrants: dict[str, set[int]] = defaultdict(set)
        for game in self.games:
            for sheet in (result.sheet for result in game.standings if result.sheet):
                key, ticket = name_key(sheet.player or ""), sheet.ticket
                occasions[key].add(game.table.round if game.table else game.name)
                if ticket and (entrant := ticket.entrant_at(ticket.seat)):
                    entrants[key].add(entrant)
        holders: dict[int, list[str]] = defaultdict(list)
        for row in self.players:
            for entrant in entrants[name_key(row.player)]:
                holders[entrant].append(row.player)
        yield from (event_remarks.renamed(names) for names in holders.values() if len(names) > 1)
        for pair in near_misses(row.player for row in self.players):
            one, other = map(name_key, pair)
            if occasions[one].isdisjoint(occasions[other]) and not (entrants[one] and entrants[other]):
                yield event_remarks.like_names(*pair)


def leagues_of(games: Iterable["Game"], seating: Mapping[EventKey, Seating]) -> tuple[League, ...]:
    """Games without a ticket first, and then each event, whose tables are told which sheets they lack."""
    others, events = list["Game"](), defaultdict[EventKey, list["Game"]](list)
    for game in games:
        (events[game.table.event] if game.table else others).append(game)
    titles = event_titles(sorted({*events, *seating}))
    leagues = [League(None, f"Players over {'the other' if events else 'all'} games", tuple(others))] * bool(
        others
    )
    return (
        *leagues,
        *(League.of_event(key, title, events[key], seating.get(key, {})) for key, title in titles.items()),
    )
