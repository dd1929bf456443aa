"""Small text files as editors save them, and the checks that map and sheet files share."""

import errno
from collections.abc import Callable, Collection
from json import detect_encoding
from numbers import Integral
from pathlib import Path
from typing import TypeVar

from steamrollers.exceptions import MalformedError, SteamrollersError, quoted
from steamrollers.i18n import Text
from steamrollers.messages import FileMsg, FormatMsg

MAX_TEXT_BYTES = 1_000_000

T = TypeVar("T")


def unreadable(error: OSError) -> SteamrollersError:
    if isinstance(error, FileNotFoundError):
        return SteamrollersError(FileMsg.NOT_FOUND)
    if error.errno == errno.ENAMETOOLONG:
        return SteamrollersError(FileMsg.PATH_TOO_LONG)
    return SteamrollersError(FileMsg.CANNOT_OPEN(detail=error.strerror))


def read_text(path: Path) -> str:
    return decode_text(read_small(path))


def read_small(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    """Reads at most one byte past the limit, which is enough to refuse a larger file."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise unreadable(error) from None


def decode_text(data: bytes) -> str:
    if len(data) > MAX_TEXT_BYTES:
        raise MalformedError(FormatMsg.TOO_LARGE)
    try:
        text = data.decode(detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MalformedError(FormatMsg.NOT_UNICODE(line=line)) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


class Problems(list[Text]):
    """Collects what is wrong, so that it can all be named at once."""

    def add(self, where: Text, problem: Text) -> None:
        """`where` is a key of the file, or a part such as a region."""
        self.append(FormatMsg.AT(where=where, cause=problem))

    def parsed(self, where: Text, parse: Callable[[object], T], value: object) -> T | None:
        try:
            return parse(value)
        except MalformedError as error:
            self.add(where, error.message)
            return None

    def table(self, where: Text, value: object, known: Collection[str]) -> dict[str, object]:
        """The known keys of a table, in lower case."""
        if not isinstance(value, dict):
            self.add(where, FormatMsg.NEEDS_KEYS(keys=list(known), value=quoted(value)))
            return {}
        found: dict[str, object] = {}
        for key, entry in value.items():
            name = str(key).strip().lower()
            if name not in known:
                self.add(where, FormatMsg.UNKNOWN_KEY(key=quoted(key), keys=list(known)))
            elif name in found:
                self.add(where, FormatMsg.KEY_TWICE(key=name))
            else:
                found[name] = entry
        return found

    def items(self, where: Text, value: object) -> list[object]:
        if isinstance(value, list | tuple | set | frozenset):
            return list(value)
        self.add(where, FormatMsg.NEEDS_LIST(value=quoted(value)))
        return []


def as_int(value: object) -> int | None:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None


def valid_unicode(value: str) -> str:
    """JSON can spell half a surrogate pair, which no file or terminal can hold."""
    return value.encode(errors="replace").decode()
