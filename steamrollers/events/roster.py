"""Find the players' names in a roster. What is passed over is said, and what is unclear is refused."""

import csv
import io
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from json import detect_encoding
from typing import Literal, NamedTuple

from steamrollers.exceptions import MalformedError, OptionError, SteamrollersError, ValidationError, quoted
from steamrollers.i18n import Message
from steamrollers.messages import OptionMsg, RosterMsg
from steamrollers.options import as_path
from steamrollers.scanner.decode.file_types import HEAD_BYTES, FileType, type_of
from steamrollers.scorer.standings import name_key
from steamrollers.templates.text_file import MAX_TEXT_BYTES, read_small, valid_unicode

SEPARATORS = "\t;,|"  # those that names are least likely to hold come first
# charset-normalizer cannot tell Western encodings apart from a few names, so these are tried first.
_LIKELY_ENCODINGS = ("cp1252", "cp1250", "mac_roman")
_OTHER_ENCODINGS = ["cp1250", "cp850", "cp1251", "cp1253", "cp1254", "cp932", "gbk", "big5", "cp949"]
_MAX_ACCENTED_SHARE = 0.4  # of all letters; a higher share means another alphabet in the wrong encoding
_OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_NOT_TEXT = MalformedError(RosterMsg.NOT_TEXT)
MAX_ROWS_ABOVE_THE_HEADER = 10
MAX_ENTRANTS = 500
MAX_PROBLEMS_NAMED = 10
_MAIL_ADDRESS = re.compile(r" <[^<> ]+@[^<> ]+>")


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(words.replace(" ", "|").replace("_", " ?"))


_PLAYER = (
    "player participant entrant attendee competitor spieler(in)? teilnehmer joueur jugador giocatore speler"
)
_NAME = "name nom nombre nome naam navn namn nimi имя"
# The best heading comes first, for a roster that has several.
WHOLE_NAME = (
    _any_of(f"(({_PLAYER})s?_)(name|nom)s? full_name your_name what_is_your_name"),
    _any_of(f"({_NAME})[sn]? member_name display_name"),
    _any_of(f"({_PLAYER})s? игрок"),
    _any_of("nick(name)?s? handle pseudo who person people members?"),
    # A form's question, such as "Please enter your full name".
    re.compile(
        r"(?!.*\b(team|club|event|file|first|last|given|family) names?\b).*\bnames?\b.*|first and last name"
    ),
)
FIRST_NAME = _any_of("first(_name)? given(_name)? forename vorname prénom prenom voornaam")
LAST_NAME = _any_of("last(_name)? family(_name)? surname nachname achternaam apellidos? cognome фамилия")
BULLET = re.compile(r"(\d+\s*[.):-]|\d+\s|[-*•–✅✔✓☑]\ufe0f?)\s*")

_OTHER_HEADING = _any_of(
    "e_mail(_address)? phone mobile club team city town country paid notes? comments? rating age id no nr"
)
_TITLE = re.compile(
    r"[:?!]$|\b(roster|players|participants|entrants|attendees|tournament|championship|league|list|sign.?ups?"
    r"|cup|open|trophy|(club|games?) (night|day|evening)|steam ?rollers|\w*turnier|\w*liste|tournoi|torneo"
    r"|(19|20)\d\d)\b"
)
_SUBHEADING = re.compile(r"#+\s.*|.*:|(waiting list|reserves)")
_FOOTER = re.compile(r"(total|updated|printed|as of)\b.*|(sum|count)\b[\W\d]*|\d+ (players|entrants|people)")
_RULE = re.compile(r"[-=_*~:\s]+|```\w*")


def plain(heading: str) -> str:
    return " ".join(re.sub(r"\(.*\)|['’]s\b|[\W_]", " ", heading.casefold()).split())


def is_name_heading(cell: str) -> bool:
    return any(heading.fullmatch(plain(cell)) for heading in (*WHOLE_NAME, FIRST_NAME, LAST_NAME))


def is_other_heading(cell: str) -> bool:
    return bool(_OTHER_HEADING.fullmatch(plain(cell)))


def is_title(cell: str) -> bool:
    return bool(_TITLE.search(cell.casefold()))


def may_be_a_name(cell: str) -> bool:
    """False for a number, a date, a mail address or an answer such as "yes"."""
    is_answer = cell.casefold() in ("yes", "no", "y", "n", "x", "true", "false", "paid", "unpaid", "ja", "nein")
    is_address_or_date = re.search(r"\w@\w|://|^\d+[-/. :]\w+[-/. :]\d", cell)
    return any(map(str.isalpha, cell)) and not (is_answer or is_address_or_date)


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]  # up to the last that is filled
    text: str  # the whole line

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def decoded(content: bytes) -> tuple[str, str | None]:
    """The text, and its encoding if that had to be guessed."""
    if len(content) > MAX_TEXT_BYTES:
        raise MalformedError(RosterMsg.TOO_LARGE)
    is_binary = type_of(content[:HEAD_BYTES]) in (FileType.ZIP, FileType.PDF, FileType.JPEG, FileType.PNG)
    if is_binary or content.startswith((_OLD_OFFICE_FILE, b"{\\rtf")):
        raise _NOT_TEXT
    with suppress(UnicodeDecodeError):
        return content.decode(detect_encoding(content)), None
    for encoding in _LIKELY_ENCODINGS:
        if _is_spelt_like_names(text := content.decode(encoding, "replace")):
            return text, encoding
    from charset_normalizer import from_bytes

    if best := from_bytes(content, cp_isolation=[*_OTHER_ENCODINGS, *_LIKELY_ENCODINGS]).best():
        return str(best), best.encoding
    raise MalformedError(RosterMsg.UNKNOWN_ENCODING)


def _is_spelt_like_names(text: str) -> bool:
    """A wrong encoding puts signs into words, and capitals after small letters."""
    padded, accented = f" {text} ", 0
    for before, character, after in zip(padded, padded[1:], padded[2:], strict=False):
        if character.isascii() or character.isspace():
            continue
        if character.isalpha():
            accented += 1
            if character.isupper() and before.islower():
                return False
        elif (before.isalpha() or after.isalpha()) and not (character == "’" and after.isalpha()):
            return False
    return accented <= _MAX_ACCENTED_SHARE * sum(map(str.isalpha, text))


def rows_of(text: str) -> list[Row]:
    """The rows that are not blank, split at the likeliest separator."""
    if "\0" in text:
        raise _NOT_TEXT
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\r\n", "\n").replace("\r", "\n")
    if declared := re.match(r'"?sep=(.)"?\n', text):  # Excel's own hint
        return _split(text[declared.end() - 1 :], declared[1])
    tables = [_split(text, separator) for separator in SEPARATORS if separator in text]
    return next((rows for rows in tables if _has_columns(rows)), None) or _lines(text)


def _has_columns(rows: list[Row]) -> bool:
    """A comma in one name, or in the title, makes no column."""
    separated = Counter(len(row.cells) > 1 or row.text.endswith(tuple(SEPARATORS)) for row in rows)
    return separated[True] > separated[False] or (separated[True] > 0 and any(map(_has_name_column, rows)))


def _has_name_column(row: Row) -> bool:
    return len(row.cells) > 1 and any(map(is_name_heading, row.cells))


def _split(text: str, separator: str) -> list[Row]:
    with suppress(csv.Error):  # a quotation mark that is never closed would swallow the lines after it
        return _records(text, separator, csv.QUOTE_MINIMAL)
    try:
        return _records(text, separator, csv.QUOTE_NONE)
    except csv.Error:
        raise MalformedError(RosterMsg.LINE_TOO_LONG) from None


def _records(text: str, separator: str, quoting: Literal[0, 3]) -> list[Row]:
    lines, rows, start = text.split("\n"), [], 1
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, quoting=quoting, strict=True
    )
    for cells in reader:
        tidied = [_tidied(cell) for cell in cells]
        while tidied and not tidied[-1]:
            tidied.pop()
        if tidied:
            rows.append(Row(start, tuple(tidied), lines[start - 1].strip(" ")))
        start = reader.line_num + 1
    return rows


def _lines(text: str) -> list[Row]:
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if cell := _tidied(line.strip(SEPARATORS + " ")):
            rows.append(Row(number, (cell,), line))
    return rows


def _tidied(cell: str) -> str:
    in_quotes = re.fullmatch(r'"((?:[^"]|"")*)"', cell.strip())
    return " ".join((in_quotes[1].replace('""', '"') if in_quotes else cell).split())


class Parts(NamedTuple):
    header: Row | None  # None unless it has a known heading for the names
    players: list[Row]
    passed_over: list[Row]


def parts_of(all_rows: Sequence[Row]) -> Parts:
    rows = [row for row in all_rows if not _is_rule(row)]
    ruled = {row.line - 1 for row in all_rows if _is_rule(row)}
    number = _header_number(rows)
    header = None if number is None else rows[number]
    start = _title_count(rows, ruled) if number is None else number + 1
    body = [row for row in rows[start:] if not (header and row.cells == header.cells)]
    players = [row for row in body if not _is_remark(row)]
    return Parts(header, players, [row for row in rows[:start] if row != header] + [*filter(_is_remark, body)])


def _header_number(rows: Sequence[Row]) -> int | None:
    for number, row in enumerate(rows[:MAX_ROWS_ABOVE_THE_HEADER]):
        like_players = [above for above in rows[:number] if _is_like_a_player(above, row)]
        if _is_header(row) and len(like_players) <= (len(row.cells) == 1):  # a bare list may have any title
            # "Players" may be a title, with the header still to come.
            is_above_header = len(row.cells) == 1 and any(map(_is_header, rows[number + 1 : number + 2]))
            return number + is_above_header
    return None


def _is_like_a_player(above: Row, header: Row) -> bool:
    return len(above.cells) >= len(header.cells) and not is_title(above.cells[0])


def _is_header(row: Row) -> bool:
    """Nick or Member heads a column only among other headings, and "Name:" may label the cell beside it."""
    if len(row.cells) > 1 and row.cells[0].endswith(":") and not row.cells[1].endswith(":"):
        return False
    headings = [cell for cell in row.cells if is_name_heading(cell)]
    has_company = len(headings) > 1 or any(map(is_other_heading, row.cells))
    return bool(headings) and (has_company or plain(headings[0]) not in ("nick", "member"))


def _title_count(rows: Sequence[Row], ruled: set[int]) -> int:
    """`ruled` are the lines that are underlined."""
    if len(rows) < 2 or all(is_title(row.cells[0]) for row in rows):  # names such as "Ann 1984"
        return 0
    has_columns = _most([len(row.cells) > 1 for row in rows])
    has_bullets = _most([bool(BULLET.match(row.cells[0])) for row in rows])

    def is_title_row(row: Row, following: Row) -> bool:
        if len(row.cells) > 1:
            return False
        is_set_apart = row.line in ruled or (has_columns and following.line > row.line + 1)
        lacks_its_bullet = has_bullets and not BULLET.match(row.cells[0])
        return is_set_apart or lacks_its_bullet or is_title(row.cells[0])

    count = next((n for n in range(len(rows) - 1) if not is_title_row(rows[n], rows[n + 1])), len(rows) - 1)
    return count + (has_columns and _is_foreign_header(rows[count], rows[count + 1 :]))


def _is_foreign_header(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row looks like a header, though it has no known heading for the names."""
    cells = [cell for cell in row.cells if cell and cell != "#"]
    cells_below = {cell.casefold() for other in below for cell in other.cells}
    repeated = any(cell.casefold() in cells_below for cell in cells)
    if repeated or not all(may_be_a_name(cell) or is_other_heading(cell) for cell in cells):
        return False
    columns = ([other.cell(n) for other in below if other.cell(n)] for n, cell in enumerate(row.cells) if cell)
    over_values = any(column and not any(map(may_be_a_name, column)) for column in columns)
    return over_values or any(map(is_other_heading, cells))


def _is_rule(row: Row) -> bool:
    """A line of dashes, or a Markdown fence."""
    return bool(_RULE.fullmatch("".join(row.cells)))


def _is_remark(row: Row) -> bool:
    first, *others = (cell.casefold() for cell in row.cells if cell)
    return bool(_FOOTER.fullmatch(first) or (not others and _SUBHEADING.fullmatch(first)))


def _most(answers: Sequence[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


class Roster(NamedTuple):
    names: tuple[str, ...]
    notes: tuple[Message, ...] = ()


class _Entry(NamedTuple):
    line: int
    name: str


def load_roster(roster: object) -> Roster:
    """From a file's path, or from a list of names."""
    if isinstance(roster, list | tuple) and all(isinstance(name, str) for name in roster):
        entries = [_Entry(n, " ".join(name.split())) for n, name in enumerate(roster, 1) if name.strip()]
        return Roster(_checked(entries))
    if not isinstance(roster, str | os.PathLike):
        raise OptionError(OptionMsg.BAD_ROSTER(value=quoted(roster)))
    path = as_path("roster", roster)
    try:
        text, guessed_encoding = decoded(read_small(path))
        names, notes = parse_roster(text)
    except ValidationError as error:
        raise ValidationError(RosterMsg.FILE_INVALID(path=path), error.problems) from None
    except SteamrollersError as error:
        raise MalformedError(RosterMsg.IN_FILE(path=path, cause=error.message)) from None
    accented = next((name for name in names if not name.isascii()), None)
    if guessed_encoding and accented:
        guess = RosterMsg.ENCODING_GUESSED(encoding=guessed_encoding, name=quoted(accented))
        notes = (*notes, guess)
    return Roster(names, notes)


def parse_roster(text: str) -> Roster:
    header, body, passed_over = parts_of(rows_of(text))
    entries = _without_bullets_and_mail(_under_header(header, body) if header else _without_header(body))
    named = {entry.line for entry in entries}
    unnamed = [row for row in body if row.line not in named and any(map(str.isalpha, "".join(row.cells)))]
    notes = [
        RosterMsg.LINE_SKIPPED(line=row.line, text=quoted(" ".join(row.cells).strip()))
        for row in sorted([*passed_over, *unnamed])
    ]
    if len(notes) > MAX_PROBLEMS_NAMED:
        notes[MAX_PROBLEMS_NAMED:] = [RosterMsg.MORE_SKIPPED(count=len(notes) - MAX_PROBLEMS_NAMED)]
    if not header and _begins_with_a_gap(entries):
        notes.append(RosterMsg.MAYBE_A_TITLE(name=quoted(entries[0].name)))
    return Roster(_checked(entries), tuple(notes))


def _begins_with_a_gap(entries: Sequence[_Entry]) -> bool:
    gaps = [later.line > earlier.line + 1 for earlier, later in pairwise(entries)]
    return len(gaps) > 1 and gaps[0] and not any(gaps[1:])


def _under_header(header: Row, body: Sequence[Row]) -> list[_Entry]:
    def columns(heading: re.Pattern[str]) -> list[int]:
        """A column that is empty, or holds only numbers, is not the names' whatever it is called."""
        headed = (n for n, cell in enumerate(header.cells) if heading.fullmatch(plain(cell)))
        return [n for n in headed if len(header.cells) == 1 or any(may_be_a_name(r.cell(n)) for r in body)]

    full, name, *others = map(columns, WHOLE_NAME)
    first, last = columns(FIRST_NAME), columns(LAST_NAME)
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
        final_names = re.split("^and | and | & ", others[-1] if others else "")
        names = [first.rpartition(": ")[2], *others[:-1], *final_names]
        return [_Entry(body[0].line, name) for name in names]
    widest = max((len(row.cells) for row in body), default=0)
    columns = [n for n in range(widest) if widest == 1 or _holds_names([row.cell(n) for row in body])]
    if columns == [0, 1] and widest == 2 and all(", " in row.text for row in body if len(row.cells) > 1):
        return [_Entry(row.line, ", ".join(row.cells)) for row in body]  # "Smith, Ann": no spreadsheet's comma
    if body and len(columns) != 1:
        raise _unclear([body[0].cell(n) for n in columns or range(widest)])
    return [_Entry(row.line, row.cell(columns[0])) for row in body]


def _holds_names(cells: Sequence[str]) -> bool:
    return 2 * len({name_key(cell) for cell in cells if may_be_a_name(cell)}) > len(cells)


def _unclear(samples: Iterable[str]) -> MalformedError:
    return MalformedError(RosterMsg.UNCLEAR_COLUMN(samples=list(map(quoted, samples))[:MAX_PROBLEMS_NAMED]))


def _without_bullets_and_mail(entries: Sequence[_Entry]) -> list[_Entry]:
    """Bullets are stripped only if most lines have one, since a name may begin with a digit."""
    bullets = [BULLET.match(entry.name) for entry in entries]
    is_a_list = _most([bool(bullet) for bullet in bullets])
    cleaned = []
    for (line, name), bullet in zip(entries, bullets, strict=True):
        bare = _MAIL_ADDRESS.sub("", name[bullet.end() :] if bullet and is_a_list else name)
        cleaned += [_Entry(line, bare)] if bare else []
    return cleaned


def _checked(entries: Sequence[_Entry]) -> tuple[str, ...]:
    if len(entries) < 2:
        too_few = RosterMsg.ONE_NAME(name=quoted(entries[0].name)) if entries else RosterMsg.NO_NAMES
        raise MalformedError(too_few)
    if len(entries) > MAX_ENTRANTS:
        raise MalformedError(RosterMsg.TOO_MANY_NAMES(count=len(entries), limit=MAX_ENTRANTS))
    namesakes: dict[str, list[_Entry]] = defaultdict(list)
    for entry in entries:
        namesakes[name_key(entry.name)].append(entry)
    problems = [
        RosterMsg.NAME_TWICE(name=quoted(first.name), first=first.line, second=second.line)
        for first, second, *_ in (found for found in namesakes.values() if len(found) > 1)
    ]
    if problems:
        raise ValidationError(RosterMsg.INVALID, problems[:MAX_PROBLEMS_NAMED])
    return tuple(valid_unicode(entry.name) for entry in entries)
