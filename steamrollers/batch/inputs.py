"""Turn what a user gave into the things to score."""

import os
from collections.abc import Collection, Iterable, Iterator
from os.path import isdir  # unlike Path.is_dir, it never raises
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from steamrollers.batch.in_memory import content_of, name_of
from steamrollers.options import as_path
from steamrollers.results import Skipped
from steamrollers.scanner.pictures.file_types import FileType, is_our_output, type_of
from steamrollers.scanner.pictures.picture import Source
from steamrollers.scorer.sheet import Failure, Outcome
from steamrollers.store.files import HIDDEN_FOLDER, real_path
from steamrollers.store.folders import ListedFile, entries_of, files_in, folders_in, is_folder, listed
from steamrollers.templates.errors import MalformedError
from steamrollers.templates.learnt import LearntPad
from steamrollers.templates.text_file import unreadable

if TYPE_CHECKING:
    from steamrollers.batch.archives import Unpacked

_EMPTY = Failure("This folder has nothing to score. Put photos, PDF scans or sheet files in it.")
_EMPTY_ARCHIVE = Failure("This archive has nothing to score. Put photos, PDF scans or sheet files in it.")
_NOT_FOR_US = "It is no photo, scan or sheet file."
_OTHER_ARCHIVES = (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz")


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


class Gathered(NamedTuple):
    inputs: list[Input]
    skipped: list[Skipped]


def gather(given: Iterable[object], written_to: Collection[Path] = ()) -> Gathered:
    """In the order given, and by name within a folder. Folders that are being written to are not searched."""
    found: list[Input | Skipped] = []
    for number, value in enumerate(given, 1):
        if not isinstance(value, str | os.PathLike):
            found += _opened(in_memory(value, number))
        elif isdir(path := as_path("An input", value)):
            left_out = {real_path(folder) for folder in written_to} - {real_path(path)}
            found += _or_failed(list(_walk(path, left_out)), _failed_folder(path, _EMPTY))
        else:
            found += _opened(_file(listed(path)))
    inputs = [entry for entry in found if isinstance(entry, Input)]
    return Gathered(inputs, [entry for entry in found if isinstance(entry, Skipped)])


def in_memory(value: object, number: int = 1) -> Input:
    content = content_of(value)
    return Input(name_of(value, number), content, type_of(content) if isinstance(content, bytes) else None)


def _file(file: ListedFile) -> Input:
    return Input(str(file.path), file.failure or file.path, file.file_type, file.path, file.path.parent)


def _failed_folder(folder: Path, failure: Failure) -> Input:
    return Input(str(folder), failure, None, folder, folder)


def _or_failed(found: list[Input | Skipped], failed: Input) -> list[Input | Skipped]:
    return found if any(isinstance(entry, Input) for entry in found) else [*found, failed]


def _walk(top: Path, left_out: Collection[Path]) -> Iterator[Input | Skipped]:
    for folder in folders_in(top, left_out):
        try:
            yield from _in_folder(folder)
        except OSError as error:
            yield _failed_folder(folder, Failure(str(unreadable(error))))


def _in_folder(folder: Path) -> Iterator[Input | Skipped]:
    known = wanted = files_in(folder)
    if isdir(folder / HIDDEN_FOLDER) and any(file.file_type is not FileType.SHEET_FILE for file in known):
        from steamrollers.store.beside import each_sheet_once

        wanted = each_sheet_once(folder, known)
    for file in wanted:
        yield from _found(_file(file))
    types, scored = {file.path.name: file.file_type for file in known}, {file.path.name for file in wanted}
    for entry in entries_of(folder):
        if entry.name in scored or is_folder(entry):
            continue
        if entry.name not in types:
            yield _not_for_us(folder / entry.name)
        elif types[entry.name] is FileType.SHEET_FILE:
            yield Skipped(
                str(folder / entry.name), "It notes that a photo failed, and that photo is read again."
            )
        else:
            yield Skipped(str(folder / entry.name), "The sheet files that were saved from it stand for it.")


def _found(entry: Input) -> list[Input | Skipped]:
    """For what was found in a folder or an archive. A file that was asked for by name gets its error."""
    is_json = entry.file_type is FileType.SHEET_FILE
    if is_json and isinstance(entry.content, Path) and is_our_output(entry.content):
        return [Skipped(entry.name, "It holds results or a layout that steamrollers wrote, and no sheet.")]
    return _opened(entry)


def _not_for_us(path: Path) -> Skipped:
    if path.suffix.lower() in _OTHER_ARCHIVES:
        return Skipped(str(path), "Only ZIP archives are opened. Unpack it, if it holds photos.")
    if path.suffix.lower() == ".pad":
        return Skipped(str(path), "A pad file is used only when it is given with --pad.")
    return Skipped(str(path), _NOT_FOR_US)


def _opened(entry: Input) -> list[Input | Skipped]:
    """A ZIP archive counts as a folder."""
    if entry.file_type is not FileType.ZIP or not isinstance(entry.content, Path | bytes):
        return [entry]
    from steamrollers.batch.archives import Unpacked, unpack

    top, unpacked = Path(entry.name), Unpacked(entry.path)
    try:
        members = unpack(entry.content, unpacked)
    except MalformedError as error:
        return [_failed_folder(top, Failure(str(error)))]
    found: list[Input | Skipped] = []
    for name, content, file_type in members:
        path = top / name
        if content:
            found += _found(Input(str(path), content, file_type, path, path.parent, unpacked))
        else:
            found.append(_not_for_us(path))
    return _or_failed(found, _failed_folder(top, _EMPTY_ARCHIVE))
