"""A tournament among the saved games: its tables, scored together."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from steamrollers.leagues import League, event_titles, game_title
from steamrollers.results import Results
from steamrollers.store.catalogue import Listing, Store, Summary
from steamrollers.store.contents import GoneError
from steamrollers.store.printed_events import KeptEvent, event_token, kept_events
from steamrollers.store.saved_game import SavedGame
from steamrollers.templates.ticket import EventKey, TableKey


@dataclass(frozen=True)
class SavedEvent:
    key: EventKey
    title: str
    tables: list[Summary]
    kept: KeptEvent | None  # if it was printed on the web page

    @property
    def id(self) -> str:
        return event_token(self.key)

    @property
    def played(self) -> datetime:
        return max([*(table.played for table in self.tables), *([self.kept.printed] if self.kept else [])])

    @property
    def sheets(self) -> int:
        return sum(table.sheets for table in self.tables)

    @cached_property
    def game_ids(self) -> dict[TableKey | None, str]:
        return {summary.table.table: summary.id for summary in self.tables if summary.table}

    @cached_property
    def results(self) -> Results:
        """Named by their tables, so that a folder which was copied shows as sheets that are there twice."""
        unranked, facts = [], {}
        for game in (summary.table for summary in self.tables):
            assert game and game.table
            name = game_title(self.title, game.table)
            unranked += [replace(result, game=name) for result in game.results]
            facts[name] = game.facts
        results = Results.ranked(unranked, facts)
        results.seating = {self.key: self.kept.seating} if self.kept else {}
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
    kept = {event.key: event for event in kept_events(root)}
    titles = event_titles([*tables, *kept])
    events = (SavedEvent(key, title, tables[key], kept.get(key)) for key, title in titles.items())
    return sorted(events, key=lambda event: event.played, reverse=True)


def with_event_names(store: Store, stored: SavedGame) -> SavedGame:
    """The event's other games may tell a table whose sheets it lacks."""
    table = stored.game.table
    if table is None or all(seat.player for seat in stored.game.facts.missing):
        return stored
    for event in saved_events(store.root, store.listing()):
        if event.key == table.event:
            notes = replace(stored.notes, seated=event.league.names_at(stored.game))
            return replace(stored, contents=replace(stored.contents, notes=notes))
    return stored


def saved_event(store: Store, event_id: str) -> SavedEvent:
    for event in saved_events(store.root, store.listing()):
        if event.id == event_id:
            return event
    raise GoneError("This tournament is not here any more.")
