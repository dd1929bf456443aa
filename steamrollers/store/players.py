"""The players of all saved games, and merging two spellings. A merge is a note in the games concerned."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from steamrollers.exceptions import ConflictError, NotFoundError
from steamrollers.files.names import short_hash, shown_name
from steamrollers.messages import SeasonMsg
from steamrollers.model.season import Aliases, PlayedGame, Season, player_id
from steamrollers.scorer.standings import name_key
from steamrollers.store.catalogue import Listing, Store
from steamrollers.store.events import SavedEvent, saved_events


class SavedSeason(NamedTuple):
    listing: Listing
    events: Sequence[SavedEvent]
    season: Season

    @property
    def version(self) -> str:
        """A tournament's plan is in no game, so the listing's version does not cover it."""
        return f"{self.listing.version}-{short_hash(ascii([event.record for event in self.events]))}"


_latest: dict[Path, SavedSeason] = {}  # by store


def saved_season(store: Store) -> SavedSeason:
    listing = store.listing()
    events, latest = saved_events(store.root, listing), _latest.get(store.root)
    if not (latest and latest.listing is listing and latest.events == events):
        aliases = Aliases(pair for game in listing.games for pair in game.aliases)
        latest = _latest[store.root] = SavedSeason(listing, events, Season.of(_games(listing, events), aliases))
    return latest


def _games(listing: Listing, events: Sequence[SavedEvent]) -> Iterator[PlayedGame]:
    """A table's plays are as its tournament has checked them."""
    at_tables = {
        event.game_ids[game.table]: plays
        for event in events
        for game, plays in zip(event.league.games, event.league.plays, strict=True)
    }
    for game in reversed(listing.games):
        yield PlayedGame(
            game.id, game.title, game.played, at_tables.get(game.id, ()) if game.table else game.plays
        )


def player_key(season: Season, wanted_id: str) -> str:
    """A spelling that has been merged leads to its player."""
    merged = ((spelling, key) for key in season.careers for spelling in season.aliases.spellings_of(key))
    for spelling, key in chain(zip(season.careers, season.careers, strict=True), merged):
        if player_id(spelling) == wanted_id:
            return key
    raise NotFoundError(SeasonMsg.PLAYER_GONE)


def merge_players(store: Store, spelling_id: str, into_id: str) -> str:
    """Gives the name that stays."""
    with store.changing() as games:
        store.rescan()
        listing, _, season = saved_season(store)
        gone, kept = (season.careers[player_key(season, each)] for each in (spelling_id, into_id))
        if gone is kept:
            return kept.name
        if shared := season.game_of_both(name_key(gone.name), name_key(kept.name)):
            raise ConflictError(
                SeasonMsg.SAT_TOGETHER(one=gone.name, other=kept.name, game=shown_name(shared.title))
            )
        for outing in gone.outings:
            game = games.open(listing.by_id[outing.game.id].folder)
            game.note(aliases=game.notes.aliases | {gone.name: kept.name})
    return kept.name


def unmerge_player(store: Store, spelling_id: str) -> None:
    with store.changing() as games:
        store.rescan()
        for summary in store.listing().games:
            kept = {spelling: name for spelling, name in summary.aliases if player_id(spelling) != spelling_id}
            if len(kept) < len(summary.aliases):
                games.open(summary.folder).note(aliases=kept)
