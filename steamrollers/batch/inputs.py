"""Turn the paths and the values in memory that a user gave into the things to score."""

import io
import os
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from inspect import iscoroutinefunction
from os.path import isdir  # unlike Path.is_dir, it never raises
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from steamrollers.exceptions import MalformedError, OptionError
from steamrollers.files.atomic import real_path
from steamrollers.files.folders import (
    describe_file,
    entries_of,
    files_in,
    folders_in,
    is_folder,
    is_saved_game,
    other_json,
)
from steamrollers.files.journal import settle
from steamrollers.i18n import Message
from steamrollers.messages import FileMsg, OptionMsg, PhotoMsg, SkipMsg
from steamrollers.model.results import Skipped
from steamrollers.options import as_path
from steamrollers.scanner.decode.file_types import FileType, type_of
from steamrollers.scanner.decode.picture import MAX_FILE_BYTES, Source, check_pixels
from steamrollers.scorer.sheet import Failure, Outcome, Sheet, parse_failure, validated
from steamrollers.templates.learnt_pad import LearntPad
from steamrollers.templates.text_file import unreadable

if TYPE_CHECKING:
    from steamrollers.batch.archives import Unpacked

_EMPTY = Failure(FileMsg.EMPTY_FOLDER)
_EMPTY_ARCHIVE = Failure(FileMsg.EMPTY_ARCHIVE)
_NESTED = Failure(FileMsg.NESTED_ARCHIVE)
_OTHER_ARCHIVES = (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz")

CHUNK_BYTES = 1 << 20
_CHANNEL_ORDERS = {1: ("L", "L"), 3: ("RGB", "BGR"), 4: ("RGBA", "BGRA")}  # Pillow's, and OpenCV's


class Input(NamedTuple):
    name: str  # its results' `source`
    content: "Source | Outcome"  # a failure, if it is plain already that nothing can be read
    file_type: FileType | None = None
    path: Path | None = None  # None for what was given in memory
    folder: Path | None = None  # its game, when games go by folder
    unpacked: "Unpacked | None" = None  # where its content lies, if its path leads into an archive
    home: Path | None = None  # the real path of the folder where its content lies
    pads: tuple[LearntPad, ...] = ()  # that its sheets may be from

    @property
    def file(self) -> Path | None:
        """The user's file that holds it."""
        return self.unpacked.archive if self.unpacked else self.path

    @property
    def is_a_file(self) -> bool:
        """False for a mistyped name or an empty folder, which are not saved."""
        return not self.file or os.path.isfile(self.file)  # noqa: PTH113


@dataclass
class Gathered:
    inputs: list[Input] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    saved_games: dict[Path, bool] = field(default_factory=dict)  # their homes, and whether each was given whole
    archives: "list[Unpacked]" = field(default_factory=list)  # which last as long as this does


def gather(given: Iterable[object], written_to: Collection[Path]) -> Gathered:
    """In the order given, and by name within a folder. Folders that are being written to are not searched."""
    found = Gathered()
    for number, value in enumerate(given, 1):
        if not isinstance(value, str | os.PathLike):
            _add(found, in_memory(value, number))
        elif isdir(path := as_path(OptionMsg.AN_INPUT, value)):
            before = len(found.inputs)
            _walk(found, path, path, {real_path(folder) for folder in written_to} - {real_path(path)})
            found.inputs += [_failed_folder(path, _EMPTY)] * (len(found.inputs) == before)
        else:
            file, home = describe_file(path), real_path(path.parent)
            _add(found, Input(str(path), file.failure or path, file.file_type, path, path.parent, None, home))
            if is_saved_game(home):
                found.saved_games.setdefault(home, False)
    return found


def in_memory(value: object, number: int = 1) -> Input:
    content = content_of(value)
    return Input(name_of(value, number), content, type_of(content) if isinstance(content, bytes) else None)


def _failed_folder(folder: Path, failure: Failure) -> Input:
    return Input(str(folder), failure, None, folder, folder)


def _walk(
    found: Gathered, top: Path, name: Path, left_out: Collection[Path] = (), unpacked: "Unpacked | None" = None
) -> None:
    """`name` is what the user knows `top` as: itself, or the archive that was unpacked there."""
    for folder in folders_in(top, left_out):
        shown, home = name / folder.relative_to(top), real_path(folder)
        try:
            settle(folder)
            files = {file.path.name: file for file in files_in(folder)}
            others = [
                entry.name for entry in entries_of(folder) if not (entry.name in files or is_folder(entry))
            ]
        except OSError as error:
            found.inputs.append(_failed_folder(shown, Failure(unreadable(error).message)))
            continue
        if is_saved_game(folder):
            found.saved_games[home] = True
        for own, file in files.items():
            content = _NESTED if unpacked and file.file_type is FileType.ZIP else file.failure or file.path
            _add(found, Input(str(shown / own), content, file.file_type, shown / own, shown, unpacked, home))
        found.skipped += [Skipped(str(shown / other), _why_skipped(folder / other)) for other in others]


def _why_skipped(path: Path) -> Message:
    if path.suffix.lower() in _OTHER_ARCHIVES:
        return SkipMsg.OTHER_ARCHIVE
    if path.suffix.lower() == ".pad":
        return SkipMsg.PAD_FILE
    is_json = describe_file(path).file_type is FileType.SHEET_FILE
    return (is_json and other_json(path)) or SkipMsg.NOT_SCORABLE


def _add(found: Gathered, entry: Input) -> None:
    """A ZIP archive is unpacked, and read as that folder."""
    if entry.file_type is not FileType.ZIP or not isinstance(entry.content, Path | bytes):
        found.inputs.append(entry)
        return
    from steamrollers.batch.archives import Unpacked, unpack

    top, unpacked, before = Path(entry.name), Unpacked(entry.path), len(found.inputs)
    try:
        failures = unpack(entry.content, unpacked.folder)
    except MalformedError as error:
        found.inputs.append(_failed_folder(top, Failure(error.message)))
        return
    found.archives.append(unpacked)
    _walk(found, unpacked.folder, top, unpacked=unpacked)
    for name, failure in failures.items():
        home = real_path(unpacked.folder / name.parent)
        found.inputs.append(
            Input(str(top / name), failure, None, top / name, top / name.parent, unpacked, home)
        )
    found.inputs += [_failed_folder(top, _EMPTY_ARCHIVE)] * (len(found.inputs) == before)


def name_of(value: object, number: int) -> str:
    """An open file's own name, or else the value's place among the inputs."""
    name = getattr(value, "name", None)
    return name if isinstance(name, str) and name else f"input {number}"


def content_of(value: object) -> "Source | Outcome":
    """A wrong value raises. Bad bytes or pixels are like a bad file, and give a failure."""
    if isinstance(value, bytes | bytearray | memoryview):
        return _from_buffer(value)
    if isinstance(value, Sheet):
        return validated(value)
    if isinstance(value, Mapping):
        return parse_failure(value) or Sheet.from_data(value)
    if _is_instance(value, "PIL.Image", "Image"):
        return _from_image(value)
    if _is_instance(value, "numpy", "ndarray"):
        return _from_array(value)
    if hasattr(value, "read"):
        return _from_file(value)
    error = OptionMsg.INPUT_IS_A_LIST if isinstance(value, list | tuple) else OptionMsg.BAD_INPUT_TYPE
    raise OptionError(error(type=type(value).__name__))


def _is_instance(value: object, module: str, class_name: str) -> bool:
    """`isinstance` without importing the library: a caller with such a value has imported it already."""
    return isinstance(value, getattr(sys.modules.get(module), class_name, ()))


def _from_buffer(buffer: bytes | bytearray | memoryview) -> bytes:
    try:
        return bytes(buffer)
    except ValueError as error:
        raise OptionError(OptionMsg.RELEASED_BUFFER) from error


def _from_file(file: Any) -> bytes | Failure:
    """Reads from the current position to the end, or to just past the size limit. Leaves the file open."""
    if isinstance(file, io.TextIOBase):
        raise OptionError(OptionMsg.TEXT_FILE)
    if iscoroutinefunction(file.read):
        raise OptionError(OptionMsg.ASYNC_FILE)
    content = bytearray()
    try:
        while len(content) <= MAX_FILE_BYTES and (chunk := file.read(CHUNK_BYTES)):
            content += chunk
    except (TypeError, ValueError) as error:
        raise OptionError(OptionMsg.NO_BYTES(detail=error)) from error
    except Exception as error:  # downloads and archives each have their own kind for a stream that breaks off
        return Failure(FileMsg.STREAM_BROKE(detail=error))
    if not content and _has_been_read(file):
        return Failure(FileMsg.ALREADY_READ)
    return bytes(content)


def _has_been_read(file: Any) -> bool:
    try:
        return bool(file.tell())
    except (AttributeError, OSError):
        return False


def _from_image(image: Any) -> "Source | Failure":
    """Copies the image's current frame."""
    try:
        check_pixels(*image.size)
        copy: Source = image.copy()  # which loads it, and leaves the caller's alone
    except MalformedError as error:
        return Failure(error.message)
    except Exception:  # decoders raise nearly every kind on damaged bytes
        return Failure(PhotoMsg.IMAGE_CLOSED)
    return copy if min(image.size) else Failure(PhotoMsg.NO_PIXELS)


def _from_array(array: Any) -> "Source | Failure":
    from PIL import Image

    channels = 1 if array.ndim == 2 else array.shape[2] if array.ndim == 3 else None
    if array.dtype != "uint8" or channels not in _CHANNEL_ORDERS or not array.size:
        raise OptionError(OptionMsg.BAD_ARRAY(dtype=array.dtype, shape=array.shape))
    height, width = array.shape[:2]
    try:
        check_pixels(width, height)
    except MalformedError as error:
        return Failure(error.message)
    mode, order = _CHANNEL_ORDERS[channels]
    return Image.frombytes(mode, (width, height), array.tobytes(), "raw", order)
