"""List folders, and the files in them that we read."""

import errno
import json
import os
import os.path
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from steamrollers.exceptions import SteamrollersError
from steamrollers.files.atomic import real_path
from steamrollers.files.names import HIDDEN_FOLDER, LEDGER_FILE, NOTES_FILE
from steamrollers.i18n import Message
from steamrollers.messages import FileMsg, SkipMsg
from steamrollers.scanner.decode.file_types import FileType, is_our_output, is_scorable, type_of_file
from steamrollers.scorer.sheet import FAILED_KEY, KEYS, Failure, outcome_bytes
from steamrollers.templates.text_file import read_small, unreadable

_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information")


class ListedFile(NamedTuple):
    path: Path
    file_type: FileType | None = None
    failure: Failure | None = None


def describe_file(path: Path) -> ListedFile:
    try:
        if path.exists() and not path.is_file():
            return ListedFile(path, failure=Failure(FileMsg.NOT_ORDINARY))
        return ListedFile(path, type_of_file(path))
    except OSError as error:
        return ListedFile(path, failure=Failure(unreadable(error).message))


def files_in(folder: Path) -> list[ListedFile]:
    """The files that we can score, judged by their first bytes or their suffix."""
    files = (describe_file(folder / entry.name) for entry in entries_of(folder) if not is_folder(entry))
    scorable = (file for file in files if is_scorable(file.file_type, file.path.suffix))
    return [file for file in scorable if file.file_type is not FileType.SHEET_FILE or not other_json(file.path)]


def other_json(path: Path) -> Message | None:
    """Why a JSON file is no sheet file. One that is broken may be one, and must fail."""
    try:
        content = read_small(path)
        if is_our_output(content):
            return SkipMsg.OWN_OUTPUT
        data = json.loads(content)
    except (SteamrollersError, ValueError, RecursionError):
        return None
    tables = (table for table in (data if isinstance(data, list) else [data]) if isinstance(table, dict))
    keys = {key.strip().lower(): value for table in tables for key, value in table.items()}
    if not str(keys.get("format", 1)).isdecimal():  # a picture's, such as "jpeg"
        del keys["format"]
    is_a_sheet = not keys.keys().isdisjoint((*KEYS, FAILED_KEY))
    return None if is_a_sheet else SkipMsg.OTHER_JSON


def is_saved_game(folder: Path) -> bool:
    return any(os.path.lexists(folder / HIDDEN_FOLDER / name) for name in (NOTES_FILE, LEDGER_FILE))


def folders_in(top: Path, skipped: Collection[Path] = ()) -> Iterator[Path]:
    """`top` and every folder below it, each once, even with symlink loops."""
    waiting, visited = [top], set(skipped)
    while waiting:
        folder = waiting.pop()
        if (real := real_path(folder)) not in visited:
            visited.add(real)
            yield folder
            with suppress(OSError):  # whoever lists its files reports this
                waiting += reversed([folder / entry.name for entry in entries_of(folder) if is_folder(entry)])


def entries_of(folder: Path | str) -> list[os.DirEntry[str]]:
    """Sorted by name, without hidden files and system folders."""
    with os.scandir(folder) as entries:
        wanted = [entry for entry in entries if not is_hidden_or_system(entry.name)]
    return sorted(wanted, key=lambda entry: os.path.normcase(entry.name))


def is_hidden_or_system(name: str) -> bool:
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def is_folder(entry: os.DirEntry[str]) -> bool:
    """An entry whose path is too long counts as a folder, so that opening it reports the error."""
    try:
        return entry.is_dir()
    except OSError as error:
        return error.errno == errno.ENAMETOOLONG


def picture_of(sheet_file: Path) -> Path:
    return sheet_file.parent / HIDDEN_FOLDER / f"{sheet_file.stem}.jpg"


def saved_content(path: Path) -> bytes:
    """A sheet file's bytes. If it cannot be opened, those of a file that records the error."""
    try:
        return read_small(path)
    except SteamrollersError as error:
        return outcome_bytes(Failure(error.message))


def when_played(known: date | None, files: Iterable[Path]) -> datetime:
    """What is not `known`, the time or the day too, is guessed from the game's oldest file."""
    if isinstance(known, datetime):
        return known
    oldest = datetime.now()
    for path in files:
        with suppress(OSError, ValueError, OverflowError):
            oldest = min(oldest, datetime.fromtimestamp(path.stat().st_mtime))
    return datetime.combine(known, oldest.time()) if known else oldest
