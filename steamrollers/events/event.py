"""An event as it is printed: its players, where they sit, and their tickets."""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from steamrollers.events.seating import Seating, seat
from steamrollers.events.short_names import distinct_names, shortened
from steamrollers.templates.ticket import EVENT_BYTES, ID_ALPHABET, ID_CHARACTERS, EventKey, Ticket

UNNAMED = "Tournament"
LEAST_EVENT_BYTES = 20


@dataclass(frozen=True)
class Event:
    key: EventKey
    players: tuple[str, ...]
    seating: Seating

    @classmethod
    def planned(cls, name: str, players: Sequence[str], table_size: int, rounds: int, seed: object) -> "Event":
        """A seed repeats an event, and yet another roster with the same seed is another event."""
        recipe = secrets.token_hex() if seed is None else ascii((seed, name, players, table_size, rounds))
        rng = Random(hashlib.sha256(recipe.encode()).digest())
        event_id = "".join(rng.choices(ID_ALPHABET, k=ID_CHARACTERS))
        key = EventKey(" ".join(name.split()) or UNNAMED, event_id)
        return cls(key, tuple(players), seat(len(players), table_size, rounds, rng))

    def with_names_within(self, most_bytes: int) -> "Event":
        """The event's name gives way as well, since it matters less than a player's."""
        event_bytes = min(EVENT_BYTES, max(LEAST_EVENT_BYTES, most_bytes // 2))
        key = self.key._replace(name=shortened(self.key.name, event_bytes))
        return replace(self, key=key, players=distinct_names(self.players, most_bytes))

    def tickets(self, round_number: int) -> Iterator[tuple[Ticket, str]]:
        """Each with its player's name, table by table."""
        tables = self.seating[round_number - 1]
        for number, table in enumerate(tables, 1):
            extent = len(self.seating), len(tables), tuple(player + 1 for player in table)
            for place, player in enumerate(table, 1):
                yield (
                    Ticket(self.key.name, self.key.id, round_number, number, place, *extent),
                    self.players[player],
                )

    @property
    def named_seating(self) -> list[list[list[str]]]:
        return [[[self.players[player] for player in table] for table in tables] for tables in self.seating]
