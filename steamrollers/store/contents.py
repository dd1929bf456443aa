"""All that a game's folder holds at one moment. Reading it takes no lock, unless a change is unfinished."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from itertools import chain
from pathlib import Path

from steamrollers.exceptions import NotFoundError
from steamrollers.files.folders import files_in, picture_of, saved_content, when_played
from steamrollers.files.journal import is_unsettled, settle
from steamrollers.files.names import (
    HIDDEN_FOLDER,
    LEDGER_FILE,
    NOTES_FILE,
    REMOVED_FOLDER,
    day_in_name,
    natural_order,
)
from steamrollers.messages import WebMsg
from steamrollers.model.duplicates import resemble
from steamrollers.scanner.decode.file_types import FileType
from steamrollers.store.records import Ledger, Notes, Record, Refusal, SavedSheet, load_ledger, load_notes
from steamrollers.templates.ticket import EventKey, TableKey


@dataclass
class Contents:
    folder: Path
    notes: Notes = field(default_factory=Notes)
    origin: str = ""
    sheets: dict[str, SavedSheet] = field(default_factory=dict)  # the removed ones too
    fileless: dict[str, Record] = field(default_factory=dict)  # of repeats, and of files deleted by hand
    hidden_names: frozenset[str] = frozenset()
    other_names: frozenset[str] = frozenset()  # of all that is in the folder but sheet files, in lower case

    @classmethod
    def load(cls, folder: Path) -> "Contents":
        """Reads again if another program has changed the game meanwhile."""
        while True:
            settle(folder)
            changed_at = _changed_at(folder)
            contents = cls._read(folder)
            if _changed_at(folder) == changed_at and not is_unsettled(folder):
                return contents

    @classmethod
    def _read(cls, folder: Path) -> "Contents":
        hidden, ledger = folder / HIDDEN_FOLDER, load_ledger(folder)
        names = frozenset(os.listdir(hidden) if os.path.isdir(hidden) else ())  # noqa: PTH208
        contents = cls(folder, load_notes(folder), ledger.origin, {}, dict(ledger.files), names)
        # The first release could leave one name both counted and removed. The counted file wins.
        paths = {path.name: path for place in (hidden / REMOVED_FOLDER, folder) for path in _sheet_files(place)}
        for name, path in paths.items():
            record = contents.fileless.pop(name, Record())
            contents._add_with_picture(
                SavedSheet(name, saved_content(path), record, is_removed=path.parent != folder)
            )
        listed = os.listdir(folder) if os.path.isdir(folder) else ()  # noqa: PTH208
        contents.other_names = frozenset(name.casefold() for name in listed if name not in paths)
        contents._follow_renames()
        return contents

    @property
    def counted(self) -> list[SavedSheet]:
        return self._sorted(is_removed=False)

    @property
    def removed(self) -> list[SavedSheet]:
        return self._sorted(is_removed=True)

    @property
    def is_game(self) -> bool:
        has_records = NOTES_FILE in self.hidden_names or bool(self.notes.played)
        return has_records or any(
            LEDGER_FILE in self.hidden_names or not s.is_removed for s in self.sheets.values()
        )

    @property
    def table(self) -> TableKey | None:
        """Which of a tournament's games it is. Where its notes do not say, its tickets tell, if they agree."""
        notes = self.notes
        if notes.event_id:
            return TableKey(EventKey(notes.event, notes.event_id), notes.round, notes.table_number)
        sheets = self.sheets.values() if notes.round else self.counted
        printed = [saved.sheet.ticket.table_key for saved in sheets if saved.sheet and saved.sheet.ticket]
        if notes.round and printed:
            return TableKey(printed[0].event, notes.round, notes.table_number)
        return printed[0] if len(set(printed)) == 1 else None

    @property
    def ledger(self) -> Ledger:
        known = {name: sheet.record for name, sheet in self.sheets.items() if sheet.record != Record()}
        return Ledger(self.origin, self.fileless | known)

    @property
    def open_refusals(self) -> list[Refusal]:
        return [refusal for refusal in self.notes.refusals if refusal.is_open]

    @property
    def known_date(self) -> date | None:
        """With its time, if that was stored."""
        with suppress(ValueError):
            return datetime.fromisoformat(self.notes.played).replace(tzinfo=None)
        return day_in_name(self.folder.name)

    @property
    def played(self) -> datetime:
        hidden = (self.folder / HIDDEN_FOLDER / name for name in self.hidden_names)
        sheets = (self.folder / name for name in self.sheets)
        return when_played(self.known_date, chain([self.folder], hidden, sheets))

    def path_of(self, sheet: SavedSheet) -> Path:
        return (self.folder / HIDDEN_FOLDER / REMOVED_FOLDER if sheet.is_removed else self.folder) / sheet.name

    def picture_path(self, sheet: SavedSheet) -> Path:
        return picture_of(self.folder / Path(sheet.record.saved_as or sheet.name).name)

    def refusal_picture(self, refusal: Refusal) -> Path:
        return self.folder / HIDDEN_FOLDER / "refused" / f"{refusal.id}.jpg"

    def find(self, sheet_id: str) -> SavedSheet:
        for sheet in self.sheets.values():
            if sheet.id == sheet_id:
                return sheet
        raise NotFoundError(WebMsg.SHEET_GONE)

    def in_place_of(self, sheet: SavedSheet) -> SavedSheet | None:
        """The sheet that counts for its piece of paper: itself, or a retake."""
        if not sheet.is_removed:
            return sheet
        return next((other for other in self.counted if other.is_paper_of(sheet)), None)

    def has_paper(self, papers: Collection[str]) -> bool:
        return any(not set(sheet.papers).isdisjoint(papers) for sheet in self.sheets.values())

    def has_photo(self, digest: str, name: str) -> bool:
        """Whether sheets stand for all that a photo shows. The first release kept only its name."""
        own = [
            sheet
            for sheet in self.sheets.values()
            if (sheet.record.photo or sheet.record.source) in {digest, name} - {""}
        ]
        fileless = [record for record in self.fileless.values() if record.photo == digest != ""]
        is_whole = all(record.is_moved or self.has_paper(record.papers) for record in fileless)
        return (
            bool(own or fileless) and is_whole and not any(s.is_failed_photo and not s.is_removed for s in own)
        )

    def unsure_pairs(self) -> Iterator[tuple[SavedSheet, SavedSheet]]:
        """An older and a newer sheet that both count, and may be one piece of paper."""
        read = [sheet for sheet in self.counted if sheet.sheet and not sheet.reading.is_unused]
        asked: set[frozenset[str]] = set()
        for newer in read:
            suspected = set(newer.record.maybe) - set(newer.record.apart)
            for older in read if suspected else ():
                pair = frozenset((older.name, newer.name))
                is_answered = pair in asked or not set(older.record.apart).isdisjoint(newer.papers)
                if older is not newer and suspected & set(older.papers) and not is_answered:
                    asked.add(pair)
                    yield older, newer

    def _sorted(self, is_removed: bool) -> list[SavedSheet]:
        chosen = (sheet for sheet in self.sheets.values() if sheet.is_removed == is_removed)
        return sorted(chosen, key=lambda sheet: natural_order(sheet.name))

    def _add_with_picture(self, sheet: SavedSheet) -> None:
        picture = self.picture_path(sheet)
        self.sheets[sheet.name] = replace(sheet, jpeg=picture) if picture.name in self.hidden_names else sheet

    def _follow_renames(self) -> None:
        """Matches a file without a record to a record without a file by their marks, to follow a rename."""
        for unrecorded in self.counted if self.fileless else ():
            if unrecorded.record != Record():
                continue
            guesses = {name: replace(unrecorded, record=record) for name, record in self.fileless.items()}
            exact = [name for name, guess in guesses.items() if not guess.is_edited]
            alike = [name for name, guess in guesses.items() if _resembles_first_reading(guess)]
            if len(names := exact[:1] or alike) == 1:
                old = self.fileless.pop(names[0])
                record = replace(old, saved_as=old.saved_as or names[0], papers=old.papers or (names[0],))
                self._add_with_picture(replace(unrecorded, record=record))


def _changed_at(folder: Path) -> int:
    """Every change puts its list of steps into the hidden folder."""
    with suppress(OSError):
        return (folder / HIDDEN_FOLDER).stat().st_mtime_ns
    return 0


def _resembles_first_reading(saved: SavedSheet) -> bool:
    first_read = saved.first_read
    return bool(first_read and saved.sheet and resemble(first_read, saved.sheet))


def _sheet_files(folder: Path) -> list[Path]:
    files = files_in(folder) if os.path.isdir(folder) else []
    return [file.path for file in files if file.file_type is FileType.SHEET_FILE]
