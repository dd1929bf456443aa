"""Games as a ZIP archive. It is the games' folder as `serve` keeps it, so `score` reads it too."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from steamrollers.show.plain_text import counted
from steamrollers.store.catalogue import Store
from steamrollers.store.change import changing
from steamrollers.store.contents import Contents
from steamrollers.store.files import HIDDEN_FOLDER, write_file
from steamrollers.store.folders import is_litter
from steamrollers.store.game_edits import apply_edits
from steamrollers.store.names import numbered
from steamrollers.store.saved_game import SavedGame
from steamrollers.templates.errors import MalformedError

MAX_FILES, MAX_BYTES = 20_000, 300_000_000  # unpacked, since it all passes through a phone's memory
_SHARED = ("maps", "events")  # in the hidden folder at the top, beside all games
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others cannot be stopped at the size they claim
_NO_ARCHIVE = (
    "This is no ZIP archive, or it is damaged or locked. Export it again. "
    "A pad file or a map file is chosen under Pads and maps."
)
_NO_GAMES = "This archive holds no saved game. Choose one that was exported here, or add photos to a game."


def archive_of(root: Path, files: Iterable[Path]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in files:
            method = zipfile.ZIP_STORED if file.suffix == ".jpg" else None
            archive.write(file, file.relative_to(root), method)
    return content.getvalue()


def take_in(store: Store, archive: IO[bytes]) -> str:
    """Nothing that is here is overwritten. It says what became of the archive's contents."""
    with TemporaryDirectory() as name:
        top = Path(name)
        _unpack(archive, top)
        here = store.games()
        games = Counter(_take_game(store.root, game, here) for game in Store(top).games())
        others = _take_shared(store.root, top)
        photos = [path for path in top.rglob("*") if _is_loose(path, top)]
    store.sweep()
    if not (games or others):
        raise MalformedError(_NO_GAMES)
    return _told(games, others, len(photos))


def _unpack(source: IO[bytes], top: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            members = [member for member in archive.infolist() if _is_wanted(member)]
            if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
                raise MalformedError("This archive is over the limit of 20,000 files or 300 MB. Split it.")
            if any(member.compress_type not in _METHODS for member in members):
                raise MalformedError(
                    "This archive is compressed in an unusual way. Pack it again as a plain ZIP."
                )
            archive.extractall(top, members)  # which keeps every name inside the folder
    except MalformedError:
        raise
    except Exception as error:  # zipfile raises nearly every kind on damaged bytes
        raise MalformedError(_NO_ARCHIVE) from error


def _is_wanted(member: zipfile.ZipInfo) -> bool:
    parts = PurePosixPath(member.filename).parts
    return not member.is_dir() and not any(is_litter(part) and part != HIDDEN_FOLDER for part in parts)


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
    with changing(folder) as change:
        apply_edits(change, [{"op": "remove_game", "on": True}])
        change.note(table="")  # or its table's next sheets could be sent to it
    return "differing"


def _marks(game: SavedGame) -> object:
    """All that a player would miss. Removing a game changes none of it."""
    counting = {*game.notes.removed_with, *(sheet.name for sheet in game.contents.counted)}
    sheets = {name: (sheet.state, name in counting) for name, sheet in game.contents.sheets.items()}
    return sheets, game.notes.title, game.notes.players, game.notes.no_cards, game.notes.absent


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


def _told(games: Counter[str], others: Counter[str], loose_files: int) -> str:
    new = [counted(games["new"], "game")]
    new += [
        counted(others[kind], word)
        for kind, word in (("maps", "map"), ("events", "tournament"))
        if others[kind]
    ]
    said = [f"Imported {', '.join(new)}."]
    if games["known"]:
        said.append(f"Here already: {counted(games['known'], 'game')}.")
    if games["differing"]:
        differing = counted(games["differing"], "game")
        said.append(f"Different here: {differing}. The archive’s version is under Removed games, to restore.")
    if others["differing"]:
        said.append(f"Maps or tournaments that differ here, and stay as they are: {others['differing']}.")
    if loose_files:
        said.append(f"Left out: {counted(loose_files, 'other file')}. Photos are added on a game’s page.")
    return " ".join(said)
