"""Games on disk, as the folders of sheet files that `score` reads. Nothing is kept only in memory.

Pages name games and sheets by a digest of their path, so no text from a request ever becomes a path.
"""

import hashlib
import json
import os
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from steamrollers.results import Result, Results
from steamrollers.scanner.pictures.file_types import FileType
from steamrollers.scanner.reading import Reading
from steamrollers.scorer.edits import MAX_NAME_CHARACTERS, Edit, corrected, field
from steamrollers.scorer.sheet_file import load_sheet
from steamrollers.store.files import HIDDEN_FOLDER, move_file, write_file
from steamrollers.store.folders import files_in, folders_in
from steamrollers.store.sheet_files import load_reading, picture_beside, save_outcome, save_reading
from steamrollers.templates.errors import SteamrollersError


class GoneError(SteamrollersError):
    """A game or sheet that is no longer there."""


def token(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:16]


@dataclass(frozen=True)
class Entry:
    id: str
    result: Result


@dataclass(frozen=True)
class StoredGame:
    """A view for one request: `entries` is read once."""

    id: str
    name: str  # its path within the store
    folder: Path
    lock: threading.RLock

    @cached_property
    def notes(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self.folder / HIDDEN_FOLDER / "game").read_bytes()))
        return {}

    @property
    def title(self) -> str:
        return str(self.notes.get("title") or (self.folder.name if self.name == "." else self.name))

    @property
    def changed(self) -> datetime:
        return datetime.fromtimestamp(self.folder.stat().st_mtime)

    @cached_property
    def entries(self) -> list[Entry]:
        with self.lock:
            unranked = [
                Result.of(path.name, self.title, load_reading(path)) for path in _sheet_files(self.folder)
            ]
        return [Entry(token(result.source), result) for result in Results.ranked(unranked)]

    @property
    def standings(self) -> list[Entry]:
        return sorted(self.entries, key=lambda entry: entry.result.rank or len(self.entries) + 1)

    @cached_property
    def results(self) -> Results:
        return Results(tuple(entry.result for entry in self.entries))

    def entry(self, sheet_id: str) -> Entry:
        path = _find(self.folder, sheet_id)
        return next(entry for entry in self.entries if entry.result.source == path.name)

    def picture(self, sheet_id: str) -> Path:
        return picture_beside(_find(self.folder, sheet_id))

    def note(self, **notes: object) -> None:
        write_file(self.folder / HIDDEN_FOLDER / "game", json.dumps({"format": 1, **self.notes, **notes}))

    def add(self, reading: Reading) -> str:
        with self.lock:
            used = {path.stem.casefold() for path in (*self.folder.glob("*"), *self._bin.glob("*"))}
            path = self.folder / next(f"Sheet {n}.json" for n in count(1) if f"sheet {n}" not in used)
            save_reading(path, reading)
            return token(path.name)

    def apply(self, edits: Sequence[Edit]) -> list[Edit]:
        """Returns the edits that would undo these."""
        undo: list[Edit] = []
        with self.lock:
            for edit in edits:
                undo = self._apply(edit) + undo
        return undo

    @property
    def _bin(self) -> Path:
        return self.folder / HIDDEN_FOLDER / "removed"

    def _apply(self, edit: Edit) -> list[Edit]:
        if edit.get("op") == "no_cards":
            self.note(no_cards=field(edit, "on", bool))
            return [edit | {"on": not edit["on"]}]
        sheet_id = field(edit, "sheet", str)
        if edit.get("op") in ("remove", "restore"):
            source, target = (self.folder, self._bin) if edit["op"] == "remove" else (self._bin, self.folder)
            path = _find(source, sheet_id)
            target.mkdir(parents=True, exist_ok=True)
            if edit["op"] == "restore" and (target / path.name).exists():
                raise SteamrollersError("A newer sheet file has taken its name, so it cannot be put back.")
            move_file(path, target / path.name)
            return [edit | {"op": "restore" if edit["op"] == "remove" else "remove"}]
        path = _find(self.folder, sheet_id)
        sheet, undo = corrected(load_sheet(path), edit)
        save_outcome(path, sheet)
        return [step | {"sheet": sheet_id} for step in undo]


def _sheet_files(folder: Path) -> list[Path]:
    """With Sheet 2 before Sheet 10."""
    paths = (
        [file.path for file in files_in(folder) if file.file_type is FileType.SHEET_FILE]
        if folder.is_dir()
        else []
    )
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda number: number[0].zfill(12), path.name))


def _find(folder: Path, sheet_id: str) -> Path:
    for path in _sheet_files(folder):
        if token(path.name) == sheet_id:
            return path
    raise GoneError("This sheet has been removed, or photographed again.")


class Store:
    def __init__(self, root: Path) -> None:
        self.root, self._lock = root.resolve(), threading.RLock()
        self._folders: dict[str, Path] = {}

    def games(self) -> list[StoredGame]:
        """The latest first."""
        games = []
        for folder in folders_in(self.root):
            with suppress(OSError):
                if (folder / HIDDEN_FOLDER / "game").is_file() or _sheet_files(folder):
                    games.append(self._view(folder))
        self._folders = {game.id: game.folder for game in games}
        return sorted(games, key=lambda game: game.changed, reverse=True)

    def game(self, game_id: str) -> StoredGame:
        if game_id not in self._folders:
            self.games()
        if (folder := self._folders.get(game_id)) is None or not folder.is_dir():
            raise GoneError("This game is not in the folder any more.")
        return self._view(folder)

    def start(self, title: str) -> StoredGame:
        now = datetime.now()
        with self._lock:
            folders = (self.root / f"{now:%Y-%m-%d} game {n}" for n in count(1))
            game = self._view(next(folder for folder in folders if not folder.exists()))
            game.note(title=title.strip()[:MAX_NAME_CHARACTERS])
        return game

    def _view(self, folder: Path) -> StoredGame:
        name = folder.relative_to(self.root).as_posix()
        return StoredGame(token(name), name, folder, self._lock)
