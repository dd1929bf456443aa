"""Small text files as editors save them, and the checks that map and sheet files share."""

import codecs
import errno
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar

from steamrollers.templates.errors import MalformedError, SteamrollersError, quoted

MAX_TEXT_BYTES = 1_000_000

T = TypeVar("T")


def unreadable(error: OSError) -> SteamrollersError:
    if isinstance(error, FileNotFoundError):
        return SteamrollersError("There is no such file or folder. Check the name and the path.")
    if error.errno == errno.ENAMETOOLONG:
        return SteamrollersError("Its path is too long to open. Move it nearer the top, or shorten its names.")
    return SteamrollersError(f"It cannot be opened ({error.strerror}). Check its path and permissions.")


def read_text(path: Path) -> str:
    return decode_text(read_small(path))


def read_small(path: Path) -> bytes:
    """No more than it takes to tell that a file is over the limit."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise unreadable(error) from None


def encoding_of(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def decode_text(data: bytes) -> str:
    if len(data) > MAX_TEXT_BYTES:
        raise MalformedError(
            "The file is over the limit of 1 MB for a sheet or map file. Check that it is one."
        )
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MalformedError(f"Line {line} is not UTF-8 or UTF-16 text. Save the file as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


class Problems(list[str]):
    """Collects what is wrong, so that it can all be named at once."""

    def parsed(self, where: str, parse: Callable[[object], T], value: object) -> T | None:
        try:
            return parse(value)
        except MalformedError as error:
            self.append(f"{where}: {error}")
            return None

    def table(self, where: str, value: object, known: Collection[str]) -> dict[str, object]:
        """The known keys of a table, in lower case."""
        if not isinstance(value, dict):
            self.append(f"{where}: expected the keys {', '.join(known)}, not {quoted(value)}")
            return {}
        found: dict[str, object] = {}
        for key, entry in value.items():
            name = str(key).strip().lower()
            if name not in known:
                self.append(f"{where}: unknown key {quoted(key)}; the keys are {', '.join(known)}")
            elif name in found:
                self.append(f"{where}: {name} is given twice")
            else:
                found[name] = entry
        return found

    def items(self, where: str, value: object) -> list[object]:
        if isinstance(value, list | tuple | set | frozenset):
            return list(value)
        self.append(f"{where}: expected a list in [ ], not {quoted(value)}")
        return []
