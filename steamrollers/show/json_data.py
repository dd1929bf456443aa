"""Results as the JSON that other programs rely on. Keys may be added, but never changed."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from steamrollers.scorer.sheet_file import sheet_to_data
from steamrollers.scorer.standings import PlacedPlayer

if TYPE_CHECKING:
    from steamrollers.leagues import League
    from steamrollers.results import Game, Result, Results


def of_result(result: "Result") -> dict[str, Any]:
    return {
        "source": result.source,
        "game": result.game,
        "status": result.status,
        "error": result.error,
        "sheet": sheet_to_data(result.sheet) if result.sheet else None,
        "doubts": [doubt.to_data() for doubt in result.doubts],
        "score": asdict(result.score) if result.score else None,
        "rank": result.rank,
        "number": result.number,
        "page": result.page,
        "total_range": list(result.total_range) if result.total_range else None,
        "duplicate_of": result.duplicate_of and result.duplicate_of._asdict(),
        "unused": result.unused,
        "notes": list(result.notes),
    }


def of_game(game: "Game") -> dict[str, Any]:
    return {
        "game": game.name,
        "provisional": game.provisional,
        "warnings": list(game.warnings),
        "winner_is_sure": game.winner_is_sure,
        "missing": [{"seat": seat.number, "player": seat.player} for seat in game.facts.missing],
    }


def of_player(row: PlacedPlayer) -> dict[str, Any]:
    event, event_id = row.event or (None, None)
    return row._asdict() | {
        "place": row.place,
        "rounds": list(row.rounds),
        "event": event,
        "event_id": event_id,
    }


def of_event(league: "League") -> dict[str, Any]:
    event, event_id = league.event or (None, None)
    return {
        "event": event,
        "event_id": event_id,
        "rounds": league.roll.rounds,
        "provisional": league.provisional,
        "warnings": league.warnings,
    }


def of_results(results: "Results") -> dict[str, Any]:
    return {
        "format": 1,
        "results": [of_result(result) for result in results],
        "games": [of_game(game) for game in results.games],
        "players": [of_player(row) for row in results.players],
        "skipped": [skipped._asdict() for skipped in results.skipped],
        "events": [of_event(league) for league in results.leagues if league.event],
        "warnings": results.warnings,
    }
