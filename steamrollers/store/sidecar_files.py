"""For scoring a saved game's folder: the photos that its sheet files stand for, and its open questions."""

import os.path
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from steamrollers.batch.reading import InputSheet, is_photo
from steamrollers.files.folders import ListedFile
from steamrollers.files.names import HIDDEN_FOLDER, file_digest
from steamrollers.model.game import GameFacts
from steamrollers.store.contents import Contents
from steamrollers.store.saved_game import facts_of


def without_saved_photos(folder: Path, files: list[ListedFile]) -> list[ListedFile]:
    """Leaves out photos whose saved sheet files are in the folder, since those hold the corrections.

    It is read again if they have been deleted, or if it only failed.
    """
    saved = Contents.load(folder)
    repeats = {r.photo for r in saved.fileless.values() if r.is_repeat and saved.has_paper(r)}
    left_out = set()
    for photo in (file.path for file in files if file.path.name not in saved.sheets):
        content = file_digest(photo)
        named = [sheet for sheet in saved.sheets.values() if sheet.record.source == photo.name]
        own = [sheet for sheet in saved.sheets.values() if content and sheet.record.photo == content]
        own += [sheet for sheet in named if not sheet.record.photo]  # the first release kept no digests
        if content in repeats or any(sheet.sheet or sheet.is_edited or sheet.is_removed for sheet in own):
            left_out.add(photo.name)
        else:
            left_out |= {sheet.name for sheet in named if sheet.record.failed and not sheet.is_edited}
    return [file for file in files if file.path.name not in left_out]


def saved_facts(game: Sequence[InputSheet]) -> GameFacts:
    """The open questions of a saved game, such as missing players, if all its sheets are being scored."""
    files = [sheet.input for sheet in game if not is_photo(sheet.input)]
    folder = files[0].folder if files else None
    if folder is None or not os.path.isdir(folder / HIDDEN_FOLDER):
        return GameFacts()

    with suppress(OSError):
        contents = Contents.load(folder)
        here = {Path(sheet.input.name).name for sheet in game if sheet.input.folder == folder}
        if {sheet.name for sheet in contents.counted} == here:
            return facts_of(contents)
    return GameFacts()
