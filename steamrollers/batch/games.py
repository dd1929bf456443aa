"""Sort sheets into games, by their tickets or their folders, and count each piece of paper once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from os.path import isdir, realpath
from pathlib import Path
from typing import NamedTuple

from steamrollers.batch.executor import Executor
from steamrollers.batch.inputs import Input
from steamrollers.batch.reading import InputSheet, is_photo, picture_bytes
from steamrollers.files.names import HIDDEN_FOLDER, file_digest
from steamrollers.i18n import Text
from steamrollers.messages import GameMsg
from steamrollers.model.duplicates import MAX_COMPARED, SAME_INK, fingerprints, may_be_one_paper, resemble
from steamrollers.model.game import GameFacts
from steamrollers.model.league import event_titles, game_title
from steamrollers.model.result import Result
from steamrollers.scorer.places import Count
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import COUNTS
from steamrollers.templates.ticket import TableKey

IN_MEMORY = "(in memory)"  # the game of all inputs that are in no folder
MAX_TRIED_A_FINGERPRINT = 3  # keeps the cost linear, even if many players draw the same track


class GroupedResults(NamedTuple):
    results: list[Result]  # one for each sheet, not yet ranked
    games: dict[Text, list[int]]  # the numbers of each game's sheets
    facts: dict[Text, GameFacts]
    repeats: dict[int, int]  # maps each certain duplicate's index to that of the reading that counts


def group_into_games(
    sheets: Sequence[InputSheet],
    game_per: str,
    executor: Executor,
    saved_facts: Callable[[Sequence[InputSheet]], GameFacts],
) -> GroupedResults:
    tables = _tables(sheets)
    unticketed = [sheet.input for sheet, table in zip(sheets, tables, strict=True) if not table]
    path_names = _game_names(unticketed, game_per)
    titles = event_titles(table.event for table in tables if table)
    games: dict[Text, list[int]] = defaultdict(list)
    results = []
    for n, (sheet, table) in enumerate(zip(sheets, tables, strict=True)):
        name = game_title(titles[table.event], table) if table else next(path_names)
        games[name].append(n)
        results.append(Result(sheet.input.name, name, sheet.reading, sheet.page, sheet.number))
    facts = {name: saved_facts([sheets[n] for n in own]) for name, own in games.items()}
    grouped = GroupedResults(results, games, facts, {})
    _count_each_paper_once(grouped, DuplicateFinder(sheets, executor))
    return grouped


def _count_each_paper_once(grouped: GroupedResults, finder: "DuplicateFinder") -> None:
    results, games, facts, repeats = grouped
    for name, own in games.items():
        for n, best, is_disputed in finder.duplicates(own):
            results[n] = replace(results[n], duplicate_of=results[best].origin)
            if is_disputed:
                one, other = results[best].origin.label, results[n].origin.label
                facts[name] = facts[name].waiting_for(GameMsg.ONE_TICKET_TWO_SHEETS(one=one, other=other))
            else:
                repeats[n] = best
    counted = [[n for n in own if results[n].is_player] for own in games.values()]
    for pair in finder.in_two_games(counted) if len(games) > 1 else ():
        first, second = (results[n] for n in pair)
        for here, there in ((first, second), (second, first)):
            one, other = here.origin.label, there.origin.label
            warning = GameMsg.IN_TWO_GAMES(one=one, other=other, game=there.game_title)
            facts[here.game_title] = facts[here.game_title].with_warning(warning)


def _tables(sheets: Sequence[InputSheet]) -> list[TableKey | None]:
    """A spare sheet that was saved with a table's game stays in that game."""
    outcomes = (sheet.reading.outcome for sheet in sheets)
    tables = [read.ticket.table_key if isinstance(read, Sheet) and read.ticket else None for read in outcomes]
    filed: dict[Path, set[TableKey]] = defaultdict(set)
    for sheet, table in zip(sheets, tables, strict=True):
        if table and sheet.input.folder and not is_photo(sheet.input):
            filed[sheet.input.folder].add(table)
    saved: dict[Path | None, TableKey] = {
        folder: min(own) for folder, own in filed.items() if len(own) == 1 and isdir(folder / HIDDEN_FOLDER)
    }
    return [
        table or (None if is_photo(sheet.input) else saved.get(sheet.input.folder))
        for sheet, table in zip(sheets, tables, strict=True)
    ]


def _game_names(inputs: Sequence[Input], game_per: str) -> Iterator[str]:
    """Each input's game is named after its folder or its file. All spellings of one path give one name."""
    first_spellings: dict[str, str] = {}
    for entry in inputs:
        path, fallback = (entry.folder, IN_MEMORY) if game_per == "folder" else (entry.path, entry.name)
        yield first_spellings.setdefault(realpath(path), str(path)) if path else fallback


class Duplicate(NamedTuple):
    """A duplicate result. `own` and `best` are indexes into the list of sheets."""

    own: int
    best: int  # the reading that counts
    is_disputed: bool = False  # it has the ticket, but not the track


class DuplicateFinder:
    """Two players can make the same marks, so only the same ticket, bytes or strokes prove anything."""

    def __init__(self, sheets: Sequence[InputSheet], executor: Executor) -> None:
        self._sheets = sheets
        outcomes = enumerate(sheet.reading.outcome for sheet in sheets)
        self._read = {n: outcome for n, outcome in outcomes if isinstance(outcome, Sheet)}
        self._picture = lru_cache(MAX_COMPARED + 1)(lambda n: picture_bytes(sheets[n], executor))
        self._digest = cache(file_digest)

    def duplicates(self, game: Iterable[int]) -> Iterator[Duplicate]:
        """Typed sheets are never duplicates."""
        read = [n for n in game if n in self._read]
        read.sort(key=lambda n: _reading_quality(self._read[n]), reverse=True)
        yield from self._by_ticket([n for n in read if self._read[n].ticket])
        yield from self._by_looks([n for n in read if self._is_plain_photo(n)])

    def _by_ticket(self, best_first: Sequence[int]) -> Iterator[Duplicate]:
        """A sheet file comes before any photo, since it may hold corrections."""

        def is_played_file(n: int) -> bool:
            return not is_photo(self._sheets[n].input) and self._read[n].has_marks

        holders: dict[object, int] = {}
        for n in sorted(best_first, key=is_played_file, reverse=True):
            sheet = self._read[n]
            best = holders.setdefault(sheet.ticket and sheet.ticket.seat_key, n)
            if best != n and is_photo(self._sheets[n].input):
                yield Duplicate(n, best, not may_be_one_paper(sheet, self._read[best]))

    def _by_looks(self, best_first: Sequence[int]) -> Iterator[Duplicate]:
        counted: list[int] = []
        for n in best_first:
            best = next((other for other in counted[-MAX_COMPARED:] if self._are_one_paper(n, other)), None)
            if best is None:
                counted.append(n)
            else:
                yield Duplicate(n, best)

    def in_two_games(self, games: Iterable[Iterable[int]]) -> Iterator[tuple[int, int]]:
        """Pairs of an earlier and a later game's sheet. `games` are without their duplicates."""
        earlier: dict[object, list[int]] = defaultdict(list)
        for game in games:
            own = [(n, fingerprints(self._read[n])) for n in game if self._is_plain_photo(n)]
            for n, keys in own:
                tried = dict.fromkeys(o for key in keys for o in earlier[key][-MAX_TRIED_A_FINGERPRINT:])
                first = next((other for other in tried if self._are_one_paper(n, other)), None)
                if first is not None:
                    yield first, n
            for n, keys in own:
                for key in keys:
                    earlier[key].append(n)

    def _is_plain_photo(self, n: int) -> bool:
        return n in self._read and is_photo(self._sheets[n].input) and not self._read[n].ticket

    def _are_one_paper(self, first: int, second: int) -> bool:
        marks, other_marks = self._read[first], self._read[second]
        if not (resemble(marks, other_marks) or marks == other_marks):
            return False
        one, other = self._sheets[first], self._sheets[second]
        if one.page == other.page and self._have_the_same_bytes(one.input.content, other.input.content):
            return one.number == other.number
        design = one.reading.design
        if design is None or type(design) is not type(other.reading.design) or not marks.tracks:
            return False
        from steamrollers.scanner.compare import ink_likeness

        return (ink_likeness(self._picture(first), self._picture(second), design) or 0) >= SAME_INK

    def _have_the_same_bytes(self, one: object, other: object) -> bool:
        if isinstance(one, Path) and isinstance(other, Path):
            return one == other or self._digest(one) == self._digest(other) != ""
        return one is other or (isinstance(one, bytes) and one == other)


def _reading_quality(sheet: Sheet) -> tuple[int, int]:
    """Sort key: most undoubted marks, since a later photo shows more; then fewest doubts."""
    doubted = {place for doubt in sheet.doubts for place in doubt.places}
    points = sum(getattr(sheet, name) for name in COUNTS if Count(name) not in doubted)
    return len(sheet.tracks.keys() - doubted) + sheet.power + points, -len(doubted)
