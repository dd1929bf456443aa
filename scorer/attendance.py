"""Whose sheets an event lacks, as far as the tickets on the others tell."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.standings import name_key
from steamrollers.templates.ticket import Ticket

Table = tuple[int, int]  # a round, and a table's number in it


class Seat(NamedTuple):
    number: int
    player: str | None = None


class Roll:
    """One event's sheets, by table. `seating` has the names at any tables where they are known otherwise."""

    def __init__(self, sheets: Mapping[Table, Iterable[Sheet]], seating: Mapping[Table, Sequence[str]]) -> None:
        self._seating = seating
        self._sheets = {table: list(own) for table, own in sheets.items()}
        self._tickets = {
            table: [sheet.ticket for sheet in own if sheet.ticket] for table, own in self._sheets.items()
        }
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
        """All of them, each with the name that is printed for it, if that is known."""
        fullest = max(self._tickets.get(table, ()), key=lambda ticket: len(ticket.seated), default=None)
        return self._seats(table, fullest)

    def seats_on(self, ticket: Ticket) -> list[Seat]:
        """Those of the table that a ticket names, though it has not come in yet."""
        return self._seats((ticket.round, ticket.table), ticket)

    def _seats(self, table: Table, ticket: Ticket | None) -> list[Seat]:
        known = self._seating.get(table, ())
        count = (len(ticket.seated) if ticket else 0) or len(known) or self._seats_seen[table[1]]
        names = [*known, *[""] * count]
        return [Seat(n, names[n - 1] or self._entrant_at(ticket, n)) for n in range(1, count + 1)]

    def _entrant_at(self, ticket: Ticket | None, seat: int) -> str | None:
        return self._entrants.get(ticket.entrant_at(seat) or 0) if ticket else None

    def missing(self, table: Table) -> list[Seat]:
        """A spare sheet without a ticket fills the seat of the player whose name is typed on it."""
        taken = {ticket.seat for ticket in self._tickets.get(table, ())}
        spare = {name_key(s.player) for s in self._sheets.get(table, ()) if s.player and not s.ticket}
        empty = [seat for seat in self.seats(table) if seat.number not in taken]
        if len(empty) == 1 and not empty[0].player and not any(t.seated for t in self._tickets.get(table, ())):
            lacking = self.without_a_sheet(table[0])
            empty = [Seat(empty[0].number, lacking[0] if len(lacking) == 1 else None)]
        return [seat for seat in empty if name_key(seat.player or "") not in spare]

    def has_begun(self, round_number: int) -> bool:
        return len(self.silent_tables(round_number)) < self.tables

    def silent_tables(self, round_number: int) -> list[int]:
        """Those that no sheet has come from."""
        return [table for table in range(1, self.tables + 1) if (round_number, table) not in self._sheets]

    def without_a_sheet(self, round_number: int) -> list[str]:
        return [name for key, name in self._names.items() if key not in self._present[round_number]]

    def unplaced(self, round_number: int) -> list[str]:
        """Those without a sheet whose seat is not known either."""
        played = [table for table in self._sheets if table[0] == round_number]
        seats = (seat for table in played for seat in (*self.seats(table), *self.missing(table)))
        placed = {name_key(seat.player) for seat in seats if seat.player}
        return [name for name in self.without_a_sheet(round_number) if name_key(name) not in placed]
