"""Everything that one run scored: its results, ranked and grouped into games and leagues."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from gettext import NullTranslations
from itertools import chain
from typing import Any, NamedTuple, overload

from steamrollers.exceptions import ExitStatus
from steamrollers.i18n import Message, Text, in_own_language
from steamrollers.messages import CountMsg, FormatMsg, GameMsg
from steamrollers.model.attendance import Attendance, Plan
from steamrollers.model.game import Game, GameFacts
from steamrollers.model.league import League, leagues_of
from steamrollers.model.result import Origin, Result
from steamrollers.model.season import Aliases
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.standings import RANK_BY, PlayerStanding, player_standings, ranks
from steamrollers.templates.ticket import EventKey


class Skipped(NamedTuple):
    """A file in a folder, or a blank page, that got no result."""

    source: str
    message: Message
    page: int | None = None

    @property
    def why(self) -> str:
        return str(self.message)

    @property
    def label(self) -> str:
        return str(Origin(self.source, self.page).label)


@dataclass(repr=False)
class Results(Sequence[Result]):
    """Every result, in the order of the inputs."""

    results: tuple[Result, ...]
    notes: list[Message] = field(default_factory=list)  # about saving
    write_errors: list[str] = field(default_factory=list)
    facts: Mapping[Text, GameFacts] = field(default_factory=dict)  # by game
    skipped: list[Skipped] = field(default_factory=list)
    plans: Mapping[EventKey, Plan] = field(default_factory=dict)
    language: NullTranslations | None = None  # of its words, if one was asked for
    rank_by: str | None = None  # if not given, each event's own choice

    @classmethod
    def ranked(cls, unranked: Sequence[Result], facts: Mapping[Text, GameFacts] | None = None) -> "Results":
        games: dict[Text, dict[int, Sheet]] = defaultdict(dict)
        for n, result in enumerate(unranked):
            if result.sheet and result.is_player:
                games[result.game_title][n] = result.sheet
        places: dict[int, int] = {}
        for game in games.values():
            places.update(zip(game, ranks([*game.values()]), strict=True))
        for n, result in enumerate(unranked):
            if result.sheet and not result.is_player:
                places[n] = ranks([result.sheet, *games[result.game_title].values()])[0]
        results = tuple(replace(result, rank=places.get(n)) for n, result in enumerate(unranked))
        return cls(results, facts=facts or {})

    def in_language(self, language: NullTranslations | None) -> "Results":
        if language is None:
            return self
        results = tuple(replace(result, language=language) for result in self.results)
        skipped = [file._replace(message=replace(file.message, language=language)) for file in self.skipped]
        return replace(self, results=results, skipped=skipped, language=language)

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | Sequence[Result]:
        return self.results[index]

    def __len__(self) -> int:
        return len(self.results)

    @cached_property
    def games(self) -> tuple[Game, ...]:
        """In the order of the inputs; and then each event's, round by round."""
        return tuple(game for league in self.leagues for game in league.games)

    @cached_property
    def leagues(self) -> tuple[League, ...]:
        members = defaultdict(list)
        for result in self.results:
            members[result.game_title].append(result)
        titles = {**members, **{title: None for title, facts in self.facts.items() if facts.table}}
        games = (Game(title, tuple(members[title]), self.facts.get(title, GameFacts())) for title in titles)
        return leagues_of(games, self.plans, self._aliases, self.rank_by)

    @cached_property
    def _aliases(self) -> Aliases:
        return Aliases(pair for facts in self.facts.values() for pair in facts.aliases)

    @classmethod
    def of_game(cls, game: Game) -> "Results":
        """One game by itself, as its league has checked it."""
        results = cls(game.results)
        results.leagues = (
            League(game.table and game.table.event, game.title, (game,), Attendance([game], Plan())),
        )
        return results

    def __repr__(self) -> str:
        return f"<Results: {CountMsg.RESULTS(count=len(self))} in {CountMsg.GAMES(count=len(self.games))}>"

    @property
    def events_first(self) -> list[League]:
        return sorted(self.leagues, key=lambda league: not league.event)

    @property
    def players(self) -> list[PlayerStanding]:
        """Those who are named. Each event's are placed among themselves."""
        return [row for league in self.events_first for row in league.players]

    @cached_property
    def season(self) -> list[PlayerStanding]:
        """Those who are named, over every game, with the events'."""
        occasions = chain(*([[*chain(*each.plays)]] if each.event else each.plays for each in self.leagues))
        return player_standings(chain(*map(self._aliases.merged, occasions)), self.season_rank_by)

    @property
    def season_rank_by(self) -> str:
        return self.rank_by or RANK_BY[0]

    @property
    def has_a_season(self) -> bool:
        """Whether it says more than any one league's standings."""
        return sum(bool(league.players) for league in self.leagues) > 1

    @property
    @in_own_language
    def warnings(self) -> list[str]:
        found: list[Message] = []
        for game in self.games:
            about = FormatMsg.AT if game.table else GameMsg.ABOUT_GAME
            found += [about(where=game.title, cause=warning) for warning in game.warning_messages]
        for league in self.leagues:
            found += [FormatMsg.AT(where=league.title, cause=w) if league.event else w for w in league.warnings]
        return list(map(str, found + self.notes))

    @property
    def exit_status(self) -> int:
        statuses = {result.status for result in self.results if result.sheet or not result.duplicate_of}
        if self.write_errors or "failed" in statuses:
            return ExitStatus.FAILED.value
        return (ExitStatus.REVIEW if "review" in statuses else ExitStatus.OK).value

    @in_own_language
    def to_data(self) -> dict[str, Any]:
        from steamrollers.render.json_data import results_data

        return results_data(self)
