"""List folders, and the files in them that we read."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from os.path import isdir  # unlike Path.is_dir, it never raises
from pathlib import Path
from typing import NamedTuple

from steamrollers.scanner.pictures.file_types import SUFFIXES, FileType, type_of_file
from steamrollers.scorer.sheet import Failure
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
    """Those of a type that we read, by their first bytes or their suffix."""
    files = (listed(path) for path in _entries(folder) if not isdir(path))
    return [file for file in files if file.file_type or file.path.suffix.lower() in SUFFIXES]


def folders_in(top: Path, skipped: Collection[Path] = ()) -> Iterator[Path]:
    """`top` and all below it, each once, though links lead in a circle."""
    waiting, visited = [top], set(skipped)
    while waiting:
        folder = waiting.pop()
        if folder.resolve() not in visited:
            visited.add(folder.resolve())
            yield folder
            with suppress(OSError):  # whoever lists its files reports this
                waiting += reversed([path for path in _entries(folder) if isdir(path)])


def is_passed_over(name: str) -> bool:
    return name.startswith(".") or name in _LITTER


def _entries(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if not is_passed_over(path.name)]
