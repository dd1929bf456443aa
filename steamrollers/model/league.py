"""Games whose players are placed together: one event's, or all those that belong to none."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from steamrollers.i18n import Message, Text, truncated
from steamrollers.messages import GameMsg
from steamrollers.model.attendance import Attendance, Plan, table_of
from steamrollers.model.game import Game, Seat, Stray
from steamrollers.model.result import Result
from steamrollers.model.season import Aliases
from steamrollers.scorer.standings import (
    RANK_BY,
    Play,
    PlayerStanding,
    name_key,
    player_standings,
    similar_names,
)
from steamrollers.templates.ticket import EventKey, TableKey

MAX_LISTED = 12  # names or numbers in one warning


class Fixture(NamedTuple):
    """A table in a round, whether or not it has played."""

    round: int
    table: int
    game: Game | None
    missing: Sequence[Seat]
    absent: Sequence[Seat]


def event_titles(events: Iterable[EventKey]) -> dict[EventKey, str]:
    """An event's id is shown only where another has its name."""
    keys = dict.fromkeys(events)
    uses = Counter(key.name for key in keys)
    return {key: key.name if key.name and uses[key.name] == 1 else key.label.strip() for key in keys}


def game_title(event_title: str, table: TableKey) -> Message:
    return GameMsg.TABLE_TITLE(event=event_title, round=table.round, table=table.table)


def _rivals_at(game: Game, attendance: Attendance) -> list[list[tuple[TableKey, Result]]]:
    """For each of its players who has several sheets in the round, those sheets and their tables."""
    found = [attendance.rivals(table_of(game)[0], result) for result in game.standings if result.sheet]
    distinct = {id(rivals[0]): rivals for rivals in found if rivals}.values()
    return [[(attendance.table_keys[result.game_title], result) for result in rivals] for rivals in distinct]


def _checked(game: Game, attendance: Attendance) -> Game:
    """A table's game, with what the rest of its round says about it."""
    table = round_number, _ = table_of(game)
    missing, waits_for, warnings = attendance.missing(table), list[Message](), list[Message]()
    for seat, player in missing if game.standings else ():
        waits_for.append((GameMsg.SHEET_MISSING if player else GameMsg.SEAT_MISSING)(player=player, seat=seat))
    for rivals in _rivals_at(game, attendance):
        tables = sorted({at.table for at, _ in rivals})
        is_reprinted = len(tables) == 1 and all(result.ticket for _, result in rivals)
        question = GameMsg.SEAT_TWICE if is_reprinted else GameMsg.PLAYER_TWICE(tables=tables)
        waits_for.append(question(name=rivals[0][1].name))
    spares = (result for result in game.standings if result.sheet and not (result.ticket or result.player))
    waits_for += [GameMsg.NAMELESS_SPARE(name=result.name) for result in spares]
    for stray in attendance.strays(table):
        at = [GameMsg.TABLE(round=n, table=number) for n, number in filter(None, (stray.table, stray.other))]
        waits_for.append((GameMsg.WHICH_TABLE if stray.other else GameMsg.NO_SEAT)(name=stray.name, tables=at))
    for result in (
        result for result in game.results if result.unused and result.ticket and not result.duplicate_of
    ):
        if not any(other.is_player for other in attendance.sheets_of(table, Seat(0, result.player))):
            warnings.append(GameMsg.UNUSED_SHEET(name=result.name))
    has_other_seats = len(attendance.tables(round_number)) > 1 or round_number in attendance.plan.reseated
    if len(game.standings) == 1 and not missing and has_other_seats:
        warnings.append(GameMsg.ALONE(name=game.standings[0].name))
    facts = game.facts.waiting_for(*waits_for)._replace(
        warnings=(*game.facts.warnings, *(warnings if attendance.has_begun(round_number) else ())),
        missing=tuple(missing),
    )
    return replace(game, facts=facts)


@dataclass(frozen=True, repr=False)
class League:
    event: EventKey | None
    title: Text
    all_games: tuple[Game, ...]  # with the tables that have no sheet, but of which something is known
    attendance: Attendance = field(default_factory=lambda: Attendance((), Plan()))
    rank_by: str = RANK_BY[0]
    aliases: Aliases = field(default_factory=Aliases)  # a tournament keeps the names on its tickets

    @classmethod
    def of_event(
        cls, event: EventKey, title: str, games: Iterable[Game], plan: Plan, rank_by: str | None
    ) -> "League":
        in_order = sorted(games, key=table_of)
        attendance = Attendance(in_order, plan)
        checked = tuple(_checked(game, attendance) for game in in_order)
        return cls(event, title, checked, attendance, rank_by or plan.rank_by)

    @cached_property
    def games(self) -> tuple[Game, ...]:
        return tuple(game for game in self.all_games if game.results)

    def game_at(self, round_number: int, table: int) -> Game | None:
        return next((game for game in self.all_games if table_of(game) == (round_number, table)), None)

    def rivals_at(self, table: TableKey) -> list[list[tuple[TableKey, Result]]]:
        return _rivals_at(self.attendance.games[table[1:]], self.attendance)

    def strays_at(self, table: TableKey) -> list[Stray]:
        return self.attendance.strays(table[1:])

    @property
    def next_round(self) -> int:
        """The one after the last that has begun."""
        return max(self._incomplete, default=0) + 1

    @property
    def lacks_sheets(self) -> bool:
        return any(self._incomplete.values())

    @cached_property
    def plays(self) -> list[list[Play]]:
        """Those that count, for each of its games. In a round of an event, only a player's best sheet does."""
        each = [game.plays for game in self.games]
        if not self.event:
            return each
        best: dict[tuple[str, int], Play] = {}
        for game, plays in zip(self.games, each, strict=True):
            for play in plays:
                key = name_key(play.player), table_of(game)[0]
                best[key] = max(best.get(key, play), play, key=lambda play: play.score.total)
        counted = set(map(id, best.values()))
        return [
            [
                play._replace(is_awaited=name_key(play.player) in self._awaited)
                for play in plays
                if id(play) in counted
            ]
            for plays in each
        ]

    @cached_property
    def players(self) -> list[PlayerStanding]:
        rows = player_standings(
            (play for plays in self.plays for play in self.aliases.merged(plays)), self.rank_by
        )
        if not self.event:
            return rows
        games, rounds = zip(self.games, self.plays, strict=True), range(1, self.attendance.rounds + 1)
        totals = {
            (name_key(p.player), table_of(game)[0]): p.score.total for game, plays in games for p in plays
        }
        return [
            replace(row, rounds=tuple(totals.get((name_key(row.player), n)) for n in rounds), event=self.event)
            for row in rows
        ]

    @cached_property
    def schedule(self) -> list[Fixture]:
        attendance, games = self.attendance, {table_of(game): game for game in self.all_games if game.table}
        tables = (table for n in range(1, attendance.rounds + 1) for table in attendance.tables(n))
        return [Fixture(*at, games.get(at), attendance.missing(at), attendance.absent(at)) for at in tables]

    @cached_property
    def _incomplete(self) -> dict[int, list[Fixture]]:
        """For each round that has begun, the tables that lack a sheet."""
        rounds: dict[int, list[Fixture]] = {
            n: [] for n in range(1, self.attendance.rounds + 1) if self.attendance.has_begun(n)
        }
        for fixture in (fixture for fixture in self.schedule if fixture.missing and fixture.round in rounds):
            rounds[fixture.round].append(fixture)
        return rounds

    def _lacking(self, fixtures: Sequence[Fixture]) -> list[str]:
        """Whose sheets those tables lack. Where a seat's name is unknown, whose it may be."""
        names = [seat.player for fixture in fixtures for seat in fixture.missing]
        return [*filter(None, names), *([] if all(names) else self.attendance.unplaced(fixtures[0].round))]

    @cached_property
    def _awaited(self) -> set[str]:
        lacking = (self._lacking(fixtures) for fixtures in self._incomplete.values())
        return {name_key(name) for names in (*lacking, *self._renamed) for name in names}

    @cached_property
    def gaps(self) -> list[Message]:
        """Whole tables and rounds that no sheet has come from."""
        removed = (fixture for fixture in self.schedule if fixture.game and fixture.game.facts.is_removed)
        found = [GameMsg.TABLE_REMOVED(round=at.round, table=at.table) for at in removed if at.missing]
        for number, fixtures in self._incomplete.items():
            silent = [at for at in fixtures if not self.attendance.has_played((number, at.table))]
            if tables := [fixture.table for fixture in silent]:
                listed = truncated(tables, MAX_LISTED)
                found.append(GameMsg.TABLES_MISSING(round=number, tables=listed, count=len(tables)))
            unnamed = [at._replace(missing=[s for s in at.missing if not s.player]) for at in fixtures]
            if players := [*dict.fromkeys([*self._lacking(silent), *self._lacking(unnamed)])]:
                listed = truncated(players, MAX_LISTED)
                found.append(GameMsg.PLAYERS_MISSING(round=number, names=listed, count=len(players)))
        if to_come := [n for n in range(1, self.attendance.rounds + 1) if self.attendance.is_to_come(n)]:
            found.append(GameMsg.ROUNDS_TO_COME(rounds=truncated(to_come, MAX_LISTED), count=len(to_come)))
        return found

    @property
    def provisional(self) -> bool:
        return bool(self.gaps or self._renamed) or any(game.provisional for game in self.games)

    @cached_property
    def warnings(self) -> list[Message]:
        """Warnings about the whole league; each game has its own."""
        renamed = (GameMsg.RENAMED(names=truncated(names, MAX_LISTED)) for names in self._renamed)
        return [*self.gaps, *renamed, *self._similar_names()]

    @cached_property
    def _entrants(self) -> dict[int, dict[str, str]]:
        """The names on the tickets of each place on the roster, by their keys."""
        holders: dict[int, dict[str, str]] = defaultdict(dict)
        for result in (result for game in self.games for result in game.standings):
            if result.player and result.ticket and (entrant := result.ticket.entrant_at(result.ticket.seat)):
                holders[entrant].setdefault(name_key(result.player), result.player)
        return holders

    @cached_property
    def _renamed(self) -> list[list[str]]:
        """Names that share one player's tickets, unless the organiser has listed them as several players."""
        plan = self.attendance.plan
        shared = (names for names in self._entrants.values() if not names.keys() <= plan.names.keys())
        return [
            sorted(names.values()) for names in shared if len(names.keys() - map(name_key, plan.joined)) > 1
        ]

    def _similar_names(self) -> Iterator[Message]:
        """Warns of names that may be one player's. Not if both played at once, or both are on the roster."""
        occasions: dict[str, set[object]] = defaultdict(set)
        for game in self.games:
            for result in game.standings:
                occasions[self.aliases.key_of(result.player or "")].add(
                    game.table.round if game.table else game.title
                )
        entered = {*self.attendance.plan.names, *(key for names in self._entrants.values() for key in names)}
        for pair in similar_names(row.player for row in self.players):
            one, other = map(name_key, pair)
            if occasions[one].isdisjoint(occasions[other]) and not {one, other} <= entered:
                yield GameMsg.SIMILAR_NAMES(one=pair[0], other=pair[1])


def leagues_of(
    games: Iterable[Game], plans: Mapping[EventKey, Plan], aliases: Aliases, rank_by: str | None
) -> tuple[League, ...]:
    """One league of the games without a ticket, and then one for each event. `rank_by` overrides the plans'."""
    others, events = list[Game](), defaultdict[EventKey, list[Game]](list)
    for game in games:
        (events[game.table.event] if game.table else others).append(game)
    titles = event_titles(sorted({*events, *plans}))
    others_title = GameMsg.OTHER_GAMES if events else GameMsg.ALL_GAMES
    unticketed = League(None, others_title, tuple(others), rank_by=rank_by or RANK_BY[0], aliases=aliases)
    return (
        *([unticketed] if others else []),
        *(
            League.of_event(key, title, events[key], plans.get(key, Plan()), rank_by)
            for key, title in titles.items()
        ),
    )
