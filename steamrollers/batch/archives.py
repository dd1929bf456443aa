"""Unpack a ZIP archive, within limits, to files that last as long as anything refers to them."""

import io
import shutil
import tempfile
import weakref
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from steamrollers.exceptions import MalformedError
from steamrollers.files.folders import is_hidden_or_system
from steamrollers.messages import FileMsg
from steamrollers.scanner.decode.file_types import HEAD_BYTES, FileType, is_scorable, type_of_named
from steamrollers.scanner.decode.picture import check_bytes
from steamrollers.scorer.sheet import Failure

MAX_FILES, MAX_BYTES = 2000, 4_000_000_000
# With other methods, zipfile cannot stop decompressing at the declared size.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 1
_NESTED = Failure(FileMsg.NESTED_ARCHIVE)


class Unpacked:
    """A temporary folder. Its files are named by number, so that no archive can write outside it."""

    def __init__(self, archive: Path | None) -> None:
        self.archive = archive  # None for one that was given in memory
        self.folder = Path(tempfile.mkdtemp(prefix="steamrollers-"))
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)


class Member(NamedTuple):
    name: PurePosixPath
    content: Path | Failure | None  # None if it is nothing that we read
    file_type: FileType | None = None


def unpack(source: Path | bytes, target: Unpacked) -> list[Member]:
    """The archive's files, sorted by folder and name."""
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
            entries = sorted(_files_in(archive), key=lambda entry: (entry[0].parent.parts, entry[0].name))
            _check_limits([info for _, info in entries])
            return [_member(archive, *entry, target.folder / str(n)) for n, entry in enumerate(entries)]
    except MalformedError:
        raise
    except Exception as error:  # zipfile raises nearly every kind on damaged bytes
        raise MalformedError(FileMsg.ARCHIVE_DAMAGED) from error


def _files_in(archive: zipfile.ZipFile) -> Iterator[tuple[PurePosixPath, zipfile.ZipInfo]]:
    for info in archive.infolist():
        parts = [part for part in info.filename.replace("\\", "/").split("/") if part not in ("", ".", "..")]
        if parts and not info.is_dir() and not any(map(is_hidden_or_system, parts)):
            yield PurePosixPath(*parts), info


def _check_limits(files: list[zipfile.ZipInfo]) -> None:
    if len(files) > MAX_FILES:
        raise MalformedError(FileMsg.ARCHIVE_TOO_MANY_FILES(count=len(files), limit=MAX_FILES))
    if sum(info.file_size for info in files) > MAX_BYTES:
        raise MalformedError(FileMsg.ARCHIVE_TOO_LARGE)


def _member(archive: zipfile.ZipFile, name: PurePosixPath, info: zipfile.ZipInfo, path: Path) -> Member:
    is_closed = info.flag_bits & _ENCRYPTED or info.compress_type not in _METHODS
    if is_closed and not is_scorable(None, name.suffix):
        return Member(name, None)
    if info.flag_bits & _ENCRYPTED:
        return Member(name, Failure(FileMsg.ARCHIVE_PASSWORD))
    if info.compress_type not in _METHODS:
        return Member(name, Failure(FileMsg.ARCHIVE_COMPRESSION))
    try:
        with archive.open(info) as packed:
            head = packed.read(HEAD_BYTES)
            file_type = type_of_named(head, name.suffix)
            if not is_scorable(file_type, name.suffix):
                return Member(name, None)
            if file_type is FileType.ZIP:
                return Member(name, _NESTED)
            check_bytes(info.file_size)
            with path.open("wb") as copy:
                copy.write(head)
                shutil.copyfileobj(packed, copy)
    except MalformedError as error:
        return Member(name, Failure(error.message))
    except OSError as error:
        return Member(name, Failure(FileMsg.CANNOT_UNPACK(detail=error.strerror or error)))
    except Exception:
        return Member(name, Failure(FileMsg.MEMBER_DAMAGED))
    return Member(name, path, file_type)
