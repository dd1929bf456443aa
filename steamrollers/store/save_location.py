"""Which folder a game is saved in.

Folder names are reused, so they do not identify a game. An input folder updates a saved game only if it still
contains one of that game's photos, compared by content.
"""

import os.path
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from steamrollers.batch.reading import is_photo
from steamrollers.files.atomic import real_path
from steamrollers.files.folders import folders_in
from steamrollers.files.names import HIDDEN_FOLDER, LEDGER_FILE, NOTES_FILE, file_digest, numbered
from steamrollers.model.duplicates import resemble
from steamrollers.store.contents import Contents
from steamrollers.store.duplicates import Likeness, likeness
from steamrollers.store.events import default_folder, table_token
from steamrollers.store.import_batch import ImportBatch
from steamrollers.store.records import Record, SavedSheet, load_ledger, load_notes
from steamrollers.templates.ticket import TableKey


class SaveLocator:
    def __init__(self, root: Path, named: Sequence[Path]) -> None:
        self._root, self._real_root = root, real_path(root)
        self._named = [real_path(path) for path in named]
        self._taken: set[Path] = set()  # by this run
        self._name_clashes: set[Path] = set()

    def mirrored_path(self, game: ImportBatch) -> Path:
        """The game's path from the folder that the user named, repeated under the root."""
        above = [path for path in self._named if game.origin.is_relative_to(path)]
        top = min(above, key=lambda path: len(path.parts), default=game.origin)
        parts = game.origin.relative_to(top.parent).parts or [""]
        names = (re.sub(r"^\.+|\.zip$", "", part, flags=re.IGNORECASE) for part in parts)
        return self._root.joinpath(*(name or "game" for name in names))

    def had_name_clash(self, game: ImportBatch) -> bool:
        """Whether its mirrored path already held another saved game."""
        return game.origin in self._name_clashes

    def folders_for(self, game: ImportBatch) -> Iterator[tuple[Path, bool]]:
        """Folders to try in turn, each with whether it is new: the matching saved game's, then free ones."""
        if game.table:
            yield from self._table_folders(game, game.table)
            return
        if self._is_saved_already(game):
            return
        if folder := self._in_place(game):
            yield folder, False
        if folder := self._matching_game(game) or self._beside_its_photos(game):
            self._taken.add(real_path(folder))
            yield folder, False
        if game.files and not any(map(os.path.lexists, game.files)):
            return  # a mistyped name is no game
        wanted = self.mirrored_path(game)
        for folder in (wanted.with_name(name) for name in numbered(wanted.name)):
            if real_path(folder) in self._taken or os.path.isfile(folder):  # noqa: PTH113
                continue
            if _contents(folder).is_game:
                self._name_clashes.add(game.origin)
                continue
            self._taken.add(real_path(folder))
            yield folder, True

    def _table_folders(self, game: ImportBatch, table: TableKey) -> Iterator[tuple[Path, bool]]:
        """Found by its ticket. Sheet files already under the root are not copied, or they would count twice."""
        folder = self._tables.get(table_token(table)) or default_folder(self._root, table)
        has_files = not all(is_photo(sheet.input) for sheet in game.read)
        if not (has_files and game.origin.is_relative_to(self._real_root)) or game.origin == real_path(folder):
            yield folder, False

    @cached_property
    def _tables(self) -> dict[str, Path]:
        return {load_notes(folder).table: folder for folder in folders_in(self._root)}

    def _is_saved_already(self, game: ImportBatch) -> bool:
        """Whether the input is a single sheet file of a game that is saved under the root."""
        folder = game.origin.parent
        return self._is_saved_here(folder) and game.origin.name in _contents(folder).sheets

    def _is_saved_here(self, folder: Path) -> bool:
        hidden = (folder / HIDDEN_FOLDER / name for name in (NOTES_FILE, LEDGER_FILE))
        return folder.is_relative_to(self._real_root) and any(map(os.path.isfile, hidden))

    def _in_place(self, game: ImportBatch) -> Path | None:
        is_own_mirror = real_path(self.mirrored_path(game)) == game.origin and os.path.isdir(game.origin)
        return self._as_given(game.origin) if is_own_mirror or self._is_saved_here(game.origin) else None

    def _beside_its_photos(self, game: ImportBatch) -> Path | None:
        """If the root is also an input, a game is saved in place, or the next run would find it twice."""
        is_within = self._real_root in self._named and game.origin.is_relative_to(self._real_root)
        return self._as_given(game.origin) if is_within and os.path.isdir(game.origin) else None

    def _as_given(self, folder: Path) -> Path:
        is_inside = folder.is_relative_to(self._real_root)
        return self._root / folder.relative_to(self._real_root) if is_inside else folder

    def _matching_game(self, game: ImportBatch) -> Path | None:
        shares = {
            folder: _shared_photos(_contents(folder), game)
            for folder in self._candidates(game)
            if real_path(folder) not in self._taken
        }
        return max(shares, key=lambda folder: shares[folder]) if any(shares.values()) else None

    def _candidates(self, game: ImportBatch) -> list[Path]:
        """Saved games with the same name or origin, and those whose origin may have been renamed to this."""
        wanted, same_named = self.mirrored_path(game), []
        with suppress(OSError):
            has_its_name = re.compile(re.escape(wanted.name) + r"(-\d+)?").fullmatch
            same_named = sorted(path for path in wanted.parent.iterdir() if has_its_name(path.name))
        read = [sheet.record for sheet in game.sheets if sheet.jpeg]
        photos = {key for record in read for key in (record.photo, record.source)}
        others = [
            folder
            for folder, (origin, saved) in self._saved_before.items()
            if origin == str(game.origin) or (photos & saved and not os.path.exists(origin))  # noqa: PTH110
        ]
        return [*dict.fromkeys([*same_named, *others])]

    @cached_property
    def _saved_before(self) -> dict[Path, tuple[str, set[str]]]:
        """Each saved game's origin, and its photos' digests; or their names, from the first release."""
        ledgers = ((folder, load_ledger(folder)) for folder in folders_in(self._root))
        return {
            folder: (ledger.origin, {record.photo or record.source for record in ledger.files.values()})
            for folder, ledger in ledgers
            if ledger.origin
        }


def _contents(folder: Path) -> Contents:
    try:
        return Contents.load(folder)
    except OSError:
        return Contents(folder)


def _shared_photos(saved: Contents, game: ImportBatch) -> int:
    """Failed files are ignored, as all empty ones are equal. Typed files count only if there is no photo."""
    is_its_origin = saved.origin == str(game.origin)
    records = saved.ledger.files | {sheet.name: sheet.record for sheet in saved.sheets.values()}
    read = {name: record for name, record in records.items() if not record.failed}
    if not read:
        return int(is_its_origin and bool(records) and not saved.notes.is_removed)
    typed = {name for name, sheet in saved.sheets.items() if not sheet.jpeg}
    photographed = {name: record for name, record in read.items() if name not in typed}
    if photographed:
        photos = {sheet.record.photo for sheet in game.sheets}
        return sum(
            _has_photo(game, record, photos)
            if record.photo
            else _has_paper(game, record, saved.sheets.get(name))
            for name, record in photographed.items()
        )
    if saved.origin and not is_its_origin and os.path.exists(saved.origin):  # noqa: PTH110
        return 0
    return sum(_has_typed_sheet(game, name, record, saved.sheets[name]) for name, record in read.items())


def _has_photo(game: ImportBatch, record: Record, photos: set[str]) -> bool:
    """This run may have been given only some of the folder's files."""
    is_left_out = bool(record.source) and record.source not in game.sources
    return record.photo in photos or (is_left_out and file_digest(game.origin / record.source) == record.photo)


def _has_paper(game: ImportBatch, record: Record, old: SavedSheet | None) -> bool:
    """The first release kept no digests of photos, so its sheets are compared by marks and ink."""
    return any(
        _is_same_paper(old, new) if old else new.record.has_reading_of(record)
        for new in game.sheets
        if new.sheet and new.jpeg
    )


def _is_same_paper(old: SavedSheet, new: SavedSheet) -> bool:
    has_similar_track = bool(old.sheet and new.sheet and resemble(old.sheet, new.sheet))
    return has_similar_track and likeness(old, new) is Likeness.SAME


def _has_typed_sheet(game: ImportBatch, name: str, record: Record, old: SavedSheet) -> bool:
    if record.source and record.source not in game.sources:
        return bool(record.photo) and file_digest(game.origin / record.source) == record.photo
    return any(
        new.record.has_reading_of(record) or new.outcome == old.outcome
        for new in game.sheets
        if new.record.source == (record.source or name)
    )
