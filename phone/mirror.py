"""The games' folder: an in-memory copy of what the browser has stored.

Pictures and PDFs would fill a phone's memory, so an empty file stands for each until it is opened.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from phone.missing_resource import MissingResource, ResourceKind

LAZY_SUFFIXES = (".jpg", ".pdf")
MAX_CACHED_FILES = 12  # a game's worth
_WRITING = os.O_WRONLY | os.O_RDWR


class Stored(NamedTuple):
    path: str  # within the folder
    content: bytes | None  # None if it has been deleted
    changed: float = 0  # in seconds since 1970


class Mirror:
    def __init__(self, root: Path) -> None:
        root.mkdir(parents=True, exist_ok=True)
        self.root, self._prefix = root, f"{root}/"
        self.is_watching = False
        self._touched: set[str] = set()
        self._unfetched: set[str] = set()
        self._cached: dict[str, None] = {}  # lazily fetched files, least recently used first

    def watch(self, event: str, arguments: tuple[Any, ...]) -> None:
        """For `sys.addaudithook`."""
        if not self.is_watching or event not in ("open", "os.rename", "os.remove"):
            return
        path = self._inside(arguments[0])
        is_read = event == "open" and not arguments[2] & _WRITING
        if is_read or event == "os.rename":
            self.need([path])
        if not is_read:
            self._touched.update({path, self._inside(arguments[1]) if event == "os.rename" else ""} - {""})

    def need(self, paths: Iterable[str]) -> None:
        """Abort the request until all of these have been fetched."""
        paths = list(paths)
        if lacking := [path for path in paths if path in self._unfetched and path not in self._touched]:
            raise MissingResource(ResourceKind.FILES, lacking)
        for path in filter(self._cached.__contains__, paths):
            self._cached[path] = self._cached.pop(path)

    def put(self, stored: Stored, is_fetched: bool = True) -> None:
        """As the browser has it."""
        file = self.root / stored.path
        file.unlink(missing_ok=True)  # a new file, so that the catalogue sees the change
        self._unfetched.discard(stored.path)
        self._cached.pop(stored.path, None)
        if stored.content is None:
            self._drop_empty_folders(file.parent)
            return
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(stored.content)
        os.utime(file, (stored.changed, stored.changed))
        if not is_fetched:
            self._unfetched.add(stored.path)
        elif stored.path.endswith(LAZY_SUFFIXES):
            self._cached[stored.path] = None

    def take_changes(self) -> list[Stored]:
        """Since the last call. If storing them fails, the caller must restore the browser's versions."""
        changes = [self._as_it_is(path) for path in sorted(self._touched) if not path.endswith(".part")]
        self._touched.clear()
        for change in changes:
            self._unfetched.discard(change.path)
            self._cached.pop(change.path, None)
            if change.content is not None and change.path.endswith(LAZY_SUFFIXES):
                self._cached[change.path] = None
        return changes

    def evict(self) -> None:
        for path in list(self._cached)[:-MAX_CACHED_FILES]:
            self.put(Stored(path, b"", (self.root / path).stat().st_mtime), is_fetched=False)

    def _as_it_is(self, path: str) -> Stored:
        file = self.root / path
        return Stored(path, file.read_bytes(), file.stat().st_mtime) if file.is_file() else Stored(path, None)

    def _inside(self, path: object) -> str:
        """Empty for what lies elsewhere."""
        name = os.fsdecode(path) if isinstance(path, str | bytes | os.PathLike) else ""
        return name.removeprefix(self._prefix) if name.startswith(self._prefix) else ""

    def _drop_empty_folders(self, folder: Path) -> None:
        while folder != self.root and folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
            folder = folder.parent
