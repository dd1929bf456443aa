"""One game: its standings, what it still waits for, and what looks wrong about it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from gettext import NullTranslations
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from steamrollers.i18n import ENGLISH, Message, Text, in_own_language, using_translations
from steamrollers.messages import CountMsg, GameMsg
from steamrollers.model.duplicates import MAX_COMPARED, have_same_marks
from steamrollers.model.result import Origin, Result
from steamrollers.scorer.places import Engine
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.standings import MAX_PLAYERS, Play, RankKey, name_key, place_points, rank_key
from steamrollers.scorer.written import accounts_for_cards
from steamrollers.templates.ticket import TableKey


class Seat(NamedTuple):
    number: int
    player: str | None = None


class Stray(NamedTuple):
    """A tournament's sheet of which someone must say where it was played. A table is a round and a number."""

    origin: Origin
    name: Text
    table: tuple[int, int]  # where it counts meanwhile
    other: tuple[int, int] | None  # where it was handed in, or its player's seat is; None if there is no seat


class GameFacts(NamedTuple):
    """What is known of a game beyond its own sheets."""

    waits_for: tuple[Message, ...] = ()  # why it has no winner yet
    compared: frozenset[frozenset[Origin]] = frozenset()  # pairs of sheets whose ink has been compared
    warnings: tuple[Message, ...] = ()  # that keep nobody from winning
    date: str | None = None  # ISO 8601, beginning with the day
    aliases: tuple[tuple[str, str], ...] = ()  # a spelling, and the name that it was merged into
    # For a tournament's table:
    table: TableKey | None = None
    seated: tuple[str, ...] = ()  # the names that were printed for its seats; empty where unknown
    absent: frozenset[int] = frozenset()  # seats whose players did not play
    absent_players: tuple[str, ...] = ()
    is_unplayed: bool = False
    is_removed: bool = False
    strays: tuple[Stray, ...] = ()
    placed: frozenset[Origin] = frozenset()  # the sheets of which someone has said that they were played here
    missing: tuple[Seat, ...] = ()  # which its league works out

    def waiting_for(self, *causes: Message) -> "GameFacts":
        return self._replace(waits_for=(*self.waits_for, *causes))

    def with_warning(self, warning: Message) -> "GameFacts":
        return self._replace(warnings=(*self.warnings, warning))


@dataclass(frozen=True, repr=False)
class Game:
    title: Text
    results: tuple[Result, ...]
    facts: GameFacts = field(default_factory=GameFacts)

    def __repr__(self) -> str:
        return f"<Game {self.name!r}: {CountMsg.RESULTS(count=len(self.results))}>"

    @property
    @using_translations(ENGLISH)
    def name(self) -> str:
        return str(self.title)

    @property
    def language(self) -> NullTranslations | None:
        return self.results[0].language if self.results else None

    @property
    def date(self) -> str | None:
        return self.facts.date

    @property
    def table(self) -> TableKey | None:
        """Where it was played, if in a tournament."""
        return self.facts.table

    @property
    def standings(self) -> list[Result]:
        """Best first, and the failed last. A duplicate or an unused sheet is no player."""
        players = (result for result in self.results if result.is_player)
        return sorted(players, key=lambda result: result.rank or len(self.results) + 1)

    @property
    def provisional(self) -> bool:
        return bool(self.open_questions) or any(result.status != "ok" for result in self.standings)

    @property
    def lacks_cards(self) -> bool:
        sheets = [sheet for _, sheet in self._read]
        has_points = any(sheet.bonus or sheet.penalty for sheet in sheets)
        return not (has_points or all(map(accounts_for_cards, sheets)))

    @cached_property
    def _unbroken_ties(self) -> list[Message]:
        """A bare total tells nothing of the network, nor of the engine until that is tapped in."""
        ties = []
        for (one, first), (other, second) in combinations(self._read[:MAX_PLAYERS], 2):
            bare = [sheet for sheet in (first, second) if sheet.bare_total is not None]
            is_unknown = first.power == second.power or not all(sheet.power for sheet in bare)
            if bare and is_unknown and (total := rank_key(first).total) == rank_key(second).total:
                ties.append(GameMsg.TIE_UNBROKEN(one=one.name, other=other.name, total=total))
        return ties

    @cached_property
    def _read(self) -> list[tuple[Result, Sheet]]:
        return [(result, result.sheet) for result in self.standings if result.sheet]

    @property
    def open_questions(self) -> tuple[Message, ...]:
        """Why it has no winner, apart from its sheets' doubts and failures."""
        return (*self.facts.waits_for, *self._unbroken_ties)

    @cached_property
    def remaining_warnings(self) -> tuple[Message, ...]:
        """What looks wrong, and keeps nobody from winning."""
        return (*self.facts.warnings, *self._inconsistencies())

    @property
    def warning_messages(self) -> tuple[Message, ...]:
        return (*self.open_questions, *self.remaining_warnings)

    @property
    @in_own_language
    def warnings(self) -> tuple[str, ...]:
        return tuple(map(str, self.warning_messages))

    def _inconsistencies(self) -> Iterator[Message]:
        if len(self.standings) > MAX_PLAYERS:
            yield GameMsg.TOO_MANY_SHEETS(count=len(self.standings))
        drawn = [sheet for _, sheet in self._read if sheet.bare_total is None]
        if len({sheet.map.regions for sheet in drawn}) > 1:
            yield GameMsg.MAPS_DIFFER
        elif len({sheet.barriers for sheet in drawn}) > 1:
            yield GameMsg.BARRIERS_DIFFER
        for (one, one_sheet), (other, other_sheet) in combinations(self._read[:MAX_COMPARED], 2):
            # Sheets whose ink was compared are not judged by their marks.
            pair = frozenset((one.origin, other.origin))
            if have_same_marks(one_sheet, other_sheet) and pair not in self.facts.compared:
                yield GameMsg.SAME_MARKS(one=one.name, other=other.name)
        names = [sheet.player for _, sheet in self._read if sheet.player and not self.table]  # a league asks
        spelt = {name_key(name): name for name in reversed(names)}
        for key, count in Counter(map(name_key, names)).items():
            if count > 1:
                yield GameMsg.NAME_TWICE(count=count, name=spelt[key])

    @property
    def tie_breaks(self) -> list[str]:
        """Only those that decide a place in a game; more than five sheets are no game."""
        ranked = [(result.name, rank_key(sheet)) for result, sheet in self._read]
        if len(ranked) > MAX_PLAYERS or self._unbroken_ties:
            return []
        found = []
        for (ahead, first), (behind, second) in pairwise(ranked):
            if first.total == second.total and first != second:
                tie = GameMsg.TIE_BY_NETWORK(more=first.network, less=second.network)
                if first.power != second.power:
                    tie = GameMsg.TIE_BY_ENGINE(more=first.power, less=second.power)
                found.append(str(tie(ahead=ahead, behind=behind, total=first.total)))
        return found

    @property
    def full_ties(self) -> list[str]:
        """The places that no tie-break decides."""
        places: dict[RankKey, list[Text]] = defaultdict(list)
        for result, sheet in self._read if len(self._read) <= MAX_PLAYERS and not self._unbroken_ties else ():
            places[rank_key(sheet)].append(result.name)
        shared = ((key, names) for key, names in places.items() if len(names) > 1)
        return [str(GameMsg.TIE_SHARED(names=names, total=key.total)) for key, names in shared]

    @property
    def winner_is_sure(self) -> bool:
        """Whether no way of settling its doubts could change who comes first."""
        if not self.provisional:
            return True
        totals = [result.total_range for result in self.standings if result.total_range]
        is_known = all(doubt.is_bounded for result in self.standings for doubt in result.doubts)
        if self.open_questions or len(totals) < len(self.standings) or not is_known:
            return False
        places = [place for result in self.standings for doubt in result.doubts for place in doubt.places]
        ties_hold = not any(isinstance(place, Engine) for place in places)
        leader, *others = totals
        return all(
            other.highest < leader.lowest or (ties_hold and not other.width + leader.width) for other in others
        )

    @property
    def remarks(self) -> list[str]:
        """What to say under its standings."""
        is_reassuring = self.provisional and len(self.standings) > 1 and self.winner_is_sure
        return self.tie_breaks + self.full_ties + [str(GameMsg.WINNER_IS_SURE)] * is_reassuring

    @property
    def plays(self) -> list[Play]:
        """One for each named sheet, to be added up over games."""
        provisional, sharing = self.provisional, Counter(result.rank for result in self.standings)
        return [
            Play(
                r.player,
                r.score,
                r.rank,
                place_points(r.rank, sharing[r.rank]),
                r.source,
                r.sheet.bare_total is None,
                provisional,
            )
            for r in self.results
            if r.is_player and r.player and r.sheet and r.score and r.rank
        ]

    def to_data(self) -> dict[str, Any]:
        from steamrollers.render.json_data import game_data

        return game_data(self)
