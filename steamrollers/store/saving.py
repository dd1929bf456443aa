"""Hand a run's sheets to a saved game. A photo that the game does not know yet is taken as an upload is."""

import os.path
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from steamrollers.files.atomic import is_read_only
from steamrollers.i18n import Message
from steamrollers.messages import SaveMsg, SkipMsg
from steamrollers.model.duplicates import Likeness, likeness
from steamrollers.model.result import Origin
from steamrollers.store.contents import Contents
from steamrollers.store.duplicates import add_or_replace, record_repeat
from steamrollers.store.records import Record, SavedSheet
from steamrollers.store.save_location import origin_key
from steamrollers.store.transaction import Change


class Saver:
    """What was corrected, removed, retaken or renamed in the game stays so."""

    def __init__(self, game: Change, sheets: Sequence[SavedSheet], overwrite: bool, is_in_place: bool) -> None:
        """`sheets` are all that the run has for it."""
        self._game, self._overwrite, self._is_in_place = game, overwrite, is_in_place
        self._sources = {sheet.record.source for sheet in sheets}
        self._handed: set[str] = set()  # the saved sheets that stand for a file of this run
        self.notes: list[Message] = []

    def drop_outdated_failures(self, read: Sequence[SavedSheet]) -> None:
        """A failure stands only while its file still fails."""
        files = {sheet.record.source for sheet in read} | {sheet.record.photo for sheet in read if sheet.sheet}
        failing = {sheet.view for sheet in read if not sheet.sheet}
        for old in (old for old in self._game.counted if old.is_failed_photo and old.view not in failing):
            if old.record.source and {old.record.source, old.record.photo} & files:
                self._game.delete(old)

    def hand_in(self, new: SavedSheet) -> SavedSheet | Message:
        """Gives the sheet that now stands for it, or why none does."""
        game = self._game
        if game.notes.is_removed:
            self.notes.append(SaveMsg.GAME_REMOVED(folder=game.folder))
            return SkipMsg.GAME_REMOVED
        name, record = self._saved_as(new)
        old, papers = game.sheets.get(name), record.papers or (name,)
        counted = next((sheet for sheet in game.counted if not set(sheet.papers).isdisjoint(papers)), None)
        is_wanted_back = self._is_in_place and not (game.has_paper(papers) or record.is_moved)
        if old and not old.is_removed:
            counted = self._updated(old, new)
        elif not counted and (not name or is_wanted_back or (record.failed and new.sheet)):
            game.fileless.pop(name, None)
            counted, _, replaced = add_or_replace(
                game, replace(new, name=game.free_name(new.name)), lambda _: True
            )
            retaken = (game.path_of(sheet) for sheet in replaced if sheet.sheet)
            self.notes += [SaveMsg.RETAKE(source=new.record.source, path=path) for path in retaken]
        elif not counted:
            if not (record.failed or record.is_repeat):
                self.notes.append(
                    (SaveMsg.STAYS_REMOVED if old else SaveMsg.STAYS_DELETED)(path=game.folder / name)
                )
            return SkipMsg.STAYS_REMOVED if old else SkipMsg.STAYS_DELETED
        self._handed.add(counted.name)
        return SkipMsg.ALREADY_SAVED if counted.is_broken else counted  # whose error must name the saved file

    def note_repeat(self, new: SavedSheet, best: SavedSheet | Message) -> SavedSheet | Message:
        """For a photo that the run has a better one of."""
        if isinstance(best, SavedSheet) and all(new.view != sheet.view for sheet in self._game.sheets.values()):
            record_repeat(self._game, new, best.papers)
        return best

    def _saved_as(self, new: SavedSheet) -> tuple[str, Record]:
        """The name is empty if the game does not know it."""
        sheets = self._game.sheets
        records = self._game.fileless | {name: sheet.record for name, sheet in sheets.items()}
        known = [(name, record) for name, record in records.items() if self._is_it(new, name, record)]
        return min(known, key=lambda k: k[0] not in sheets or sheets[k[0]].is_removed, default=("", Record()))

    def _is_it(self, new: SavedSheet, name: str, record: Record) -> bool:
        """Cameras reuse names, so a photo goes by its digest. Other files go by name, since they get edited."""
        old, wanted = self._game.sheets.get(name), new.record
        if new.jpeg and wanted.photo and record.photo:
            is_its_view = record.photo == wanted.photo and (record.place == wanted.place or not new.sheet)
            # A later reader may number the sheets of one photo differently.
            return is_its_view and not (wanted.number and old and likeness(old, new) is Likeness.OTHER)
        if name in self._handed:
            return False
        if old and record == Record() and (old.stem, old.outcome) == (new.name, new.outcome):
            return True  # the records were lost
        is_renamed = record.photo == wanted.photo != "" and record.source not in self._sources
        if not (is_renamed or (record.source or name) == wanted.source):
            return False
        if not new.sheet:  # it could not be opened, and may be a photo
            return record.page == wanted.page or not wanted.page
        if new.jpeg:  # the first release kept no digests
            is_other = old and likeness(old, new) in (Likeness.OTHER, Likeness.COPY)
            return record.place == wanted.place and not is_other
        return not (old and (old.jpeg or (self._game.table and _owner(old) != _owner(new))))

    def _updated(self, old: SavedSheet, new: SavedSheet) -> SavedSheet:
        game, path = self._game, self._game.path_of(old)
        if old.outcome == new.outcome:
            return old
        if not new.sheet and (old.sheet or old.is_edited):
            self.notes.append(
                SaveMsg.KEPT_UNREADABLE(source=Origin(new.record.source, *new.record.place).label)
            )
        elif old.is_edited and not self._overwrite:
            self.notes.append(SaveMsg.KEPT_EDITED(path=path))
        elif is_read_only(path):
            self.notes.append(SaveMsg.KEPT_READ_ONLY(path=path))
        else:
            if old.is_edited:
                copy = replace(old, name=game.free_name(old.stem), is_removed=True)
                game.put(copy, source="", photo="", saved_as="", papers=old.papers)
            return game.put(replace(new, name=old.name), saved_as=old.record.saved_as, **old.record.relations)
        return old


def _owner(saved: SavedSheet) -> object:
    sheet = saved.first_read or saved.sheet
    return sheet and (sheet.ticket or sheet.player)


def drop_failures_of_deleted_files(games: Iterable[Change], folders: Collection[Path | None]) -> None:
    """In each game that was saved from one of these folders."""
    by_key = {origin_key(folder): folder for folder in folders if folder}
    for game in (game for game in games if game.origin in by_key):
        for old in (old for old in game.counted if old.is_failed_photo and old.record.source):
            if not os.path.lexists(by_key[game.origin] / old.record.source):
                game.delete(old)


def copy_game(source: Contents, copy: Change) -> None:
    """A new copy gets all that the game holds. An earlier one loses what the game has lost since."""
    if copy.is_game:
        removed = {(sheet.name, sheet.record.photo) for sheet in source.removed}
        removed |= {(name, record.photo) for name, record in source.fileless.items()}
        for sheet in (sheet for sheet in copy.counted if (sheet.name, sheet.record.photo) in removed):
            copy.set_removed(sheet, True)
        return
    copy.notes = replace(source.notes, played=source.played.isoformat(timespec="seconds"), request="")
    copy.origin, copy.sheets, copy.fileless = source.origin, dict(source.sheets), dict(source.fileless)
    pictures = ((refusal, source.refusal_picture(refusal)) for refusal in source.notes.refusals)
    copy.pictures = {copy.refusal_picture(refusal): path for refusal, path in pictures if path.is_file()}


def as_copied(saved: SavedSheet) -> SavedSheet:
    """For handing to another game, where the names of its own game's papers mean nothing."""
    record = replace(saved.record, source=saved.record.source or saved.name, saved_as="", **Record().relations)
    return replace(saved, name=saved.stem, record=record)
