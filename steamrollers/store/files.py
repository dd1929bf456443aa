"""Write files whole or not at all."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from steamrollers.templates.errors import SteamrollersError

HIDDEN_FOLDER = ".steamrollers"  # beside a game's sheet files, for all that is not one
# Windows refuses to replace a file while anyone has it open, as a virus scanner or a request briefly does.
PAUSES_S = (0.01, 0.03, 0.1, 0.3, 0.6) if os.name == "nt" else ()


def write_file(path: Path, content: bytes | str | Iterable[str]) -> None:
    """On disk when this returns. Ctrl-C or a crash before then leaves what was there."""
    pieces = [content] if isinstance(content, bytes | str) else content
    encoded = (p if isinstance(p, bytes) else p.encode(errors="backslashreplace") for p in pieces)
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with path.open("wb") as stream:
                stream.writelines(encoded)
        else:
            _replace(path.resolve(), encoded)
    except OSError as error:
        raise cannot_write(path, error) from error


def cannot_write(path: Path, error: OSError) -> SteamrollersError:
    return SteamrollersError(
        f"{path} cannot be written ({error.strerror}). Close it if it is open, or choose another place."
    )


def _replace(path: Path, pieces: Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        move_file(draft, path)
    finally:
        draft.unlink(missing_ok=True)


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
