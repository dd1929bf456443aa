"""Games whose players are placed together, one event's or all those without a ticket; and missing sheets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

from steamrollers.i18n import Message, Text, truncated
from steamrollers.messages import GameMsg
from steamrollers.model.game import Game, Seat
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.standings import PlayerStanding, name_key, player_standings, similar_names
from steamrollers.templates.ticket import EventKey, TableKey, Ticket

Table = tuple[int, int]  # a round, and a table's number in it
MAX_LISTED = 12  # names or numbers in one warning

Seating = Mapping[Table, Sequence[str]]  # the names at each table


class Attendance:
    """Who has handed in which sheet of an event. `seating` gives the names at tables where they are known."""

    def __init__(self, sheets: Mapping[Table, Iterable[Sheet]], seating: Seating) -> None:
        self._seating = seating
        self._sheets = {table: list(own) for table, own in sheets.items()}
        self._tickets = {table: [s.ticket for s in own if s.ticket] for table, own in self._sheets.items()}
        self._entrants: dict[int, str] = {}  # by their numbers on the roster
        self._names = {name_key(name): name for names in seating.values() for name in names if name}
        self._present: dict[int, set[str]] = defaultdict(set)  # in each round
        self._seats_seen: dict[int, int] = defaultdict(int)  # a table has as many seats in every round
        for (round_number, _), own in self._sheets.items():
            for sheet in own:
                self._enter(round_number, sheet)
        tickets = [ticket for own in self._tickets.values() for ticket in own]
        self.rounds = max([0, *(max(t.round, t.rounds) for t in tickets), *(number for number, _ in seating)])
        self.tables = max([0, *(max(t.table, t.tables) for t in tickets), *(table for _, table in seating)])

    def _enter(self, round_number: int, sheet: Sheet) -> None:
        ticket = sheet.ticket
        if ticket:
            self._seats_seen[ticket.table] = max(self._seats_seen[ticket.table], ticket.seat)
        if sheet.player:
            self._names.setdefault(name_key(sheet.player), sheet.player)
            self._present[round_number].add(name_key(sheet.player))
            if ticket and (entrant := ticket.entrant_at(ticket.seat)):
                self._entrants.setdefault(entrant, sheet.player)

    def seats(self, table: Table) -> list[Seat]:
        """A table's seats, each with its printed name if that is known."""
        fullest = max(self._tickets.get(table, ()), key=lambda ticket: len(ticket.seated), default=None)
        return self._seats(table, fullest)

    def seats_on(self, ticket: Ticket) -> list[Seat]:
        """The seats of the table that a ticket names, even if no sheet of it is saved yet."""
        return self._seats((ticket.round, ticket.table), ticket)

    def _seats(self, table: Table, ticket: Ticket | None) -> list[Seat]:
        known = self._seating.get(table, ())
        count = (len(ticket.seated) if ticket else 0) or len(known) or self._seats_seen[table[1]]
        names = [*known, *[""] * count]
        return [Seat(n, names[n - 1] or self._entrant_at(ticket, n)) for n in range(1, count + 1)]

    def _entrant_at(self, ticket: Ticket | None, seat: int) -> str | None:
        return self._entrants.get(ticket.entrant_at(seat) or 0) if ticket else None

    def missing(self, table: Table) -> list[Seat]:
        """The seats without a sheet. A spare sheet fills the seat of the player whose name is typed on it."""
        taken = {ticket.seat for ticket in self._tickets.get(table, ())}
        spare = {name_key(s.player) for s in self._sheets.get(table, ()) if s.player and not s.ticket}
        empty = [seat for seat in self.seats(table) if seat.number not in taken]
        if len(empty) == 1 and not empty[0].player and not any(t.seated for t in self._tickets.get(table, ())):
            lacking = self.without_a_sheet(table[0])
            empty = [Seat(empty[0].number, lacking[0] if len(lacking) == 1 else None)]
        return [seat for seat in empty if name_key(seat.player or "") not in spare]

    def has_begun(self, round_number: int) -> bool:
        return len(self.tables_without_sheets(round_number)) < self.tables

    def tables_without_sheets(self, round_number: int) -> list[int]:
        """The tables of a round that have handed in nothing."""
        return [table for table in range(1, self.tables + 1) if (round_number, table) not in self._sheets]

    def without_a_sheet(self, round_number: int) -> list[str]:
        return [name for key, name in self._names.items() if key not in self._present[round_number]]

    def unplaced(self, round_number: int) -> list[str]:
        """The players who have no sheet in a round, and whose seat in it is unknown."""
        played = [table for table in self._sheets if table[0] == round_number]
        seats = (seat for table in played for seat in (*self.seats(table), *self.missing(table)))
        placed = {name_key(seat.player) for seat in seats if seat.player}
        return [name for name in self.without_a_sheet(round_number) if name_key(name) not in placed]


class Fixture(NamedTuple):
    """A table in a round, whether or not it has played."""

    round: int
    table: int
    game: Game | None
    names: Sequence[str]


def event_titles(events: Iterable[EventKey]) -> dict[EventKey, str]:
    """An event's id is shown only where another has its name."""
    keys = dict.fromkeys(events)
    uses = Counter(key.name for key in keys)
    return {key: key.name if key.name and uses[key.name] == 1 else key.label.strip() for key in keys}


def game_title(event_title: str, table: TableKey) -> Message:
    return GameMsg.TABLE_TITLE(event=event_title, round=table.round, table=table.table)


def _table_of(game: Game) -> Table:
    assert game.table
    return game.table.round, game.table.table


def _attendance_of(games: Iterable[Game], seating: Seating) -> Attendance:
    """A table with only unused sheets has not played; they were just on a page that was photographed."""
    seated = [(game, _table_of(game)) for game in games if game.table]
    sheets = {
        table: [result.sheet for result in game.results if result.sheet and not result.duplicate_of]
        for game, table in seated
        if game.standings
    }
    saved_seating = {table: game.facts.seated for game, table in seated if game.facts.seated}
    return Attendance(sheets, saved_seating | dict(seating))


@dataclass(frozen=True, repr=False)
class League:
    event: EventKey | None
    title: Text
    games: tuple[Game, ...]
    seating: Seating = field(default_factory=dict)  # as printed, where that was kept

    @classmethod
    def of_event(cls, event: EventKey, title: str, games: Iterable[Game], seating: Seating) -> "League":
        by_table = sorted(((_table_of(game), game) for game in games), key=lambda pair: pair[0])
        attendance = _attendance_of((game for _, game in by_table), seating)
        checked = (
            game.with_missing(attendance.missing(table)) if game.standings else game for table, game in by_table
        )
        return cls(event, title, tuple(checked), seating)

    @cached_property
    def attendance(self) -> Attendance:
        return _attendance_of(self.games, self.seating)

    @cached_property
    def players(self) -> list[PlayerStanding]:
        """By wins, then by total points."""
        rounds: dict[str, list[int | None]] = defaultdict(lambda: [None] * self.attendance.rounds)
        for game in self.games if self.event else ():
            round_number, _ = _table_of(game)
            for row in game.players:
                totals = rounds[name_key(row.player)]
                totals[round_number - 1] = (totals[round_number - 1] or 0) + row.total
        return [
            replace(
                row,
                provisional=row.provisional or name_key(row.player) in self._awaited,
                rounds=tuple(rounds.get(name_key(row.player), ())),
                event=self.event,
            )
            for row in player_standings(row for game in self.games for row in game.players)
        ]

    @property
    def schedule(self) -> list[Fixture]:
        played = {_table_of(game): game for game in self.games if game.standings}
        tables = product(range(1, self.attendance.rounds + 1), range(1, self.attendance.tables + 1))
        return [Fixture(*table, played.get(table), self.seating.get(table, ())) for table in tables]

    def names_at(self, game: Game) -> tuple[str, ...]:
        """Seat by seat; empty where the name is not known."""
        return tuple(seat.player or "" for seat in self.attendance.seats(_table_of(game))) if game.table else ()

    @cached_property
    def _begun(self) -> list[int]:
        return [number for number in range(1, self.attendance.rounds + 1) if self.attendance.has_begun(number)]

    @cached_property
    def _awaited(self) -> set[str]:
        """The name keys of players whose sheet is missing from a round that has begun."""
        names = [seat.player for game in self.games for seat in game.facts.missing if seat.player]
        names += [name for unplaced in self._unplaced.values() for name in unplaced]
        return set(map(name_key, names))

    @cached_property
    def _unplaced(self) -> dict[int, list[str]]:
        """For each round with missing sheets that cannot be named, the players who may own them."""
        unnamed = (game for game in self.games if any(not seat.player for seat in game.facts.missing))
        lacking = {_table_of(game)[0] for game in unnamed}
        return {
            n: self.attendance.unplaced(n)
            for n in self._begun
            if n in lacking or self.attendance.tables_without_sheets(n)
        }

    @cached_property
    def gaps(self) -> list[Message]:
        """Whole tables and rounds that no sheet has come from."""
        found = []
        for number, players in self._unplaced.items():
            if tables := self.attendance.tables_without_sheets(number):
                listed = truncated(tables, MAX_LISTED)
                found.append(GameMsg.TABLES_MISSING(round=number, tables=listed, count=len(tables)))
            if players:
                listed = truncated(players, MAX_LISTED)
                found.append(GameMsg.PLAYERS_MISSING(round=number, names=listed, count=len(players)))
        if to_come := [number for number in range(1, self.attendance.rounds + 1) if number not in self._begun]:
            found.append(GameMsg.ROUNDS_TO_COME(rounds=truncated(to_come, MAX_LISTED), count=len(to_come)))
        return found

    @property
    def provisional(self) -> bool:
        return bool(self.gaps) or any(game.provisional for game in self.games)

    @cached_property
    def warnings(self) -> list[Message]:
        """Warnings about the whole league; each game has its own."""
        return [*self.gaps, *self._name_warnings()]

    def _name_warnings(self) -> Iterator[Message]:
        """Warns of names that may be one player's. Not if both played at once, or both are on the roster."""
        occasions: dict[str, set[object]] = defaultdict(set)
        entrants: dict[str, set[int]] = defaultdict(set)
        for game in self.games:
            for sheet in (result.sheet for result in game.standings if result.sheet):
                key, ticket = name_key(sheet.player or ""), sheet.ticket
                occasions[key].add(game.table.round if game.table else game.title)
                if ticket and (entrant := ticket.entrant_at(ticket.seat)):
                    entrants[key].add(entrant)
        holders: dict[int, list[str]] = defaultdict(list)
        for row in self.players:
            for entrant in entrants[name_key(row.player)]:
                holders[entrant].append(row.player)
        yield from (
            GameMsg.RENAMED(names=truncated(names, MAX_LISTED)) for names in holders.values() if len(names) > 1
        )
        for pair in similar_names(row.player for row in self.players):
            one, other = map(name_key, pair)
            if occasions[one].isdisjoint(occasions[other]) and not (entrants[one] and entrants[other]):
                yield GameMsg.SIMILAR_NAMES(one=pair[0], other=pair[1])


def leagues_of(games: Iterable[Game], seating: Mapping[EventKey, Seating]) -> tuple[League, ...]:
    """One league of the games without a ticket, and then one for each event."""
    others, events = list[Game](), defaultdict[EventKey, list[Game]](list)
    for game in games:
        (events[game.table.event] if game.table else others).append(game)
    titles = event_titles(sorted({*events, *seating}))
    others_title = GameMsg.OTHER_GAMES if events else GameMsg.ALL_GAMES
    return (
        *([League(None, others_title, tuple(others))] if others else []),
        *(League.of_event(key, title, events[key], seating.get(key, {})) for key, title in titles.items()),
    )
