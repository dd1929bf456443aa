"""Turn the names that a user gave into the files to score."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from os.path import isdir  # unlike Path.is_dir, it never raises
from pathlib import Path

from scanner.kinds import SUFFIXES, kind_of_file
from templates.text_file import unreadable

_LITTER = ("__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information")
_EMPTY = "This folder has nothing to score. Put photos, PDF scans or sheet files in it."


@dataclass(frozen=True)
class Input:
    path: Path
    folder: Path  # its game, when games go by folder
    kind: str | None = None
    error: str | None = None


def gather(names: Iterable[str | Path], skipped: Path | None = None) -> list[Input]:
    """In the order given, and by name within a folder. `skipped` is where the results are being saved."""
    inputs = []
    for path in map(Path, names):
        if isdir(path):
            left_out = {skipped.resolve()} - {path.resolve()} if skipped else set()
            inputs += list(_walk(path, left_out)) or [Input(path, path, error=_EMPTY)]
        else:
            inputs.append(_file(path))
    return inputs


def _file(path: Path) -> Input:
    try:
        if path.exists() and not path.is_file():
            return Input(path, path.parent, error="This is not an ordinary file. Save its content to one.")
        return Input(path, path.parent, kind_of_file(path))
    except OSError as error:
        return Input(path, path.parent, error=str(unreadable(error)))


def files_in(folder: Path) -> list[Input]:
    """Those of a kind that we read, by their first bytes or their suffix."""
    files = (_file(path) for path in _entries(folder) if not isdir(path))
    return [file for file in files if file.kind or file.path.suffix.lower() in SUFFIXES]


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


def _entries(folder: Path) -> list[Path]:
    return [
        path for path in sorted(folder.iterdir()) if not path.name.startswith(".") and path.name not in _LITTER
    ]


def _walk(top: Path, skipped: Collection[Path]) -> Iterator[Input]:
    for folder in folders_in(top, skipped):
        try:
            yield from files_in(folder)
        except OSError as error:
            yield Input(folder, folder, error=str(unreadable(error)))
