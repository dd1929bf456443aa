"""One sheet of a saved game: its file, its record and its picture."""

import json
import os.path
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from steamrollers.scanner.reading import Jpeg, Reading
from steamrollers.scorer.sheet import Failure, Outcome, Sheet
from steamrollers.scorer.sheet_file import outcome_bytes, parse_outcome, parse_sheet, sheet_to_data
from steamrollers.store.files import HIDDEN_FOLDER
from steamrollers.store.names import token
from steamrollers.store.records import Record, digest
from steamrollers.templates.errors import SteamrollersError
from steamrollers.templates.text_file import read_small


@dataclass(frozen=True)
class SavedSheet:
    name: str  # of its file
    content: bytes
    record: Record
    jpeg: Jpeg | None = None
    is_removed: bool = False

    @classmethod
    def of(
        cls, name: str, reading: Reading, photo: str = "", source: str = "", place: str = ""
    ) -> "SavedSheet":
        outcome = reading.outcome
        content, read = outcome_bytes(outcome), sheet_to_data(outcome) if isinstance(outcome, Sheet) else {}
        return cls(name, content, Record(source, place, digest(content), not read, photo, read), reading.jpeg)

    @property
    def id(self) -> str:
        return token(self.name)

    @cached_property
    def outcome(self) -> Outcome:
        return parse_outcome(self.content)

    @property
    def sheet(self) -> Sheet | None:
        return self.outcome if isinstance(self.outcome, Sheet) else None

    @property
    def reading(self) -> Reading:
        return Reading(self.outcome, None, self.jpeg)

    @property
    def stem(self) -> str:
        return self.name.removesuffix(".json") or self.name

    @property
    def label(self) -> str:
        return (self.sheet and self.sheet.player) or self.stem

    @property
    def papers(self) -> tuple[str, ...]:
        return self.record.papers or (self.name,)

    @property
    def is_edited(self) -> bool:
        return digest(self.content) != self.record.digest

    @cached_property
    def first_read(self) -> Sheet | None:
        """None for a corrected sheet of the first release, which kept no such thing."""
        with suppress(SteamrollersError):
            if self.record.read:
                return parse_sheet(self.record.read)
        return None if self.is_edited else self.sheet

    @property
    def state(self) -> str:
        """Changes with any correction, and is the same again once that is undone."""
        if self.sheet is None:
            return token(digest(self.content))
        doubts = sorted(self.sheet.doubts, key=lambda doubt: (doubt.where, doubt.why))
        return token(json.dumps(sheet_to_data(replace(self.sheet, doubts=tuple(doubts)))))

    def is_paper_of(self, other: "SavedSheet") -> bool:
        return not set(self.papers).isdisjoint(other.papers)

    def with_sheet(self, sheet: Sheet) -> "SavedSheet":
        return replace(self, content=outcome_bytes(sheet))


def picture_of(sheet_file: Path) -> Path:
    return sheet_file.parent / HIDDEN_FOLDER / f"{sheet_file.stem}.jpg"


def saved_content(path: Path) -> bytes:
    """A file that cannot be opened stands as a failure."""
    try:
        return read_small(path)
    except SteamrollersError as error:
        return outcome_bytes(Failure(str(error)))


def load_reading(path: Path) -> Reading:
    """Any sheet file, with the picture that was saved with it."""
    picture = picture_of(path).absolute()
    return Reading(parse_outcome(saved_content(path)), None, picture if os.path.isfile(picture) else None)  # noqa: PTH113
