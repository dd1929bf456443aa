"""A tournament's ticket, which says where a sheet is played, and its keys in a sheet file."""

import string
from dataclasses import asdict, dataclass
from random import Random
from typing import Any, NamedTuple

from steamrollers.exceptions import quoted
from steamrollers.messages import FormatMsg
from steamrollers.templates.text_file import Problems, as_int, valid_unicode

# The most that a printed code holds. Longer names are cut between characters.
EVENT_BYTES, PLAYER_BYTES = 48, 96
ID_CHARACTERS, ID_ALPHABET = 4, string.digits + string.ascii_lowercase
MAX_ROUNDS, MAX_TABLES, MAX_SEATS, MAX_ENTRANTS = 99, 999, 9, 999
_WORDS = ("event", "id")
_NEEDED = {"round": MAX_ROUNDS, "table": MAX_TABLES, "seat": MAX_SEATS}
_OPTIONAL = {"rounds": MAX_ROUNDS, "tables": MAX_TABLES}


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


def new_event_id(rng: Random) -> str:
    return "".join(rng.choices(ID_ALPHABET, k=ID_CHARACTERS))


def ticket_to_data(ticket: Ticket) -> dict[str, Any]:
    data = asdict(ticket) | {"seated": list(ticket.seated)}
    return {key: value for key, value in data.items() if value or key in _WORDS or key in _NEEDED}


def parse_ticket(value: object, problems: Problems) -> Ticket | None:
    if value is None:
        return None
    before = len(problems)
    keys = problems.table("ticket", value, (*_WORDS, *_NEEDED, *_OPTIONAL, "seated"))
    if not isinstance(value, dict):
        return None
    parts: dict[str, Any] = {name: _word(name, keys.get(name), problems) for name in _WORDS}
    for name, limit in (_NEEDED | _OPTIONAL).items():
        if name in _NEEDED or name in keys:
            parts[name] = _number(name, keys.get(name), limit, problems)
    seated = problems.items("ticket, seated", keys.get("seated", []))
    if len(seated) > MAX_SEATS:
        problems.add("ticket, seated", FormatMsg.TOO_MANY_SEATS(limit=MAX_SEATS))
    parts["seated"] = tuple(_number("seated", entry, MAX_ENTRANTS, problems) for entry in seated[:MAX_SEATS])
    return Ticket(**parts) if len(problems) == before else None


def _word(name: str, value: object, problems: Problems) -> str:
    if isinstance(value, str):
        return valid_unicode(value).strip()
    problems.add(f"ticket, {name}", FormatMsg.NEEDS_TEXT(value=quoted(value)))
    return ""


def _number(name: str, value: object, limit: int, problems: Problems) -> int:
    number = as_int(value)
    if number is None or not 1 <= number <= limit:
        problems.add(f"ticket, {name}", FormatMsg.BAD_NUMBER(limit=limit, value=quoted(value)))
    return number or 0
