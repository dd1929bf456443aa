"""The players of all saved games, and merging two spellings. A merge is a note in the games concerned."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from steamrollers.exceptions import ConflictError, NotFoundError
from steamrollers.files.names import short_hash, shown_name
from steamrollers.messages import SeasonMsg
from steamrollers.model.season import Aliases, PlayedGame, Season, player_id
from steamrollers.store.catalogue import Listing, Store
from steamrollers.store.events import SavedEvent, saved_events
from steamrollers.store.transaction import Transaction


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
        event.game_ids[game.table]: (plays, event.id)
        for event in events
        for game, plays in zip(event.league.games, event.league.plays, strict=True)
    }
    for game in reversed(listing.games):
        plays, occasion = at_tables.get(game.id, ((), "")) if game.table else (game.plays, game.id)
        yield PlayedGame(game.id, game.title, game.played, plays, occasion)


def player_key(season: Season, wanted_id: str) -> str:
    """A spelling that has been merged leads to its player."""
    merged = ((spelling, key) for key in season.careers for spelling in season.aliases.spellings_of(key))
    for spelling, key in chain(zip(season.careers, season.careers, strict=True), merged):
        if player_id(spelling) == wanted_id:
            return key
    raise NotFoundError(SeasonMsg.PLAYER_GONE)


def merge_player(store: Store, gone_id: str, name: str) -> str:
    """That player now counts under `name`, which may be another player's or a new one. Gives it as kept."""
    with store.changing() as games:
        store.rescan()
        listing, _, season = saved_season(store)
        key, into = player_key(season, gone_id), season.aliases.key_of(name)
        gone = season.careers[key]
        if into != key and into in season.careers:
            name = season.careers[into].name
            if shared := season.meeting(key, into):
                raise ConflictError(
                    SeasonMsg.SAT_TOGETHER(one=gone.name, other=name, game=shown_name(shared.title))
                )
        # A name that is taken up again must not lead back to the one that is given up.
        merges = {gone.name: name} | ({name: name} if into == key else {})
        _forget(games, listing, set(map(player_id, merges)))
        for outing in gone.outings:
            game = games.open(listing.by_id[outing.game.id].folder)
            game.note(aliases=game.notes.aliases | merges)
    return name


def unmerge_player(store: Store, spelling_id: str) -> None:
    with store.changing() as games:
        store.rescan()
        _forget(games, store.listing(), {spelling_id})


def _forget(games: Transaction, listing: Listing, spelling_ids: Collection[str]) -> None:
    for summary in listing.games:
        kept = {spelling: name for spelling, name in summary.aliases if player_id(spelling) not in spelling_ids}
        if len(kept) < len(summary.aliases):
            games.open(summary.folder).note(aliases=kept)
