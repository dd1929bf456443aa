"""A saved game's records: each sheet with its origin, and the game's notes. They are JSON in the hidden folder.

A file or a key that is missing or damaged costs only what it held: the sheet files alone are a game.
"""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from steamrollers.exceptions import SteamrollersError
from steamrollers.files.names import HIDDEN_FOLDER, LEDGER_FILE, NOTES_FILE, digest, short_hash, shown_name
from steamrollers.i18n import ENGLISH, Text, text_from_data, text_to_data, using_translations
from steamrollers.migrations import HIDDEN_FILES_FORMAT, upgrade_ledger, upgrade_notes
from steamrollers.scanner.core.reading import Jpeg, Reading
from steamrollers.scorer.sheet import Outcome, Sheet, outcome_bytes, parse_outcome, parse_sheet, sheet_to_data
from steamrollers.templates.ticket import EventKey, TableKey

# A change reads its game several times over, and most of the sheets are as they were.
_parsed = lru_cache(maxsize=32)(parse_outcome)


@dataclass(frozen=True)
class Record:
    """Where a sheet file came from. It outlives the file, so that saving again does not bring that back."""

    source: str = ""  # the name of the file that `score --save` read
    page: int = 0  # within that file; 0 if it has only one
    number: int = 0  # on that page; 0 if it holds only one sheet
    digest: str = ""  # of the sheet file as first written; a file that differs was edited
    failed: bool = False
    photo: str = ""  # the digest of the source's content
    read: dict[str, Any] = field(default_factory=dict)  # the sheet as read, before any correction
    saved_as: str = ""  # its first name, which its picture still has, if it was renamed by hand
    papers: tuple[str, ...] = ()  # sheets that share one of these are the same piece of paper
    maybe: tuple[str, ...] = ()  # papers that it may be too
    apart: tuple[str, ...] = ()  # papers that it looks like, and is not
    added_in: int = 0  # the round and the number of another table, where it may have been played
    added_at: int = 0
    is_placed: bool = False  # someone has said that it was played at this table
    is_moved: bool = False  # to another game

    @property
    def relations(self) -> dict[str, Any]:
        """What is known of its paper, and so passes to a new reading of it."""
        return {
            name: getattr(self, name)
            for name in ("papers", "maybe", "apart", "added_in", "added_at", "is_placed")
        }

    @property
    def place(self) -> tuple[int, int]:
        return self.page, self.number

    @property
    def view_id(self) -> str:
        """Names one sheet in one photo."""
        return short_hash(f"{self.photo} {self.page} {self.number}" if any(self.place) else self.photo)

    @cached_property
    def first_read(self) -> Sheet | None:
        with suppress(SteamrollersError):
            return parse_sheet(self.read) if self.read else None
        return None

    @property
    def is_repeat(self) -> bool:
        """A further photo of a saved paper, which added nothing and got no file."""
        return bool(self.photo) and not self.digest


@dataclass(frozen=True)
class Refusal:
    """A photo that gave no sheet."""

    id: str = ""
    why: Text = ""
    is_open: bool = True
    has_picture: bool = False


@dataclass(frozen=True)
class Notes:
    title: str = ""
    played: str = ""  # ISO 8601, local time
    salt: str = ""  # gives it a new URL, even if an earlier game had the same folder
    request: str = ""  # the key of the request that started it
    players: int = 0  # 0 if nobody has said
    asks_players: bool = False  # then nobody wins until it is told
    no_cards: bool = False
    follows: str = ""  # the id of the game whose players began this one with "Play again"
    aliases: dict[str, str] = field(default_factory=dict)  # for a spelling, the name that it was merged into
    is_removed: bool = False
    removed_with: tuple[str, ...] = ()  # the sheets that come back with it
    refusals: tuple[Refusal, ...] = ()
    event: str = ""  # these four say which of a tournament's games it is
    event_id: str = ""
    round: int = 0
    table_number: int = 0
    seated: tuple[str, ...] = ()  # the names that were printed for that table's seats; empty where unknown
    absent: tuple[int, ...] = ()  # the numbers of the seats whose players did not play
    absent_players: tuple[str, ...] = ()  # the same, where their names are known
    is_unplayed: bool = False  # nobody played at that table


@dataclass(frozen=True)
class Ledger:
    origin: str = ""  # a hash of the path of the folder that `score --save` read
    files: dict[str, Record] = field(default_factory=dict)


Stored = TypeVar("Stored", Record, Refusal, Notes)


def event_token(key: EventKey) -> str:
    return short_hash(ascii(tuple(key)))


def table_name(table: TableKey) -> str:
    """How a request names a table."""
    return f"{event_token(table.event)}-{table.round}-{table.table}"


def load_hidden(folder: Path, name: str) -> dict[str, Any]:
    try:
        data = json.loads((folder / HIDDEN_FOLDER / name).read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def load_notes(folder: Path) -> Notes:
    return _from_data(Notes, upgrade_notes(load_hidden(folder, NOTES_FILE)))


@using_translations(ENGLISH)
def notes_text(notes: Notes) -> str:
    refusals = [vars(refusal) | text_to_data(refusal.why, "why") for refusal in notes.refusals]
    return json.dumps({"format": HIDDEN_FILES_FORMAT, **vars(notes), "refusals": refusals})


def load_ledger(folder: Path) -> Ledger:
    data = upgrade_ledger(load_hidden(folder, LEDGER_FILE))
    files = data["files"] if isinstance(data.get("files"), dict) else {}
    records = {name: _from_data(Record, entry) for name, entry in files.items() if Path(name).name == name}
    return Ledger(str(data.get("origin", "")), records)


def ledger_text(ledger: Ledger) -> str:
    files = {name: {k: v for k, v in asdict(record).items() if v} for name, record in ledger.files.items()}
    return json.dumps({"format": HIDDEN_FILES_FORMAT, "origin": ledger.origin, "files": files})


def _from_data(kind: type[Stored], data: object) -> Stored:
    """Builds the record from those keys that have the right type, and ignores the rest."""
    given, defaults = data if isinstance(data, dict) else {}, kind()
    values: dict[str, Any] = {}
    for name in (part.name for part in fields(kind)):
        value, default = given.get(name), getattr(defaults, name)
        if isinstance(value, list) and name == "refusals":
            refusals = (_from_data(Refusal, entry) for entry in value)
            values[name] = tuple(refusal for refusal in refusals if refusal.id.isalnum())
        elif name == "why":
            values[name] = text_from_data(given, name)
        elif isinstance(value, list) and name == "absent":
            values[name] = tuple(seat for seat in value if isinstance(seat, int))
        elif isinstance(value, list) and isinstance(default, tuple):
            values[name] = tuple(map(str, value))
        elif type(value) is type(default):
            values[name] = value
    return kind(**values)


@dataclass(frozen=True)
class SavedSheet:
    name: str  # of its file
    content: bytes
    record: Record
    jpeg: Jpeg | None = None
    is_removed: bool = False

    @classmethod
    @using_translations(ENGLISH)
    def of(
        cls, name: str, reading: Reading, photo: str = "", source: str = "", page: int = 0, number: int = 0
    ) -> "SavedSheet":
        outcome = reading.outcome
        content, read = outcome_bytes(outcome), sheet_to_data(outcome) if isinstance(outcome, Sheet) else {}
        record = Record(source, page, number, digest(content), not read, photo, read)
        return cls(name, content, record, reading.jpeg)

    @property
    def id(self) -> str:
        return short_hash(self.name)

    @cached_property
    def outcome(self) -> Outcome:
        return _parsed(self.content)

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
    def label(self) -> Text:
        return (self.sheet and self.sheet.player) or shown_name(self.stem)

    @property
    def papers(self) -> tuple[str, ...]:
        return self.record.papers or (self.name,)

    @property
    def view(self) -> tuple[str, int, int]:
        return self.record.photo, *self.record.place

    @property
    def is_typed_over(self) -> bool:
        return self.record.failed and bool(self.sheet)

    @property
    def is_broken(self) -> bool:
        """Someone has edited it, and made a mistake. It still holds their corrections."""
        return not self.sheet and self.is_edited and self.record.digest != ""

    @property
    def is_failed_photo(self) -> bool:
        return self.record.failed and not self.is_edited

    @property
    def is_edited(self) -> bool:
        return digest(self.content) != self.record.digest

    @property
    def first_read(self) -> Sheet | None:
        """None for a corrected sheet of the first release, which kept no such thing."""
        return self.record.first_read or (None if self.is_edited else self.sheet)

    @property
    def state(self) -> str:
        """Changes with any correction, and is the same again once that is undone."""
        if self.sheet is None:
            return short_hash(digest(self.content))
        doubts = sorted(self.sheet.doubts, key=lambda doubt: (doubt.where, doubt.id))
        return short_hash(digest(outcome_bytes(replace(self.sheet, doubts=tuple(doubts)))))

    def is_paper_of(self, other: "SavedSheet") -> bool:
        return not set(self.papers).isdisjoint(other.papers)

    def with_sheet(self, sheet: Sheet) -> "SavedSheet":
        return replace(self, content=outcome_bytes(sheet))
