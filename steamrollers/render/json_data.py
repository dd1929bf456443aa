"""Results, routes and page layouts as JSON for other programs. Keys may be added, but never changed."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from steamrollers.model.game import Game
from steamrollers.model.league import League
from steamrollers.model.result import Result
from steamrollers.model.results import Results
from steamrollers.scorer.routes import Route
from steamrollers.scorer.sheet import Sheet, sheet_to_data
from steamrollers.scorer.standings import PlayerStanding
from steamrollers.sheets.pad import Pad, PlannedGame, Slot, landscape

SEASON_KEYS = ("player", "games", "wins", "total", "best", "mean", "place_points", "place", "provisional")


def result_data(result: Result) -> dict[str, Any]:
    return {
        "source": result.source,
        "game": result.game,
        "status": result.status,
        "error": result.error,
        "sheet": sheet_to_data(result.sheet) if result.sheet else None,
        "doubts": [doubt.to_data() for doubt in result.doubts],
        "score": asdict(result.score) if result.score else None,
        "written": result.written and dict(result.written),
        "rank": result.rank,
        "number": result.number,
        "page": result.page,
        "total_range": list(result.total_range) if result.total_range else None,
        "duplicate_of": result.duplicate_of and result.duplicate_of._asdict(),
        "unused": result.unused,
        "notes": list(result.notes),
    }


def game_data(game: Game) -> dict[str, Any]:
    return {
        "game": game.name,
        "date": game.date,
        "provisional": game.provisional,
        "warnings": list(game.warnings),
        "winner_is_sure": game.winner_is_sure,
        "missing": [{"seat": seat.number, "player": seat.player} for seat in game.facts.missing],
    }


def _player_data(row: PlayerStanding) -> dict[str, Any]:
    event, event_id = row.event or (None, None)
    return asdict(row) | {"rounds": list(row.rounds), "event": event, "event_id": event_id, "mean": row.mean}


def _event_data(league: League) -> dict[str, Any]:
    event, event_id = league.event or (None, None)
    return {
        "event": event,
        "event_id": event_id,
        "rounds": league.attendance.rounds,
        "rank_by": league.rank_by,
        "provisional": league.provisional,
        "warnings": list(map(str, league.warnings)),
    }


def results_data(results: Results) -> dict[str, Any]:
    return {
        "format": 1,
        "results": [result_data(result) for result in results],
        "games": [game_data(game) for game in results.games],
        "players": [_player_data(row) for row in results.players],
        "season": [{key: getattr(row, key) for key in SEASON_KEYS} for row in results.season],
        "skipped": [{"source": file.source, "why": file.why, "page": file.page} for file in results.skipped],
        "events": [_event_data(league) for league in results.leagues if league.event],
        "warnings": results.warnings,
    }


def layout_data(pad: Pad, other_pages: int, has_aid: bool = False) -> dict[str, object]:
    pages = [*pad.pages, *[()] * other_pages]
    listed = [{"size": pad.size, "sheets": [_sheet_data(*placed) for placed in page]} for page in pages]
    return {"format": 1, "pages": listed + [{"size": landscape(pad.size), "sheets": []}] * has_aid}


def _sheet_data(slot: Slot, game: PlannedGame) -> dict[str, object]:
    def mm(values: tuple[float, ...]) -> list[float]:
        return [round(value, 3) for value in values]

    design = game.design
    frame, layout, blank = design.frame, design.layout, design.blank
    board = blank.map
    return {
        "rect": mm(slot.rect),
        "game": game.number,
        "blank": sheet_to_data(Sheet(board, blank.barriers, player=design.player, ticket=design.ticket)),
        "hex_radius": round(layout.radius * slot.scale, 3),
        "hexes": {
            str(at): {"centre": mm(slot.point(centre)), "region": board.region_of[at], "kind": board.kind(at)}
            for at, centre in layout.centres.items()
        },
        "boxes": {name: [mm(slot.area(box)) for box in boxes] for name, boxes in frame.boxes.items()},
        "name": mm(slot.area(frame.name)),
        "notes": mm(slot.area(frame.notes)),
        "sums": {name: mm(slot.area(field)) for name, field in frame.sums.items()},
    }


def routes_data(found: Sequence[Route]) -> dict[str, object]:
    return {
        "format": 1,
        "routes": [{"to": r.to, "cities": r.cities, "towns": r.towns, "distance": r.distance} for r in found],
    }
