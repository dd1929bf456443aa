"""A run's results for one game, made ready to save."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path

from steamrollers.batch.run import InputSheet, is_photo
from steamrollers.scanner.pictures.file_types import FileType
from steamrollers.show.remarks import place_in_file
from steamrollers.store.contents import Contents
from steamrollers.store.files import real_path
from steamrollers.store.names import safe_stem
from steamrollers.store.records import digest, file_digest
from steamrollers.store.saved_sheet import SavedSheet
from steamrollers.templates.ticket import TableKey


@dataclass(frozen=True)
class Arrivals:
    name: str  # the game's
    read: Sequence[InputSheet]
    duplicates: Mapping[int, int] = field(default_factory=dict)  # each one's number, and its best reading's
    table: TableKey | None = None  # in a tournament
    seated: Sequence[str] = ()  # the names at that table, as far as they are known

    @cached_property
    def origin(self) -> Path:
        """Its folder, or its file. A table's sheets lie anywhere; its sheet files' folder comes first."""
        inputs = sorted((sheet.input for sheet in self.read), key=is_photo) if self.table else []
        return real_path(next((entry.folder for entry in inputs if entry.folder), self.name))

    @cached_property
    def sheets(self) -> list[SavedSheet]:
        """Each is named by the stem that it would like."""
        digest_of = cache(file_digest)
        sheets = []
        for sheet in self.read:
            content, source = sheet.input.content, Path(sheet.input.name).name
            if isinstance(content, Path):
                photo = digest_of(content)
            else:
                photo = digest(content) if isinstance(content, bytes) else ""
            page, number = (
                f"-p{sheet.page:03}" if sheet.page else "",
                f"-{sheet.number}" if sheet.number else "",
            )
            place = place_in_file(sheet.page, sheet.number)
            sheets.append(SavedSheet.of(safe_stem(source) + page + number, sheet.reading, photo, source, place))
        return sheets

    @cached_property
    def sources(self) -> set[str]:
        return {sheet.record.source for sheet in self.sheets}

    @property
    def files(self) -> set[Path]:
        return {real_path(sheet.input.file) for sheet in self.read if sheet.input.file}

    @property
    def played(self) -> datetime:
        """When its first photo was taken. A copy of a saved game keeps that game's date."""
        if taken := [sheet.taken for sheet in self.read if sheet.taken]:
            return min(taken)
        with suppress(OSError, ValueError, OverflowError):
            if self.origin.is_dir() and all(s.input.file_type is FileType.SHEET_FILE for s in self.read):
                return Contents.load(self.origin).played
            return datetime.fromtimestamp(min(path.stat().st_mtime for path in self.files))
        return datetime.now()
