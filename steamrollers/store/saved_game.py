"""A saved game, scored."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from steamrollers.results import Game, GameFacts, Result, Results
from steamrollers.scorer.standings import name_key
from steamrollers.show import remarks
from steamrollers.store.contents import Contents
from steamrollers.store.names import token
from steamrollers.store.records import Notes, digest
from steamrollers.store.saved_sheet import SavedSheet


class Entry(NamedTuple):
    saved: SavedSheet
    result: Result

    @property
    def id(self) -> str:
        return self.saved.id


@dataclass(frozen=True)
class SavedGame:
    """As its folder was at one moment."""

    name: str  # its path within the store
    contents: Contents

    @property
    def id(self) -> str:
        return token(self.name + self.notes.salt)

    @property
    def notes(self) -> Notes:
        return self.contents.notes

    @property
    def folder_name(self) -> str:
        return self.contents.folder.name if self.name == "." else self.name

    @property
    def title(self) -> str:
        return self.notes.title or self.folder_name

    @cached_property
    def version(self) -> str:
        """Differs whenever a page would."""
        sheets = [(s.name, s.content, s.is_removed, bool(s.jpeg)) for s in self.contents.sheets.values()]
        return digest(ascii((self.notes, self.contents.ledger, sheets)).encode())

    @cached_property
    def results(self) -> Results:
        unranked = [Result.of(sheet.name, self.title, sheet.reading) for sheet in self.contents.counted]
        return Results.ranked(unranked, {self.title: facts_of(self.contents)})

    @property
    def game(self) -> Game:
        return self.results.games[0] if self.results else Game(self.title, (), facts_of(self.contents))

    @property
    def as_table(self) -> Game | None:
        """As one of a tournament's games, before the others tell what it lacks."""
        return Game(self.title, self.results.results, facts_of(self.contents)) if self.game.table else None

    @cached_property
    def entries(self) -> list[Entry]:
        return [Entry(*pair) for pair in zip(self.contents.counted, self.results, strict=True)]

    @property
    def standings(self) -> list[Entry]:
        players = (entry for entry in self.entries if entry.result.is_player)
        return sorted(players, key=lambda entry: entry.result.rank or len(self.entries) + 1)

    @cached_property
    def removed(self) -> list[Entry]:
        return [
            Entry(sheet, Result.of(sheet.name, self.title, sheet.reading)) for sheet in self.contents.removed
        ]

    @property
    def leaders(self) -> list[Result]:
        return [result for result in self.results if result.rank == 1 and result.is_player]

    @property
    def lacks_player_count(self) -> bool:
        return self.notes.asks_players and not self.notes.players

    @property
    def lacks_cards(self) -> bool:
        return self.game.lacks_cards and not self.notes.no_cards

    @property
    def is_decided(self) -> bool:
        """Only a game that was started on the page waits for its answers; nobody may ever open the others."""
        is_asking = self.lacks_player_count or (self.notes.asks_players and self.lacks_cards)
        names = [name_key(result.player) for result in self.game.standings if result.player]
        return not (self.game.provisional or is_asking or len(set(names)) < len(names))

    def entry(self, sheet: SavedSheet) -> Entry:
        return next(entry for entry in self.entries if entry.saved.name == sheet.name)


def facts_of(contents: Contents) -> GameFacts:
    sheets, notes = [sheet for sheet in contents.counted if not sheet.reading.is_unused], contents.notes
    unsure = [(older.label, newer.label) for older, newer in contents.unsure_pairs()]
    waits_for = remarks.waits_for(len(sheets), notes.players, len(contents.open_refusals), unsure)
    compared = frozenset(
        frozenset((newer.name, older.name))
        for newer in sheets
        if (known := {*newer.record.maybe, *newer.record.apart})
        for older in sheets
        if not known.isdisjoint(older.papers)
    )
    absent = frozenset(int(seat) for seat in notes.absent if seat.isdecimal())
    return GameFacts(tuple(waits_for), compared, seated=notes.seated, absent=absent)
