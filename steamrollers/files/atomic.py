"""Write files whole or not at all."""

import errno
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from steamrollers.exceptions import SteamrollersError
from steamrollers.i18n import Text
from steamrollers.messages import FileMsg

# Windows refuses to replace a file while anyone has it open, as a virus scanner or a request briefly does.
PAUSES_S = (0.01, 0.03, 0.1, 0.3, 0.6) if os.name == "nt" else ()
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_ERRORS = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), FileMsg.DISK_FULL),
    errno.ELOOP: FileMsg.LINK_LOOP,
    errno.ENAMETOOLONG: FileMsg.NAME_TOO_LONG,
}

Content = bytes | str | Iterable[str]


class DiskError(SteamrollersError):
    """A write that failed, and may work later."""


def write_file(path: Path, content: Content) -> None:
    """On disk when this returns. Ctrl-C or a crash before then leaves what was there."""
    with explain_os_errors(path):
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with path.open("wb") as stream:
                stream.writelines(_encoded(content))
            return
    with AtomicWrites() as writes:
        writes.add(path, content)
        writes.publish()


class AtomicWrites:
    """Writes each file under a temporary name, and renames them all at the end. A full disk changes nothing."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Path, Path]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for temporary, _path in self._waiting:
            with suppress(OSError):
                temporary.unlink()

    def add(self, path: Path, content: Content) -> None:
        if is_read_only(path):
            raise SteamrollersError(FileMsg.READ_ONLY(path=path))
        with explain_os_errors(path):
            target = real_path(path)
            _make_folder(target.parent)
            temporary = target.with_name(f".{os.urandom(6).hex()}.part")
            self._waiting.append((temporary, path))
            with temporary.open("wb") as file:
                _copy_permissions(target, temporary)
                file.writelines(_encoded(content))
                file.flush()
                os.fsync(file.fileno())

    def publish(self) -> None:
        for temporary, path in self._waiting:
            with explain_os_errors(path):
                move_file(temporary, real_path(path))
        self._waiting.clear()


@contextmanager
def explain_os_errors(path: Path) -> Iterator[None]:
    """Turns the system's error into one that names the place and the remedy."""
    try:
        yield
    except OSError as error:
        raise cannot_write(path, error) from error


def cannot_write(path: Path | Text, error: OSError) -> DiskError:
    message = _ERRORS.get(error.errno or 0, FileMsg.CANNOT_WRITE)
    return DiskError(message(path=path, detail=error.strerror))


def make_folder(path: Path) -> None:
    with explain_os_errors(path):
        _make_folder(real_path(path))


def _make_folder(path: Path) -> None:
    with suppress(FileNotFoundError):
        path.stat()  # raises ELOOP for a symlink loop, which mkdir would report as "exists"
    path.mkdir(parents=True, exist_ok=True)


def is_read_only(path: Path) -> bool:
    """A rename replaces even a read-only file, so we check for ourselves."""
    try:
        return not (path.stat().st_mode & _WRITE_BITS and os.access(path, os.W_OK))
    except OSError:
        return False


def _encoded(content: Content) -> Iterator[bytes]:
    for piece in [content] if isinstance(content, bytes | str) else content:
        yield piece if isinstance(piece, bytes) else piece.encode(errors="backslashreplace")


def _copy_permissions(old: Path, new: Path) -> None:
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
    """Unlike `Path.resolve`, it does not raise on a symlink loop."""
    return Path(os.path.realpath(path))
