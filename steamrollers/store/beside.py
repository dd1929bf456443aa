"""A folder that holds photos together with the sheet files that were saved from them."""

from pathlib import Path

from steamrollers.scanner.pictures.file_types import FileType
from steamrollers.store.files import real_path
from steamrollers.store.folders import ListedFile
from steamrollers.store.records import file_digest, load_ledger


def each_sheet_once(folder: Path, files: list[ListedFile]) -> list[ListedFile]:
    """A photo's sheet files stand for it, with their corrections. One that only failed is tried again."""
    photos = [file.path for file in files if file.file_type is not FileType.SHEET_FILE]
    ledger = load_ledger(folder) if photos else None
    if not (ledger and ledger.files):
        return files
    left_out = set()
    is_own_origin = ledger.origin == str(real_path(folder))
    for photo in photos:
        content = file_digest(photo)
        named = {name: record for name, record in ledger.files.items() if record.source == photo.name}
        # The first release kept no digests of photos.
        saved = [record for record in ledger.files.values() if content and record.photo == content]
        saved += [record for record in named.values() if is_own_origin and not record.photo]
        untouched = {name for name, record in named.items() if file_digest(folder / name) == record.digest}
        is_typed_over = any(
            (folder / name).exists() for name, r in named.items() if r.failed and name not in untouched
        )
        if is_typed_over or not all(record.failed for record in saved):
            left_out.add(photo.name)
        else:
            left_out |= untouched
    return [file for file in files if file.path.name not in left_out]
