"""A roster's bytes as rows of cells, however a spreadsheet or an editor saved them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from typing import Literal, NamedTuple

from steamrollers.events.roster_words import is_name_heading
from steamrollers.scanner.pictures.file_types import HEAD_BYTES, FileType, type_of
from steamrollers.templates.errors import MalformedError
from steamrollers.templates.text_file import MAX_TEXT_BYTES, encoding_of

SEPARATORS = "\t;,|"  # those that names are least likely to hold come first
# A few names are too little for the library to tell Western encodings apart, so these are tried first.
_LIKELY_ENCODINGS = ("cp1252", "cp1250", "mac_roman")
_OTHER_ENCODINGS = ["cp1250", "cp850", "cp1251", "cp1253", "cp1254", "cp932", "gbk", "big5", "cp949"]
_MOST_ACCENTED_SHARE = 0.4  # of the letters; any more is another alphabet, misread
_OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_NOT_TEXT = MalformedError("It is not plain text. In a spreadsheet, save it as CSV.")


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]  # up to the last that is filled
    text: str  # the whole line

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def decoded(content: bytes) -> tuple[str, str | None]:
    """The text, and its encoding if that had to be guessed."""
    if len(content) > MAX_TEXT_BYTES:
        raise MalformedError("It is over the limit of 1 MB. Check that it is a list of names.")
    is_binary = type_of(content[:HEAD_BYTES]) in (FileType.ZIP, FileType.PDF, FileType.JPEG, FileType.PNG)
    if is_binary or content.startswith((_OLD_OFFICE_FILE, b"{\\rtf")):
        raise _NOT_TEXT
    try:
        return content.decode(encoding_of(content)), None
    except UnicodeDecodeError:
        pass
    for encoding in _LIKELY_ENCODINGS:
        if _is_spelt_like_names(text := content.decode(encoding, "replace")):
            return text, encoding
    from charset_normalizer import from_bytes

    if best := from_bytes(content, cp_isolation=[*_OTHER_ENCODINGS, *_LIKELY_ENCODINGS]).best():
        return str(best), best.encoding
    raise MalformedError("Its encoding cannot be made out. Save it as UTF-8, which Excel calls CSV UTF-8.")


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
    return accented <= _MOST_ACCENTED_SHARE * sum(map(str.isalpha, text))


def rows_of(text: str) -> list[Row]:
    """Those that are not blank."""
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
    return separated[True] > separated[False] or (separated[True] > 0 and any(map(_is_header, rows)))


def _is_header(row: Row) -> bool:
    return len(row.cells) > 1 and any(map(is_name_heading, row.cells))


def _split(text: str, separator: str) -> list[Row]:
    try:
        return _records(text, separator, csv.QUOTE_MINIMAL)
    except csv.Error:  # a quotation mark that is never closed would swallow the lines after it
        pass
    try:
        return _records(text, separator, csv.QUOTE_NONE)
    except csv.Error:
        raise MalformedError("It has a line far too long for a name. Check that it is a roster.") from None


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
