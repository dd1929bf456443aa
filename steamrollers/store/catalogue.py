"""All the games under one folder. A game is read and scored again only when its files have changed."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from steamrollers.results import Game
from steamrollers.scorer.edits import as_name
from steamrollers.scorer.standings import PlayerTotal, add_up, by_wins
from steamrollers.store.change import changing, thread_lock
from steamrollers.store.contents import Contents, GoneError
from steamrollers.store.files import HIDDEN_FOLDER, real_path
from steamrollers.store.folders import entries_of, is_folder
from steamrollers.store.names import natural_order
from steamrollers.store.records import BIN, LEDGER, NOTES, load_notes
from steamrollers.store.saved_game import SavedGame

SWEEP_EVERY_S = 1.5  # with the pages' own polls, a file that is edited by hand shows within five seconds
STALE_AFTER_S = 2.5  # then a request sweeps, in case no thread does
QUICK_SWEEP_S = 0.004  # a store this small is swept for every request
MOST_OPEN_GAMES = 32
_WATCHED = [f"{os.sep}{HIDDEN_FOLDER}{os.sep}{name}" for name in (NOTES, LEDGER, BIN)]

Stamp = int  # changes with the name, time or size of any of a game's files


class Summary(NamedTuple):
    """A game's line on the home page."""

    id: str
    folder: Path
    title: str
    played: datetime
    sheets: int
    leaders: tuple[str, ...]
    points: int
    is_decided: bool
    is_removed: bool
    players: list[PlayerTotal]
    words: str  # that a search looks in
    table: Game | None  # if it is a tournament's
    table_token: str

    @classmethod
    def of(cls, game: SavedGame) -> "Summary":
        played, leaders = game.contents.played, game.leaders
        players = [row._replace(provisional=not game.is_decided) for row in game.game.players]
        words = [game.title, game.name, f"{played:%Y-%m-%d %d %b %B %Y}", *(row.player for row in players)]
        return cls(
            game.id,
            game.contents.folder,
            game.title,
            played,
            len(game.entries),
            tuple(result.label for result in leaders),
            leaders[0].score.total if leaders and leaders[0].score else 0,
            game.is_decided,
            game.notes.is_removed,
            players,
            " ".join(words).casefold(),
            game.as_table,
            game.notes.table,
        )


@dataclass(frozen=True)
class Listing:
    version: int
    by_id: dict[str, Summary]

    @cached_property
    def games(self) -> list[Summary]:
        """The latest first."""
        return sorted(self.by_id.values(), key=lambda g: (g.played, natural_order(g.folder.name)), reverse=True)

    @cached_property
    def players(self) -> list[PlayerTotal]:
        """Tournaments have standings of their own."""
        return by_wins(add_up(row for game in self.games if not game.table for row in game.players))


class Store:
    def __init__(self, root: Path, most_open: int = MOST_OPEN_GAMES) -> None:
        self.root = real_path(root)
        self._known: dict[str, tuple[Stamp, Summary | None]] = {}  # by folder
        self._listing = Listing(0, {})
        self._swept_at, self._sweep_took = 0.0, 0.0
        self._sweeping, self._updating = threading.Lock(), threading.Lock()
        self._open = lru_cache(most_open)(self._read)

    def listing(self) -> Listing:
        is_stale = time.monotonic() - self._swept_at > STALE_AFTER_S
        if is_stale or self._sweep_took < QUICK_SWEEP_S:
            self.sweep()
        return self._listing

    def games(self) -> list[SavedGame]:
        return [self.game(summary.id) for summary in self.listing().games]

    def game(self, game_id: str) -> SavedGame:
        """As it is now, however long ago the last sweep was."""
        for may_sweep in (True, False):
            if summary := self._listing.by_id.get(game_id):
                game = self.look_at(summary.folder)
                if game and game.id == game_id:
                    return game
            if may_sweep:
                self.sweep()
        raise GoneError("This game is not here any more.")

    def look_at(self, folder: Path) -> SavedGame | None:
        path = str(folder)
        with thread_lock(folder):
            try:
                stamp, _ = _survey(path)
                game = self._open(path, stamp)
            except OSError:
                return None
            if self._known.get(path, (None,))[0] != stamp:
                self._update({path: (stamp, Summary.of(game) if game else None)})
        return game

    def start(self, title: str, players: int | None = None, request: str = "") -> SavedGame:
        """`players` is 0 to ask later. A request that is repeated gets the game that it started before."""
        now = datetime.now()
        for folder in (self.root / f"{now:%Y-%m-%d} game {n}" for n in count(1)):
            if not _has_files(folder):
                with changing(folder) as change:
                    if is_ours := not change.is_game:  # another request may have been quicker
                        asks = players is not None
                        change.begin(
                            now, title=as_name(title), request=request, players=players or 0, asks_players=asks
                        )
                if is_ours:
                    break
            if request and load_notes(folder).request == request:
                break
        if game := self.look_at(folder):
            return game
        raise GoneError("The new game's folder cannot be opened. Check its permissions.")

    def sweep(self) -> None:
        """Look for changes that others made: by hand, by `score --save`, or through a second server."""
        with self._sweeping:
            start, before = time.monotonic(), dict(self._known)
            found: dict[str, tuple[Stamp, Summary | None] | None] = dict.fromkeys(before)
            for path, stamp in _surveys(str(self.root)):
                if path in before and before[path][0] == stamp:
                    del found[path]
                    continue
                with suppress(OSError), thread_lock(Path(path)):
                    game = self._read(path, stamp)
                    found[path] = stamp, Summary.of(game) if game else None
            # What a request has looked at meanwhile is newer.
            self._update(
                {path: seen for path, seen in found.items() if self._known.get(path) is before.get(path)}
            )
            self._swept_at = time.monotonic()
            self._sweep_took = self._swept_at - start

    def keep_sweeping(self) -> None:
        """For a thread of its own, so that no request has to."""
        while True:
            time.sleep(SWEEP_EVERY_S)
            self.sweep()

    def _read(self, path: str, _stamp: Stamp) -> SavedGame | None:
        contents = Contents.load(Path(path))
        return (
            SavedGame(contents.folder.relative_to(self.root).as_posix(), contents) if contents.is_game else None
        )

    def _update(self, found: dict[str, tuple[Stamp, Summary | None] | None]) -> None:
        if not found:
            return
        with self._updating:
            self._known = {path: seen for path, seen in (self._known | found).items() if seen}
            by_id = {summary.id: summary for _, summary in self._known.values() if summary}
            self._listing = Listing(self._listing.version + 1, by_id)


def _has_files(folder: Path) -> bool:
    """A folder that a full disk left with nothing but a lock is still free."""
    try:
        return bool(entries_of(folder)) or Contents.load(folder).is_game
    except OSError:
        return os.path.lexists(folder)


def _surveys(root: str) -> Iterator[tuple[str, Stamp]]:
    """Each folder once, though links lead in a circle. In plain strings, which are several times faster."""
    waiting, visited = [root], set[str]()
    real_paths = {root: root}
    while waiting:
        path = waiting.pop()
        if real_paths[path] in visited:
            continue
        visited.add(real_paths[path])
        with suppress(OSError):
            stamp, below = _survey(path)
            yield path, stamp
            for entry in reversed(below):
                inside = real_paths[path] + os.sep + entry.name
                real_paths[entry.path] = os.path.realpath(inside) if entry.is_symlink() else inside
                waiting.append(entry.path)


def _survey(path: str) -> tuple[Stamp, list[os.DirEntry[str]]]:
    """A folder's stamp, and the folders in it."""
    files, below = [path + name for name in _WATCHED], []
    for entry in entries_of(path):
        if is_folder(entry):
            below.append(entry)
        else:
            files.append(entry.path)
    marks = []
    for file in files:
        try:
            status = os.stat(file)  # noqa: PTH116
        except OSError:
            continue
        marks.append((file, status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
    return hash(tuple(marks)), below
