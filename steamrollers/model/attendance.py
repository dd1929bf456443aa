"""Who is expected at which table of a tournament, and whose sheets have come in.

A ticket says who played and in which round. Its table is only the plan, which the organiser may change; and a
sheet counts at the table whose game holds it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from steamrollers.model.game import Game, GameFacts, Seat, Stray
from steamrollers.model.result import Result
from steamrollers.scorer.standings import RANK_BY, name_key
from steamrollers.templates.ticket import Ticket

Table = tuple[int, int]  # a round, and a table's number in it
Seating = Mapping[Table, Sequence[str]]  # the names at each table
SITS_OUT = 0  # in place of a table's number


@dataclass(frozen=True)
class Plan:
    """What the organiser has said. Without it, the tickets alone tell the seating."""

    seating: Seating = field(default_factory=dict)  # as printed, where that was kept
    reseated: Mapping[int, Sequence[Sequence[str]]] = field(default_factory=dict)  # whole rounds' new tables
    moves: Mapping[int, Mapping[str, int]] = field(default_factory=dict)  # by round, single players' new tables
    joined: Mapping[str, int] = field(default_factory=dict)  # each latecomer's first round
    withdrawn: Mapping[str, int] = field(default_factory=dict)  # the first round that each has left out
    rank_by: str = RANK_BY[0]

    @cached_property
    def names(self) -> dict[str, str]:
        """By their keys."""
        reseated = (table for tables in self.reseated.values() for table in tables)
        listed = (*self.seating.values(), *reseated, *self.moves.values(), self.joined, self.withdrawn)
        return {name_key(name): name for names in listed for name in names}

    def tables_of(self, round_number: int) -> Sequence[Sequence[str]] | None:
        """Before any single player was moved. None if only the tickets tell."""
        if round_number in self.reseated:
            return self.reseated[round_number]
        return self.printed.get(round_number)

    @cached_property
    def printed(self) -> dict[int, list[Sequence[str]]]:
        """`seating`, round by round."""
        rounds: dict[int, list[Sequence[str]]] = {}
        for (round_number, _), names in sorted(self.seating.items()):
            rounds.setdefault(round_number, []).append(names)
        return rounds

    def moved_to(self, round_number: int, name: str | None) -> int | None:
        moves, key = self.moves.get(round_number, {}), name_key(name or "")
        return next((table for moved, table in moves.items() if name_key(moved) == key), None)

    def table_of(self, round_number: int, name: str | None) -> int | None:
        if (moved := self.moved_to(round_number, name)) is not None:
            return moved
        tables, key = enumerate(self.tables_of(round_number) or (), 1), name_key(name or "")
        return next((number for number, names in tables if key in map(name_key, names)), None)


def table_of(game: Game) -> Table:
    assert game.table
    return game.table.round, game.table.table


class Attendance:
    def __init__(self, games: Iterable[Game], plan: Plan) -> None:
        self.plan = plan
        self.games = {table_of(game): game for game in games if game.table}
        self.table_keys = {game.title: game.table for game in self.games.values() if game.table}
        self._names = dict(plan.names)
        self._entrants: dict[int, str] = {}  # by their numbers on the roster
        self._tickets: dict[Table, list[Ticket]] = defaultdict(list)  # by the table that is printed on them
        self._seats_seen: dict[int, int] = defaultdict(int)  # a table has as many seats in every round
        self._named: dict[tuple[int, str], list[Result]] = defaultdict(list)  # by round and name
        self._seated: dict[tuple[Table, int], list[Result]] = defaultdict(list)  # by the seat on the ticket
        self._aliases: dict[str, str] = {}  # the key of a name that was typed over a planned one: that one's
        self._seats_known: dict[int, dict[str, int]] = {}  # a cache
        for (round_number, _), game in self.games.items():
            for result in (result for result in game.results if result.sheet and not result.duplicate_of):
                self._enter(round_number, result)
        tickets = [ticket for own in self._tickets.values() for ticket in own]
        self.printed_rounds = max(
            [0, *(max(t.round, t.rounds) for t in tickets), *(n for n, _ in plan.seating)]
        )
        played = (number for (number, _), game in self.games.items() if game.results)
        self.rounds = max([self.printed_rounds, *played, *plan.reseated])
        self._printed_tables = max([0, *(max(t.table, t.tables) for t in tickets)])

    def _enter(self, round_number: int, result: Result) -> None:
        ticket, key = result.ticket, name_key(result.player or "")
        if result.player:
            self._names.setdefault(key, result.player)
            self._named[round_number, key].append(result)
        if not ticket or ticket.round != round_number:
            return
        printed = ticket.round, ticket.table
        self._tickets[printed].append(ticket)
        self._seats_seen[ticket.table] = max(self._seats_seen[ticket.table], ticket.seat)
        if result.player and (entrant := ticket.entrant_at(ticket.seat)):
            self._entrants.setdefault(entrant, result.player)
        # A name that the plan knows tells whose sheet it is. Any other is a correction, or a stand-in's.
        is_planned = printed in self.plan.seating and key in self.plan.names
        if not (is_planned or round_number in self.plan.reseated):
            self._seated[printed, ticket.seat].append(result)
        planned = self.plan.seating.get(printed, ())[ticket.seat - 1 : ticket.seat]
        if planned and result.player and key not in self.plan.names:
            self._aliases[key] = name_key(planned[0])

    def players_in(self, round_number: int) -> list[str]:
        """Those who are known by name, have come by then, and have not left."""
        away = [name for name, first in self.plan.joined.items() if first > round_number]
        away += [name for name, first in self.plan.withdrawn.items() if first <= round_number]
        others = {*map(name_key, away), *self._aliases}
        return [name for key, name in self._names.items() if key not in others]

    def key_on_roster(self, name: str) -> str:
        return self._aliases.get(name_key(name), name_key(name))

    def seat_of(self, round_number: int, name: str | None) -> int | None:
        """The number of the table where they are expected."""
        return self._seats_by_name(round_number).get(name_key(name or ""))

    def _seats_by_name(self, round_number: int) -> dict[str, int]:
        if round_number not in self._seats_known:
            seats = ((seat.player, table) for table in self.tables(round_number) for seat in self.seats(table))
            self._seats_known[round_number] = {name_key(name): table[1] for name, table in seats if name}
        return self._seats_known[round_number]

    def changes(self, round_number: int) -> dict[str, int]:
        """Single players' new tables, without those who have left or have not come."""
        present = set(map(name_key, self.players_in(round_number)))
        return {
            name: to for name, to in self.plan.moves.get(round_number, {}).items() if name_key(name) in present
        }

    def tables(self, round_number: int) -> list[Table]:
        planned = self.plan.tables_of(round_number)
        numbers = {*range(1, (self._printed_tables if planned is None else len(planned)) + 1)}
        numbers |= {*self.plan.moves.get(round_number, {}).values()} - {SITS_OUT}
        numbers |= {
            number for (at, number), game in self.games.items() if at == round_number and game.standings
        }
        return [(round_number, number) for number in sorted(numbers)]

    def seats(self, table: Table) -> list[Seat]:
        """Who is expected there. A seat's name is None if no sheet has told it yet."""
        round_number, number = table
        printed = self.first_seats(table)
        stayed = [seat for seat in printed if self.plan.moved_to(round_number, seat.player) in (None, number)]
        here = {name_key(seat.player or "") for seat in stayed}
        moves = self.plan.moves.get(round_number, {})
        came = [name for name, to in moves.items() if to == number and name_key(name) not in here]
        return stayed + [Seat(n, name) for n, name in enumerate(came, len(printed) + 1)]

    def first_seats(self, table: Table) -> list[Seat]:
        """Before any single player was moved."""
        if not self._is_told_by_tickets(table):
            planned = (self.plan.tables_of(table[0]) or ())[table[1] - 1 : table[1]]
            return [Seat(n, name) for names in planned for n, name in enumerate(names, 1)]
        ticket = max(self._tickets.get(table, ()), key=lambda ticket: len(ticket.seated), default=None)
        known = self._facts(table).seated
        count = (len(ticket.seated) if ticket else 0) or len(known) or self._seats_seen[table[1]]

        def name_at(seat: int) -> str | None:
            names = [result.player for result in self._seated.get((table, seat), ())]
            names += [*known[seat - 1 : seat], self._entrants.get((ticket and ticket.entrant_at(seat)) or 0)]
            return next(filter(None, names), None)

        # A table of which nothing is known has at least one player.
        return [Seat(n, name_at(n)) for n in range(1, max(1, count) + 1)]

    def _is_told_by_tickets(self, table: Table) -> bool:
        return self.plan.tables_of(table[0]) is None and table[1] <= self._printed_tables

    def _facts(self, table: Table) -> GameFacts:
        return self.games[table].facts if table in self.games else GameFacts()

    def sheets_of(self, table: Table, seat: Seat) -> list[Result]:
        """Played or unused, at any table of the round."""
        by_name = self._named.get((table[0], name_key(seat.player or "")), [])
        return by_name or self._seated.get((table, seat.number), [])

    def has_played(self, table: Table) -> bool:
        return table in self.games and bool(self.games[table].standings)

    def played_at(self, round_number: int, name: str) -> int | None:
        sheets = self._named.get((round_number, name_key(name)), ())
        return next((self.table_keys[result.game_title].table for result in sheets if result.is_player), None)

    def strays(self, table: Table) -> list[Stray]:
        """The sheets that may or may not have been played there."""
        return [stray for stray in self._strays if table in (stray.table, stray.other)]

    @cached_property
    def _strays(self) -> list[Stray]:
        """Those handed in elsewhere, and any that lie where their ticket says but the plan does not."""
        found = [stray for game in self.games.values() for stray in game.facts.strays]
        asked = {(stray.table, stray.origin) for stray in found}
        for table, game in self.games.items():
            for result in (r for r in game.standings if r.ticket and r.ticket.table_key == game.table):
                if result.origin in game.facts.placed or (table, result.origin) in asked:
                    continue
                seats = (
                    seat for seat in self.seats(table) if any(r is result for r in self.sheets_of(table, seat))
                )
                if not next(seats, None) and (
                    self.plan.tables_of(table[0]) is not None or self.plan.moves.get(table[0])
                ):
                    seat = self.seat_of(table[0], result.player)
                    found.append(Stray(result.origin, result.name, table, (table[0], seat) if seat else None))
        return found

    def absent(self, table: Table) -> list[Seat]:
        """Those of whom someone has said that they did not play, unless a played sheet says otherwise."""
        facts = self._facts(table)
        names = set(map(name_key, facts.absent_players))
        is_unplayed = facts.is_unplayed and not self.has_played(table)
        return [
            seat
            for seat in self.seats(table)
            if is_unplayed or seat.number in facts.absent or name_key(seat.player or "") in names
            if not any(result.is_player for result in self.sheets_of(table, seat))
        ]

    def missing(self, table: Table) -> list[Seat]:
        empty = self._empty_seats(table)
        if all(seat.player for seat in empty):
            return empty
        lacking = self.unplaced(table[0])
        if not lacking and self._knows_everyone:
            return [seat for seat in empty if seat.player]
        is_bare = self.has_played(table) and not any(t.seated for t in self._tickets.get(table, ()))
        return [Seat(empty[0].number, lacking[0])] if is_bare and len(empty) == len(lacking) == 1 else empty

    def _empty_seats(self, table: Table) -> list[Seat]:
        absent = self.absent(table)
        return [seat for seat in self.seats(table) if seat not in absent and not self.sheets_of(table, seat)]

    @cached_property
    def _knows_everyone(self) -> bool:
        """Whether some round's printed tickets tell all its seats, and each seat's name."""
        tickets = self._tickets
        return any(
            all(any(t.seated for t in tickets.get(table, ())) for table in tables)
            and all(seat.player for table in tables for seat in self.first_seats(table))
            for tables in (
                [(n, t) for t in range(1, self._printed_tables + 1)] for n in range(1, self.rounds + 1)
            )
            if self._is_told_by_tickets(tables[0])
        )

    def unplaced(self, round_number: int) -> list[str]:
        """The players who have no sheet in a round, and whose seat in it is unknown."""
        placed = {*self._seats_by_name(round_number), *map(name_key, self.plan.moves.get(round_number, {}))}
        lacking = (
            name for name in self.players_in(round_number) if (round_number, name_key(name)) not in self._named
        )
        return [name for name in lacking if name_key(name) not in placed]

    def has_begun(self, round_number: int) -> bool:
        return any(map(self.has_played, self.tables(round_number)))

    def is_to_come(self, round_number: int) -> bool:
        """Unused sheets alone close no last round: they may be the backs of the round before."""
        if self.has_begun(round_number):
            return False
        tables = self.tables(round_number)
        if any(map(self.has_begun, range(round_number + 1, self.rounds + 1))):
            return any(map(self.missing, tables))
        is_unused = (
            self.sheets_of(t, seat) and seat not in self.absent(t) for t in tables for seat in self.seats(t)
        )
        return any(map(self.missing, tables)) or any(is_unused)

    def rivals(self, round_number: int, result: Result) -> list[Result]:
        """All the played sheets of its player in the round, if there are several."""
        if result.player:
            own = self._named[round_number, name_key(result.player)]
        else:
            own = (
                self._seated.get(((round_number, result.ticket.table), result.ticket.seat), [])
                if result.ticket
                else []
            )
        played = [other for other in own if other.is_player]
        return played if len(played) > 1 else []
