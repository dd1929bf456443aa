"""A folder that holds photos together with the sheet files that were saved from them."""

from pathlib import Path

from steamrollers.store.contents import Contents
from steamrollers.store.folders import ListedFile
from steamrollers.store.records import file_digest


def each_sheet_once(folder: Path, files: list[ListedFile]) -> list[ListedFile]:
    """A photo's sheet files stand for it, with their corrections.

    It is read again if they have been deleted, or if it only failed.
    """
    saved = Contents.load(folder)
    repeats = {
        record.photo for record in saved.fileless.values() if record.is_repeat and saved.has_paper(record)
    }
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
