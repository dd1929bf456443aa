"""Find the players' names in a roster. What is passed over is said, and what is unclear is refused."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from steamrollers.events import roster_words as words
from steamrollers.events.roster_text import Row, decoded, rows_of
from steamrollers.options import as_path
from steamrollers.scorer.standings import name_key
from steamrollers.templates.errors import IllegalError, MalformedError, OptionError, SteamrollersError, quoted
from steamrollers.templates.text_file import read_small

MOST_ENTRANTS = 500
MOST_ROWS_ABOVE_THE_HEADER = 10
MOST_PROBLEMS_NAMED = 10
_BULLET = re.compile(r"(\d+[.):]?|[-*•–])\s+(?=\S)")
_UNDERLINE = re.compile(r"[-=_*~:\s]+")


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
    rows = [row for row in rows_of(text) if not _UNDERLINE.fullmatch("".join(row.cells))]
    header = _header_number(rows)
    start = _title_count(rows) if header is None else header + 1
    titles, body = rows[: start if header is None else header], rows[start:]
    footers = [body.pop()] if body and any(map(words.is_footer, body[-1].cells[:2])) else []
    entries = _without_header(body) if header is None else _under_header(rows[header], body)
    passed_over = [*titles, *footers]
    passed_over += [row for row, entry in zip(body, entries, strict=False) if not entry.name]
    notes = [
        f"Line {row.line} of the roster, {quoted(' '.join(row.cells).strip())}, was not taken for a player."
        for row in passed_over
        if any(map(words.may_be_a_name, row.cells))
    ]
    named = [entry for entry in entries if entry.name]
    return Roster(_checked(_without_bullets(named)), tuple(notes[:MOST_PROBLEMS_NAMED]))


def _header_number(rows: Sequence[Row]) -> int | None:
    """Only titles stand above a header. In a bare list, "Nick" is a name."""
    found = None
    for number, row in enumerate(rows[:MOST_ROWS_ABOVE_THE_HEADER]):
        headings = [cell for cell in row.cells if words.is_name_heading(cell)]
        has_company = any(map(words.is_other_heading, row.cells)) or len(headings) > 1
        if headings and (has_company or words.plain(headings[0]) != "nick"):
            if found is not None and len(row.cells) < len(rows[found].cells):
                break
            found = number  # "Players" may be a title, with the header still to come
            if len(row.cells) > 1:
                break
    return found


def _title_count(rows: Sequence[Row]) -> int:
    widest = max((len(row.cells) for row in rows), default=0)
    title_like = [len(row.cells) == 1 and words.is_title(row.cells[0]) for row in rows]
    if all(title_like):  # names such as "Ann 1984"
        return 0
    count = title_like.index(False)
    if widest > 1 and any(map(words.is_other_heading, rows[count].cells)) and _heads_a_column(rows[count:]):
        count += 1  # a header whose word for the names we do not know
    return count


def _heads_a_column(rows: Sequence[Row]) -> bool:
    """A heading is not repeated below, as "paid" or "no" would be."""
    below = {cell.casefold() for row in rows[1:] for cell in row.cells}
    is_wordy = all(words.may_be_a_name(cell) or cell == "#" for cell in rows[0].cells if cell)
    return is_wordy and below.isdisjoint(cell.casefold() for cell in rows[0].cells if cell)


def _under_header(header: Row, body: Sequence[Row]) -> list[_Entry]:
    def columns(heading: re.Pattern[str]) -> list[int]:
        return [n for n, cell in enumerate(header.cells) if heading.fullmatch(words.plain(cell))]

    full, name, *others = map(columns, words.WHOLE_NAME)
    first, last = columns(words.FIRST_NAME), columns(words.LAST_NAME)
    filled = [[n for n in found if any(words.may_be_a_name(row.cell(n)) for row in body)] for found in others]
    if not full and (first or last):
        chosen = [*(first or name)[:1], *(last or name)[:1]]  # beside "Vorname", "Name" is the surname
    else:
        chosen = next((found for found in (full, name, *filled) if found), [])
        if len(chosen) > 1:
            raise _unclear([header.cells[n] for n in chosen])
    if len(header.cells) == 1 and all(", " in row.text for row in body if len(row.cells) > 1):
        return _without_header(body)
    return [_Entry(row.line, " ".join(filter(None, map(row.cell, chosen)))) for row in body]


def _without_header(body: Sequence[Row]) -> list[_Entry]:
    if len(body) == 1:  # all on one line
        return [_Entry(body[0].line, cell) for cell in body[0].cells]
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


def _without_bullets(entries: Sequence[_Entry]) -> list[_Entry]:
    """Only where most lines have one, since a name may begin with a number."""
    bullets = [_BULLET.match(entry.name) for entry in entries]
    if 2 * sum(map(bool, bullets)) <= len(entries):
        return list(entries)
    return [
        entry._replace(name=entry.name[bullet.end() :]) if bullet else entry
        for entry, bullet in zip(entries, bullets, strict=True)
    ]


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
    return tuple(entry.name.encode(errors="replace").decode() for entry in entries)
