"""Read an uploaded photo into a game."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from werkzeug.datastructures import FileStorage

from scanner.kinds import SHEET_FILE, kind_of_file
from steamrollers.batch import read_photos, read_sheet_file
from steamrollers.readers import Readers
from steamrollers.web.corrections import Edit
from steamrollers.web.store import StoredGame
from templates.errors import SteamrollersError


def receive(
    upload: FileStorage, game: StoredGame, readers: Readers, replaces: str | None
) -> tuple[list[str], list[Edit]]:
    """The new sheets' ids, and the edits that would undo this.

    A photo with nothing readable changes nothing, and raises. One unreadable sheet among good ones is kept as
    failed, so that no player is left out.
    """
    with TemporaryDirectory(prefix="steamrollers-") as name:
        spool = Path(name)
        upload.save(path := spool / "upload")
        if kind_of_file(path) == SHEET_FILE:
            sheets = [read_sheet_file(path)]
        else:
            sheets = [
                found for pages in read_photos(readers, [path], spool) for page in pages for found in page
            ]
        if all(isinstance(found.outcome, str) for found in sheets):
            raise SteamrollersError(sheets[0].outcome)
        if replaces and len(sheets) > 1:
            raise SteamrollersError(
                f"This photo shows {len(sheets)} sheets. Retake it with only this player's in view."
            )
        with game.lock:
            if replaces and not isinstance(sheet := sheets[0].outcome, str):
                sheets[0] = sheets[0]._replace(
                    outcome=replace(sheet, player=game.entry(replaces).result.player)
                )
            added = [game.add(found) for found in sheets]
            undo = game.apply([{"op": "remove", "sheet": replaces}] if replaces else [])
    return added, undo + [{"op": "remove", "sheet": sheet_id} for sheet_id in added]
