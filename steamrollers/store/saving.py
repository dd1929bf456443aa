"""`score --save`: a sheet file for each result, in folders that mirror the games.

Saving again updates what nobody has touched. What was corrected, removed, retaken or renamed stays so.
"""

import logging
import os.path
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from steamrollers.exceptions import SteamrollersError
from steamrollers.files.atomic import is_read_only, real_path
from steamrollers.files.names import HIDDEN_FOLDER, REMOVED_FOLDER
from steamrollers.i18n import Message
from steamrollers.messages import SaveMsg
from steamrollers.model.result import Origin
from steamrollers.store.duplicates import Likeness, add_or_replace, likeness, record_repeat, with_corrections_of
from steamrollers.store.events import record_table
from steamrollers.store.import_batch import ImportBatch
from steamrollers.store.records import Record, SavedSheet, load_notes
from steamrollers.store.save_location import SaveLocator
from steamrollers.store.transaction import Change, transaction

log = logging.getLogger(__name__)


@dataclass
class SaveResult:
    notes: list[Message] = field(default_factory=list)  # about sheets that were kept, replaced or removed
    duplicates: list[Message] = field(default_factory=list)  # sheets that this run may count twice
    error: str | None = None


def save_games(
    root: Path, games: Sequence[ImportBatch], named: Sequence[Path], overwrite: bool
) -> Iterator[SaveResult]:
    """One for each game, so that one failure stops no other. `named` are the paths that the user gave."""
    locator = SaveLocator(root, named)
    inputs = {path for game in games for path in game.files}
    for game in games:
        try:
            yield _save_game(game, locator, inputs, overwrite)
        except SteamrollersError as error:
            log.info("not saved", exc_info=error)
            yield SaveResult(error=str(error))


def _save_game(game: ImportBatch, locator: SaveLocator, inputs: set[Path], overwrite: bool) -> SaveResult:
    for folder, is_new in locator.folders_for(game):
        with transaction(folder) as change:
            if is_new and change.is_game:
                continue  # another run has just taken it
            saving = _GameSaver(change, game, inputs, overwrite)
            saving.save()
        if is_new and locator.had_name_clash(game):
            taken = locator.mirrored_path(game)
            saving.notes.append(SaveMsg.NEW_GAME(game=game.name, saved=taken, folder=folder))
        return SaveResult(saving.notes, saving.duplicates)
    return SaveResult()


class _GameSaver:
    """Merges one game's new readings into its saved folder."""

    def __init__(self, change: Change, game: ImportBatch, inputs: set[Path], overwrite: bool) -> None:
        self._change, self._game, self._inputs, self._overwrite = change, game, inputs, overwrite
        self.notes: list[Message] = []
        self.duplicates: list[Message] = []
        self._claimed: set[str] = set()  # saved files that are matched to a reading of this run
        self._papers_seen: set[str] = set()

    def save(self) -> None:
        change, game = self._change, self._game
        is_in_place = real_path(change.folder) == game.origin
        best = (new for n, new in enumerate(game.sheets) if n not in game.duplicates)
        sheets = [new for new in best if not (is_in_place and new.record.source in change.sheets)]
        if not sheets:
            return
        if change.notes.is_removed:
            self.notes.append(SaveMsg.GAME_REMOVED(folder=change.folder))
            return
        if not change.is_game:
            copied = load_notes(game.origin)
            refusals = tuple(replace(refusal, has_picture=False) for refusal in copied.refusals)
            change.notes = replace(copied, refusals=refusals, request="", is_removed=False, removed_with=())
            change.begin(game.played)
        if game.table:
            record_table(change, game.table, game.seated)
        change.origin = str(game.origin)
        unmatched = [new for new in sheets if not self._match_by_content(new)]
        for new in [new for new in unmatched if not self._match_by_name(new)]:
            self._add(new)
        self._drop_outdated()
        for duplicate, counted in game.duplicates.items():
            self._note_duplicate(game.sheets[duplicate], game.sheets[counted])
        for older, newer in change.unsure_pairs():
            said = self.duplicates if {older.name, newer.name} <= self._claimed else self.notes
            said.append(SaveMsg.MAYBE_TWICE(one=older.name, other=newer.name, folder=change.folder))

    def _note_duplicate(self, duplicate: SavedSheet, best: SavedSheet) -> None:
        records = self._change.ledger.files
        views = {(record.photo, record.place): name for name, record in records.items()}
        name = views.get((best.record.photo, best.record.place))
        if name and duplicate.record.photo and (duplicate.record.photo, duplicate.record.place) not in views:
            record_repeat(self._change, duplicate, records[name].papers or (name,))

    def _unclaimed(self) -> dict[str, Record]:
        return {name: r for name, r in self._change.ledger.files.items() if name not in self._claimed}

    def _match_by_content(self, new: SavedSheet) -> bool:
        """Whether this very photo was saved before, under whatever name."""
        counted, wanted = {sheet.name for sheet in self._change.counted}, new.record

        def preference(name: str) -> tuple[bool, bool]:
            return records[name].source == wanted.source, name in counted

        records = {
            name: record
            for name, record in self._unclaimed().items()
            if wanted.photo
            and (record.photo, record.place) == (wanted.photo, wanted.place)
            # Two typed or empty files can have equal bytes and still be different sheets.
            and (new.jpeg or record.source == wanted.source or record.source not in self._game.sources)
        }
        return bool(records) and self._match(max(records, key=preference), new)

    def _match_by_name(self, new: SavedSheet) -> bool:
        """Whether a file of its name was saved before, and has been changed or replaced since."""
        counted = {sheet.name for sheet in self._change.counted}
        wanted = new.record.source, new.record.place
        for name, record in sorted(self._unclaimed().items(), key=lambda entry: entry[0] not in counted):
            if (record.source, record.place) == wanted and self._match(name, new):
                return True
        for old in self._change.counted:  # the ledger may have been lost
            if old.record == Record() and old.name == f"{new.name}.json" and old.outcome == new.outcome:
                return self._match(old.name, new)
        return False

    def _match(self, name: str, new: SavedSheet) -> bool:
        """False if what is saved under that name turns out to be another sheet."""
        change = self._change
        old = change.sheets.get(name)
        record = old.record if old else change.fileless[name]
        if _is_another_sheet(old, record, new):
            return False
        papers = set(record.papers or (name,))
        if old and not old.is_removed:
            if self._is_input(old) and new.sheet and new.jpeg:
                return False  # an input is never rewritten; a retake sets the whole file aside
            self._update(old, new)
        elif any(papers & set(other.papers) for other in change.counted):
            if record.photo not in ("", new.record.photo):
                return False  # a new photo, which must be compared with the retake that counts now
        elif record.is_repeat:
            if not change.has_paper(record):
                return False
        elif record.failed and new.sheet:
            return False  # The user deleted a failed scan, so accept this one.
        elif not record.failed:
            note = SaveMsg.STAYS_REMOVED if old else SaveMsg.STAYS_DELETED
            self.notes.append(note(path=change.folder / name))
        self._claimed.add(name)
        self._papers_seen |= papers
        return True

    def _update(self, old: SavedSheet, new: SavedSheet) -> None:
        change, path = self._change, self._change.path_of(old)
        is_same_reading = old.outcome == new.outcome
        if not new.sheet and (old.sheet or old.is_edited):
            self._note_failure(new)
        elif not is_same_reading and (is_read_only(path) or self._is_input(old)):
            self.notes.append(SaveMsg.KEPT_READ_ONLY(path=path))
        elif new.sheet and not old.sheet and not old.is_edited:
            del change.sheets[old.name]  # its paper may have come in by another photo meanwhile
            self._add_or_replace(replace(new, name=old.name))
        elif is_same_reading or not old.is_edited or self._overwrite:
            self._replace(old, replace(new, content=old.content) if is_same_reading and old.is_edited else new)
        elif new.jpeg and old.jpeg and old.record.photo not in ("", new.record.photo):
            self._replace(old, with_corrections_of(old, new))
            self.notes.append(SaveMsg.CORRECTIONS_KEPT(path=path))
        else:
            self.notes.append(SaveMsg.KEPT_EDITED(path=path))
            change.put(old, photo=new.record.photo, source=new.record.source)

    def _replace(self, old: SavedSheet, new: SavedSheet) -> None:
        change, before = self._change, old.record
        is_irreplaceable = old.is_edited or (old.sheet and before.photo not in ("", new.record.photo))
        if is_irreplaceable and old.outcome != new.outcome:
            copy = replace(old, name=change.free_name(old.stem), is_removed=True)
            self._claimed.add(change.put(copy, source="", photo="", saved_as="", papers=old.papers).name)
        jpeg = old.jpeg if old.jpeg and before.photo == new.record.photo else new.jpeg
        known = {key: getattr(before, key) for key in ("saved_as", "papers", "maybe", "apart")}
        change.put(replace(new, name=old.name, jpeg=jpeg), **known)

    def _add(self, new: SavedSheet) -> None:
        if not new.sheet and (covered := self._earlier_readings(new)):
            self._claimed.update(covered)
            self._note_failure(new)
        else:
            self._add_or_replace(replace(new, name=self._change.free_name(new.name)))

    def _add_or_replace(self, new: SavedSheet) -> None:
        added = add_or_replace(self._change, new, may_replace=self._may_replace)
        self._claimed.update((new.name, added.sheet.name))
        if any(map(self._is_input, added.replaced if added.is_new else [added.sheet])):
            self.duplicates.append(SaveMsg.SAVED_SHEET_AGAIN(source=new.record.source))
        for old in added.replaced:
            if old.sheet:
                path = self._change.path_of(old)
                self.notes.append(SaveMsg.RETAKE(source=new.record.source, path=path))

    def _may_replace(self, old: SavedSheet) -> bool:
        """A sheet of this same run is never replaced. Both are saved, and the game asks about them."""
        return old.name not in self._claimed

    def _is_input(self, old: SavedSheet) -> bool:
        return real_path(self._change.path_of(old)) in self._inputs

    def _earlier_readings(self, failed: SavedSheet) -> list[str]:
        """The sheets that were read before from the file or the page that has now failed as a whole."""
        now = failed.record
        return [
            name
            for name, record in self._unclaimed().items()
            if not record.failed
            and (record.source == now.source or (now.photo and record.photo == now.photo))
            and now.place in ((0, 0), (record.page, 0), record.place)
        ]

    def _note_failure(self, new: SavedSheet) -> None:
        source = Origin(new.record.source, *new.record.place).label
        self.notes.append(SaveMsg.KEPT_UNREADABLE(source=source))

    def _drop_outdated(self) -> None:
        """Drops unedited sheets that their file no longer gives, and failures or copies whose file is gone."""
        change = self._change
        for old in change.counted:
            source = old.record.source
            is_wanted = old.name in self._claimed or old.is_edited or self._papers_seen & set(old.papers)
            if not source or is_wanted or self._is_input(old):
                continue
            is_read_now, is_gone = source in self._game.sources, not os.path.lexists(self._game.origin / source)
            if not old.sheet and (is_read_now or is_gone):
                del change.sheets[old.name]
            elif is_read_now or (is_gone and self._is_stale_copy(old)):
                change.set_removed(old, True)
                self.notes.append(SaveMsg.NOW_REMOVED(path=change.path_of(old), source=source))

    def _is_stale_copy(self, old: SavedSheet) -> bool:
        """It was a second photo, or the copy of a sheet that has been removed from its own game."""
        was_removed = os.path.lexists(self._game.origin / HIDDEN_FOLDER / REMOVED_FOLDER / old.record.source)
        return was_removed or any(old in pair for pair in self._change.unsure_pairs())


def _is_another_sheet(old: SavedSheet | None, record: Record, new: SavedSheet) -> bool:
    """Cameras reuse file names, so photos are compared by content. Typed files go by name alone."""
    if not (new.jpeg and new.sheet) or record.failed:
        return False
    if record.photo == new.record.photo and (not any(record.place) or record.has_reading_of(new.record)):
        return False  # but a later reader may number the sheets of one photo differently
    if old is None:
        return bool(record.photo) and not record.has_reading_of(new.record)
    return bool(old.sheet) and likeness(old, new) in (Likeness.OTHER, Likeness.COPY)
