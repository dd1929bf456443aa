"""The pads and maps that are kept beside the games. Each is a draft, and is used while it breaks no rule."""

import json
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from steamrollers.exceptions import ConflictError, NotFoundError, SteamrollersError
from steamrollers.files.atomic import write_file
from steamrollers.files.journal import locked
from steamrollers.files.names import HIDDEN_FOLDER, digest, natural_order, short_hash
from steamrollers.i18n import ENGLISH, Text, using_translations
from steamrollers.messages import EditMsg, PadMsg, WebMsg
from steamrollers.templates.board import Map
from steamrollers.templates.draft import Draft
from steamrollers.templates.learnt_pad import MAX_PADS, LearntPad
from steamrollers.templates.map_file import BUILT_IN_MAPS, built_in_map
from steamrollers.templates.text_file import read_text

FORMAT = 1
_ID = re.compile(r"[0-9a-f]{16}")


@dataclass(frozen=True, eq=False)
class CustomMap:
    id: str
    draft: Draft
    origin: str = ""  # a token of the file that it was made from
    is_removed: bool = False

    def __post_init__(self) -> None:
        """A built-in map's name would make its sheets, and the menus, say what is not so."""
        if self.draft.name.strip().casefold() in BUILT_IN_MAPS:
            object.__setattr__(
                self, "draft", replace(self.draft, name=str(PadMsg.COPY_NAME(name=self.draft.name.strip())))
            )

    @cached_property
    def picture_token(self) -> str:
        return _token_of(self.draft.picture) if self.draft.picture else ""

    @cached_property
    def version(self) -> str:
        return short_hash(json.dumps(self.to_data()))

    @cached_property
    def problems(self) -> Sequence[Text]:
        return self.draft.problems

    @cached_property
    def pad(self) -> LearntPad | None:
        return self.draft.pad if self.draft.plan and not self.problems else None

    @using_translations(ENGLISH)
    def to_data(self) -> dict[str, object]:
        about = {"format": FORMAT, "origin": self.origin, "removed": self.is_removed}
        return about | {"picture": self.picture_token, "draft": self.draft.to_data()}


class CustomMaps:
    """`ID.json` is the draft, `ID-TOKEN.jpg` its picture, and `ID.jpg` the photo that it was learnt from."""

    def __init__(self, root: Path) -> None:
        self._root, self.folder = root, root / HIDDEN_FOLDER / "maps"

    def all(self) -> list[CustomMap]:
        found = filter(None, map(self._load, self._ids()))
        return sorted(found, key=lambda own: (natural_order(own.draft.name.casefold()), own.id))

    def damaged(self) -> list[Path]:
        return [self._path(map_id) for map_id in self._ids() if not self._load(map_id)]

    def usable(self) -> list[CustomMap]:
        return [own for own in self.all() if not (own.is_removed or own.problems or self.successor(own))]

    def unfinished_pads(self) -> list[CustomMap]:
        return [own for own in self.all() if own.draft.picture and own.problems and not own.is_removed]

    def successor(self, own: CustomMap) -> CustomMap | None:
        """The pad that is used instead of this one: of pads with the same cities, the last changed wins."""
        pads = [other for other in self.all() if other.pad and not other.is_removed]
        same_cities = [other for other in pads if own.pad and other.draft.cities == own.draft.cities]
        latest = max(same_cities, key=lambda pad: (self._path(pad.id).stat().st_mtime_ns, pad.id), default=own)
        return None if latest.id == own.id else latest

    def pads(self) -> tuple[LearntPad, ...]:
        return tuple(dict.fromkeys(own.pad for own in self.usable() if own.pad))

    def get(self, map_id: str) -> CustomMap:
        if own := _ID.fullmatch(map_id) and self._load(map_id):
            return own
        raise NotFoundError(WebMsg.MAP_GONE)

    def chosen(self, name_or_id: str) -> Map:
        """A built-in map by its name or a custom one by its id. A request may never name a path."""
        if name_or_id in BUILT_IN_MAPS:
            return built_in_map(name_or_id)
        if own := next((own for own in self.usable() if own.id == name_or_id), None):
            return own.draft.map
        raise SteamrollersError(WebMsg.MAP_UNUSABLE)

    def photo(self, own: CustomMap) -> bytes:
        with suppress(OSError):
            return (self.folder / f"{own.id}.jpg").read_bytes()
        return own.draft.picture

    def add(self, draft: Draft, origin: str = "", photo: bytes = b"") -> CustomMap:
        own = CustomMap(secrets.token_hex(8), draft, origin)
        with locked(self._root):
            self._write(own, photo)
        return own

    def save(self, old: CustomMap, draft: Draft, seen_version: object) -> CustomMap:
        """A change that is sent twice is no conflict."""
        with locked(self._root):
            now = self.get(old.id)
            new = replace(now, draft=draft)
            if new.version != now.version:
                if seen_version != now.version:
                    raise ConflictError(EditMsg.MAP_CHANGED_SINCE)
                self._write(new)
        return new

    def set_removed(self, map_id: str, is_removed: bool) -> None:
        with locked(self._root):
            self._write(replace(self.get(map_id), is_removed=is_removed))

    def _write(self, own: CustomMap, photo: bytes = b"") -> None:
        others = [o for o in self.all() if o.draft.picture and not o.is_removed and o.id != own.id]
        if own.draft.picture and not own.is_removed and len(others) >= MAX_PADS:
            raise SteamrollersError(PadMsg.TOO_MANY_PADS(count=MAX_PADS))
        if photo:
            write_file(self.folder / f"{own.id}.jpg", photo)
        if own.draft.picture:
            self.store_picture(own, own.draft.picture)
        write_file(self._path(own.id), json.dumps(own.to_data()))

    def store_picture(self, own: CustomMap, jpeg: bytes) -> str:
        """Returns its hash. Old pictures stay, so that turning or regridding can be undone."""
        if not (path := self.folder / f"{own.id}-{_token_of(jpeg)}.jpg").exists():
            write_file(path, jpeg)
        return _token_of(jpeg)

    def picture(self, own: CustomMap, picture_token: str) -> bytes:
        with suppress(OSError):
            if _ID.fullmatch(picture_token):
                return (self.folder / f"{own.id}-{picture_token}.jpg").read_bytes()
        raise NotFoundError(WebMsg.PICTURE_GONE)

    def _ids(self) -> list[str]:
        return [path.stem for path in self.folder.glob("*.json") if _ID.fullmatch(path.stem)]

    def _path(self, map_id: str) -> Path:
        return self.folder / f"{map_id}.json"

    def _load(self, map_id: str) -> CustomMap | None:
        with suppress(OSError, SteamrollersError, ValueError, LookupError, TypeError, RecursionError):
            return _parsed(self._path(map_id), read_text(self._path(map_id)))
        return None


def _token_of(jpeg: bytes) -> str:
    return digest(jpeg)[:16]


@lru_cache(maxsize=64)
def _parsed(path: Path, text: str) -> CustomMap | None:
    data = json.loads(text)
    if data["format"] != FORMAT:
        return None
    picture = path.with_name(f"{path.stem}-{data['picture']}.jpg").read_bytes() if data["picture"] else b""
    return CustomMap(path.stem, Draft.from_data(data["draft"], picture), data["origin"], bool(data["removed"]))
