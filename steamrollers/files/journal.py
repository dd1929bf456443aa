"""Change several files, in several games' folders, all together or not at all.

New content is written as drafts, beside a list of the renames that put it in place. While a marker file exists,
the change is undecided; deleting the marker decides it. Whoever finds a list that a crash left behind carries
it out if it was decided, and otherwise deletes the drafts.
"""

import json
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from steamrollers.files.atomic import (
    DRAFT_SUFFIX,
    DiskError,
    explain_os_errors,
    make_folder,
    move_file,
    real_path,
    sync_folder,
    write_draft,
    write_file,
)
from steamrollers.files.names import HIDDEN_FOLDER
from steamrollers.messages import FileMsg
from steamrollers.scanner.core.reading import Jpeg

if TYPE_CHECKING:
    from filelock import BaseFileLock

LOCK_TIMEOUT_S = 30
_LOCK, _STEPS = f"{HIDDEN_FOLDER}/lock", f"{HIDDEN_FOLDER}/steps{DRAFT_SUFFIX}"
_MARKER_SUFFIX = f".undecided{DRAFT_SUFFIX}"
_registry_lock = threading.Lock()


@dataclass
class FileChanges:
    """For one folder. So that steps can be repeated, no file is both moved away and written."""

    moves: list[tuple[Path, Path | None]] = field(default_factory=list)  # to None deletes
    writes: dict[Path, bytes | str | Jpeg] = field(default_factory=dict)


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Keeps out other threads and processes. A folder of games within another shares the outer one's lock."""
    from filelock import Timeout  # slow to load

    real = real_path(root)
    outermost = next((folder for folder in reversed(real.parents) if os.access(folder / _LOCK, os.W_OK)), real)
    with _registry_lock:
        thread_lock, file_lock = _locks(outermost)
    with thread_lock, explain_os_errors(root):
        make_folder(root / HIDDEN_FOLDER if outermost == real else outermost / HIDDEN_FOLDER)
        try:
            file_lock.acquire()
        except Timeout:
            raise DiskError(FileMsg.LOCKED(folder=root)) from None
        try:
            yield
        finally:
            file_lock.release()


@cache
def _locks(folder: Path) -> "tuple[threading.RLock, BaseFileLock]":
    from filelock import FileLock

    return threading.RLock(), FileLock(folder / _LOCK, timeout=LOCK_TIMEOUT_S)


def commit(root: Path, changes: Mapping[Path, FileChanges]) -> None:
    """The caller holds the lock."""
    for abandoned in (root / HIDDEN_FOLDER).glob(f"*{_MARKER_SUFFIX}"):
        _abandon(abandoned)
    _settle(root)
    if not changes:
        return
    marker = root / HIDDEN_FOLDER / f"{os.urandom(6).hex()}{_MARKER_SUFFIX}"
    try:
        write_file(marker, json.dumps([_relative(folder, root) for folder in changes]))
        for folder, files in changes.items():
            _write_drafts(folder, files, marker)
        marker.unlink()
        sync_folder(marker.parent)
        for folder in changes:
            _settle(folder)
    except BaseException:  # a full disk, or Ctrl-C
        with suppress(OSError):
            for folder in changes:
                _settle(folder)
            marker.unlink(missing_ok=True)
        raise


def is_unsettled(folder: Path) -> bool:
    return os.path.lexists(folder / _STEPS)


def settle(folder: Path) -> None:
    """Waits for a change to this folder that is under way, or ends one that was cut short."""
    if is_unsettled(folder):
        try:
            with locked(folder):
                _settle(folder)
        except DiskError as error:  # readers expect the system's kind
            raise OSError(0, str(error)) from error


def _write_drafts(folder: Path, files: FileChanges, marker: Path) -> None:
    drafts = {folder / HIDDEN_FOLDER / f"{n}{DRAFT_SUFFIX}": path for n, path in enumerate(files.writes)}
    steps = [
        [_relative(old, folder), new and _relative(new, folder)] for old, new in (*files.moves, *drafts.items())
    ]
    write_file(folder / _STEPS, json.dumps({"marker": _relative(marker, folder), "steps": steps}))
    for draft, (path, content) in zip(drafts, files.writes.items(), strict=True):
        write_draft(draft, path, content if isinstance(content, bytes | str) else content.read_bytes())


def _settle(folder: Path) -> None:
    """Safe to repeat, since a step whose file has gone is done."""
    with suppress(FileNotFoundError, ValueError, LookupError, TypeError):  # there is no list, or it is not ours
        listed = json.loads((folder / _STEPS).read_bytes())
        for old, new in [] if (folder / listed["marker"]).exists() else listed["steps"]:
            source, target = _inside(folder, old), new and _inside(folder, new)
            if not target:
                source.unlink(missing_ok=True)
            elif source.exists():
                target.parent.mkdir(exist_ok=True)
                move_file(source, target)
    drafts = (folder / HIDDEN_FOLDER).glob(f"*{DRAFT_SUFFIX}")
    for draft in sorted(drafts, key=lambda path: path == folder / _STEPS):  # the list goes last
        if not draft.name.endswith(_MARKER_SUFFIX):
            draft.unlink(missing_ok=True)


def _abandon(marker: Path) -> None:
    with suppress(ValueError, TypeError):
        for name in json.loads(marker.read_bytes()):
            _settle(marker.parents[1] / name)
    marker.unlink()


def _relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()


def _inside(folder: Path, name: str) -> Path:
    """A list may come from an archive, and must not reach other files."""
    if not real_path((folder / name).parent).is_relative_to(real_path(folder)):
        raise ValueError(name)
    return folder / name
