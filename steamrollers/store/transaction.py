"""The one writer of saved games. A change is worked out in memory, and then written whole or not at all."""

import json
import os
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from string import ascii_lowercase
from typing import Any
from weakref import WeakValueDictionary

from steamrollers.files.atomic import (
    AtomicWrites,
    DiskError,
    explain_os_errors,
    make_folder,
    move_file,
    real_path,
)
from steamrollers.files.names import HIDDEN_FOLDER, LEDGER_FILE, NOTES_FILE, REPLIES_FILE, numbered
from steamrollers.messages import FileMsg
from steamrollers.scanner.core.reading import Jpeg
from steamrollers.store.contents import Contents
from steamrollers.store.records import SavedSheet, ledger_text, load_hidden, notes_text

LOCK_TIMEOUT_S = 30
MAX_STORED_REPLIES = 200

_thread_locks: "WeakValueDictionary[Path, threading.RLock]" = WeakValueDictionary()
_registry_lock = threading.Lock()


@dataclass
class Change(Contents):
    """A game's contents, editable in memory. Only `transaction` writes them."""

    pictures: dict[Path, Jpeg] = field(default_factory=dict)  # those that belong to no sheet
    receipt: tuple[str, dict[str, Any]] | None = None  # a request's key, and its reply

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
        return next(name for name in names if not os.path.lexists(self.folder / name))


def stored_reply(folder: Path, key: str | None) -> dict[str, Any] | None:
    """The reply that a request with this key has had already."""
    reply = load_hidden(folder, REPLIES_FILE).get(key) if key else None
    return reply if isinstance(reply, dict) else None


def thread_lock(folder: Path) -> "threading.RLock":
    """Readers in this process hold it too, and so never see half a change."""
    with _registry_lock:
        return _thread_locks.setdefault(real_path(folder), threading.RLock())


@contextmanager
def transaction(folder: Path) -> Iterator[Change]:
    """No other thread or process changes the game meanwhile. An error within leaves it as it was."""
    from filelock import FileLock, Timeout  # slow to load

    lock = FileLock(folder / HIDDEN_FOLDER / "lock", timeout=LOCK_TIMEOUT_S)
    with thread_lock(folder), explain_os_errors(folder):
        make_folder(folder / HIDDEN_FOLDER)
        try:
            lock.acquire()
        except Timeout:
            raise DiskError(FileMsg.LOCKED(folder=folder)) from None
        try:
            before = Contents.load(folder)
            change = Change(**vars(before))
            change.sheets, change.fileless = dict(before.sheets), dict(before.fileless)
            yield change
            _write(before, change)
        finally:
            lock.release()


def _write(before: Contents, after: Change) -> None:
    """Sheets come first and their records last, so that a crash in between loses no marks."""
    is_changed = (after.sheets, after.notes) != (before.sheets, before.notes)
    if before.is_game and not after.notes.played and is_changed:
        after.note(played=before.played.isoformat(timespec="seconds"))  # before this change spoils the guess
    with AtomicWrites() as sheets, AtomicWrites() as records:
        _stage_sheets(before, after, sheets)
        _stage_records(before, after, records)
        sheets.publish()
        for name, old in before.sheets.items():
            _move_or_delete(before, old, after.sheets.get(name))
        records.publish()


def _stage_sheets(before: Contents, after: Change, writes: AtomicWrites) -> None:
    for path, jpeg in after.pictures.items():
        writes.add(path, jpeg.read_bytes())
    for name, sheet in after.sheets.items():
        old = before.sheets.get(name)
        if sheet.jpeg and sheet.jpeg != after.picture_path(sheet):
            writes.add(after.picture_path(sheet), sheet.jpeg.read_bytes())
        if old is None or sheet.content != old.content:
            writes.add(before.path_of(old or sheet), sheet.content)


def _stage_records(before: Contents, after: Change, writes: AtomicWrites) -> None:
    hidden = after.folder / HIDDEN_FOLDER
    is_renamed = any(sheet.record.saved_as for sheet in after.sheets.values())  # perhaps not yet on record
    if after.ledger != before.ledger or is_renamed:
        writes.add(hidden / LEDGER_FILE, ledger_text(after.ledger))
    if after.notes != before.notes:
        writes.add(hidden / NOTES_FILE, notes_text(after.notes))
    if after.receipt:
        receipts = [*load_hidden(after.folder, REPLIES_FILE).items(), after.receipt]
        writes.add(hidden / REPLIES_FILE, json.dumps(dict(receipts[-MAX_STORED_REPLIES:])))


def _move_or_delete(before: Contents, old: SavedSheet, new: SavedSheet | None) -> None:
    if old.jpeg and not (new and new.jpeg):
        before.picture_path(old).unlink(missing_ok=True)
    if new is None:
        before.path_of(old).unlink(missing_ok=True)
    elif new.is_removed != old.is_removed:
        target = before.path_of(new)
        target.parent.mkdir(exist_ok=True)
        if target.exists():  # removed under the first release, which then used its name again
            others = (target.with_stem(stem) for stem in numbered(f"{target.stem} (earlier)"))
            move_file(target, next(other for other in others if not other.exists()))
        move_file(before.path_of(old), target)
