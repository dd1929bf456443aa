"""A saved sheet: its file, and the picture that is kept beside it. Nothing else writes either."""

import os.path
from pathlib import Path

from steamrollers.scanner.reading import Reading
from steamrollers.scorer.sheet import Failure, Outcome, Sheet
from steamrollers.scorer.sheet_file import outcome_bytes, parse_outcome
from steamrollers.store.files import HIDDEN_FOLDER, write_file
from steamrollers.templates.errors import SteamrollersError
from steamrollers.templates.text_file import read_small


def picture_beside(sheet_file: Path) -> Path:
    return sheet_file.parent / HIDDEN_FOLDER / f"{sheet_file.stem}.jpg"


def load_outcome(path: Path) -> Outcome:
    try:
        return parse_outcome(read_small(path))
    except SteamrollersError as error:
        return Failure(str(error))


def load_reading(path: Path) -> Reading:
    outcome, picture = load_outcome(path), picture_beside(path)
    if not os.path.isfile(picture):  # noqa: PTH113 (Path.is_file can raise)
        return Reading(outcome)
    from steamrollers.templates.format1 import Format1

    return Reading(outcome, Format1(outcome.blank) if isinstance(outcome, Sheet) else None, picture.absolute())


def save_reading(path: Path, reading: Reading) -> None:
    if reading.jpeg:
        write_file(picture_beside(path), reading.jpeg.read_bytes())
    else:
        picture_beside(path).unlink(missing_ok=True)  # of an earlier sheet of this name
    save_outcome(path, reading.outcome)


def save_outcome(path: Path, outcome: Outcome) -> None:
    write_file(path, outcome_bytes(outcome))


def delete_reading(path: Path) -> None:
    path.unlink(missing_ok=True)
    picture_beside(path).unlink(missing_ok=True)
