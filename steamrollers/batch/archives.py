"""Unpack a ZIP archive, within limits, to files that last as long as anything refers to them."""

import io
import shutil
import tempfile
import weakref
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from steamrollers.scanner.pictures.file_types import HEAD_BYTES, FileType, is_for_us, type_of_named
from steamrollers.scanner.pictures.limits import check_bytes
from steamrollers.scorer.sheet import Failure
from steamrollers.store.folders import is_litter
from steamrollers.templates.errors import MalformedError

MAX_FILES, MAX_BYTES = 2000, 4_000_000_000
# The other methods cannot be stopped at the size that a file claims.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 1
_UNPACK = "Unpack it, and score the folder."
_NESTED = Failure(f"This is an archive inside an archive. {_UNPACK}")


class Unpacked:
    """A temporary folder. Its files go by number, so no name in an archive can lead out of it."""

    def __init__(self, archive: Path | None) -> None:
        self.archive = archive  # None for one that was given in memory
        self.folder = Path(tempfile.mkdtemp(prefix="steamrollers-"))
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)


class Member(NamedTuple):
    name: PurePosixPath
    content: Path | Failure | None  # None if it is nothing that we read
    file_type: FileType | None = None


def unpack(source: Path | bytes, target: Unpacked) -> list[Member]:
    """In the order of a walk through folders."""
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
            entries = sorted(_files_in(archive), key=lambda entry: (entry[0].parent.parts, entry[0].name))
            _check_limits([info for _, info in entries])
            return [_member(archive, *entry, target.folder / str(n)) for n, entry in enumerate(entries)]
    except MalformedError:
        raise
    except Exception as error:  # zipfile raises nearly every kind on damaged bytes
        raise MalformedError("This ZIP archive is damaged or cut off. Download or copy it again.") from error


def _files_in(archive: zipfile.ZipFile) -> Iterator[tuple[PurePosixPath, zipfile.ZipInfo]]:
    for info in archive.infolist():
        parts = [part for part in info.filename.replace("\\", "/").split("/") if part not in ("", ".", "..")]
        if parts and not info.is_dir() and not any(map(is_litter, parts)):
            yield PurePosixPath(*parts), info


def _check_limits(files: list[zipfile.ZipInfo]) -> None:
    if len(files) > MAX_FILES:
        raise MalformedError(f"The archive has {len(files)} files, over the limit of {MAX_FILES}. {_UNPACK}")
    if sum(info.file_size for info in files) > MAX_BYTES:
        raise MalformedError(f"The archive holds more than the limit of 4 GB. {_UNPACK}")


def _member(archive: zipfile.ZipFile, name: PurePosixPath, info: zipfile.ZipInfo, path: Path) -> Member:
    is_closed = info.flag_bits & _ENCRYPTED or info.compress_type not in _METHODS
    if is_closed and not is_for_us(None, name.suffix):
        return Member(name, None)
    if info.flag_bits & _ENCRYPTED:
        return Member(name, Failure(f"The archive needs a password. {_UNPACK}"))
    if info.compress_type not in _METHODS:
        return Member(name, Failure(f"The archive is compressed in an unusual way. {_UNPACK}"))
    try:
        with archive.open(info) as packed:
            head = packed.read(HEAD_BYTES)
            file_type = type_of_named(head, name.suffix)
            if not is_for_us(file_type, name.suffix):
                return Member(name, None)
            if file_type is FileType.ZIP:
                return Member(name, _NESTED)
            check_bytes(info.file_size)
            with path.open("wb") as copy:
                copy.write(head)
                shutil.copyfileobj(packed, copy)
    except MalformedError as error:
        return Member(name, Failure(str(error)))
    except OSError as error:
        return Member(name, Failure(f"It could not be unpacked ({error.strerror or error}). {_UNPACK}"))
    except Exception:
        return Member(name, Failure("This file is damaged in its archive. Download or copy the archive again."))
    return Member(name, path, file_type)
