"""Which folder a game is saved in.

A name proves nothing, since every month has a `game` and an inbox is filled again. A folder continues a saved
game only while it holds one of that game's photos, by content.
"""

import os.path
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from steamrollers.batch.run import is_photo
from steamrollers.scorer.twins import resemble
from steamrollers.store.arrivals import Arrivals
from steamrollers.store.contents import Contents
from steamrollers.store.files import HIDDEN_FOLDER, real_path
from steamrollers.store.folders import folders_in
from steamrollers.store.names import numbered
from steamrollers.store.papers import Likeness, likeness
from steamrollers.store.records import LEDGER, NOTES, Record, file_digest, load_ledger, load_notes
from steamrollers.store.saved_sheet import SavedSheet
from steamrollers.store.tables import table_token, usual_folder
from steamrollers.templates.ticket import TableKey


class Placer:
    def __init__(self, root: Path, named: Sequence[Path]) -> None:
        self._root, self._real_root = root, real_path(root)
        self._named = [real_path(path) for path in named]
        self._taken: set[Path] = set()  # by this run
        self._was_taken: set[Path] = set()

    def mirrored(self, game: Arrivals) -> Path:
        """Its path from the folder that was named down, or just its own name."""
        above = [path for path in self._named if game.origin.is_relative_to(path)]
        top = min(above, key=lambda path: len(path.parts), default=game.origin)
        parts = game.origin.relative_to(top.parent).parts or [""]
        names = (re.sub(r"^\.+|\.zip$", "", part, flags=re.IGNORECASE) for part in parts)
        return self._root.joinpath(*(name or "game" for name in names))

    def was_taken(self, game: Arrivals) -> bool:
        """Whether an earlier run's game has the folder that this one would have had."""
        return game.origin in self._was_taken

    def folders_for(self, game: Arrivals) -> Iterator[tuple[Path, bool]]:
        """The folder of the game that it continues, or else free ones; each with whether it is new."""
        if game.table:
            yield from self._for_a_table(game, game.table)
            return
        if self._is_saved_already(game):
            return
        if folder := self._in_place(game):
            yield folder, False
        if folder := self._continued(game) or self._beside_its_photos(game):
            self._taken.add(real_path(folder))
            yield folder, False
        if game.files and not any(map(os.path.lexists, game.files)):
            return  # a mistyped name is no game
        wanted = self.mirrored(game)
        for folder in (wanted.with_name(name) for name in numbered(wanted.name)):
            if real_path(folder) in self._taken or os.path.isfile(folder):  # noqa: PTH113
                continue
            if _contents(folder).is_game:
                self._was_taken.add(game.origin)
                continue
            self._taken.add(real_path(folder))
            yield folder, True

    def _for_a_table(self, game: Arrivals, table: TableKey) -> Iterator[tuple[Path, bool]]:
        """Its ticket names it. A sheet file that lies here already is not copied, or it would count twice."""
        folder = self._tables.get(table_token(table)) or usual_folder(self._root, table)
        has_files = not all(is_photo(sheet.input) for sheet in game.read)
        if not (has_files and game.origin.is_relative_to(self._real_root)) or game.origin == real_path(folder):
            yield folder, False

    @cached_property
    def _tables(self) -> dict[str, Path]:
        return {load_notes(folder).table: folder for folder in folders_in(self._root)}

    def _is_saved_already(self, game: Arrivals) -> bool:
        """A sheet file of a saved game here, scored as a game of its own."""
        folder = game.origin.parent
        return self._is_saved_here(folder) and game.origin.name in _contents(folder).sheets

    def _is_saved_here(self, folder: Path) -> bool:
        hidden = (folder / HIDDEN_FOLDER / name for name in (NOTES, LEDGER))
        return folder.is_relative_to(self._real_root) and any(map(os.path.isfile, hidden))

    def _in_place(self, game: Arrivals) -> Path | None:
        is_own_mirror = real_path(self.mirrored(game)) == game.origin and os.path.isdir(game.origin)
        return self._as_given(game.origin) if is_own_mirror or self._is_saved_here(game.origin) else None

    def _beside_its_photos(self, game: Arrivals) -> Path | None:
        """Saving into the folder that is being scored must not double its games."""
        is_within = self._real_root in self._named and game.origin.is_relative_to(self._real_root)
        return self._as_given(game.origin) if is_within and os.path.isdir(game.origin) else None

    def _as_given(self, folder: Path) -> Path:
        return (
            self._root / folder.relative_to(self._real_root)
            if folder.is_relative_to(self._real_root)
            else folder
        )

    def _continued(self, game: Arrivals) -> Path | None:
        shares = {
            folder: _shared_photos(_contents(folder), game)
            for folder in self._candidates(game)
            if real_path(folder) not in self._taken
        }
        return max(shares, key=lambda folder: shares[folder]) if any(shares.values()) else None

    def _candidates(self, game: Arrivals) -> list[Path]:
        """Games of its name or from its folder, and those whose folder it may be under a new name."""
        wanted, namesakes = self.mirrored(game), []
        with suppress(OSError):
            is_namesake = re.compile(re.escape(wanted.name) + r"(-\d+)?").fullmatch
            namesakes = sorted(path for path in wanted.parent.iterdir() if is_namesake(path.name))
        photos = {
            key for sheet in game.sheets if sheet.jpeg for key in (sheet.record.photo, sheet.record.source)
        }
        others = [
            folder
            for folder, (origin, saved) in self._saved_before.items()
            if origin == str(game.origin) or (photos & saved and not os.path.exists(origin))  # noqa: PTH110
        ]
        return [*dict.fromkeys([*namesakes, *others])]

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


def _shared_photos(saved: Contents, game: Arrivals) -> int:
    """Failures prove nothing: any two empty files are alike. Typed files count only where there is no photo."""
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
            _holds_photo(game, record, photos)
            if record.photo
            else _holds_paper(game, record, saved.sheets.get(name))
            for name, record in photographed.items()
        )
    if saved.origin and not is_its_origin and os.path.exists(saved.origin):  # noqa: PTH110
        return 0
    return sum(_holds_typed(game, name, record, saved.sheets[name]) for name, record in read.items())


def _holds_photo(game: Arrivals, record: Record, photos: set[str]) -> bool:
    """This run may have been given only some of the folder's files."""
    is_left_out = record.source and record.source not in game.sources
    return record.photo in photos or bool(
        is_left_out and file_digest(game.origin / record.source) == record.photo
    )


def _holds_paper(game: Arrivals, record: Record, old: SavedSheet | None) -> bool:
    """The first release kept no digests of photos, so there the paper itself must be known again."""
    return any(
        _is_same_paper(old, new) if old else new.record.digest == record.digest
        for new in game.sheets
        if new.sheet and new.jpeg
    )


def _is_same_paper(old: SavedSheet, new: SavedSheet) -> bool:
    return (
        bool(old.sheet and new.sheet and resemble(old.sheet, new.sheet)) and likeness(old, new) is Likeness.SAME
    )


def _holds_typed(game: Arrivals, name: str, record: Record, old: SavedSheet) -> bool:
    if record.source and record.source not in game.sources:
        return bool(record.photo) and file_digest(game.origin / record.source) == record.photo
    return any(
        new.record.digest == record.digest or new.outcome == old.outcome
        for new in game.sheets
        if new.record.source == (record.source or name)
    )
