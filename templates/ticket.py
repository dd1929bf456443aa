"""A tournament's ticket: where a sheet is played."""

import string
from dataclasses import dataclass
from typing import NamedTuple

# The most that a printed code holds. Longer names are cut between characters.
EVENT_BYTES, PLAYER_BYTES = 48, 96
ID_CHARACTERS, ID_ALPHABET = 4, string.digits + string.ascii_lowercase
MOST_ROUNDS, MOST_TABLES, MOST_SEATS, MOST_ENTRANTS = 99, 999, 9, 999


class EventKey(NamedTuple):
    name: str
    id: str  # tells two events of one name apart

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})"


class TableKey(NamedTuple):
    """Which game of which event."""

    event: EventKey
    round: int
    table: int


@dataclass(frozen=True)
class Ticket:
    event: str
    id: str
    round: int
    table: int
    seat: int
    # From these, any one sheet tells which others there should be. A typed ticket may lack them.
    rounds: int = 0
    tables: int = 0  # in a round
    seated: tuple[int, ...] = ()  # this table's players, seat by seat, as their numbers on the roster

    @property
    def event_key(self) -> EventKey:
        return EventKey(self.event, self.id)

    @property
    def table_key(self) -> TableKey:
        return TableKey(self.event_key, self.round, self.table)

    @property
    def seat_key(self) -> tuple[TableKey, int]:
        return self.table_key, self.seat

    def entrant_at(self, seat: int) -> int | None:
        return self.seated[seat - 1] if seat <= len(self.seated) else None
