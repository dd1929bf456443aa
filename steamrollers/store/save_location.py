"""Which saved game a scored folder is.

Folders' names are reused, so a folder continues a game only if it still holds one of that game's papers.
"""

import os.path
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from steamrollers.files.atomic import real_path
from steamrollers.files.folders import is_saved_game
from steamrollers.files.names import file_digest, numbered, short_hash
from steamrollers.i18n import Message
from steamrollers.messages import SaveMsg
from steamrollers.model.duplicates import Likeness, likeness
from steamrollers.store.records import SavedSheet
from steamrollers.store.transaction import Change, Transaction


def origin_key(origin: Path) -> str:
    """Knows a folder again, without telling where it lies. `migrations` makes the same of an old path."""
    return short_hash(str(origin))


class SaveLocator:
    def __init__(self, store: Transaction, named: Sequence[Path], origins: Collection[Path]) -> None:
        """`named` are the paths that the user gave, and `origins` the real paths of all this run's games."""
        self._store, self._root, self._named = store, real_path(store.root), [*map(real_path, named)]
        self._earlier = {
            game.folder: (game, _photos_of(game)) for game in store.earlier_games if not game.table
        }
        self._taken: set[Path] = set()
        # The games of folders that are known to be still there are not another folder's.
        near = {*origins, *(origin.parent for origin in origins)} if self._earlier else set()
        self._elsewhere = set(map(origin_key, near))
        for folder in near:
            with suppress(OSError):
                self._elsewhere |= set(map(origin_key, folder.iterdir()))
        self.notes: list[Message] = []

    def game_for(self, name: str, sheets: Sequence[SavedSheet], salt: str = "") -> Change:
        """`name` is the folder's path. `salt` is that of the saved game that is being copied, if one is."""
        game = self.in_place(real_path(name)) or self._continued(name, sheets, salt) or self._new(name)
        self._taken.add(game.folder)
        return game

    def in_place(self, origin: Path) -> Change | None:
        """A copy under the root of what is there already would count twice."""
        if not (origin.is_relative_to(self._root) and os.path.isdir(origin)):
            return None
        is_there = (
            is_saved_game(origin) or self._root in self._named or real_path(self._mirror(origin)) == origin
        )
        return self._store.open(self._store.root / origin.relative_to(self._root)) if is_there else None

    def _mirror(self, origin: Path) -> Path:
        """Its path from the folder that the user named, repeated under the root."""
        above = [path for path in self._named if origin.is_relative_to(path)]
        top = min(above, key=lambda path: len(path.parts), default=origin)
        parts = origin.relative_to(top.parent).parts or [""]
        names = (re.sub(r"^\.+|\.zip$", "", part, flags=re.IGNORECASE) for part in parts)
        return self._store.root.joinpath(*(name or "game" for name in names))

    def _continued(self, name: str, sheets: Sequence[SavedSheet], salt: str) -> Change | None:
        origin, read = real_path(name), [sheet.record for sheet in sheets if sheet.jpeg and sheet.sheet]
        key, photos = origin_key(origin), {record.photo for record in read}
        has_its_name = re.compile(re.escape(str(self._mirror(origin))) + r"(-\d+)?").fullmatch
        untaken = (pair for folder, pair in self._earlier.items() if folder not in self._taken)
        for game, saved in sorted(untaken, key=lambda pair: pair[0].origin != key):
            shared, may_be_it = photos & saved, game.origin == key or game.origin not in self._elsewhere
            is_named_so = game.origin == key or has_its_name(str(game.folder))
            # The first release kept no digests, so there the files' names tell where to look.
            is_likely = is_named_so or any(record.source in saved for record in read)
            if (salt and game.notes.salt == salt) or (is_named_so and shared):
                return game
            if may_be_it and is_likely and _is_still_there(game, origin, sheets):
                return game
            if may_be_it and shared and 2 * len(shared) >= min(len(saved), len(photos)):
                self.notes.append(SaveMsg.CONTINUED(game=name, folder=game.folder))
                return game
        return None

    def _new(self, name: str) -> Change:
        wanted = self._mirror(real_path(name))
        folders = (wanted.with_name(free) for free in numbered(wanted.name))
        free = (folder for folder in folders if folder not in self._taken and not os.path.isfile(folder))  # noqa: PTH113
        game = next(game for game in map(self._store.open, free) if not game.is_game)
        if wanted in self._earlier:
            self.notes.append(SaveMsg.NEW_GAME(game=name, saved=wanted, folder=game.folder))
        return game


def _photos_of(game: Change) -> set[str]:
    """Their digests, or else their files' names."""
    typed = {name for name, sheet in game.sheets.items() if not sheet.jpeg}
    return {r.photo or r.source for name, r in game.ledger.files.items() if not (r.failed or name in typed)} - {
        ""
    }


def _is_still_there(game: Change, origin: Path, sheets: Sequence[SavedSheet]) -> bool:
    """For a game that shares no photo with this run. Failures tell nothing, since all empty files are equal."""
    is_its_origin = game.origin == origin_key(origin)
    read = [sheet for sheet in game.sheets.values() if not sheet.record.failed]
    if not read:
        return is_its_origin and not game.notes.is_removed
    telling = [sheet for sheet in read if sheet.jpeg] or read
    for record in (sheet.record for sheet in telling if is_its_origin):  # the run may be of a single file
        if record.source and record.photo and file_digest(origin / record.source) == record.photo:
            return True
    if telling[0].jpeg:
        return any(likeness(old, new) is Likeness.SAME for old in telling for new in sheets if new.sheet)
    unchanged = [any(new.sheet in (old.sheet, old.first_read) for new in sheets if new.sheet) for old in read]
    return any(unchanged) if is_its_origin else all(unchanged)
