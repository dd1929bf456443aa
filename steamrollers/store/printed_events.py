"""The tournaments that were printed on the web page: each one's seating, and its PDF."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from steamrollers.scorer.attendance import Table
from steamrollers.store.files import HIDDEN_FOLDER, Drafts, writing
from steamrollers.store.names import token
from steamrollers.templates.ticket import EventKey

if TYPE_CHECKING:
    from steamrollers.printing import PrintedEvent

MOST_REMEMBERED = 256


@dataclass(frozen=True)
class KeptEvent:
    key: EventKey
    printed: datetime
    seating: dict[Table, tuple[str, ...]]
    notes: tuple[str, ...]  # from printing
    form: dict[str, str]  # as it was filled in
    pdf: Path


def event_token(key: EventKey) -> str:
    return token(ascii(tuple(key)))


def _file(root: Path, key: EventKey) -> Path:
    return root / HIDDEN_FOLDER / "events" / f"{event_token(key)}.json"


def keep_event(root: Path, printed: "PrintedEvent", roster_notes: Sequence[str], form: dict[str, str]) -> None:
    event, path = printed.event, _file(root, printed.event.key)
    data = {
        "format": 1,
        "event": event.key.name,
        "id": event.key.id,
        "printed": datetime.now().isoformat(timespec="seconds"),
        "seating": event.named_seating,
        "notes": [f"{printed.summary}.", *roster_notes, *printed.notes],
        "form": form,
    }
    with Drafts() as drafts:
        drafts.add(path.with_suffix(".pdf"), printed.pdf)
        drafts.add(path, json.dumps(data))
        drafts.publish()


def forget_event(root: Path, key: EventKey) -> None:
    path = _file(root, key)
    with writing(path):
        path.unlink(missing_ok=True)
        path.with_suffix(".pdf").unlink(missing_ok=True)


def kept_events(root: Path) -> Iterator[KeptEvent]:
    """A damaged file costs only what it held: the tickets on the saved sheets alone make an event."""
    for path in sorted((root / HIDDEN_FOLDER / "events").glob("*.json")):
        with suppress(OSError, ValueError, TypeError, LookupError, RecursionError):
            yield _load(path, path.stat().st_mtime_ns)


@lru_cache(MOST_REMEMBERED)
def _load(path: Path, _changed_at: int) -> KeptEvent:
    data = json.loads(path.read_bytes())
    seating = {
        (round_number, table): tuple(map(str, names))
        for round_number, tables in enumerate(data["seating"], 1)
        for table, names in enumerate(tables, 1)
    }
    return KeptEvent(
        EventKey(str(data["event"]), str(data["id"])),
        datetime.fromisoformat(data["printed"]).replace(tzinfo=None),
        seating,
        tuple(map(str, data["notes"])),
        {str(name): str(value) for name, value in dict(data["form"]).items()},
        path.with_suffix(".pdf"),
    )
