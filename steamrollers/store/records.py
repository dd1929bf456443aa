"""What a saved game knows beyond its sheet files. It lies in the hidden folder, as JSON.

A file or a key that is missing or damaged costs only what it held: the sheet files alone are a game.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from steamrollers.store.files import HIDDEN_FOLDER

NOTES, LEDGER, RECEIPTS, BIN = "game", "saved", "requests", "removed"
_RELEASED_KEYS = ("source", "place", "digest", "failed")


@dataclass(frozen=True)
class Record:
    """Where one sheet file came from. It outlasts the file, so that what was removed stays removed."""

    source: str = ""  # the name of the file that `score --save` read
    place: str = ""  # within that file
    digest: str = ""  # of the sheet file as read, by which an edited one is known
    failed: bool = False
    photo: str = ""  # the digest of the source's content
    read: dict[str, Any] = field(default_factory=dict)  # the sheet as read, before any correction
    saved_as: str = ""  # its first name, which its picture still has, if it was renamed by hand
    papers: tuple[str, ...] = ()  # sheets that share one of these are the same piece of paper
    maybe: tuple[str, ...] = ()  # papers that it may be too
    apart: tuple[str, ...] = ()  # papers that it looks like, and is not

    @property
    def is_repeat(self) -> bool:
        """A further photo of a saved paper, which added nothing and got no file."""
        return bool(self.photo) and not self.digest


@dataclass(frozen=True)
class Refusal:
    """A photo that gave no sheet."""

    id: str = ""
    why: str = ""
    is_open: bool = True
    has_picture: bool = False


@dataclass(frozen=True)
class Notes:
    title: str = ""
    played: str = ""  # ISO 8601, local time
    salt: str = ""  # makes its address its own, though an earlier game had the same folder
    request: str = ""  # the key of the request that started it
    players: int = 0  # 0 if nobody has said
    asks_players: bool = False  # then nobody wins until it is told
    no_cards: bool = False
    is_removed: bool = False
    removed_with: tuple[str, ...] = ()  # the sheets that come back with it
    refusals: tuple[Refusal, ...] = ()
    table: str = ""  # which of a tournament's games it is
    seated: tuple[str, ...] = ()  # the names that were printed for that table's seats; empty where unknown
    absent: tuple[str, ...] = ()  # the numbers of the seats whose players did not play


@dataclass(frozen=True)
class Ledger:
    origin: str = ""  # the folder that `score --save` read
    files: dict[str, Record] = field(default_factory=dict)


Stored = TypeVar("Stored", Record, Refusal, Notes)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: Path) -> str:
    """Empty if it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def load_hidden(folder: Path, name: str) -> dict[str, Any]:
    try:
        data = json.loads((folder / HIDDEN_FOLDER / name).read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def load_notes(folder: Path) -> Notes:
    return _from_data(Notes, load_hidden(folder, NOTES))


def notes_text(notes: Notes) -> str:
    return json.dumps({"format": 1, **asdict(notes)})


def load_ledger(folder: Path) -> Ledger:
    data = load_hidden(folder, LEDGER)
    files = data["files"] if isinstance(data.get("files"), dict) else {}
    records = {name: _from_data(Record, entry) for name, entry in files.items() if Path(name).name == name}
    return Ledger(str(data.get("origin", "")), records)


def ledger_text(ledger: Ledger) -> str:
    files = {
        name: {key: value for key, value in vars(record).items() if value or key in _RELEASED_KEYS}
        for name, record in ledger.files.items()
    }
    return json.dumps({"origin": ledger.origin, "files": files})


def _from_data(kind: type[Stored], data: object) -> Stored:
    """Each key that has the type of its default."""
    given, defaults = data if isinstance(data, dict) else {}, kind()
    values: dict[str, Any] = {}
    for name in (part.name for part in fields(kind)):
        value, default = given.get(name), getattr(defaults, name)
        if isinstance(value, list) and name == "refusals":
            refusals = (_from_data(Refusal, entry) for entry in value)
            values[name] = tuple(refusal for refusal in refusals if refusal.id.isalnum())
        elif isinstance(value, list) and isinstance(default, tuple):
            values[name] = tuple(map(str, value))
        elif type(value) is type(default):
            values[name] = value
    return kind(**values)
