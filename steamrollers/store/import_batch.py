"""A run's results for one game, made ready to save."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path

from steamrollers.batch.games import GroupedResults
from steamrollers.batch.reading import InputSheet, is_photo
from steamrollers.files.atomic import real_path
from steamrollers.files.names import digest, file_digest, safe_stem
from steamrollers.i18n import Text
from steamrollers.model.results import Results
from steamrollers.scanner.decode.file_types import FileType
from steamrollers.store.contents import Contents
from steamrollers.store.records import SavedSheet
from steamrollers.templates.ticket import TableKey


@dataclass(frozen=True)
class ImportBatch:
    name: str  # the game's
    read: Sequence[InputSheet]
    duplicates: Mapping[int, int] = field(default_factory=dict)  # index of a duplicate: the one that counts
    table: TableKey | None = None  # in a tournament
    seated: Sequence[str] = ()  # the names at that table, as far as they are known

    @cached_property
    def origin(self) -> Path:
        """The folder or file that was scored. For a table, the folder of its sheet files if it has any."""
        inputs = sorted((sheet.input for sheet in self.read), key=is_photo) if self.table else []
        return real_path(next((entry.folder for entry in inputs if entry.folder), self.name))

    @cached_property
    def sheets(self) -> list[SavedSheet]:
        """The sheets to save. Each `name` is only a proposed stem, until the game gives it a free one."""
        digest_of = cache(file_digest)
        sheets = []
        for sheet in self.read:
            content, source = sheet.input.content, Path(sheet.input.name).name
            if isinstance(content, Path):
                photo = digest_of(content)
            else:
                photo = digest(content) if isinstance(content, bytes) else ""
            page, number = sheet.page or 0, sheet.number or 0
            stem = safe_stem(source) + (f"-p{page:03}" if page else "") + (f"-{number}" if number else "")
            sheets.append(SavedSheet.of(stem, sheet.reading, photo, source, page, number))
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


def import_batches(sheets: Sequence[InputSheet], grouped: GroupedResults) -> dict[Text, ImportBatch]:
    """One for each game, by its title."""
    batches = {}
    for league in Results.ranked(grouped.results, grouped.facts).leagues:
        for game in league.games:
            own = grouped.games[game.title]
            index = {n: within_game for within_game, n in enumerate(own)}
            duplicates = {index[n]: index[grouped.repeats[n]] for n in own if n in grouped.repeats}
            read = [sheets[n] for n in own]
            batches[game.title] = ImportBatch(game.name, read, duplicates, game.table, league.names_at(game))
    return batches
