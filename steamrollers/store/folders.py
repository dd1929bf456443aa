"""List folders, and the files in them that we read."""

import errno
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from steamrollers.scanner.pictures.file_types import FileType, is_for_us, type_of_file
from steamrollers.scorer.sheet import Failure
from steamrollers.store.files import real_path
from steamrollers.templates.text_file import unreadable

_LITTER = ("__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information")


class ListedFile(NamedTuple):
    path: Path
    file_type: FileType | None = None
    failure: Failure | None = None


def listed(path: Path) -> ListedFile:
    try:
        if path.exists() and not path.is_file():
            return ListedFile(path, failure=Failure("This is not an ordinary file. Save its content to one."))
        return ListedFile(path, type_of_file(path))
    except OSError as error:
        return ListedFile(path, failure=Failure(str(unreadable(error))))


def files_in(folder: Path) -> list[ListedFile]:
    """Those of a type that we know, by their first bytes or their suffix."""
    files = (listed(folder / entry.name) for entry in entries_of(folder) if not is_folder(entry))
    return [file for file in files if is_for_us(file.file_type, file.path.suffix)]


def folders_in(top: Path, skipped: Collection[Path] = ()) -> Iterator[Path]:
    """`top` and all below it, each once, though links lead in a circle."""
    waiting, visited = [top], set(skipped)
    while waiting:
        folder = waiting.pop()
        if (real := real_path(folder)) not in visited:
            visited.add(real)
            yield folder
            with suppress(OSError):  # whoever lists its files reports this
                waiting += reversed([folder / entry.name for entry in entries_of(folder) if is_folder(entry)])


def entries_of(folder: Path | str) -> list[os.DirEntry[str]]:
    """By name, without hidden files and other programs' litter."""
    with os.scandir(folder) as entries:
        wanted = [entry for entry in entries if not is_litter(entry.name)]
    return sorted(wanted, key=lambda entry: os.path.normcase(entry.name))


def is_litter(name: str) -> bool:
    return name.startswith(".") or name in _LITTER


def is_folder(entry: os.DirEntry[str]) -> bool:
    """Its parent knows, even where its own path is too long to open."""
    try:
        return entry.is_dir()
    except OSError as error:
        return error.errno == errno.ENAMETOOLONG
