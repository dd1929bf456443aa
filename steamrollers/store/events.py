"""Saved tournaments: each table's game, the organiser's plan, any PDF, and the standings."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from steamrollers.exceptions import NotFoundError
from steamrollers.files.names import HIDDEN_FOLDER, download_name
from steamrollers.i18n import ENGLISH, Text, text_from_data, text_to_data, using_translations
from steamrollers.messages import WebMsg
from steamrollers.migrations import HIDDEN_FILES_FORMAT, upgrade_event
from steamrollers.model.attendance import Plan
from steamrollers.model.duplicates import Paper, have_one_ticket
from steamrollers.model.game import GameFacts
from steamrollers.model.league import League, event_titles, game_title
from steamrollers.model.results import Results
from steamrollers.scorer.standings import RANK_BY
from steamrollers.store.catalogue import Listing, Store, Summary
from steamrollers.store.contents import Contents
from steamrollers.store.records import event_token
from steamrollers.store.saved_game import SavedGame
from steamrollers.store.transaction import Change, Transaction
from steamrollers.templates.ticket import EventKey, TableKey

MAX_CACHED_EVENTS = 256

_scored: dict[Path, dict[EventKey, "SavedEvent"]] = {}  # by store, as they last were


@dataclass(frozen=True)
class EventRecord:
    key: EventKey
    plan: Plan = field(default_factory=Plan)
    # These are kept if it was printed on the web page.
    printed: datetime | None = None
    notes: tuple[Text, ...] = ()  # its summary, and then its warnings
    form: dict[str, str] = field(default_factory=dict)  # the options of printing, without the roster


def event_file(root: Path, key: EventKey, suffix: str = ".json") -> Path:
    return root / HIDDEN_FOLDER / "events" / f"{event_token(key)}{suffix}"


@using_translations(ENGLISH)
def save_event_record(store: Transaction, record: EventRecord) -> None:
    plan = record.plan
    data = {
        "format": HIDDEN_FILES_FORMAT,
        "event": record.key.name,
        "id": record.key.id,
        "printed": record.printed and record.printed.isoformat(timespec="seconds"),
        "seating": [*plan.printed.values()],
        "reseated": plan.reseated,
        "moves": plan.moves,
        "joined": plan.joined,
        "withdrawn": plan.withdrawn,
        "rank_by": plan.rank_by,
        "notes": [text_to_data(note, "text") for note in record.notes],
        "form": record.form,
    }
    store.files.writes[event_file(store.root, record.key)] = json.dumps(data)


def load_event_records(root: Path) -> Iterator[EventRecord]:
    yield from filter(None, map(load_event_record, sorted((root / HIDDEN_FOLDER / "events").glob("*.json"))))


def load_event_record(path: Path) -> EventRecord | None:
    """A damaged file costs only what it held: the tickets on the saved sheets alone make an event."""
    with suppress(OSError, ValueError, TypeError, AttributeError, LookupError, RecursionError):
        return _parsed(path.read_bytes())
    return None


@lru_cache(MAX_CACHED_EVENTS)
def _parsed(content: bytes) -> EventRecord:
    data = upgrade_event(json.loads(content))
    seating = {
        (round_number, table): tuple(map(str, names))
        for round_number, tables in enumerate(data["seating"], 1)
        for table, names in enumerate(tables, 1)
    }
    reseated = {int(n): tuple(tuple(map(str, names)) for names in own) for n, own in data["reseated"].items()}
    moves = {int(n): _numbers_by_name(own) for n, own in data["moves"].items()}
    rank_by = data["rank_by"] if data.get("rank_by") in RANK_BY else RANK_BY[0]
    return EventRecord(
        EventKey(str(data["event"]), str(data["id"])),
        Plan(
            seating,
            reseated,
            moves,
            _numbers_by_name(data["joined"]),
            _numbers_by_name(data["withdrawn"]),
            rank_by,
        ),
        data["printed"] and datetime.fromisoformat(data["printed"]).replace(tzinfo=None),
        tuple(text_from_data(note, "text") for note in data["notes"]),
        {str(name): str(value) for name, value in dict(data["form"]).items()},
    )


def _numbers_by_name(data: dict[str, Any]) -> dict[str, int]:
    return {name: int(number) for name, number in data.items()}


def plan_for(event: EventKey, folders: Iterable[Path], store: Transaction | None) -> Plan:
    """The store's, or else the one that is kept above those tables' folders. The store then gets a copy."""
    if store and (own := load_event_record(event_file(store.root, event))):
        return own.plan
    for above in dict.fromkeys(above for folder in folders for above in (folder, *folder.parents)):
        if record := load_event_record(event_file(above, event)):
            if store:
                save_event_record(store, record)
                if (pdf := event_file(above, event, ".pdf")).is_file():
                    store.files.writes[event_file(store.root, event, ".pdf")] = pdf
            return record.plan
    return Plan()


def table_for(paper: Paper, tables: Iterable[tuple[TableKey, Contents]], plan: Plan) -> TableKey:
    """Where a ticket's sheet counts: where it was played, if that is known, or else where its player sits."""
    assert paper.sheet and paper.sheet.ticket
    printed = paper.sheet.ticket.table_key
    known = (
        (table, saved)
        for table, game in tables
        if table.event == printed.event
        for saved in game.sheets.values()
    )
    for table, saved in sorted(known, key=lambda pair: pair[1].is_removed):
        is_played = not (saved.is_removed or saved.reading.is_unused)
        if have_one_ticket(saved, paper) and (is_played or saved.view == paper.view):
            return table
    return printed._replace(table=plan.table_of(printed.round, paper.sheet.player) or printed.table)


def open_table(
    store: Transaction, table: TableKey, prepare: Callable[[Change], object] | None = None
) -> Change:
    """A table's game, which is begun if there is none. One that exists must have been opened already."""
    event = download_name(f"{table.event.name[:60]} ({table.event.id})")
    folder = store.root / event / f"round {table.round} table {table.table}"
    own = [game for game in store.games if game.table == table]
    game = min(own, key=lambda game: game.notes.is_removed, default=None) or store.open(folder)
    if prepare:
        prepare(game)
    if not game.notes.played:
        game.begin(game.played if game.is_game else datetime.now())
    game.note(event=table.event.name, event_id=table.event.id, round=table.round, table_number=table.table)
    return game


@dataclass(frozen=True)
class SavedEvent:
    title: str
    tables: list[Summary]
    record: EventRecord

    @property
    def key(self) -> EventKey:
        return self.record.key

    @property
    def id(self) -> str:
        return event_token(self.key)

    @property
    def played(self) -> datetime:
        played = [table.played for table in self.tables if table.sheets]
        prepared = [*(table.played for table in self.tables), self.record.printed]
        return max(played or filter(None, prepared), default=datetime.min)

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
        results.plans = {self.key: self.record.plan}
        return results

    @property
    def league(self) -> League:
        return self.results.leagues[0]

    def open_in(self, store: Transaction, round_number: int | None = None) -> list[Change]:
        """Its tables' games, or only one round's."""
        tables = ((summary.folder, summary.table.table) for summary in self.tables if summary.table)
        return [store.open(folder) for folder, table in tables if table and round_number in (None, table.round)]


def saved_events(root: Path, listing: Listing) -> list[SavedEvent]:
    """The latest first."""
    tables: dict[EventKey, list[Summary]] = defaultdict(list)
    # Of two copies, the last counts.
    for summary in sorted(listing.games, key=lambda game: not game.is_removed):
        if summary.table and summary.table.table:
            tables[summary.table.table.event].append(summary)
    records = {event.key: event for event in load_event_records(root)}
    titles = event_titles([*tables, *records])
    events = (
        SavedEvent(title, tables[key], records.get(key) or EventRecord(key)) for key, title in titles.items()
    )
    # One that has not changed keeps its standings, which a season needs of every tournament at each request.
    before = _scored.get(root, {})
    _scored[root] = now = {e.key: before[e.key] if before.get(e.key) == e else e for e in events}
    return sorted(now.values(), key=lambda event: event.played, reverse=True)


def in_its_event(store: Store, stored: SavedGame) -> tuple[SavedGame, SavedEvent | None]:
    """A table's game, with what the rest of its round says about it."""
    if not ((table := stored.contents.table) and (event := find_event(store, event_token(table.event)))):
        return stored, None
    checked = event.league.game_at(table.round, table.table)
    return replace(stored, checked_facts=checked.facts if checked else None), event


def find_event(store: Store, event_id: str) -> SavedEvent | None:
    return next((event for event in saved_events(store.root, store.listing()) if event.id == event_id), None)


def event_now(store: Store, key: EventKey) -> SavedEvent:
    """For use under the lock. It is empty if nothing of it is saved yet."""
    store.rescan()
    return find_event(store, event_token(key)) or SavedEvent(key.name, [], EventRecord(key))


def saved_event(store: Store, event_id: str) -> SavedEvent:
    if event := find_event(store, event_id):
        return event
    raise NotFoundError(WebMsg.EVENT_GONE)
