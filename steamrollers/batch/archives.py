"""Unpack a ZIP archive, within limits, to a folder that lasts as long as anything refers to it."""

import io
import os.path
import shutil
import tempfile
import weakref
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from steamrollers.exceptions import MalformedError
from steamrollers.files.folders import is_hidden_or_system
from steamrollers.files.names import HIDDEN_FOLDER, numbered
from steamrollers.messages import FileMsg
from steamrollers.scanner.decode.file_types import HEAD_BYTES, is_scorable, type_of_named
from steamrollers.scanner.decode.picture import check_bytes
from steamrollers.scorer.sheet import Failure

MAX_FILES, MAX_BYTES = 2000, 4_000_000_000
MAX_HIDDEN_FILES = 20_000  # saved games' pictures and records
# With other methods, zipfile cannot stop decompressing at the declared size.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 1


class Unpacked:
    def __init__(self, archive: Path | None) -> None:
        self.archive = archive  # None for one that was given in memory
        self.folder = Path(tempfile.mkdtemp(prefix="steamrollers-"))
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)


def unpack(source: Path | bytes, folder: Path) -> dict[PurePosixPath, Failure]:
    """Gives the files that could not be unpacked."""
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
            entries = sorted(_files_in(archive), key=lambda entry: entry[0])
            _check_limits(entries)
            failures = ((name, _extract(archive, name, info, folder)) for name, info in entries)
            return {name: failure for name, failure in failures if failure}
    except MalformedError:
        raise
    except Exception as error:  # zipfile raises nearly every kind on damaged bytes
        raise MalformedError(FileMsg.ARCHIVE_DAMAGED) from error


def _files_in(archive: zipfile.ZipFile) -> Iterator[tuple[PurePosixPath, zipfile.ZipInfo]]:
    for info in archive.infolist():
        parts = [part for part in info.filename.replace("\\", "/").split("/") if part not in ("", ".", "..")]
        visible = parts[: parts.index(HIDDEN_FOLDER)] if HIDDEN_FOLDER in parts else parts
        if parts and not info.is_dir() and not any(map(is_hidden_or_system, visible)):
            yield PurePosixPath(*parts), info


def _check_limits(entries: list[tuple[PurePosixPath, zipfile.ZipInfo]]) -> None:
    hidden = sum(HIDDEN_FOLDER in name.parts for name, _ in entries)
    for count, limit in ((len(entries) - hidden, MAX_FILES), (hidden, MAX_HIDDEN_FILES)):
        if count > limit:
            raise MalformedError(FileMsg.ARCHIVE_TOO_MANY_FILES(count=count, limit=limit))
    if sum(info.file_size for _, info in entries) > MAX_BYTES:
        raise MalformedError(FileMsg.ARCHIVE_TOO_LARGE)


def _extract(
    archive: zipfile.ZipFile, name: PurePosixPath, info: zipfile.ZipInfo, folder: Path
) -> Failure | None:
    """Of a file that gets no result, such as a film, only the name is kept."""
    # An archive may hold one name twice, or two that this disk takes for one.
    free = (name.with_stem(stem) for stem in numbered(name.stem))
    info.filename = str(next(other for other in free if not os.path.lexists(folder / other)))
    is_wanted = HIDDEN_FOLDER in name.parts or is_scorable(None, name.suffix)
    try:
        if info.flag_bits & _ENCRYPTED or info.compress_type not in _METHODS:
            if is_wanted:
                return Failure(
                    FileMsg.ARCHIVE_PASSWORD if info.flag_bits & _ENCRYPTED else FileMsg.ARCHIVE_COMPRESSION
                )
        elif not is_wanted:
            with archive.open(info) as packed:
                is_wanted = is_scorable(type_of_named(packed.read(HEAD_BYTES), name.suffix), name.suffix)
        if is_wanted:
            check_bytes(info.file_size)
            archive.extract(info, folder)  # which keeps every name inside the folder
        else:
            with zipfile.ZipFile(io.BytesIO(), "w") as names:
                names.writestr(info.filename, b"")
                names.extractall(folder)
    except MalformedError as error:
        return Failure(error.message)
    except Exception as error:
        with suppress(OSError):
            if (partial := folder / info.filename).is_relative_to(folder):
                partial.unlink()
        return Failure(
            FileMsg.CANNOT_UNPACK(detail=error.strerror or error)
            if isinstance(error, OSError)
            else FileMsg.MEMBER_DAMAGED
        )
    return None
