"""Saved tournaments: each table's game, the seating and PDF if printed on the web page, and the standings."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import zip_longest
from pathlib import Path

from steamrollers.exceptions import NotFoundError
from steamrollers.files.atomic import AtomicWrites, explain_os_errors
from steamrollers.files.names import HIDDEN_FOLDER, download_name, short_hash
from steamrollers.i18n import ENGLISH, Text, text_from_data, text_to_data, using_translations
from steamrollers.messages import WebMsg
from steamrollers.migrations import HIDDEN_FILES_FORMAT, upgrade_event
from steamrollers.model.game import GameFacts
from steamrollers.model.league import League, Table, event_titles, game_title
from steamrollers.model.results import Results
from steamrollers.store.catalogue import Listing, Store, Summary
from steamrollers.store.saved_game import SavedGame
from steamrollers.store.transaction import Change
from steamrollers.templates.ticket import EventKey, TableKey

MAX_CACHED_EVENTS = 256


def table_token(table: TableKey) -> str:
    """Identifies a table in its game's notes, even after its folder is renamed or its sheets are removed."""
    return short_hash(ascii((*table.event, table.round, table.table)))


def default_folder(root: Path, table: TableKey) -> Path:
    event = download_name(f"{table.event.name[:60]} ({table.event.id})")
    return root / event / f"round {table.round} table {table.table}"


def record_table(change: Change, table: TableKey, names: Sequence[str]) -> None:
    """Records which table a game is. `names` are by seat, and empty where unknown."""
    seated = tuple(old or new for old, new in zip_longest(change.notes.seated, names, fillvalue=""))
    change.note(table=table_token(table), seated=seated)
    change.note(event=table.event.name, round=table.round, table_number=table.table)  # for its title


@dataclass(frozen=True)
class EventRecord:
    key: EventKey
    printed: datetime
    seating: dict[Table, tuple[str, ...]]
    notes: tuple[Text, ...]  # from printing: its summary, and then its warnings
    form: dict[str, str]  # as it was filled in
    pdf: Path


def event_token(key: EventKey) -> str:
    return short_hash(ascii(tuple(key)))


def _file(root: Path, key: EventKey) -> Path:
    return root / HIDDEN_FOLDER / "events" / f"{event_token(key)}.json"


@using_translations(ENGLISH)
def save_event_record(
    root: Path, key: EventKey, seating: Sequence[object], pdf: bytes, notes: list[Text], form: dict[str, str]
) -> None:
    """`seating` has the names at each table of each round."""
    path = _file(root, key)
    data = {
        "format": HIDDEN_FILES_FORMAT,
        "event": key.name,
        "id": key.id,
        "printed": datetime.now().isoformat(timespec="seconds"),
        "seating": seating,
        "notes": [text_to_data(note, "text") for note in notes],
        "form": form,
    }
    with AtomicWrites() as writes:
        writes.add(path.with_suffix(".pdf"), pdf)
        writes.add(path, json.dumps(data))
        writes.publish()


def delete_event_record(root: Path, key: EventKey) -> None:
    path = _file(root, key)
    with explain_os_errors(path):
        path.unlink(missing_ok=True)
        path.with_suffix(".pdf").unlink(missing_ok=True)


def load_event_records(root: Path) -> Iterator[EventRecord]:
    """A damaged file costs only what it held: the tickets on the saved sheets alone make an event."""
    for path in sorted((root / HIDDEN_FOLDER / "events").glob("*.json")):
        with suppress(OSError, ValueError, TypeError, AttributeError, LookupError, RecursionError):
            yield _load(path, path.stat().st_mtime_ns)


@lru_cache(MAX_CACHED_EVENTS)
def _load(path: Path, _changed_at: int) -> EventRecord:
    data = upgrade_event(json.loads(path.read_bytes()))
    seating = {
        (round_number, table): tuple(map(str, names))
        for round_number, tables in enumerate(data["seating"], 1)
        for table, names in enumerate(tables, 1)
    }
    return EventRecord(
        EventKey(str(data["event"]), str(data["id"])),
        datetime.fromisoformat(data["printed"]).replace(tzinfo=None),
        seating,
        tuple(text_from_data(note, "text") for note in data["notes"]),
        {str(name): str(value) for name, value in dict(data["form"]).items()},
        path.with_suffix(".pdf"),
    )


@dataclass(frozen=True)
class SavedEvent:
    key: EventKey
    title: str
    tables: list[Summary]
    record: EventRecord | None  # if it was printed on the web page

    @property
    def id(self) -> str:
        return event_token(self.key)

    @property
    def played(self) -> datetime:
        return max([*(table.played for table in self.tables), *([self.record.printed] if self.record else [])])

    @property
    def sheets(self) -> int:
        return sum(table.sheets for table in self.tables)

    @cached_property
    def game_ids(self) -> dict[TableKey | None, str]:
        return {summary.table.table: summary.id for summary in self.tables if summary.table}

    @cached_property
    def results(self) -> Results:
        """Games are keyed by table, so a copied folder shows up as duplicate sheets."""
        unranked, facts = [], dict[Text, GameFacts]()
        for game in (summary.table for summary in self.tables):
            assert game and game.table
            name = game_title(self.title, game.table)
            unranked += [replace(result, game_title=name) for result in game.results]
            facts[name] = game.facts
        results = Results.ranked(unranked, facts)
        results.seating = {self.key: self.record.seating} if self.record else {}
        return results

    @property
    def league(self) -> League:
        return self.results.leagues[0]


def saved_events(root: Path, listing: Listing) -> list[SavedEvent]:
    """The latest first."""
    tables: dict[EventKey, list[Summary]] = defaultdict(list)
    for summary in listing.games:
        if summary.table and summary.table.table:
            tables[summary.table.table.event].append(summary)
    records = {event.key: event for event in load_event_records(root)}
    titles = event_titles([*tables, *records])
    events = (SavedEvent(key, title, tables[key], records.get(key)) for key, title in titles.items())
    return sorted(events, key=lambda event: event.played, reverse=True)


def with_event_names(store: Store, stored: SavedGame) -> SavedGame:
    """Fills in the names of a table's missing players from the event's other games."""
    table = stored.game.table
    if table is None or all(seat.player for seat in stored.game.facts.missing):
        return stored
    if not (event := find_event(store, event_token(table.event))):
        return stored
    notes = replace(stored.notes, seated=event.league.names_at(stored.game))
    return replace(stored, contents=replace(stored.contents, notes=notes))


def find_event(store: Store, event_id: str) -> SavedEvent | None:
    return next((event for event in saved_events(store.root, store.listing()) if event.id == event_id), None)


def saved_event(store: Store, event_id: str) -> SavedEvent:
    if event := find_event(store, event_id):
        return event
    raise NotFoundError(WebMsg.EVENT_GONE)
