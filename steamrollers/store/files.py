"""Write files whole or not at all."""

import errno
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from steamrollers.templates.errors import SteamrollersError

HIDDEN_FOLDER = ".steamrollers"  # beside a game's sheet files, for all that is not one
# Windows refuses to replace a file while anyone has it open, as a virus scanner or a request briefly does.
PAUSES_S = (0.01, 0.03, 0.1, 0.3, 0.6) if os.name == "nt" else ()
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_DISK_FULL = "The disk is full. Free some space on it, and try again."
_REMEDIES = {
    errno.ENOSPC: _DISK_FULL,
    errno.EDQUOT: _DISK_FULL,
    errno.EFBIG: _DISK_FULL,
    errno.ELOOP: "It is a link that leads in a circle. Delete it, or choose another place.",
    errno.ENAMETOOLONG: "Choose a shorter name, or a folder nearer the top.",
}

Content = bytes | str | Iterable[str]


class DiskError(SteamrollersError):
    """A write that failed, and may work later."""


def write_file(path: Path, content: Content) -> None:
    """On disk when this returns. Ctrl-C or a crash before then leaves what was there."""
    with writing(path):
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with path.open("wb") as stream:
                stream.writelines(_encoded(content))
            return
    with Drafts() as drafts:
        drafts.add(path, content)
        drafts.publish()


class Drafts:
    """Files that are written in full before any takes its name, so that a full disk changes nothing."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Path, Path]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for draft, _path in self._waiting:
            with suppress(OSError):
                draft.unlink()

    def add(self, path: Path, content: Content) -> None:
        if is_read_only(path):
            raise SteamrollersError(f"{path} is read-only, so it was left as it is. Make it writable first.")
        with writing(path):
            target = real_path(path)
            _make_folder(target.parent)
            draft = target.with_name(f".{os.urandom(6).hex()}.part")
            self._waiting.append((draft, path))
            with draft.open("wb") as file:
                _pass_on_access(target, draft)
                file.writelines(_encoded(content))
                file.flush()
                os.fsync(file.fileno())

    def publish(self) -> None:
        for draft, path in self._waiting:
            with writing(path):
                move_file(draft, real_path(path))
        self._waiting.clear()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's error into one that names the place and the remedy."""
    try:
        yield
    except OSError as error:
        raise cannot_write(path, error) from error


def cannot_write(path: Path | str, error: OSError) -> DiskError:
    remedy = _REMEDIES.get(error.errno or 0, "Close it if it is open, or choose another place.")
    return DiskError(f"{path} cannot be written ({error.strerror}). {remedy}")


def make_folder(path: Path) -> None:
    with writing(path):
        _make_folder(real_path(path))


def _make_folder(path: Path) -> None:
    with suppress(FileNotFoundError):
        path.stat()  # which names a link that leads in a circle, as mkdir would not
    path.mkdir(parents=True, exist_ok=True)


def is_read_only(path: Path) -> bool:
    """Replacing a file asks nothing of its mode, so the system would not stop us."""
    try:
        return not (path.stat().st_mode & _WRITE_BITS and os.access(path, os.W_OK))
    except OSError:
        return False


def _encoded(content: Content) -> Iterator[bytes]:
    for piece in [content] if isinstance(content, bytes | str) else content:
        yield piece if isinstance(piece, bytes) else piece.encode(errors="backslashreplace")


def _pass_on_access(old: Path, new: Path) -> None:
    try:
        before = old.stat()
    except FileNotFoundError:
        return
    if hasattr(os, "chown"):
        with suppress(OSError):  # only root may give a file away
            os.chown(new, before.st_uid, before.st_gid)
    with suppress(OSError):  # a memory card has no modes
        new.chmod(stat.S_IMODE(before.st_mode))


def move_file(source: Path, target: Path) -> None:
    _retried(lambda: source.replace(target))
    with suppress(OSError):  # Windows cannot open a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _retried(action: Callable[[], object]) -> None:
    for pause in PAUSES_S:
        with suppress(PermissionError):
            action()
            return
        time.sleep(pause)
    action()


def real_path(path: str | Path) -> Path:
    """Unlike `Path.resolve`, it raises nothing for links that lead in a circle."""
    return Path(os.path.realpath(path))
