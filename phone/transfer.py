"""Games as a ZIP archive. It is the games' folder as `serve` keeps it, so `score` reads it too."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from steamrollers.exceptions import MalformedError
from steamrollers.files.atomic import write_file
from steamrollers.files.folders import is_hidden_or_system
from steamrollers.files.names import HIDDEN_FOLDER, numbered
from steamrollers.i18n import Message
from steamrollers.messages import CountMsg, PhoneMsg
from steamrollers.store.catalogue import Store
from steamrollers.store.contents import Contents
from steamrollers.store.game_edits import apply_edits
from steamrollers.store.saved_game import SavedGame
from steamrollers.store.transaction import transaction

MAX_FILES, MAX_BYTES = 20_000, 300_000_000  # unpacked, since it all passes through a phone's memory
_SHARED = ("maps", "events")  # in the hidden folder at the top, beside all games
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others cannot be stopped at the size they claim


def archive_of(root: Path, files: Iterable[Path]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in files:
            method = zipfile.ZIP_STORED if file.suffix == ".jpg" else None
            archive.write(file, file.relative_to(root), method)
    return content.getvalue()


def import_archive(store: Store, archive: IO[bytes]) -> str:
    """Nothing that is here is overwritten. It says what became of the archive's contents."""
    with TemporaryDirectory() as name:
        top = Path(name)
        _unpack(archive, top)
        here = store.games()
        games = Counter(_take_game(store.root, game, here) for game in Store(top).games())
        others = _take_shared(store.root, top)
        photos = [path for path in top.rglob("*") if _is_loose(path, top)]
    store.rescan()
    if not (games or others):
        raise MalformedError(PhoneMsg.NO_GAMES)
    return " ".join(map(str, _report(games, others, len(photos))))


def _unpack(source: IO[bytes], top: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            members = [member for member in archive.infolist() if _is_wanted(member)]
            if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
                raise MalformedError(PhoneMsg.ARCHIVE_TOO_LARGE)
            if any(member.compress_type not in _METHODS for member in members):
                raise MalformedError(PhoneMsg.ARCHIVE_COMPRESSION)
            archive.extractall(top, members)  # which keeps every name inside the folder
    except MalformedError:
        raise
    except Exception as error:  # zipfile raises nearly every kind on damaged bytes
        raise MalformedError(PhoneMsg.NO_ARCHIVE) from error


def _is_wanted(member: zipfile.ZipInfo) -> bool:
    parts = PurePosixPath(member.filename).parts
    is_hidden = any(is_hidden_or_system(part) and part != HIDDEN_FOLDER for part in parts)
    return not (member.is_dir() or is_hidden)


def _take_game(root: Path, game: SavedGame, here: list[SavedGame]) -> str:
    """A game that has changed on either side comes in as a removed one, so that it does not count twice."""
    salt = game.notes.salt
    copies = [other for other in here if other.notes.salt == salt and (salt or _marks(other) == _marks(game))]
    if any(_marks(copy) == _marks(game) for copy in copies):
        return "known"
    name = "imported" if game.name == "." else game.contents.folder.name
    folder = next(path for stem in numbered(name) if not any((path := root / stem).glob("**/*")))
    for file in _files_of(game.contents):
        write_file(folder / file.relative_to(game.contents.folder), file.read_bytes())
    if not any(not copy.notes.is_removed for copy in copies):
        return "new"
    with transaction(root) as games:
        apply_edits(games.open(folder), [{"op": "remove_game", "on": True}])
    return "differing"


def _marks(game: SavedGame) -> object:
    """The state that matters to a player. Removing a game changes none of it."""
    counting = {*game.notes.removed_with, *(sheet.name for sheet in game.contents.counted)}
    sheets = {name: (sheet.state, name in counting) for name, sheet in game.contents.sheets.items()}
    return (
        sheets,
        game.notes.title,
        game.notes.players,
        game.notes.no_cards,
        game.notes.absent,
        game.notes.absent_players,
    )


def _files_of(contents: Contents) -> list[Path]:
    hidden = contents.folder / HIDDEN_FOLDER
    kept = [path for path in hidden.rglob("*") if path.is_file()]
    own = [path for path in kept if path.relative_to(hidden).parts[0] not in (*_SHARED, "key", "lock")]
    return [*(contents.path_of(sheet) for sheet in contents.counted), *own]


def _take_shared(root: Path, top: Path) -> Counter[str]:
    """Pads, maps and tournaments. Each is a JSON file, with pictures or a PDF beside it."""
    taken = Counter[str]()
    for kind in _SHARED:
        for file in filter(Path.is_file, top.glob(f"**/{HIDDEN_FOLDER}/{kind}/*")):
            target, content = root / HIDDEN_FOLDER / kind / file.name, file.read_bytes()
            is_new = not target.exists()
            if is_new:
                write_file(target, content)
            if file.suffix == ".json":
                taken[kind if is_new else "known" if target.read_bytes() == content else "differing"] += 1
    return taken


def _is_loose(path: Path, top: Path) -> bool:
    return path.is_file() and path.suffix != ".json" and HIDDEN_FOLDER not in path.relative_to(top).parts


def _report(games: Counter[str], others: Counter[str], loose_files: int) -> Iterator[Message]:
    counts = ((CountMsg.MAPS, others["maps"]), (CountMsg.TOURNAMENTS, others["events"]))
    yield PhoneMsg.IMPORTED(items=[CountMsg.GAMES(count=games["new"]), *(of(count=n) for of, n in counts if n)])
    remarks = (
        (PhoneMsg.GAMES_KNOWN, games["known"]),
        (PhoneMsg.GAMES_DIFFER, games["differing"]),
        (PhoneMsg.OTHERS_DIFFER, others["differing"]),
        (PhoneMsg.FILES_LEFT_OUT, loose_files),
    )
    yield from (remark(count=count) for remark, count in remarks if count)
