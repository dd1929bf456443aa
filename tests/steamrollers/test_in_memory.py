"""The API as the author of a chat bot would use it."""

import asyncio
import copy
import gzip
import io
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import get_type_hints

import cv2
import numpy as np
import pytest
from PIL import Image, ImageFile

import steamrollers
from steamrollers import Doubt, Sheet, SteamrollersError
from steamrollers.batch import image_spool
from steamrollers.render.overlay import overlay_of
from steamrollers.render.png import PX_PER_UNIT
from steamrollers.scanner.decode.pages import decode
from steamrollers.templates.hexes import Hex, Piece
from tests.helpers import CLASSIC, PHOTO_22, RULES_22, TWO_ROUTES, without_sums

DATA = json.loads(RULES_22.read_text())
SHEET = Sheet.from_data(DATA)
VALUES = {
    "bytes": PHOTO_22.read_bytes,
    "bytearray": lambda: bytearray(PHOTO_22.read_bytes()),
    "file": lambda: io.BytesIO(PHOTO_22.read_bytes()),
    "Pillow image": lambda: Image.open(PHOTO_22),
    "palette image": lambda: Image.open(PHOTO_22).quantize(method=Image.Quantize.MAXCOVERAGE),
    "BGR": lambda: cv2.imread(str(PHOTO_22)),
    "BGRA": lambda: cv2.cvtColor(cv2.imread(str(PHOTO_22)), cv2.COLOR_BGR2BGRA),
    "grey": lambda: cv2.imread(str(PHOTO_22), cv2.IMREAD_GRAYSCALE),
    "turned view of an array": lambda: np.rot90(cv2.imread(str(PHOTO_22))),
    "Sheet": lambda: SHEET,
    "dict": lambda: DATA,
    "sheet file's bytes": RULES_22.read_bytes,
}


@pytest.mark.parametrize("kind", VALUES)
def test_every_kind_of_value_is_read(kind):
    assert without_sums(steamrollers.read_sheet(VALUES[kind]())) == SHEET


def test_values_in_memory_make_one_game_or_one_each():
    with PHOTO_22.open("rb") as file:
        results = steamrollers.score(VALUES["BGR"](), {"deliveries": 30}, file, Image.open(PHOTO_22), b"junk")
        assert not file.closed
    assert [(result.source, result.rank) for result in results] == [
        ("input 1", 2),
        ("input 2", 1),
        (str(PHOTO_22), 2),
        ("input 4", 2),
        ("input 5", None),
    ]
    assert "not a picture" in results[4].error
    assert len(steamrollers.score(SHEET, SHEET, game_per="photo").games) == 2


def test_an_array_is_taken_as_bgr():
    from_array, from_file = (steamrollers.score(photo)[0].picture() for photo in (VALUES["BGR"](), PHOTO_22))
    one, other = (np.asarray(Image.open(io.BytesIO(png)), float) for png in (from_array, from_file))
    assert np.abs(one - other).mean() < 0.5


def test_a_cut_off_image_fails_like_a_file():
    (result,) = steamrollers.score(Image.open(io.BytesIO(PHOTO_22.read_bytes()[:50_000])))
    assert "cut off" in result.error
    with pytest.raises(SteamrollersError, match="no picture"):
        result.picture()


def closed_file():
    with io.BytesIO() as file:
        return file


@pytest.mark.parametrize(
    "call",
    [
        lambda: steamrollers.score(None),
        lambda: steamrollers.score(22),
        lambda: steamrollers.score([PHOTO_22]),
        lambda: steamrollers.score("a\0b"),
        lambda: steamrollers.score(io.StringIO("{}")),
        lambda: steamrollers.score(closed_file()),
        lambda: steamrollers.score(np.zeros((9, 9), float)),
        lambda: steamrollers.score(np.zeros((9, 9, 2), np.uint8)),
        lambda: steamrollers.score(np.zeros((0, 9), np.uint8)),
        lambda: steamrollers.score({"deliveries": "many"}),
        lambda: steamrollers.score({"deliveries": 10**5000}),
        lambda: steamrollers.score(asyncio.StreamReader),
        lambda: steamrollers.score(SHEET, jobs="2"),
        lambda: steamrollers.score(SHEET, jobs=2.0),
        lambda: steamrollers.score(SHEET, csv=3),
        lambda: steamrollers.routes(SHEET, "1", "red"),
        lambda: steamrollers.routes(SHEET, 1, None),
        lambda: steamrollers.routes(SHEET, 1, "red", None),
        lambda: steamrollers.routes(SHEET, 1, "red", [["3b"]]),
        lambda: steamrollers.print_pad(players=2.0),
        lambda: steamrollers.print_pad(paper=["a4"]),
        lambda: steamrollers.print_pad(map=None),
        lambda: steamrollers.print_pad(seed=[]),
        lambda: steamrollers.print_pad(7),
        lambda: steamrollers.playtest(games="9"),
        lambda: Sheet.from_data([]),
    ],
)
def test_a_wrong_value_raises_our_error(call):
    with pytest.raises(SteamrollersError):
        call()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"map": "classic"}, "from_data"),
        ({"map": replace(CLASSIC, regions=CLASSIC.regions[::-1])}, "differs from the built-in"),
        ({"tracks": {"B2": "N-S"}}, "from_data"),
        ({"tracks": {Hex.parse("C2"): Piece.parse("N-S")}}, "C2 is a city"),
        ({"barriers": {"A1-A2"}}, "barriers"),
        ({"engine": {7, "1"}}, "7 is not a box"),
        ({"engine": 4}, "engine"),
        ({"deliveries": -1}, "deliveries"),
        ({"bonus": "2"}, "bonus"),
        ({"player": 0}, "player"),
        ({"doubts": ["A1"]}, "doubts"),
        ({"doubts": [Doubt(None, "Smudged.")]}, "doubts"),
    ],
)
def test_a_wrong_hand_built_sheet_raises_wherever_it_is_used(changes, words):
    for use in (steamrollers.score, Sheet.to_data, lambda sheet: steamrollers.routes(sheet, 1, "red")):
        with pytest.raises(SteamrollersError, match=words):
            use(replace(SHEET, **changes))


def test_a_sound_hand_built_sheet_may_use_lists_and_numpy_numbers():
    sheet = replace(SHEET, engine=[1, 2], barriers=[], deliveries=np.int64(3))
    assert json.loads(json.dumps(steamrollers.score(sheet).to_data()))["results"][0]["score"]["total"] == 10


def test_to_data_is_the_inverse_of_from_data():
    assert SHEET.to_data() == DATA


def test_routes_take_what_score_takes():
    assert steamrollers.routes(json.loads(TWO_ROUTES.read_text()), 1, "red")[0].distance == 4


def test_a_repr_is_one_short_line():
    results = steamrollers.score(replace(SHEET, player="Ann\nLee"), {"failed": "Two\nlines."})
    assert [repr(value) for value in (*results, results, results.games[0])] == [
        "<Result 'input 1': ok, total 22, rank 1>",
        "<Result 'input 2': failed>",
        "<Results: 2 results in 1 game>",
        "<Game '(in memory)': 2 results>",
    ]


def test_the_text_is_the_breakdown_without_control_codes():
    text = steamrollers.score(replace(SHEET, player="\x1b[2J", doubts=(Doubt("A1", "Smudged."),)))[0].text()
    assert "\x1b" not in text
    assert text.splitlines()[-2:] == ["  Total        22", "  Check A1: Smudged. It cannot change the total."]


@pytest.mark.parametrize("value", [PHOTO_22, SHEET], ids=["photo", "typed"])
def test_the_picture_shows_each_link_in_its_colour(value):
    (result,) = steamrollers.score(value)
    picture, overlay = Image.open(io.BytesIO(result.picture())), overlay_of(result.reading)
    assert (picture.format, len(overlay.links)) == ("PNG", 4)
    area = overlay.frame.picture_area
    for drawn in overlay.links:
        x, y = drawn.badge
        pixel = picture.getpixel(((x - 4 - area.x) * PX_PER_UNIT, (y - area.y) * PX_PER_UNIT))
        assert f"#{bytes(pixel).hex()}" == drawn.colour


def test_pictures_outlast_their_photo_and_travel_with_a_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(image_spool, "MAX_BYTES_IN_MEMORY", 0)
    (photo := tmp_path / "photo.jpg").write_bytes(PHOTO_22.read_bytes())
    in_memory, shelved = steamrollers.score(photo, photo)
    photo.unlink()
    copies = (shelved, copy.deepcopy(shelved), pickle.loads(pickle.dumps(shelved)))
    assert {result.picture() for result in copies} == {in_memory.picture()}
    assert in_memory.picture() != steamrollers.score(SHEET)[0].picture()


def test_threads_may_score_at_once():
    photos = sorted(PHOTO_22.parent.iterdir()) * 3
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(steamrollers.read_sheet, photos)) == list(map(steamrollers.read_sheet, photos))


def test_pillows_guard_is_neither_ours_to_obey_nor_to_switch_off(tmp_path, monkeypatch):
    Image.open(PHOTO_22).save(tmp_path / "scan.tif")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    assert without_sums(steamrollers.read_sheet(PHOTO_22)) == SHEET
    assert decode(tmp_path / "scan.tif").rgb.shape == (2016, 1512, 3)
    assert Image.MAX_IMAGE_PIXELS == 1000


def test_values_in_memory_are_saved_and_reported(tmp_path):
    steamrollers.score(PHOTO_22.read_bytes(), SHEET, save=tmp_path / "out", report=tmp_path / "report.html")
    assert [without_sums(result.sheet) for result in steamrollers.score(tmp_path / "out")] == [SHEET, SHEET]
    assert "data:image/jpeg" in (tmp_path / "report.html").read_text("utf-8")


def test_a_cut_off_photo_fails_though_the_program_lets_pillow_load_those(monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    assert "cut off" in steamrollers.score(PHOTO_22.read_bytes()[:-30_000])[0].error


@pytest.mark.filterwarnings("error")
def test_damaged_metadata_is_no_error_and_no_warning():
    photo = io.BytesIO()
    Image.open(PHOTO_22).save(photo, "JPEG", quality=90, exif=b"Exif\0\0II*\0\x08\0\0\0\x05\0\x12\x01")
    assert without_sums(steamrollers.read_sheet(photo.getvalue())) == SHEET


def test_no_thread_outlives_a_failed_reading():
    program = "import steamrollers as s, threading; s.score(b'junk'); print(threading.active_count())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "1"


def test_a_stream_that_breaks_off_or_is_spent_says_so():
    broken, spent = gzip.open(io.BytesIO(gzip.compress(PHOTO_22.read_bytes())[:9000])), VALUES["file"]()  # noqa: SIM115
    spent.read()
    cut, empty = steamrollers.score(broken, spent)
    assert "to its end" in cut.error
    assert "seek(0)" in empty.error


def test_results_are_plain_values_with_type_hints():
    (result,) = steamrollers.score(PHOTO_22)
    assert replace(result, rank=9).picture() == result.picture()
    assert steamrollers.routes(TWO_ROUTES, 1.0, "red", iter(["4a"])) == steamrollers.routes(
        TWO_ROUTES, 1, "red", ["4a"]
    )
    for name in ("score", "read_sheet", "routes", "Result"):
        assert get_type_hints(getattr(steamrollers, name))


def test_debug_pictures_inside_the_folder_are_not_scored(tmp_path):
    (tmp_path / "a.jpg").write_bytes(PHOTO_22.read_bytes())
    assert [len(steamrollers.score(tmp_path, debug=tmp_path / "steps")) for _ in range(2)] == [1, 1]
