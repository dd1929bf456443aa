"""The one writer of saved games. A change is worked out in memory, and then written whole or not at all."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from steamrollers.files.atomic import real_path
from steamrollers.files.folders import folders_in, is_saved_game
from steamrollers.files.journal import FileChanges, commit, locked
from steamrollers.files.names import HIDDEN_FOLDER, LEDGER_FILE, NOTES_FILE, REPLIES_FILE, numbered
from steamrollers.migrations import upgrade_replies
from steamrollers.scanner.core.reading import Jpeg
from steamrollers.store.contents import Contents
from steamrollers.store.records import SavedSheet, ledger_text, load_hidden, notes_text

MAX_STORED_REPLIES = 200


@dataclass
class Change(Contents):
    """A game's contents, editable in memory. Only `transaction` writes them."""

    pictures: dict[Path, Jpeg] = field(default_factory=dict)  # those that belong to no sheet
    receipt: tuple[str, dict[str, Any]] | None = None  # a request's key, and its reply

    @classmethod
    def of(cls, contents: Contents) -> "Change":
        return replace(cls(**vars(contents)), sheets=dict(contents.sheets), fileless=dict(contents.fileless))

    def begin(self, played: datetime, **notes: Any) -> None:
        self.note(played=played.isoformat(timespec="seconds"), salt=os.urandom(8).hex(), **notes)

    def note(self, **notes: Any) -> None:
        self.notes = replace(self.notes, **notes)

    def put(self, sheet: SavedSheet, **record: Any) -> SavedSheet:
        """Adds or replaces the sheet of that name, with these changes to its record."""
        self.sheets[sheet.name] = replace(sheet, record=replace(sheet.record, **record)) if record else sheet
        return self.sheets[sheet.name]

    def set_removed(self, sheet: SavedSheet, is_removed: bool) -> SavedSheet:
        return self.put(replace(self.sheets[sheet.name], is_removed=is_removed))

    def delete(self, sheet: SavedSheet) -> None:
        self.hidden_names -= {self.picture_path(self.sheets.pop(sheet.name)).name}

    def free_name(self, stem: str | None = None) -> str:
        """`Sheet 1.json` and so on, unless a stem is given. No name is ever used twice."""
        return self._first_free(numbered(stem) if stem else (f"Sheet {n}" for n in count(1)))

    def retake_name(self, old: SavedSheet) -> str:
        """`Sheet 2b.json` follows `Sheet 2.json`, so that people still know which it is."""
        first = re.sub(r"(?<=\d)[b-z]$", "", old.stem)
        lettered = (first + letter for letter in ascii_lowercase[1:] if first[-1].isdigit())
        return self._first_free(chain(lettered, numbered(first)))

    def _first_free(self, stems: Iterable[str]) -> str:
        pictures = (name for name in self.hidden_names if name.endswith(".jpg"))
        used = {Path(name).stem.casefold() for name in (*self.sheets, *self.fileless, *pictures)}
        names = (f"{stem}.json" for stem in stems if stem.casefold() not in used)
        return next(name for name in names if name.casefold() not in self.other_names)


class Transaction:
    """The games under one folder that are being changed together."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.files = FileChanges()  # that belong to no game
        self._opened: dict[Path, tuple[Contents, Change]] = {}

    def open(self, folder: Path) -> Change:
        if (real := real_path(folder)) not in self._opened:
            before = Contents.load(folder)
            self._opened[real] = before, Change.of(before)
        return self._opened[real][1]

    @property
    def games(self) -> list[Change]:
        """Those that have been opened."""
        return [change for _, change in self._opened.values() if change.is_game]

    @cached_property
    def earlier_games(self) -> list[Change]:
        """Opens all that are saved under the root."""
        found = []
        for folder in filter(is_saved_game, folders_in(self.root)):
            with suppress(OSError):
                found.append(self.open(folder))
        return found

    def commit(self) -> None:
        changed = ((before, after) for before, after in self._opened.values() if after != Change.of(before))
        changes = {after.folder: _file_changes(before, after) for before, after in changed}
        if self.files != FileChanges():
            at_root = changes.setdefault(self.root, FileChanges())
            at_root.moves += self.files.moves
            at_root.writes |= self.files.writes
        commit(self.root, changes)


@contextmanager
def transaction(root: Path) -> Iterator[Transaction]:
    """No other thread or process changes a game meanwhile. An error within leaves them all as they were."""
    with locked(root):
        yield (games := Transaction(root))
        games.commit()


def stored_reply(folder: Path, key: str | None) -> dict[str, Any] | None:
    """The reply that a request with this key has had already."""
    return upgrade_replies(load_hidden(folder, REPLIES_FILE)).get(key) if key else None


def _file_changes(before: Contents, after: Change) -> FileChanges:
    if before.is_game and not after.notes.played and after.sheets != before.sheets:
        after.note(played=before.played.isoformat(timespec="seconds"))  # before this change spoils the guess
    files, hidden = FileChanges([], dict(after.pictures)), after.folder / HIDDEN_FOLDER
    for name in {**before.sheets, **after.sheets}:
        _add_sheet(files, before, before.sheets.get(name), after.sheets.get(name))
    if after.ledger.files or LEDGER_FILE in after.hidden_names:
        files.writes[hidden / LEDGER_FILE] = ledger_text(after.ledger)
    if after.notes != before.notes:
        files.writes[hidden / NOTES_FILE] = notes_text(after.notes)
    if after.receipt or REPLIES_FILE in after.hidden_names:
        replies = upgrade_replies(load_hidden(after.folder, REPLIES_FILE))
        receipts = [*replies.items(), *filter(None, [after.receipt])]
        files.writes[hidden / REPLIES_FILE] = json.dumps(dict(receipts[-MAX_STORED_REPLIES:]))
    return files


def _add_sheet(files: FileChanges, game: Contents, old: SavedSheet | None, new: SavedSheet | None) -> None:
    if new and new.jpeg and new.jpeg != game.picture_path(new):
        files.writes[game.picture_path(new)] = new.jpeg
    elif old and old.jpeg and not (new and new.jpeg):
        files.moves.append((game.picture_path(old), None))
    is_rewritten = new and not (old and old.content == new.content)
    if old and not (new and new.is_removed == old.is_removed):
        target = game.path_of(new) if new else None
        if target and target.exists():  # removed under the first release, which then used its name again
            others = (target.with_stem(stem) for stem in numbered(f"{target.stem} (earlier)"))
            files.writes[next(other for other in others if not other.exists())] = target.read_bytes()
        files.moves.append((game.path_of(old), None if is_rewritten else target))
    if new and is_rewritten:
        files.writes[game.path_of(new)] = new.content
