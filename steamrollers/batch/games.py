"""Sort sheets into games: by their tickets, or else by where they lie."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os.path import isdir, realpath
from pathlib import Path
from typing import NamedTuple

from steamrollers.batch.duplicates import Papers
from steamrollers.batch.executor import Executor
from steamrollers.batch.inputs import Input
from steamrollers.batch.run import InputSheet, is_photo
from steamrollers.leagues import event_titles, game_title
from steamrollers.results import GameFacts, Result
from steamrollers.scorer.sheet import Sheet
from steamrollers.show import event_remarks, remarks
from steamrollers.store.files import HIDDEN_FOLDER
from steamrollers.templates.ticket import TableKey

IN_MEMORY = "(in memory)"  # the game of all inputs that are in no folder


class Sorted(NamedTuple):
    results: list[Result]  # one for each sheet, not yet ranked
    games: dict[str, list[int]]  # the numbers of each game's sheets
    facts: dict[str, GameFacts]
    repeats: dict[int, int]  # each sure duplicate's number, and its best reading's


def into_games(sheets: Sequence[InputSheet], game_per: str, executor: Executor) -> Sorted:
    tables, place_of = _tables(sheets), _Places(game_per)
    titles = event_titles(table.event for table in tables if table)
    games: dict[str, list[int]] = defaultdict(list)
    results = []
    for n, (sheet, table) in enumerate(zip(sheets, tables, strict=True)):
        name = game_title(titles[table.event], table) if table else place_of(sheet.input)
        games[name].append(n)
        results.append(Result.of(sheet.input.name, name, sheet.reading, sheet.number, sheet.page))
    facts = {name: _saved_facts([sheets[n] for n in own]) for name, own in games.items()}
    sorted_out = Sorted(results, games, facts, {})
    _count_each_paper_once(sorted_out, Papers(sheets, executor))
    return sorted_out


def _count_each_paper_once(sorted_out: Sorted, papers: Papers) -> None:
    results, games, facts, repeats = sorted_out
    for name, own in games.items():
        for n, best, is_disputed in papers.duplicates(own):
            results[n] = replace(results[n], counted_instead=results[best].origin)
            if is_disputed:
                labels = results[best].origin.label, results[n].origin.label
                facts[name] = facts[name].waiting_for(event_remarks.one_ticket_two_papers(*labels))
            else:
                repeats[n] = best
    counted = [[n for n in own if results[n].is_player] for own in games.values()]
    for pair in papers.in_two_games(counted) if len(games) > 1 else ():
        first, second = (results[n] for n in pair)
        for here, there in ((first, second), (second, first)):
            warning = remarks.in_two_games(here.origin.label, there.origin.label, there.game)
            facts[here.game] = facts[here.game].warning_of(warning)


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


def _saved_facts(game: Sequence[InputSheet]) -> GameFacts:
    """A saved game that is scored as a whole still waits for what it waits for on the web page."""
    files = [sheet.input for sheet in game if not is_photo(sheet.input)]
    folder = files[0].folder if files else None
    if folder is None or not isdir(folder / HIDDEN_FOLDER):
        return GameFacts()
    from steamrollers.store.contents import Contents
    from steamrollers.store.saved_game import facts_of

    with suppress(OSError):
        contents = Contents.load(folder)
        here = {Path(sheet.input.name).name for sheet in game if sheet.input.folder == folder}
        if {sheet.name for sheet in contents.counted} == here:
            return facts_of(contents)
    return GameFacts()


class _Places:
    """A folder is one game however its path is spelt."""

    def __init__(self, game_per: str) -> None:
        self._by_folder = game_per == "folder"
        self._names: dict[str, str] = {}

    def __call__(self, entry: Input) -> str:
        place = entry.folder if self._by_folder else entry.path
        if place is None:
            return IN_MEMORY if self._by_folder else entry.name
        return self._names.setdefault(realpath(place), str(place))
