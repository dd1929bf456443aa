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

from steamrollers.scanner.reading import Jpeg
from steamrollers.store.contents import Contents
from steamrollers.store.files import (
    HIDDEN_FOLDER,
    DiskError,
    Drafts,
    make_folder,
    move_file,
    real_path,
    writing,
)
from steamrollers.store.names import numbered
from steamrollers.store.records import LEDGER, NOTES, RECEIPTS, ledger_text, load_hidden, notes_text
from steamrollers.store.saved_sheet import SavedSheet

LOCK_PATIENCE_S = 30
MOST_RECEIPTS = 200

_thread_locks: "WeakValueDictionary[Path, threading.RLock]" = WeakValueDictionary()
_handing_out = threading.Lock()


@dataclass
class Change(Contents):
    """A game's contents, to be changed freely. Only `changing` writes them."""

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


def receipt_for(folder: Path, key: str | None) -> dict[str, Any] | None:
    """The reply that a request with this key has had already."""
    reply = load_hidden(folder, RECEIPTS).get(key) if key else None
    return reply if isinstance(reply, dict) else None


def thread_lock(folder: Path) -> "threading.RLock":
    """Readers in this process hold it too, and so never see half a change."""
    with _handing_out:
        return _thread_locks.setdefault(real_path(folder), threading.RLock())


@contextmanager
def changing(folder: Path) -> Iterator[Change]:
    """No other thread or process changes the game meanwhile. An error within leaves it as it was."""
    from filelock import FileLock, Timeout  # slow to load

    lock = FileLock(folder / HIDDEN_FOLDER / "lock", timeout=LOCK_PATIENCE_S)
    with thread_lock(folder), writing(folder):
        make_folder(folder / HIDDEN_FOLDER)
        try:
            lock.acquire()
        except Timeout:
            raise DiskError(f"Another program is still writing to {folder}. Try again later.") from None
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
    if (
        before.is_game
        and not after.notes.played
        and (after.sheets, after.notes) != (before.sheets, before.notes)
    ):
        after.note(played=before.played.isoformat(timespec="seconds"))  # before this change spoils the guess
    with Drafts() as sheets, Drafts() as records:
        _draft_sheets(before, after, sheets)
        _draft_records(before, after, records)
        sheets.publish()
        for name, old in before.sheets.items():
            _move_or_delete(before, old, after.sheets.get(name))
        records.publish()


def _draft_sheets(before: Contents, after: Change, drafts: Drafts) -> None:
    for path, jpeg in after.pictures.items():
        drafts.add(path, jpeg.read_bytes())
    for name, sheet in after.sheets.items():
        old = before.sheets.get(name)
        if sheet.jpeg and sheet.jpeg != after.picture_path(sheet):
            drafts.add(after.picture_path(sheet), sheet.jpeg.read_bytes())
        if old is None or sheet.content != old.content:
            drafts.add(before.path_of(old or sheet), sheet.content)


def _draft_records(before: Contents, after: Change, drafts: Drafts) -> None:
    hidden = after.folder / HIDDEN_FOLDER
    is_renamed = any(sheet.record.saved_as for sheet in after.sheets.values())  # perhaps not yet on record
    if after.ledger != before.ledger or is_renamed:
        drafts.add(hidden / LEDGER, ledger_text(after.ledger))
    if after.notes != before.notes:
        drafts.add(hidden / NOTES, notes_text(after.notes))
    if after.receipt:
        receipts = [*load_hidden(after.folder, RECEIPTS).items(), after.receipt]
        drafts.add(hidden / RECEIPTS, json.dumps(dict(receipts[-MOST_RECEIPTS:])))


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
