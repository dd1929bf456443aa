"""The pads and maps that are kept beside the games. Each is a draft, and is used while it breaks no rule."""

import hashlib
import json
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from steamrollers.scorer.edits import ChangedSinceError
from steamrollers.store.change import thread_lock
from steamrollers.store.contents import GoneError
from steamrollers.store.files import HIDDEN_FOLDER, write_file
from steamrollers.store.names import natural_order, token
from steamrollers.templates.board import Map
from steamrollers.templates.draft import Draft
from steamrollers.templates.errors import SteamrollersError
from steamrollers.templates.learnt import MOST_PADS, LearntPad
from steamrollers.templates.map_file import BUILT_IN_MAPS, built_in_map
from steamrollers.templates.text_file import read_text

FORMAT = 1
_ID = re.compile(r"[0-9a-f]{16}")


@dataclass(frozen=True, eq=False)
class OwnMap:
    id: str
    draft: Draft
    origin: str = ""  # a token of the file that it was made from
    is_removed: bool = False

    @cached_property
    def picture_token(self) -> str:
        return _token_of(self.draft.picture) if self.draft.picture else ""

    @cached_property
    def version(self) -> str:
        return token(json.dumps(self.to_data()))

    @cached_property
    def problems(self) -> list[str]:
        return self.draft.problems

    @cached_property
    def pad(self) -> LearntPad | None:
        return self.draft.pad if self.draft.plan and not self.problems else None

    def to_data(self) -> dict[str, object]:
        about = {"format": FORMAT, "origin": self.origin, "removed": self.is_removed}
        return about | {"picture": self.picture_token, "draft": self.draft.to_data()}


class OwnMaps:
    """`ID.json` is the draft, `ID-TOKEN.jpg` its picture, and `ID.jpg` the photo that it was learnt from."""

    def __init__(self, root: Path) -> None:
        self.folder = root / HIDDEN_FOLDER / "maps"

    def all(self) -> list[OwnMap]:
        found = filter(None, map(self._load, self._ids()))
        return sorted(found, key=lambda own: (natural_order(own.draft.name.casefold()), own.id))

    def damaged(self) -> list[Path]:
        return [self._path(map_id) for map_id in self._ids() if not self._load(map_id)]

    def usable(self) -> list[OwnMap]:
        return [own for own in self.all() if not (own.is_removed or own.problems or self.successor(own))]

    def unfinished_pads(self) -> list[OwnMap]:
        return [own for own in self.all() if own.draft.picture and own.problems and not own.is_removed]

    def successor(self, own: OwnMap) -> OwnMap | None:
        """Of a pad that was taught twice, only the one that was changed last is used."""
        pads = [other for other in self.all() if other.pad and not other.is_removed]
        twins = [other for other in pads if own.pad and other.draft.cities == own.draft.cities]
        latest = max(twins, key=lambda twin: (self._path(twin.id).stat().st_mtime_ns, twin.id), default=own)
        return None if latest.id == own.id else latest

    def pads(self) -> tuple[LearntPad, ...]:
        return tuple(dict.fromkeys(own.pad for own in self.usable() if own.pad))

    def get(self, map_id: str) -> OwnMap:
        if own := _ID.fullmatch(map_id) and self._load(map_id):
            return own
        raise GoneError("This pad or map is not here any more.")

    def chosen(self, name_or_id: str) -> Map:
        """Never by a path."""
        if name_or_id in BUILT_IN_MAPS:
            return built_in_map(name_or_id)
        if own := next((own for own in self.usable() if own.id == name_or_id), None):
            return own.draft.map
        raise SteamrollersError("That map is not here, or is unfinished. Look under Pads and maps.")

    def photo(self, own: OwnMap) -> bytes:
        with suppress(OSError):
            return (self.folder / f"{own.id}.jpg").read_bytes()
        return own.draft.picture

    def add(self, draft: Draft, origin: str = "", photo: bytes = b"") -> OwnMap:
        own = OwnMap(secrets.token_hex(8), draft, origin)
        with thread_lock(self.folder):
            self._write(own, photo)
        return own

    def save(self, old: OwnMap, draft: Draft, seen_version: object) -> OwnMap:
        """A change that is sent twice is no conflict."""
        with thread_lock(self.folder):
            now = self.get(old.id)
            new = replace(now, draft=draft)
            if new.version != now.version:
                if seen_version != now.version:
                    raise ChangedSinceError("This was changed on another screen meanwhile. Check it again.")
                self._write(new)
        return new

    def set_removed(self, map_id: str, is_removed: bool) -> None:
        with thread_lock(self.folder):
            self._write(replace(self.get(map_id), is_removed=is_removed))

    def _write(self, own: OwnMap, photo: bytes = b"") -> None:
        others = [o for o in self.all() if o.draft.picture and not o.is_removed and o.id != own.id]
        if own.draft.picture and not own.is_removed and len(others) >= MOST_PADS:
            raise SteamrollersError(f"There are {MOST_PADS} pads here, which is the limit. Remove one first.")
        if photo:
            write_file(self.folder / f"{own.id}.jpg", photo)
        if own.draft.picture:
            self.keep_picture(own, own.draft.picture)
        write_file(self._path(own.id), json.dumps(own.to_data()))

    def keep_picture(self, own: OwnMap, jpeg: bytes) -> str:
        """Gives its token. None is deleted, so that turning a pad or placing its grid again can be undone."""
        if not (path := self.folder / f"{own.id}-{_token_of(jpeg)}.jpg").exists():
            write_file(path, jpeg)
        return _token_of(jpeg)

    def picture(self, own: OwnMap, picture_token: str) -> bytes:
        with suppress(OSError):
            if _ID.fullmatch(picture_token):
                return (self.folder / f"{own.id}-{picture_token}.jpg").read_bytes()
        raise GoneError("This picture is not here any more. Reload the page.")

    def _ids(self) -> list[str]:
        return [path.stem for path in self.folder.glob("*.json") if _ID.fullmatch(path.stem)]

    def _path(self, map_id: str) -> Path:
        return self.folder / f"{map_id}.json"

    def _load(self, map_id: str) -> OwnMap | None:
        with suppress(OSError, SteamrollersError, ValueError, LookupError, TypeError, RecursionError):
            return _parsed(self._path(map_id), read_text(self._path(map_id)))
        return None


def _token_of(jpeg: bytes) -> str:
    return hashlib.sha256(jpeg).hexdigest()[:16]


@lru_cache(maxsize=64)
def _parsed(path: Path, text: str) -> OwnMap | None:
    data = json.loads(text)
    if data["format"] != FORMAT:
        return None
    picture = path.with_name(f"{path.stem}-{data['picture']}.jpg").read_bytes() if data["picture"] else b""
    return OwnMap(path.stem, Draft.from_data(data["draft"], picture), data["origin"], bool(data["removed"]))
