from pathlib import Path

import pytest

import steamrollers
from steamrollers.store.catalogue import Store
from steamrollers.templates.map_file import load_map
from tests.helpers import marks

HERE = Path(__file__).parent


@pytest.mark.parametrize(("name", "total"), [("classic", 41), ("own-map", 27)])
def test_photos_and_sheet_files(name, total):
    photo, file = steamrollers.score(HERE / f"{name}.jpg", HERE / f"{name}.json")
    assert marks(photo.sheet) == file.sheet
    assert file.score.total == total


def test_map_file():
    board, sheet = load_map(HERE / "map.toml"), steamrollers.read_sheet(HERE / "own-map.json")
    assert (board, board.tables["medium"][0]) == (sheet.map, sheet.barriers)


def test_saved_game():
    (game,) = Store(HERE / "saved").games()
    named, failed = game.entries
    assert (game.title, named.result.player, named.result.status) == ("Friday", "Zoë", "review")
    assert named.result.jpeg.is_file()
    assert "QR code" in failed.result.error
