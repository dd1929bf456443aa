"""A roster's file or pasted text, as rows of cells."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from steamrollers.exceptions import MalformedError
from steamrollers.messages import RosterMsg
from steamrollers.scanner.decode.file_types import FileType, type_of
from steamrollers.templates.text_file import MAX_TEXT_BYTES, valid_unicode

SEPARATORS = "\t;,|"  # those that names are least likely to hold come first
MAX_ROWS, MAX_COLUMNS, MAX_CELL_CHARACTERS = 2000, 200, 300
MAX_UNPACKED_BYTES = 30_000_000
# A few names give little to go by, and these would be mistaken for the common ones.
_RARE_ENCODINGS = ["utf-7", "mac-latin2", "mac-iceland", "mac-turkish", "cp437", "cp857", "iso8859-16"]
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
)


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]  # up to the last that is filled

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class RosterFile(NamedTuple):
    tables: list[list[Row]]  # a workbook has one for each of its sheets
    guessed_encoding: str | None = None


def read_file(content: bytes) -> RosterFile:
    if len(content) > MAX_TEXT_BYTES:
        raise MalformedError(RosterMsg.TOO_LARGE)
    if type_of(content) is FileType.ZIP:
        return RosterFile(_workbook(content))
    import chardet

    found = chardet.detect(content, prefer_superset=True, exclude_encodings=_RARE_ENCODINGS)
    if not (encoding := found["encoding"]) or type_of(content) or content.startswith(b"{\\rtf"):
        raise MalformedError(RosterMsg.NOT_TEXT)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        raise MalformedError(RosterMsg.UNKNOWN_ENCODING) from None
    return RosterFile([read_text(text)], None if encoding.lower().startswith("utf") else encoding)


def read_text(text: str) -> list[Row]:
    """Split at the separator that most lines hold. A comma in one name, or in a title, makes no column."""
    lines = [line for line in text.splitlines() if line.strip()]
    counts = {separator: sum(separator in line for line in lines) for separator in SEPARATORS}
    likeliest = max(counts, key=lambda separator: counts[separator])
    is_in_headings = lines and re.match(rf"[^\W\d][\w -]*{re.escape(likeliest)}[^\W\d]", lines[0])
    if not (2 * counts[likeliest] > len(lines) or is_in_headings):  # quotation marks may be a nickname's
        return _rows([_unquoted(line)] for line in text.splitlines())
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=likeliest, skipinitialspace=True, strict=True
    )
    try:
        return _rows(reader)
    except csv.Error:
        raise MalformedError(RosterMsg.BAD_QUOTES(line=reader.line_num)) from None


def as_text(rows: Sequence[Row]) -> str:
    """The inverse of `read_text`, for a form's field."""
    cells, text = {row.line: row.cells for row in rows}, io.StringIO()
    width = max(map(len, cells.values()), default=0)
    padded = ([*cells.get(line, ()), *[""] * width][:width] for line in range(1, max(cells, default=0) + 1))
    csv.writer(text, delimiter=SEPARATORS[0], lineterminator="\n").writerows(padded)
    return text.getvalue()


def _unquoted(line: str) -> str:
    in_quotes = re.fullmatch(r'"((?:[^"]|"")*)"', line.strip())
    return in_quotes[1].replace('""', '"') if in_quotes else line


def _workbook(content: bytes) -> list[list[Row]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise MalformedError(RosterMsg.TOO_LARGE)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it does not know
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            shown = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            # Some programs state a sheet's size wrongly, so it is not relied on.
            size = {"max_row": MAX_ROWS + 1, "max_col": MAX_COLUMNS}
            return [_rows(sheet.iter_rows(**size, values_only=True)) for sheet in shown]
    except MalformedError:
        raise
    except Exception as error:  # it raises nearly every kind on other archives, and on damaged ones
        raise MalformedError(RosterMsg.NOT_TEXT) from error


def _rows(records: Iterable[Sequence[object]]) -> list[Row]:
    """Those that are not blank."""
    rows = []
    for line, record in enumerate(records, 1):
        cells = [_tidied(str(value)) if value is not None else "" for value in islice(record, MAX_COLUMNS)]
        while cells and not cells[-1]:
            cells.pop()
        if cells and line > MAX_ROWS:
            raise MalformedError(RosterMsg.TOO_MANY_ROWS(limit=MAX_ROWS))
        rows += [Row(line, tuple(cells))] if cells else []
    return rows


def _tidied(cell: str) -> str:
    visible = _INVISIBLE.sub("", valid_unicode(cell[:MAX_CELL_CHARACTERS]))
    return " ".join(unicodedata.normalize("NFC", visible).split())
