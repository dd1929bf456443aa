"""A ticket as a sheet file spells it."""

from dataclasses import asdict
from typing import Any

from steamrollers.scorer.json_values import text_of, whole
from steamrollers.templates.errors import quoted
from steamrollers.templates.text_file import Problems
from steamrollers.templates.ticket import MOST_ENTRANTS, MOST_ROUNDS, MOST_SEATS, MOST_TABLES, Ticket

_WORDS = ("event", "id")
_NEEDED = {"round": MOST_ROUNDS, "table": MOST_TABLES, "seat": MOST_SEATS}
_OPTIONAL = {"rounds": MOST_ROUNDS, "tables": MOST_TABLES}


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
    for name, most in (_NEEDED | _OPTIONAL).items():
        if name in _NEEDED or name in keys:
            parts[name] = _number(name, keys.get(name), most, problems)
    seated = problems.items("ticket, seated", keys.get("seated", []))
    if len(seated) > MOST_SEATS:
        problems.append(f"ticket, seated: a table has at most {MOST_SEATS} seats")
    parts["seated"] = tuple(_number("seated", entry, MOST_ENTRANTS, problems) for entry in seated[:MOST_SEATS])
    return Ticket(**parts) if len(problems) == before else None


def _word(name: str, value: object, problems: Problems) -> str:
    if isinstance(value, str):
        return text_of(value).strip()
    problems.append(f"ticket, {name}: expected text in quotes, not {quoted(value)}")
    return ""


def _number(name: str, value: object, most: int, problems: Problems) -> int:
    number = whole(value)
    if number is None or not 1 <= number <= most:
        problems.append(f"ticket, {name}: expected a whole number from 1 to {most}, not {quoted(value)}")
    return number or 0
