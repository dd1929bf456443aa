"""Names for the files and folders that we make."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path

from steamrollers.i18n import Text
from steamrollers.messages import LocaleMsg

HIDDEN_FOLDER = ".steamrollers"  # in a game's folder; holds these, and everything else but the sheet files
NOTES_FILE, LEDGER_FILE, REPLIES_FILE, REMOVED_FOLDER = "game", "saved", "requests", "removed"
MAX_STEM_BYTES = 200
STARTED_GAME = re.compile(r"(\d{4}-\d\d-\d\d) game (\d+)")  # the folder of one that the pages started


def short_hash(name: str) -> str:
    """The id used in URLs, so that no text from a request ever becomes a path."""
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:16]


def natural_order(name: str) -> str:
    """A sort key that puts Sheet 2 before Sheet 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)


def day_in_name(name: str) -> date | None:
    """People name folders after their day, and so did the first release, which stored no date."""
    named = re.search(r"(?<!\d)20\d\d-\d\d-\d\d(?!\d)", name)
    with suppress(ValueError):
        return date.fromisoformat(named[0]) if named else None
    return None


def numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{n}" for n in count(2))


def safe_stem(source: str) -> str:
    """A file's name without its suffix."""
    return _sanitised(Path(source).stem) or "sheet"


def download_name(title: str) -> str:
    return _sanitised(title.replace("/", " - ")) or "game"


def _sanitised(name: str) -> str:
    """A file name that is not hidden, not too long, and valid on Windows."""
    allowed = re.sub(r'[<>:"|?*\\\x00-\x1f]', "_", name.lstrip("."))
    return os.fsencode(allowed)[:MAX_STEM_BYTES].decode(errors="ignore")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: Path) -> str:
    """Empty if it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def shown_name(name: Text) -> Text:
    """The file of an unnamed sheet or game has an English name. Each language shows its own."""
    if isinstance(name, str) and (sheet := re.fullmatch(r"Sheet (\d+)", name)):
        return LocaleMsg.SHEET_NAME(number=sheet[1])
    if isinstance(name, str) and (game := STARTED_GAME.fullmatch(name)):
        return LocaleMsg.GAME_NAME(date=game[1], number=game[2])
    return name
