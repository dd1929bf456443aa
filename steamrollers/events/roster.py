"""Find the players' names in a roster. What is passed over is said, and what is unclear is refused."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from steamrollers.events import roster_words as words
from steamrollers.events.roster_parts import parts_of
from steamrollers.events.roster_text import Row, decoded, rows_of
from steamrollers.options import as_path
from steamrollers.scorer.json_values import text_of
from steamrollers.scorer.standings import name_key
from steamrollers.templates.errors import IllegalError, MalformedError, OptionError, SteamrollersError, quoted
from steamrollers.templates.text_file import read_small

MOST_ENTRANTS = 500
MOST_PROBLEMS_NAMED = 10
_MAIL_ADDRESS = re.compile(r" <[^<> ]+@[^<> ]+>")


class Roster(NamedTuple):
    names: tuple[str, ...]
    notes: tuple[str, ...] = ()


class _Entry(NamedTuple):
    line: int
    name: str


def load_roster(roster: object) -> Roster:
    """From a file's path, or from a list of names."""
    if isinstance(roster, list | tuple) and all(isinstance(name, str) for name in roster):
        entries = [_Entry(n, " ".join(name.split())) for n, name in enumerate(roster, 1) if name.strip()]
        return Roster(_checked(entries))
    if not isinstance(roster, str | os.PathLike):
        raise OptionError(f"roster cannot be {quoted(roster)}. Give a path, or a list of names.")
    path = as_path("roster", roster)
    try:
        text, guessed_encoding = decoded(read_small(path))
        names, notes = parse_roster(text)
    except IllegalError as error:
        raise IllegalError(f"The roster {path}", error.problems) from None
    except SteamrollersError as error:
        raise MalformedError(f"The roster {path}: {error}") from None
    accented = next((name for name in names if not name.isascii()), None)
    if guessed_encoding and accented:
        guess = f"The roster was read as {guessed_encoding}. If {quoted(accented)} is wrong, save it as UTF-8."
        notes = (*notes, guess)
    return Roster(names, notes)


def parse_roster(text: str) -> Roster:
    header, body, passed_over = parts_of(rows_of(text))
    entries = _cleaned(_under_header(header, body) if header else _without_header(body))
    named = {entry.line for entry in entries}
    unnamed = [row for row in body if row.line not in named and any(map(str.isalpha, "".join(row.cells)))]
    notes = [
        f"Line {row.line} of the roster, {quoted(' '.join(row.cells).strip())}, was not taken for a player."
        for row in sorted([*passed_over, *unnamed])
    ]
    if len(notes) > MOST_PROBLEMS_NAMED:
        notes[MOST_PROBLEMS_NAMED:] = [f"Nor were {len(notes) - MOST_PROBLEMS_NAMED} more."]
    if not header and _begins_with_a_gap(entries):
        notes.append(
            f"{quoted(entries[0].name)} was taken for a player. If it is a title, end it with a colon."
        )
    return Roster(_checked(entries), tuple(notes))


def _begins_with_a_gap(entries: Sequence[_Entry]) -> bool:
    gaps = [later.line > earlier.line + 1 for earlier, later in pairwise(entries)]
    return len(gaps) > 1 and gaps[0] and not any(gaps[1:])


def _under_header(header: Row, body: Sequence[Row]) -> list[_Entry]:
    def columns(heading: re.Pattern[str]) -> list[int]:
        """A column that is empty, or holds only numbers, is not the names' whatever it is called."""
        headed = (n for n, cell in enumerate(header.cells) if heading.fullmatch(words.plain(cell)))
        return [
            n for n in headed if len(header.cells) == 1 or any(words.may_be_a_name(r.cell(n)) for r in body)
        ]

    full, name, *others = map(columns, words.WHOLE_NAME)
    first, last = columns(words.FIRST_NAME), columns(words.LAST_NAME)
    if not full and (first or last):
        chosen = [*(first or name)[:1], *(last or name)[:1]]  # beside "Vorname", "Name" is the surname
    else:
        chosen = next((found for found in (full, name, *others) if found), [])
        if len(chosen) != 1 and body:
            raise _unclear([header.cells[n] for n in chosen] or header.cells)
    if len(header.cells) == 1 and all(", " in row.text for row in body if len(row.cells) > 1):
        return _without_header(body)
    return [_Entry(row.line, " ".join(filter(None, map(row.cell, chosen)))) for row in body]


def _without_header(body: Sequence[Row]) -> list[_Entry]:
    if len(body) == 1:  # all on one line
        first, *others = body[0].cells
        names = [
            first.rpartition(": ")[2],
            *others[:-1],
            *re.split("^and | and | & ", others[-1] if others else ""),
        ]
        return [_Entry(body[0].line, name) for name in names]
    widest = max((len(row.cells) for row in body), default=0)
    columns = [n for n in range(widest) if widest == 1 or _holds_names([row.cell(n) for row in body])]
    if columns == [0, 1] and widest == 2 and all(", " in row.text for row in body if len(row.cells) > 1):
        return [_Entry(row.line, ", ".join(row.cells)) for row in body]  # "Smith, Ann": no spreadsheet's comma
    if body and len(columns) != 1:
        raise _unclear([body[0].cell(n) for n in columns or range(widest)])
    return [_Entry(row.line, row.cell(columns[0])) for row in body]


def _holds_names(cells: Sequence[str]) -> bool:
    return 2 * len({name_key(cell) for cell in cells if words.may_be_a_name(cell)}) > len(cells)


def _unclear(samples: Iterable[str]) -> MalformedError:
    listed = " or ".join(map(quoted, list(samples)[:MOST_PROBLEMS_NAMED]))
    return MalformedError(
        f"It is unclear which column holds the names: {listed}. In a top row, head that column alone with Name."
    )


def _cleaned(entries: Sequence[_Entry]) -> list[_Entry]:
    """Mail addresses go. Bullets go if most lines have one, since a name may begin with a number."""
    bullets = [words.BULLET.match(entry.name) for entry in entries]
    is_a_list = 2 * sum(map(bool, bullets)) > len(entries)
    cleaned = []
    for (line, name), bullet in zip(entries, bullets, strict=True):
        bare = _MAIL_ADDRESS.sub("", name[bullet.end() :] if bullet and is_a_list else name)
        cleaned += [_Entry(line, bare)] if bare else []
    return cleaned


def _checked(entries: Sequence[_Entry]) -> tuple[str, ...]:
    if len(entries) < 2:
        found = f"only one name, {quoted(entries[0].name)}" if entries else "no names"
        raise MalformedError(f"It has {found}. List at least two players, one to a line.")
    if len(entries) > MOST_ENTRANTS:
        raise MalformedError(
            f"It has {len(entries)} names, over the limit of {MOST_ENTRANTS}. Split it into several events."
        )
    namesakes: dict[str, list[_Entry]] = defaultdict(list)
    for entry in entries:
        namesakes[name_key(entry.name)].append(entry)
    problems = [
        f"{quoted(first.name)} is repeated, on lines {first.line} and {second.line}; "
        "remove one, or add an initial to tell them apart"
        for first, second, *_ in (found for found in namesakes.values() if len(found) > 1)
    ]
    if problems:
        raise IllegalError("The roster", problems[:MOST_PROBLEMS_NAMED])
    return tuple(text_of(entry.name) for entry in entries)
