"""A saved game, scored."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from steamrollers.files.names import STARTED_GAME, digest, short_hash
from steamrollers.i18n import Message, Text
from steamrollers.messages import CountMsg, GameMsg
from steamrollers.model.game import Game, GameFacts, Stray
from steamrollers.model.result import Origin, Result
from steamrollers.model.results import Results
from steamrollers.scorer.standings import name_key
from steamrollers.store.contents import Contents
from steamrollers.store.records import Notes, SavedSheet


class Entry(NamedTuple):
    saved: SavedSheet
    result: Result

    @property
    def id(self) -> str:
        return self.saved.id

    @property
    def paper_id(self) -> str:
        """Stays through retakes, so that a field keeps what is being typed into it."""
        return short_hash(self.saved.papers[0])


@dataclass(frozen=True)
class SavedGame:
    """A snapshot of a game's folder, scored."""

    name: str  # its path within the store
    contents: Contents
    checked_facts: GameFacts | None = None  # a table's, from its tournament

    @property
    def id(self) -> str:
        return short_hash(self.name + self.notes.salt)

    @property
    def notes(self) -> Notes:
        return self.contents.notes

    @property
    def default_title(self) -> Text:
        notes = self.notes
        if notes.round:
            return GameMsg.TABLE_TITLE(event=notes.event, round=notes.round, table=notes.table_number)
        if (started := STARTED_GAME.fullmatch(self.name)) and (day := self.contents.known_date):
            return f"{day.isoformat()[: len(started[1])]} game {started[2]}"  # its date may have been changed
        return self.contents.folder.name if self.name == "." else self.name

    @property
    def title(self) -> Text:
        return self.notes.title or self.default_title

    @cached_property
    def version(self) -> str:
        """A hash that changes whenever the game's pages would."""
        sheets = [(s.name, s.content, s.is_removed, bool(s.jpeg)) for s in self.contents.sheets.values()]
        return digest(ascii((self.notes, self.contents.ledger, sheets, self.checked_facts)).encode())

    @cached_property
    def results(self) -> Results:
        return Results.of_game(self.game)

    @cached_property
    def game(self) -> Game:
        ranked = Results.ranked(
            [Result(sheet.name, self.title, sheet.reading) for sheet in self.contents.counted]
        )
        return Game(self.title, ranked.results, self.checked_facts or facts_of(self.contents))

    @cached_property
    def entries(self) -> list[Entry]:
        return [Entry(*pair) for pair in zip(self.contents.counted, self.results, strict=True)]

    @property
    def standings(self) -> list[Entry]:
        players = (entry for entry in self.entries if entry.result.is_player)
        return sorted(players, key=lambda entry: entry.result.rank or len(self.entries) + 1)

    @cached_property
    def removed(self) -> list[Entry]:
        return [Entry(sheet, Result(sheet.name, self.title, sheet.reading)) for sheet in self.contents.removed]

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
        """Whether it has a winner. Only a game started on the web page waits for its answers."""
        is_asking = self.lacks_player_count or (self.notes.asks_players and self.lacks_cards)
        names = [name_key(result.player) for result in self.game.standings if result.player]
        return not (self.game.provisional or is_asking or len(set(names)) < len(names))

    def entry(self, sheet: SavedSheet) -> Entry:
        return next(entry for entry in self.entries if entry.saved.name == sheet.name)


def facts_of(contents: Contents, origins: Mapping[str, Origin] | None = None) -> GameFacts:
    """`origins` are its sheets' results' by file name, if those are not just the file names."""
    sheets, notes = [sheet for sheet in contents.counted if not sheet.reading.is_unused], contents.notes

    def origin(sheet: SavedSheet) -> Origin:
        return origins[sheet.name] if origins else Origin(sheet.name)

    compared = frozenset(
        frozenset((origin(newer), origin(older)))
        for newer in sheets
        if (suspects := {*newer.record.maybe, *newer.record.apart})
        for older in sheets
        if not suspects.isdisjoint(older.papers)
    )
    facts = GameFacts(
        tuple(_open_questions(contents, len(sheets))),
        compared,
        date=known.isoformat() if (known := contents.known_date) else None,
        aliases=tuple(
            (spelling, name) for spelling, name in notes.aliases.items() if name and isinstance(name, str)
        ),
    )
    if not (table := contents.table):
        return facts
    return facts._replace(
        table=table,
        seated=notes.seated,
        absent=frozenset(notes.absent),
        absent_players=notes.absent_players,
        is_unplayed=notes.is_unplayed,
        is_removed=notes.is_removed,
        strays=tuple(
            Stray(origin(sheet), sheet.label, table[1:], (sheet.record.added_in, sheet.record.added_at))
            for sheet in sheets
            if sheet.record.added_at
        ),
        placed=frozenset(origin(sheet) for sheet in sheets if sheet.record.is_placed),
    )


def _open_questions(contents: Contents, sheets: int) -> Iterator[Message]:
    """Why the game has no winner yet, whatever its sheets say."""
    players = contents.notes.players
    if sheets < players:
        yield GameMsg.SHEETS_MISSING(count=players - sheets, sheets=CountMsg.SHEETS(count=players))
    elif sheets > players > 0:
        yield GameMsg.MORE_SHEETS_THAN_PLAYERS(sheets=CountMsg.SHEETS(count=sheets), count=players)
    if contents.open_refusals:
        yield GameMsg.PHOTOS_REFUSED(count=len(contents.open_refusals))
    for older, newer in contents.unsure_pairs():
        yield GameMsg.MAYBE_TWICE(one=older.label, other=newer.label)
