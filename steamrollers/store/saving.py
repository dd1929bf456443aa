"""`score --save`: a sheet file for each result, in folders that mirror the games.

Each game's hidden folder holds a record of what was written, which is how an edited file is recognised.
"""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from steamrollers.results import Result, Results
from steamrollers.scorer.sheet_file import outcome_bytes
from steamrollers.store.files import HIDDEN_FOLDER, cannot_write, write_file
from steamrollers.store.names import numbered, safe_stem
from steamrollers.store.sheet_files import delete_reading, save_reading

RECORD = "saved"


def save_results(root: Path, results: Results, inputs: Sequence[str | Path], overwrite: bool) -> list[str]:
    """Returns a note for each file that was kept because someone edited it."""
    places = [Path(os.path.realpath(game.name)) for game in results.games]
    given = [Path(os.path.realpath(name)) for name in inputs]
    notes, taken = [], set[Path]()
    try:
        for game, place in zip(results.games, places, strict=True):
            folder = _Folder.for_game(root / _mirrored(place, given), place, taken)
            kept = folder.save(game.results, overwrite)
            notes += [
                f"{path} was edited, so it was kept as it is. Add --overwrite to replace it." for path in kept
            ]
    except OSError as error:
        raise cannot_write(root, error) from None
    return notes


def _mirrored(game: Path, inputs: Sequence[Path]) -> Path:
    """The game's path from the folder that was named down, or just its own name."""
    above = min(
        (path for path in inputs if game.is_relative_to(path)), key=lambda p: len(p.parts), default=game
    )
    return Path(*(part.lstrip(".") or "game" for part in game.relative_to(above.parent).parts or [""]))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class _Folder:
    """One saved game. `files` maps a file's name to its source, its place in that source, and its digest."""

    def __init__(self, path: Path) -> None:
        self.path, self.origin = path, ""
        self.files: dict[str, dict[str, Any]] = {}
        with suppress(
            OSError, ValueError, KeyError, TypeError
        ):  # without a record, every file counts as edited
            record = json.loads((path / HIDDEN_FOLDER / RECORD).read_bytes())
            self.origin, self.files = (
                str(record["origin"]),
                {
                    name: {key: entry[key] for key in ("source", "place", "digest", "failed")}
                    for name, entry in dict(record["files"]).items()
                    if Path(name).name == name
                },
            )

    @classmethod
    def for_game(cls, wanted: Path, origin: Path, taken: set[Path]) -> "_Folder":
        """Another game of the same name, from this run or an earlier one, keeps its folder."""
        folders = (cls(wanted.with_name(name)) for name in numbered(wanted.name))
        folder = next(f for f in folders if f.path not in taken and f._is_free_for(origin))
        folder.origin = str(origin)
        taken.add(folder.path)
        return folder

    def _is_free_for(self, origin: Path) -> bool:
        return not self.path.is_file() and (self.origin in ("", str(origin)) or not Path(self.origin).exists())

    def save(self, entries: Sequence[Result], overwrite: bool) -> list[Path]:
        kept, written = [], set[str]()
        try:
            for result in entries:
                path = self.path / self._name(result, written)
                written.add(path.name)
                content = outcome_bytes(result.reading.outcome)
                if not overwrite and self._is_edited(path) and path.read_bytes() != content:
                    kept.append(path)
                    continue
                save_reading(path, result.reading)
                self.files[path.name] = _identity(result) | {
                    "digest": _digest(content),
                    "failed": not result.sheet,
                }
            self._drop_outdated(written, {Path(result.source).name for result in entries})
        finally:
            write_file(
                self.path / HIDDEN_FOLDER / RECORD, json.dumps({"origin": self.origin, "files": self.files})
            )
        return kept

    def _name(self, result: Result, written: set[str]) -> str:
        identity = _identity(result)
        for name, entry in self.files.items():
            if identity.items() <= entry.items() and name not in written:
                return name
        stem = safe_stem(result.source)
        stem += (f"-p{result.page:03}" if result.page else "") + (f"-{result.number}" if result.number else "")
        used = {name.casefold() for name in (*self.files, *written)}
        return next(f"{name}.json" for name in numbered(stem) if f"{name}.json".casefold() not in used)

    def _is_edited(self, path: Path) -> bool:
        return path.exists() and _digest(path.read_bytes()) != self.files.get(path.name, {}).get("digest")

    def _drop_outdated(self, written: set[str], sources: set[str]) -> None:
        """Untouched readings that a new reading of their photo replaces, and failures whose photo is gone."""
        for name, entry in list(self.files.items()):
            gone = entry["failed"] and not (Path(self.origin) / entry["source"]).exists()
            if (
                name not in written
                and (gone or entry["source"] in sources)
                and not self._is_edited(self.path / name)
            ):
                delete_reading(self.path / name)
                del self.files[name]


def _identity(result: Result) -> dict[str, Any]:
    return {"source": Path(result.source).name, "place": result.place}
