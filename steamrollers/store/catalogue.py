"""All the games under one folder. A game is read and scored again only when its files have changed."""

import os
import threading
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from steamrollers.exceptions import NotFoundError
from steamrollers.files.atomic import real_path
from steamrollers.files.folders import entries_of, is_folder
from steamrollers.files.names import HIDDEN_FOLDER, LEDGER_FILE, NOTES_FILE, REMOVED_FOLDER, natural_order
from steamrollers.i18n import Text
from steamrollers.messages import FileMsg, WebMsg
from steamrollers.model.game import Game
from steamrollers.scorer.edits import as_name
from steamrollers.scorer.standings import MAX_PLAYERS, Play
from steamrollers.store.contents import Contents
from steamrollers.store.records import load_notes
from steamrollers.store.saved_game import SavedGame
from steamrollers.store.transaction import Transaction, transaction

RESCAN_INTERVAL_S = 1.5  # with the pages' own polls, a file that is edited by hand shows within five seconds
STALE_AFTER_S = 2.5  # after this a request rescans, in case no thread does
QUICK_RESCAN_S = 0.004  # a store that scans this quickly is rescanned for every request
MAX_OPEN_GAMES = 32
_WATCHED = [f"{os.sep}{HIDDEN_FOLDER}{os.sep}{name}" for name in (NOTES_FILE, LEDGER_FILE, REMOVED_FOLDER)]
_STROKED = str.maketrans("øłđıħ", "oldih")  # Unicode has no plain letter within these

Stamp = int  # changes with the name, time or size of any of a game's files


class Summary(NamedTuple):
    """A game's line on the home page."""

    id: str
    folder: Path
    title: Text
    played: datetime
    sheets: int
    leaders: tuple[Text, ...]
    points: int
    others: tuple[tuple[Text, int], ...]  # the rest of the standings, with their totals
    is_decided: bool
    is_removed: bool
    is_started_here: bool  # on the pages, and not by `score --save` or by hand
    follows: str
    plays: list[Play]
    aliases: tuple[tuple[str, str], ...]
    words: str  # that a search looks in
    table: Game | None  # if it is a tournament's

    @classmethod
    def of(cls, game: SavedGame) -> "Summary":
        played, leaders = game.contents.played, game.leaders
        plays = [play._replace(provisional=not game.is_decided) for play in game.game.plays]
        words = [str(game.title), game.name, f"{played:%Y-%m-%d %d %b %B %Y}", *(play.player for play in plays)]
        return cls(
            game.id,
            game.contents.folder,
            game.title,
            played,
            len(game.entries),
            tuple(result.name for result in leaders),
            leaders[0].score.total if leaders and leaders[0].score else 0,
            tuple((r.name, r.score.total) for r in game.game.standings[len(leaders) : MAX_PLAYERS] if r.score),
            game.is_decided,
            game.notes.is_removed,
            bool(game.notes.salt and not game.contents.origin),
            game.notes.follows,
            plays,
            game.game.facts.aliases,
            searchable(" ".join(words)),
            game.game if game.game.table else None,
        )


@dataclass(frozen=True)
class Listing:
    version: int
    by_id: dict[str, Summary]

    @cached_property
    def games(self) -> list[Summary]:
        """The latest first."""
        return sorted(self.by_id.values(), key=lambda g: (g.played, natural_order(g.folder.name)), reverse=True)


class Store:
    def __init__(self, root: Path, max_open: int = MAX_OPEN_GAMES) -> None:
        self.root = real_path(root)
        self._known: dict[str, tuple[Stamp, Summary | None]] = {}  # by folder
        self._listing = Listing(0, {})
        self._scanned_at, self._scan_duration = 0.0, 0.0
        self._scanning, self._updating = threading.Lock(), threading.Lock()
        self._open = lru_cache(max_open)(self._read)

    def listing(self) -> Listing:
        is_stale = time.monotonic() - self._scanned_at > STALE_AFTER_S
        if is_stale or self._scan_duration < QUICK_RESCAN_S:
            self.rescan()
        return self._listing

    def games(self) -> list[SavedGame]:
        return [self.game(summary.id) for summary in self.listing().games]

    def game(self, game_id: str) -> SavedGame:
        """Reads the game as it is on disk now, however old the last scan is."""
        for may_rescan in (True, False):
            if summary := self._listing.by_id.get(game_id):
                game = self.reload(summary.folder)
                if game and game.id == game_id:
                    return game
            if may_rescan:
                self.rescan()
        raise NotFoundError(WebMsg.GAME_GONE)

    def reload(self, folder: Path) -> SavedGame | None:
        path = str(folder)
        try:
            stamp, _ = _stamp_and_subfolders(path)
            game = self._open(path, stamp)
        except OSError:
            return None
        if self._known.get(path, (None,))[0] != stamp:
            self._update({path: (stamp, Summary.of(game) if game else None)})
        return game

    def start(self, title: str, players: int | None = None, request: str = "", follows: str = "") -> SavedGame:
        """`players` is 0 to ask later. A request that is repeated gets the game that it started before."""
        now = datetime.now()
        with transaction(self.root) as games:
            for folder in (self.root / f"{now:%Y-%m-%d} game {n}" for n in count(1)):
                if not _has_files(folder):
                    notes = {
                        "title": as_name(title),
                        "players": players or 0,
                        "asks_players": players is not None,
                    }
                    games.open(folder).begin(now, request=request, follows=follows, **notes)
                    break
                if request and load_notes(folder).request == request:
                    break
        if game := self.reload(folder):
            return game
        raise NotFoundError(FileMsg.NEW_GAME_UNREADABLE)

    @contextmanager
    def changing(self) -> Iterator[Transaction]:
        with transaction(self.root) as games:
            yield games
        for game in games.games:  # so that no page need wait for a rescan
            self.reload(game.folder)

    def id_of(self, game: Contents) -> str:
        return SavedGame(game.folder.relative_to(self.root).as_posix(), game).id

    def rescan(self) -> None:
        """Look for changes that others made: by hand, by `score --save`, or through a second server."""
        with self._scanning:
            start, before = time.monotonic(), dict(self._known)
            found: dict[str, tuple[Stamp, Summary | None] | None] = dict.fromkeys(before)
            for path, stamp in _walk_stamps(str(self.root)):
                if path in before and before[path][0] == stamp:
                    del found[path]
                    continue
                with suppress(OSError):
                    game = self._read(path, stamp)
                    found[path] = stamp, Summary.of(game) if game else None
            # Entries that a request reloaded during this scan are newer, and are kept.
            current = {path: seen for path, seen in found.items() if self._known.get(path) is before.get(path)}
            self._update(current)
            self._scanned_at = time.monotonic()
            self._scan_duration = self._scanned_at - start

    def rescan_forever(self) -> None:
        """For a thread of its own, so that no request has to."""
        while True:
            time.sleep(RESCAN_INTERVAL_S)
            self.rescan()

    def _read(self, path: str, _stamp: Stamp) -> SavedGame | None:
        contents = Contents.load(Path(path))
        name = contents.folder.relative_to(self.root).as_posix()
        return SavedGame(name, contents) if contents.is_game else None

    def _update(self, found: dict[str, tuple[Stamp, Summary | None] | None]) -> None:
        if not found:
            return
        with self._updating:
            self._known = {path: seen for path, seen in (self._known | found).items() if seen}
            by_id = {summary.id: summary for _, summary in self._known.values() if summary}
            self._listing = Listing(self._listing.version + 1, by_id)


def searchable(words: str) -> str:
    """Without letter case or accents, so that "zoe" finds Zoë."""
    letters = unicodedata.normalize("NFKD", words.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_STROKED)


def _has_files(folder: Path) -> bool:
    """A folder that a full disk left empty is still free."""
    try:
        return bool(entries_of(folder)) or Contents.load(folder).is_game
    except OSError:
        return os.path.lexists(folder)


def _walk_stamps(root: str) -> Iterator[tuple[str, Stamp]]:
    """Every folder's stamp, each once even with symlink loops. pathlib would be several times slower."""
    waiting, visited = [root], set[str]()
    real_paths = {root: root}
    while waiting:
        path = waiting.pop()
        if real_paths[path] in visited:
            continue
        visited.add(real_paths[path])
        with suppress(OSError):
            stamp, below = _stamp_and_subfolders(path)
            yield path, stamp
            for entry in reversed(below):
                inside = real_paths[path] + os.sep + entry.name
                real_paths[entry.path] = os.path.realpath(inside) if entry.is_symlink() else inside
                waiting.append(entry.path)


def _stamp_and_subfolders(path: str) -> tuple[Stamp, list[os.DirEntry[str]]]:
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
