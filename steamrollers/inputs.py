"""Turn the names that a user gave into the files to score."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from scanner.kinds import SUFFIXES, kind_of_file
from templates.text_file import unreadable

_LITTER_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information")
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
        try:
            is_folder = path.is_dir()
        except OSError:
            is_folder = False
        if is_folder:
            visited = {skipped.resolve()} - {path.resolve()} if skipped else set()
            inputs += list(_walk(path, visited)) or [Input(path, path, error=_EMPTY)]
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


def _walk(top: Path, visited: set[Path]) -> Iterator[Input]:
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        if folder.resolve() in visited:  # a link may lead in a circle
            continue
        visited.add(folder.resolve())
        try:
            entries = {p: p.is_dir() for p in sorted(folder.iterdir()) if not p.name.startswith(".")}
        except OSError as error:
            yield Input(folder, folder, error=str(unreadable(error)))
            continue
        files = (_file(path) for path, is_folder in entries.items() if not is_folder)
        yield from (file for file in files if file.kind or file.path.suffix.lower() in SUFFIXES)
        waiting += reversed([p for p, is_folder in entries.items() if is_folder and p.name not in _LITTER_FOLDERS])
