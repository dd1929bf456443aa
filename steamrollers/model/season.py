"""Players over many games: which spellings are one person, and each person's record."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from steamrollers.files.names import short_hash
from steamrollers.i18n import Text
from steamrollers.scorer.standings import RANK_BY, Play, PlayerStanding, name_key, player_standings

SCORE_PARTS = ("deliveries", "network", "engine", "cards")


def player_id(name: str) -> str:
    return short_hash(ascii(name_key(name)))


class Aliases:
    """Spellings that were merged into other names. The sheets keep them, so a merge can always be undone."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._merges = {name_key(spelling): (spelling, name) for spelling, name in sorted(pairs)}

    def name_for(self, spelling: str) -> str:
        chain = {name_key(spelling): spelling}
        while merge := self._merges.get(name_key(spelling)):
            if name_key(merge[1]) == name_key(spelling):  # only its letter case was changed
                return merge[1]
            if name_key(spelling := merge[1]) in chain:  # two copies of the games were merged opposite ways
                circle = [*chain][[*chain].index(name_key(spelling)) :]
                return self._merges[min(circle)][0]
            chain[name_key(spelling)] = spelling
        return spelling

    def key_of(self, spelling: str) -> str:
        return name_key(self.name_for(spelling))

    def spellings_of(self, key: str) -> list[str]:
        return [spelling for own, (spelling, _) in self._merges.items() if own != key == self.key_of(spelling)]

    def merged(self, plays: Sequence[Play], company: Sequence[Play] = ()) -> Sequence[Play]:
        """Two spellings that meet in these plays, or in their tournament's `company`, are two people there."""
        if self._merges.keys().isdisjoint(name_key(play.player) for play in plays):
            return plays
        uses = Counter(map(self.key_of, {name_key(play.player) for play in (*plays, *company)}))
        return [
            p._replace(player=self.name_for(p.player)) if uses[self.key_of(p.player)] == 1 else p for p in plays
        ]


class PlayedGame(NamedTuple):
    id: str
    title: Text
    played: datetime
    plays: Sequence[Play]
    occasion: str  # the id of its tournament, or else its own


class Outing(NamedTuple):
    """One player's game."""

    number: int  # in its season, from 0
    game: PlayedGame
    play: Play


@dataclass
class HeadToHead:
    """How often one player was placed ahead of another at their table, level, and behind."""

    opponent: str
    ahead: int = 0
    level: int = 0
    behind: int = 0
    provisional: bool = False

    @property
    def games(self) -> int:
        return self.ahead + self.level + self.behind


class MeanParts(NamedTuple):
    points: dict[str, float]  # by SCORE_PARTS
    provisional: bool


@dataclass(frozen=True)
class Career:
    """One player's games in a season, the oldest first. Of equal records, the first stands."""

    outings: Sequence[Outing]

    @property
    def name(self) -> str:
        return self.outings[0].play.player

    @cached_property
    def standing(self) -> PlayerStanding:
        return player_standings(outing.play for outing in self.outings)[0]

    @property
    def provisional(self) -> list[Outing]:
        return [outing for outing in self.outings if outing.play.provisional]

    @cached_property
    def occasions(self) -> set[str]:
        return {outing.game.occasion for outing in self.outings}

    @cached_property
    def best(self) -> Outing:
        return max(self.outings, key=lambda outing: outing.play.score.total)

    @cached_property
    def best_network(self) -> Outing | None:
        """By its points, and then by the total."""
        drawn = (outing for outing in self.outings if outing.play.score.network)
        return max(drawn, key=lambda outing: (outing.play.score.network, outing.play.score.total), default=None)

    def best_before(self, number: int) -> Outing | None:
        return Career(earlier).best if (earlier := [o for o in self.outings if o.number < number]) else None

    @cached_property
    def mean_parts(self) -> MeanParts | None:
        if not (plays := [outing.play for outing in self.outings if outing.play.has_parts]):
            return None
        means = {part: fmean([getattr(play.score, part) for play in plays]) for part in SCORE_PARTS}
        return MeanParts(means, any(play.provisional for play in plays))

    @cached_property
    def head_to_head(self) -> dict[str, HeadToHead]:
        """By the opponents' keys, the most frequent first."""
        found: dict[str, HeadToHead] = {}
        for _, game, own in self.outings:
            for other in game.plays:
                if not (record := found.get(key := name_key(other.player))):
                    record = found[key] = HeadToHead(other.player)
                record.ahead += own.rank < other.rank
                record.level += own.rank == other.rank
                record.behind += own.rank > other.rank
                record.provisional |= own.provisional
        del found[name_key(self.name)]
        return dict(sorted(found.items(), key=lambda item: (-item[1].games, item[0])))


class PersonalBest(NamedTuple):
    play: Play
    before: Play


class Season:
    """Games, the oldest first, with each person under one name."""

    def __init__(self, games: Sequence[PlayedGame], aliases: Aliases) -> None:
        self.games, self.aliases = games, aliases
        self._standings: dict[str, list[PlayerStanding]] = {}

    @classmethod
    def of(cls, games: Iterable[PlayedGame], aliases: Aliases) -> "Season":
        played, company = [game for game in games if game.plays], defaultdict[str, list[Play]](list)
        for game in played:
            company[game.occasion] += game.plays
        return cls([g._replace(plays=aliases.merged(g.plays, company[g.occasion])) for g in played], aliases)

    def between(self, first: date | None, last: date | None) -> "Season":
        """Both days count."""
        if not (first or last):
            return self
        first, last = first or date.min, last or date.max
        return Season([game for game in self.games if first <= game.played.date() <= last], self.aliases)

    def standings(self, rank_by: str = RANK_BY[0]) -> list[PlayerStanding]:
        if rank_by not in self._standings:
            self._standings[rank_by] = player_standings((p for game in self.games for p in game.plays), rank_by)
        return self._standings[rank_by]

    @cached_property
    def careers(self) -> dict[str, Career]:
        """By the players' keys, the one who played last first."""
        outings = defaultdict(list)
        for number, game in enumerate(self.games):
            for play in game.plays:
                outings[name_key(play.player)].append(Outing(number, game, play))
        return {key: Career(own) for key, own in sorted(outings.items(), key=lambda item: -item[1][-1].number)}

    def personal_bests(self, game_id: str) -> list[PersonalBest]:
        """Those who scored more in that game than in any before it. A first game sets no record."""
        return [
            PersonalBest(play, before.play)
            for number, game in enumerate(self.games)
            if game.id == game_id
            for play in game.plays
            if (before := self.careers[name_key(play.player)].best_before(number))
            and play.score.total > before.play.score.total
        ]

    def meeting(self, one: str, other: str) -> PlayedGame | None:
        """Given two players' keys: the first one's latest game of an occasion that both took part in."""
        theirs = self.careers[other].occasions
        return next((o.game for o in reversed(self.careers[one].outings) if o.game.occasion in theirs), None)
