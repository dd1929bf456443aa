"""Read an uploaded photo into a game."""

from dataclasses import replace
from typing import IO

from steamrollers.batch.executor import Executor
from steamrollers.batch.inputs import gather
from steamrollers.batch.run import read_inputs
from steamrollers.scorer.edits import Edit
from steamrollers.scorer.sheet import Failure, Sheet
from steamrollers.store.saved_game import StoredGame
from steamrollers.templates.errors import SteamrollersError


def receive(
    upload: IO[bytes], game: StoredGame, executor: Executor, replaces: str | None
) -> tuple[list[str], list[Edit]]:
    """The new sheets' ids, and the edits that would undo this.

    A photo with nothing readable changes nothing, and raises. One unreadable sheet among good ones is kept as
    failed, so that no player is left out.
    """
    readings = [sheet.reading for sheet in read_inputs(gather([upload]), executor)]
    first = readings[0].outcome
    if isinstance(first, Failure) and not any(isinstance(reading.outcome, Sheet) for reading in readings):
        raise SteamrollersError(first.why)
    if replaces and len(readings) > 1:
        raise SteamrollersError(
            f"This photo shows {len(readings)} sheets. Retake it with only this player's in view."
        )
    with game.lock:
        if replaces and isinstance(first, Sheet):
            readings = [replace(readings[0], outcome=replace(first, player=game.entry(replaces).result.player))]
        added = [game.add(reading) for reading in readings]
        undo = game.apply([{"op": "remove", "sheet": replaces}] if replaces else [])
    return added, undo + [{"op": "remove", "sheet": sheet_id} for sheet_id in added]
