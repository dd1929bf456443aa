"""Turn what a user gave into the things to score."""

import os
from collections.abc import Collection, Iterable, Iterator
from os.path import isdir  # unlike Path.is_dir, it never raises
from pathlib import Path
from typing import NamedTuple

from steamrollers.batch.in_memory import content_of, name_of
from steamrollers.options import as_path
from steamrollers.scanner.pictures.file_types import FileType, type_of
from steamrollers.scanner.pictures.picture import Source
from steamrollers.scorer.sheet import Failure, Outcome
from steamrollers.store.files import HIDDEN_FOLDER, real_path
from steamrollers.store.folders import ListedFile, files_in, folders_in, listed
from steamrollers.templates.text_file import unreadable

_EMPTY = Failure("This folder has nothing to score. Put photos, PDF scans or sheet files in it.")


class Input(NamedTuple):
    name: str  # its results' `source`
    content: "Source | Outcome"  # a failure, if it is plain already that nothing can be read
    file_type: FileType | None = None
    path: Path | None = None  # None for what was given in memory
    folder: Path | None = None  # its game, when games go by folder


def gather(given: Iterable[object], written_to: Collection[Path] = ()) -> list[Input]:
    """In the order given, and by name within a folder. Folders that are being written to are not searched."""
    inputs = []
    for number, value in enumerate(given, 1):
        if not isinstance(value, str | os.PathLike):
            content = content_of(value)
            file_type = type_of(content) if isinstance(content, bytes) else None
            inputs.append(Input(name_of(value, number), content, file_type))
        elif isdir(path := as_path("An input", value)):
            left_out = {real_path(folder) for folder in written_to} - {real_path(path)}
            inputs += list(_walk(path, left_out)) or [_failed_folder(path, _EMPTY)]
        else:
            inputs.append(_file(listed(path)))
    return inputs


def _file(file: ListedFile) -> Input:
    return Input(str(file.path), file.failure or file.path, file.file_type, file.path, file.path.parent)


def _failed_folder(folder: Path, failure: Failure) -> Input:
    return Input(str(folder), failure, None, folder, folder)


def _files_to_score(folder: Path) -> list[ListedFile]:
    files = files_in(folder)
    if isdir(folder / HIDDEN_FOLDER) and any(file.file_type is not FileType.SHEET_FILE for file in files):
        from steamrollers.store.beside import each_sheet_once

        return each_sheet_once(folder, files)
    return files


def _walk(top: Path, left_out: Collection[Path]) -> Iterator[Input]:
    for folder in folders_in(top, left_out):
        try:
            yield from map(_file, _files_to_score(folder))
        except OSError as error:
            yield _failed_folder(folder, Failure(str(unreadable(error))))
