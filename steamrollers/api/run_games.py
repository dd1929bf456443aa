"""Which game each sheet of a run belongs to, and which saved game stands for that, if one does."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from steamrollers.batch.games import GameNames, RunSheet
from steamrollers.batch.inputs import Gathered, Input
from steamrollers.batch.reading import is_photo
from steamrollers.files.atomic import real_path
from steamrollers.files.folders import when_played
from steamrollers.files.names import day_in_name, file_digest, safe_stem
from steamrollers.i18n import Text
from steamrollers.model.attendance import Plan
from steamrollers.model.league import event_titles, game_title
from steamrollers.store.contents import Contents
from steamrollers.store.events import open_table, plan_for, table_for
from steamrollers.store.records import SavedSheet
from steamrollers.store.save_location import SaveLocator
from steamrollers.store.saving import as_copied, copy_game
from steamrollers.store.transaction import Change, Transaction
from steamrollers.templates.ticket import EventKey, TableKey

Sources = Mapping[Path | None, Contents]  # the saved games among the inputs, by their homes


def saved_inputs(gathered: Gathered, root: Path | None) -> Sources:
    """Part of a saved game is loose files, unless it lies in the folder `root` that is being saved to."""
    named: dict[Path | None, set[str]] = defaultdict(set)
    for entry in gathered.inputs:
        named[entry.home].add(Path(entry.name).name)
    found: dict[Path | None, Contents] = {}
    for home, is_whole in gathered.saved_games.items():
        with suppress(OSError):
            game, is_stored = Contents.load(home), root and home.is_relative_to(real_path(root))
            is_a_heap = not game.table and any(saved.sheet and saved.sheet.ticket for saved in game.counted)
            if not is_a_heap and (is_whole or is_stored or {s.name for s in game.counted} <= named[home]):
                found[home] = game
    return found


def is_saved_beside(entry: Input, sources: Sources) -> bool:
    """Whether it is a photo that lies beside the sheet files that were saved from it."""
    game, photo = sources.get(entry.home), entry.content
    return bool(
        game and is_photo(entry) and isinstance(photo, Path) and game.has_photo(file_digest(photo), photo.name)
    )


@dataclass
class RunGame:
    table: TableKey | None = None
    papers: list[RunSheet] = field(default_factory=list)
    saved: list[Change] = field(default_factory=list)  # more than one only if a table's folder was copied


class RunGames:
    """With a `store`, every game gets a saved one. Without, photos may still join those among the inputs."""

    def __init__(
        self,
        papers: Sequence[RunSheet],
        sources: Sources,
        game_per: str,
        store: Transaction | None = None,
        named: Sequence[Path] = (),
    ) -> None:
        self.papers, self._sources, self.store, names = papers, sources, store, GameNames()
        self.names = {p: names.of(p.read.input, "folder" if self.is_filed(p) else game_per) for p in papers}
        origins = set(map(real_path, set(self.names.values())))
        self.locator = SaveLocator(store, named, origins) if store else None
        self._homes = {home: self._opened(source) for home, source in sources.items()}
        self.plans = {event: self._plan(event) for event in self._events()}
        self.games = self._grouped()
        for title, game in self.games.items():
            files = [paper for paper in game.papers if paper.read.input.is_a_file]
            if store and files and not game.saved:
                game.saved = [self._located(str(title), game.table, files)]

    @property
    def saved_games(self) -> list[Change]:
        return self.store.games if self.store else [game for game in self._homes.values() if game]

    def is_filed(self, paper: RunSheet) -> bool:
        """Whether it is a sheet file of a saved game."""
        return not paper.is_photo and paper.read.input.home in self._sources

    def saved_game_of(self, paper: RunSheet, game: RunGame) -> Change | None:
        if not (game.saved and paper.read.input.is_a_file):
            return None
        return self._homes[paper.read.input.home] if self.is_filed(paper) else game.saved[0]

    def to_save(self, paper: RunSheet) -> SavedSheet:
        """Its `name` is only a proposed stem, until the game gives it a free one."""
        source = Path(paper.origin.source).name
        if self.is_filed(paper) and (saved := self._sources[paper.read.input.home].sheets.get(source)):
            return as_copied(saved)
        photo, page, number = paper.view
        stem = safe_stem(source) + (f"-p{page:03}" if page else "") + (f"-{number}" if number else "")
        return SavedSheet.of(stem, paper.read.reading, photo, source, page, number)

    def _opened(self, source: Contents) -> Change | None:
        """The game that stands for a saved input: itself, or its copy in the store."""
        if not (self.store and self.locator):
            return Change.of(source)
        if game := self.locator.in_place(source.folder):
            return game
        if source.table:
            return open_table(self.store, source.table, lambda copy: copy_game(source, copy))
        if name := next((self.names[p] for p in self.papers if p.read.input.home == source.folder), None):
            copy_game(source, game := self.locator.game_for(name, source.counted, source.notes.salt))
        return game

    def _events(self) -> set[EventKey]:
        printed = {paper.ticket.event_key for paper in self.papers if paper.ticket}
        return printed | {source.table.event for source in self._sources.values() if source.table}

    def _plan(self, event: EventKey) -> Plan:
        folders = (game.folder for game in self._sources.values() if game.table and game.table.event == event)
        return plan_for(event, folders, self.store)

    def _saved_tables(self) -> list[tuple[TableKey, Change]]:
        """All that the run can see of its tournaments. Of two copies of a table, a removed one comes last."""
        for paper in self.papers:
            if self.locator and paper.ticket and not paper.is_photo and paper.read.input.home:
                self.locator.in_place(paper.read.input.home)  # it may be a table's folder, made by hand
        tables = (
            (game.table, game) for game in sorted(self.saved_games, key=lambda game: game.notes.is_removed)
        )
        return [(table, game) for table, game in tables if table and table.event in self.plans]

    def _grouped(self) -> dict[Text, RunGame]:
        tables, titles = self._saved_tables(), event_titles(self.plans)
        games: dict[Text, RunGame] = {}

        def game_at(table: TableKey) -> RunGame:
            return games.setdefault(game_title(titles[table.event], table), RunGame(table))

        for paper in self.papers:
            entry, name = paper.read.input, self.names[paper]
            home = self._homes.get(entry.home) if self.is_filed(paper) or name != str(entry.path) else None
            if paper.ticket and not self.is_filed(paper):
                game = game_at(table_for(paper, tables, self.plans[paper.ticket.event_key]))
            elif home and home.table:
                game = game_at(home.table)
            else:
                game = games.setdefault(name, RunGame(saved=[home] if home else []))
            game.papers.append(paper)
        for table, saved in tables:
            game_at(table).saved.append(saved)
        return games

    def _located(self, name: str, table: TableKey | None, papers: Sequence[RunSheet]) -> Change:
        assert self.store and self.locator

        def begin(game: Change) -> None:
            if not game.is_game:
                game.begin(_played(papers))

        if table:
            return open_table(self.store, table, begin)
        begin(game := self.locator.game_for(name, list(map(self.to_save, papers))))
        return game


def known_date(papers: Sequence[RunSheet]) -> date | None:
    """When its first photo was taken, or else the day that its folder is named after."""
    if taken := [paper.read.taken for paper in papers if paper.read.taken]:
        return min(taken)
    homes = (paper.read.input.home for paper in papers)
    return min(filter(None, (day_in_name(home.name) for home in homes if home)), default=None)


def _played(papers: Sequence[RunSheet]) -> datetime:
    return when_played(known_date(papers), filter(None, (paper.read.input.file for paper in papers)))
