"""A pad from its blank to a saved game, by the commands and the API."""

import json

import pytest
from PIL import Image

import steamrollers
from steamrollers.templates.learnt_pad import load_pad
from tests.helpers import PHOTO_22, marks, run
from tests.other_pads import invented, pad_file, photo_of_a_game


def test_from_a_pdf_to_a_saved_game_that_opens_without_its_pad_file(tmp_path):
    blank, pad = invented("engraved", 1).save_pdf(tmp_path / "blank.pdf"), tmp_path / "box.pad"
    done = run("learn", blank, "-o", pad, "--name", "Invented")
    assert done.returncode == 0 and "6 engine boxes, 45 delivery boxes" in done.stdout + done.stderr
    assert Image.open(tmp_path / "box.pad.png").width > 500

    drawn = photo_of_a_game(photo := tmp_path / "ann.jpg", "engraved", game=1)
    done = run("score", photo, "--pad", pad, "--json", "--save", tmp_path / "saved")
    (result,) = json.loads(done.stdout)["results"]
    read = steamrollers.Sheet.from_data(result["sheet"])
    assert (done.returncode, marks(read)) == (3 if read.doubts else 0, drawn)
    assert read.doubts == ()
    assert "no boxes for cards" in result["notes"][0]

    pad.unlink()
    (saved,) = steamrollers.score(tmp_path / "saved", report=tmp_path / "report.html")
    assert saved.sheet == read and saved.picture().startswith(b"\x89PNG")
    assert "no boxes for cards" in (tmp_path / "report.html").read_text("utf-8")


def test_a_reprint_shares_a_game_with_the_original(tmp_path):
    pad, game = pad_file(tmp_path, "atlas"), tmp_path / "game"
    game.mkdir()
    drawn = photo_of_a_game(game / "ann.jpg", "atlas")
    steamrollers.print_pad(game / "bob.png", map=pad, players=1, per_page=1)
    results = steamrollers.score(game, pad=pad)
    assert [marks(result.sheet).map.regions for result in results] == [drawn.map.regions] * 2
    assert not [warning for warning in results.games[0].warnings if "different" in warning]


def test_a_layout_file_of_ours_teaches_our_own_sheet(tmp_path):
    steamrollers.print_pad(tmp_path / "page.png", players=1, per_page=1, layout=tmp_path / "layout.json")
    steamrollers.learn(tmp_path / "page.png", tmp_path / "box.pad", layout=tmp_path / "layout.json")
    assert [*map(len, load_pad(tmp_path / "box.pad").plan.boxes)] == [6, 60, 15, 10]


@pytest.mark.parametrize(
    ("blank", "output", "words"),
    [
        ("table.png", "box.pad", "place the grid with a few taps"),
        ("missing.png", "box.pad", "no such file"),
        ("notes.txt", "box.pad", "not a picture"),
        ("table.png", "table.png", "would be lost"),
        ("table.png", "notes.txt", "notes.txt"),
    ],
)
def test_what_cannot_be_learnt_writes_nothing(blank, output, words, tmp_path):
    Image.new("RGB", (300, 200), "tan").save(tmp_path / "table.png")
    (tmp_path / "notes.txt").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(steamrollers.SteamrollersError, match=words):
        steamrollers.learn(tmp_path / blank, tmp_path / output)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_pad_file_in_the_wrong_place_says_where_it_goes(tmp_path):
    (result,) = steamrollers.score(pad_file(tmp_path, "plain"))
    assert "--pad" in result.error
    with pytest.raises(steamrollers.SteamrollersError, match="not a pad file"):
        steamrollers.score(PHOTO_22, pad=PHOTO_22)
