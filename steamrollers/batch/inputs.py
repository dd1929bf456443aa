"""Turn the paths and the values in memory that a user gave into the things to score."""

import io
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from inspect import iscoroutinefunction
from os.path import isdir  # unlike Path.is_dir, it never raises
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from steamrollers.exceptions import MalformedError, OptionError
from steamrollers.files.atomic import real_path
from steamrollers.files.folders import ListedFile, describe_file, entries_of, files_in, folders_in, is_folder
from steamrollers.files.names import HIDDEN_FOLDER
from steamrollers.messages import FileMsg, OptionMsg, PhotoMsg, SkipMsg
from steamrollers.model.results import Skipped
from steamrollers.options import as_path
from steamrollers.scanner.decode.file_types import FileType, is_our_output, type_of
from steamrollers.scanner.decode.picture import MAX_FILE_BYTES, Source, check_pixels
from steamrollers.scorer.sheet import Failure, Outcome, Sheet, parse_failure, validated
from steamrollers.templates.learnt_pad import LearntPad
from steamrollers.templates.text_file import unreadable

if TYPE_CHECKING:
    from steamrollers.batch.archives import Unpacked

_EMPTY = Failure(FileMsg.EMPTY_FOLDER)
_EMPTY_ARCHIVE = Failure(FileMsg.EMPTY_ARCHIVE)
_OTHER_ARCHIVES = (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz")

FileFilter = Callable[[Path, list[ListedFile]], list[ListedFile]]  # picks the files of a folder that count
CHUNK_BYTES = 1 << 20
_CHANNEL_ORDERS = {1: ("L", "L"), 3: ("RGB", "BGR"), 4: ("RGBA", "BGRA")}  # Pillow's, and OpenCV's


class Input(NamedTuple):
    name: str  # its results' `source`
    content: "Source | Outcome"  # a failure, if it is plain already that nothing can be read
    file_type: FileType | None = None
    path: Path | None = None  # None for what was given in memory
    folder: Path | None = None  # its game, when games go by folder
    unpacked: "Unpacked | None" = None  # where its content lies, if its path leads into an archive
    pads: tuple[LearntPad, ...] = ()  # that its sheets may be from

    @property
    def file(self) -> Path | None:
        """The user's file that holds it."""
        return self.unpacked.archive if self.unpacked else self.path


def gather(
    given: Iterable[object], written_to: Collection[Path], in_saved_game: FileFilter
) -> tuple[list[Input], list[Skipped]]:
    """In the order given, and by name within a folder. Folders that are being written to are not searched."""
    found: list[Input | Skipped] = []
    for number, value in enumerate(given, 1):
        if not isinstance(value, str | os.PathLike):
            found += _expand_archive(in_memory(value, number))
        elif isdir(path := as_path(OptionMsg.AN_INPUT, value)):
            left_out = {real_path(folder) for folder in written_to} - {real_path(path)}
            found += _or_empty_failure(list(_walk(path, left_out, in_saved_game)), _failed_folder(path, _EMPTY))
        else:
            found += _expand_archive(_file(describe_file(path)))
    inputs = [entry for entry in found if isinstance(entry, Input)]
    return inputs, [entry for entry in found if isinstance(entry, Skipped)]


def in_memory(value: object, number: int = 1) -> Input:
    content = content_of(value)
    return Input(name_of(value, number), content, type_of(content) if isinstance(content, bytes) else None)


def _file(file: ListedFile) -> Input:
    return Input(str(file.path), file.failure or file.path, file.file_type, file.path, file.path.parent)


def _failed_folder(folder: Path, failure: Failure) -> Input:
    return Input(str(folder), failure, None, folder, folder)


def _or_empty_failure(found: list[Input | Skipped], failed: Input) -> list[Input | Skipped]:
    return found if any(isinstance(entry, Input) for entry in found) else [*found, failed]


def _walk(top: Path, left_out: Collection[Path], in_saved_game: FileFilter) -> Iterator[Input | Skipped]:
    for folder in folders_in(top, left_out):
        try:
            yield from _in_folder(folder, in_saved_game)
        except OSError as error:
            yield _failed_folder(folder, Failure(unreadable(error).message))


def _in_folder(folder: Path, in_saved_game: FileFilter) -> Iterator[Input | Skipped]:
    known = wanted = files_in(folder)
    if isdir(folder / HIDDEN_FOLDER) and any(file.file_type is not FileType.SHEET_FILE for file in known):
        wanted = in_saved_game(folder, known)
    for file in wanted:
        yield from _unless_own_output(_file(file))
    types, scored = {file.path.name: file.file_type for file in known}, {file.path.name for file in wanted}
    for entry in entries_of(folder):
        if entry.name in scored or is_folder(entry):
            continue
        if entry.name not in types:
            yield _skipped_file(folder / entry.name)
        elif types[entry.name] is FileType.SHEET_FILE:
            yield Skipped(str(folder / entry.name), SkipMsg.FAILED_BEFORE)
        else:
            yield Skipped(str(folder / entry.name), SkipMsg.ALREADY_SAVED)


def _unless_own_output(entry: Input) -> list[Input | Skipped]:
    """Skips our own JSON output in a folder or an archive. Named on the command line, it fails instead."""
    is_json = entry.file_type is FileType.SHEET_FILE
    if is_json and isinstance(entry.content, Path) and is_our_output(entry.content):
        return [Skipped(entry.name, SkipMsg.OWN_OUTPUT)]
    return _expand_archive(entry)


def _skipped_file(path: Path) -> Skipped:
    if path.suffix.lower() in _OTHER_ARCHIVES:
        return Skipped(str(path), SkipMsg.OTHER_ARCHIVE)
    if path.suffix.lower() == ".pad":
        return Skipped(str(path), SkipMsg.PAD_FILE)
    return Skipped(str(path), SkipMsg.NOT_SCORABLE)


def _expand_archive(entry: Input) -> list[Input | Skipped]:
    """Replaces a ZIP archive by its files, as if it were a folder."""
    if entry.file_type is not FileType.ZIP or not isinstance(entry.content, Path | bytes):
        return [entry]
    from steamrollers.batch.archives import Unpacked, unpack

    top, unpacked = Path(entry.name), Unpacked(entry.path)
    try:
        members = unpack(entry.content, unpacked)
    except MalformedError as error:
        return [_failed_folder(top, Failure(error.message))]
    found: list[Input | Skipped] = []
    for name, content, file_type in members:
        path = top / name
        if content:
            found += _unless_own_output(Input(str(path), content, file_type, path, path.parent, unpacked))
        else:
            found.append(_skipped_file(path))
    return _or_empty_failure(found, _failed_folder(top, _EMPTY_ARCHIVE))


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
