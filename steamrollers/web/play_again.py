"""What a game takes over from those before it: the players' names, and the pad to print."""

from datetime import datetime, timedelta

from steamrollers.model.season import Season
from steamrollers.scorer.standings import MAX_PLAYERS, name_key
from steamrollers.store.catalogue import Store
from steamrollers.store.custom_maps import CustomMaps
from steamrollers.store.saved_game import SavedGame
from steamrollers.templates.map_file import BUILT_IN_MAPS

AN_EVENING = timedelta(hours=6)
MAX_OFFERED_NAMES = 6


def start_again(store: Store, before: SavedGame) -> str:
    """Gives the new game's id. Every phone that asks gets the same game, until that has a winner."""
    store.rescan()
    later = [game for game in store.listing().games if game.follows == before.id]
    for game in later:
        if not (game.is_removed or game.is_decided) and game.played > datetime.now() - AN_EVENING:
            return game.id
    players = min(before.notes.players or len(before.standings), MAX_PLAYERS)
    return store.start("", players, f"{before.id} {len(later)}", follows=before.id).id


def earlier_game(store: Store, stored: SavedGame) -> SavedGame | None:
    follows = stored.notes.follows
    return store.game(follows) if follows in store.listing().by_id else None


def expected_names(stored: SavedGame, earlier: SavedGame | None, season: Season) -> list[str]:
    if stored.game.table:
        return [seat.player for seat in stored.game.facts.missing if seat.player]
    return [play.player for play in season.aliases.merged(earlier.game.plays)] if earlier else []


def offered_names(stored: SavedGame, expected: list[str], season: Season) -> list[str]:
    """For an unnamed sheet: those who are expected or played last, and have no sheet here yet."""
    here = {season.aliases.key_of(result.player) for result in stored.game.standings if result.player}
    recent = () if stored.game.table else (career.name for career in season.careers.values())
    names = {name_key(name): name for name in (*expected, *recent)}
    return [name for key, name in names.items() if key not in here][:MAX_OFFERED_NAMES]


def next_pad(earlier: SavedGame, players: int, maps: CustomMaps) -> dict[str, object]:
    """The pad form's options for the same map, and barriers of the same kind."""
    sheets = (result.sheet for result in earlier.game.standings)
    if not (sheet := next((sheet for sheet in sheets if sheet and sheet.bare_total is None), None)):
        return {"players": players}
    name, board = sheet.map.name, sheet.map
    if not board.built_in:
        own = ((each.id, each.draft.map) for each in maps.usable())
        name, board = next(
            (pair for pair in own if pair[1].regions == sheet.map.regions), (BUILT_IN_MAPS[0], board)
        )
    sets = {"easy": [frozenset()], **board.tables}
    level = min(sets, key=lambda level: min(abs(len(walls) - len(sheet.barriers)) for walls in sets[level]))
    is_fresh = level != "easy" and sheet.barriers not in sets[level]
    return {"players": players, "map": name, "difficulty": level} | ({"fresh": "on"} if is_fresh else {})
