"""Write files whole or not at all."""

import errno
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from steamrollers.exceptions import SteamrollersError
from steamrollers.files.names import short_hash
from steamrollers.i18n import Text
from steamrollers.messages import FileMsg

# Windows refuses to replace a file while anyone has it open, as a virus scanner or a request briefly does.
PAUSES_S = (0.01, 0.03, 0.1, 0.3, 0.6) if os.name == "nt" else ()
DRAFT_SUFFIX = ".part"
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
        target = real_path(path)
        prefix = f".{short_hash(target.name)}-"
        draft = target.with_name(f"{prefix}{os.urandom(6).hex()}{DRAFT_SUFFIX}")
        try:
            write_draft(draft, path, content)
            with suppress(FileNotFoundError):  # another program has just written this file, and tidied up
                move_file(draft, target)
            target.stat()
        finally:
            with suppress(OSError):
                draft.unlink()
        for left_by_a_crash in target.parent.glob(f"{prefix}*{DRAFT_SUFFIX}"):
            with suppress(OSError):
                left_by_a_crash.unlink()


def write_draft(draft: Path, path: Path, content: Content) -> None:
    """Writes what will be renamed to `path`."""
    if is_read_only(path):
        raise SteamrollersError(FileMsg.READ_ONLY(path=path))
    with explain_os_errors(path):
        _make_folder(draft.parent)
        with draft.open("wb") as file:
            _copy_permissions(path, draft)
            file.writelines(_encoded(content))
            file.flush()
            os.fsync(file.fileno())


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
    sync_folder(target.parent)


def sync_folder(path: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        folder = os.open(path, os.O_RDONLY)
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
