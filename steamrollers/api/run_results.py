"""A run's results. Where a game is saved, or is being saved, they show what the saved game holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from steamrollers.api.run_games import RunGame, RunGames, known_date
from steamrollers.batch.games import Comparison, RunSheet, compare_papers, in_two_games
from steamrollers.files.atomic import real_path
from steamrollers.i18n import Message, Text
from steamrollers.messages import GameMsg, SkipMsg
from steamrollers.model.duplicates import Likeness
from steamrollers.model.game import GameFacts
from steamrollers.model.result import Origin, Result
from steamrollers.model.results import Results, Skipped
from steamrollers.store.records import SavedSheet
from steamrollers.store.save_location import origin_key
from steamrollers.store.saved_game import facts_of
from steamrollers.store.saving import Saver, drop_failures_of_deleted_files
from steamrollers.store.transaction import Change


class RunResults:
    def __init__(self, run: RunGames, overwrite: bool = False) -> None:
        self._run, self._overwrite = run, overwrite
        self._of_inputs: dict[RunSheet, Result] = {}
        self._others: list[Result] = []  # of saved sheets that no input stands for
        self._saved: list[tuple[Result, Change, SavedSheet]] = []  # those that count in a saved game
        self._notes: list[Message] = [*(run.locator.notes if run.locator else ())]
        self._skipped: list[Skipped] = []

    def results(self) -> Results:
        run, shown = self._run, self._of_inputs
        drop_failures_of_deleted_files(run.saved_games, {paper.read.input.home for paper in run.papers})
        facts = {title: self._score(title, game) for title, game in run.games.items()}
        counted = [[p for p in game.papers if p in shown and shown[p].is_player] for game in run.games.values()]
        twins = {id(here): (here, there) for here, there in self._saved_twice()}  # one warning for each
        for first, second in in_two_games(counted):
            for here, twin in ((shown[first], shown[second]), (shown[second], shown[first])):
                twins[id(here)] = here, (twin.origin.label, twin.game_title)
        for here, (other, game) in twins.values():
            warning = GameMsg.IN_TWO_GAMES(one=here.origin.label, other=other, game=game)
            facts[here.game_title] = facts[here.game_title].with_warning(warning)
        results = Results.ranked(
            [*(shown[paper] for paper in run.papers if paper in shown), *self._others], facts
        )
        results.notes, results.skipped, results.plans = [*dict.fromkeys(self._notes)], self._skipped, run.plans
        return results

    def _saved_twice(self) -> Iterator[tuple[Result, tuple[Text, Text]]]:
        """Each result whose very photo counts in another saved game too, with that sheet's file and folder."""
        holders = defaultdict(list)
        for game in self._run.saved_games:
            for sheet in (s for s in game.counted if s.jpeg and s.record.photo and not s.record.failed):
                holders[sheet.view].append((game, sheet))
        for result, game, sheet in self._saved:
            for other, twin in (pair for pair in holders.get(sheet.view, ()) if pair[0] is not game):
                yield result, (twin.name, other.folder.name)

    def _score(self, title: Text, game: RunGame) -> GameFacts:
        comparison = compare_papers(paper for paper in game.papers if not self._run.is_filed(paper))
        targets = {paper: self._run.saved_game_of(paper, game) for paper in game.papers}
        for paper in (paper for paper in game.papers if not targets[paper]):
            best = comparison.repeats.get(paper) or comparison.rivals.get(paper)
            self._of_inputs[paper] = replace(_result(paper, title), duplicate_of=best.origin if best else None)
        if not game.saved:
            compared = frozenset(frozenset(paper.origin for paper in pair) for pair in comparison.verdicts)
            date = known.isoformat() if (known := known_date(game.papers)) else None
            return GameFacts(tuple(_open_questions(comparison)), compared, date=date, table=game.table)
        facts = GameFacts()
        for saved in reversed(game.saved):
            sheets = self._hand_in(saved, [p for p in game.papers if targets[p] is saved], comparison.repeats)
            facts = facts_of(saved, self._show(title, saved, sheets)).waiting_for(*facts.waits_for)
        return facts

    def _hand_in(
        self, game: Change, papers: Sequence[RunSheet], repeats: Mapping[RunSheet, RunSheet]
    ) -> dict[RunSheet, SavedSheet | Message]:
        """The saved sheet that stands for each, or why none does."""
        here = {paper for paper in papers if paper.read.input.home == real_path(game.folder)}
        new = {paper: self._run.to_save(paper) for paper in papers if paper.is_photo or paper not in here}
        loose = [paper for paper in new if not self._run.is_filed(paper)]
        if loose and not (game.table or game.notes.is_removed):
            game.origin = origin_key(real_path(self._run.names[loose[0]]))
        saver = Saver(game, [*new.values()], self._overwrite, is_in_place=not here.isdisjoint(loose))
        saver.drop_outdated_failures([new[paper] for paper in loose])
        found = {paper: saver.hand_in(sheet) for paper, sheet in new.items() if paper not in repeats}
        for paper in (paper for paper in papers if paper not in new):
            own = game.sheets.get(Path(paper.origin.source).name)
            found[paper] = SkipMsg.FAILED_BEFORE if not own else SkipMsg.RETAKEN if own.is_removed else own
        for paper in (paper for paper in new if paper in repeats):
            found[paper] = saver.note_repeat(new[paper], found[repeats[paper]])
        self._notes += saver.notes
        return {paper: found[paper] for paper in papers}

    def _show(
        self, title: Text, game: Change, sheets: Mapping[RunSheet, SavedSheet | Message]
    ) -> dict[str, Origin]:
        """Gives each saved sheet one result, under the name of the input that it came from, if there is one."""
        counted, origins = {}, dict[str, Origin]()
        refailed = {
            s.name for p, s in sheets.items() if p.is_photo and isinstance(s, SavedSheet) and not s.sheet
        }
        for paper, saved in sheets.items():
            if isinstance(saved, SavedSheet) and saved.name in refailed and not paper.is_photo:
                saved = SkipMsg.FAILED_BEFORE
            if isinstance(saved, Message):
                self._skipped.append(Skipped(paper.origin.source, saved, paper.origin.page))
            else:
                counted[paper] = game.in_place_of(game.sheets[saved.name]) or saved
        for paper, sheet in sorted(counted.items(), key=lambda pair: not _is_its_source(*pair)):
            result = _result(paper, title)
            if sheet.name in origins:
                result = replace(result, duplicate_of=origins[sheet.name])
            elif _is_its_source(paper, sheet):
                result = replace(result, reading=replace(result.reading, outcome=sheet.outcome))
            else:
                result = replace(result, reading=sheet.reading)
            self._of_inputs[paper] = result
            if sheet.name not in origins:
                origins[sheet.name] = paper.origin
                self._saved.append((result, game, sheet))
        for sheet in (sheet for sheet in game.counted if sheet.name not in origins):
            origins[sheet.name] = origin = Origin(str(game.path_of(sheet)))
            self._others.append(Result(origin.source, title, sheet.reading))
            self._saved.append((self._others[-1], game, sheet))
        return origins


def _open_questions(comparison: Comparison) -> Iterator[Message]:
    """What a saved game would ask."""
    for paper, holder in comparison.rivals.items():
        yield GameMsg.ONE_TICKET_TWO_SHEETS(one=holder.origin.label, other=paper.origin.label)
    for pair, verdict in comparison.verdicts.items():
        one, other = (_result(paper, "") for paper in pair)
        if verdict is Likeness.MAYBE and not (one.unused or other.unused):
            yield GameMsg.MAYBE_TWICE(one=one.name, other=other.name)


def _is_its_source(paper: RunSheet, saved: SavedSheet) -> bool:
    if paper.is_photo:
        return paper.view == saved.view and bool(paper.sheet) == bool(saved.sheet)
    return paper.read.reading.outcome == saved.outcome


def _result(paper: RunSheet, title: Text) -> Result:
    return Result(paper.origin.source, title, paper.read.reading, paper.read.page, paper.read.number)
