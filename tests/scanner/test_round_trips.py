"""Print, draw, photograph, read. The right value is always the sheet as drawn."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from simulator.camera import Shot, photograph
from simulator.games import finished_sheet, random_barriers, random_map
from simulator.hand import Hand
from simulator.paper import PENS, Paper
from simulator.scenes import HARDSHIPS, make_photo, play_on_paper, save
from steamrollers.scanner.locate.anchors import Detection
from steamrollers.scanner.locate.markers import find_sheets
from steamrollers.scanner.locate.qr import read_code
from steamrollers.scorer.sheet import Failure, Sheet, load_sheet
from steamrollers.templates.board import Blank
from steamrollers.templates.format1 import Format1
from steamrollers.templates.format2.layout import CODE
from steamrollers.templates.formats import READ_FORMATS
from tests.helpers import CLASSIC, PHOTO_22, RULES_22, SMALL_PHOTO, marks
from tests.scanner.judging import MOST_DOUBTS, assert_mostly_sure

SHOT = Shot(SMALL_PHOTO, tilt_deg=12, curl=2)
MEDIUM = Blank(CLASSIC, CLASSIC.tables["medium"][0])


def assert_exact(read, drawn):
    assert [marks(sheet) for sheet in read] == list(drawn)
    assert [doubt for sheet in read for doubt in sheet.doubts] == []


@pytest.fixture
def read_papers(tmp_path, read_file):
    def read(papers, shot=SHOT, seed=0):
        return read_file(save(photograph(papers, shot, np.random.default_rng(seed)), tmp_path / "photo.jpg"))

    return read


def test_hard_photos(read_simulated):
    conditions = enumerate(["ordinary", *HARDSHIPS], 300)
    readings = {name: read_simulated(seed, name, size=SMALL_PHOTO) for seed, name in conditions}
    assert_mostly_sure(readings, most_doubted=3, most_wrong=1)


@pytest.mark.parametrize(
    ("seed", "condition"), list(enumerate(["ordinary", "shaken", "laminated", "inked-barriers"]))
)
def test_format_1_is_still_read(tmp_path, read_file, seed, condition):
    drawn = make_photo(tmp_path / "photo.jpg", seed, [condition], size=SMALL_PHOTO, page_format=Format1)
    assert_exact(read_file(tmp_path / "photo.jpg"), drawn)


def test_both_formats_in_one_photo(read_papers):
    papers, drawn = zip(
        *(play_on_paper(MEDIUM, [], np.random.default_rng(9), known) for known in READ_FORMATS), strict=True
    )
    assert_exact(read_papers(papers, Shot((2688, 2016), tilt_deg=8)), drawn)


def test_five_copies_on_a_table_come_in_reading_order(tmp_path, read_file):
    drawn = make_photo(tmp_path / "photo.jpg", 1, sheets=5)
    read = read_file(tmp_path / "photo.jpg")
    assert_mostly_sure(dict(enumerate(zip(read, drawn, strict=True))), most_doubted=2, most_wrong=1)


def test_identical_blanks_each_get_a_result_and_an_unreadable_one_fails(read_papers):
    papers = [Paper(MEDIUM, np.random.default_rng(n)) for n in range(3)]
    papers[1].place("card", CODE.centre)
    first, second, third = read_papers(papers, Shot((2688, 2016)))
    assert first == third == Sheet(CLASSIC, MEDIUM.barriers)
    assert isinstance(second, Failure)
    assert "retake" in str(second.message)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_exif_orientation(tmp_path, read_file, orientation):
    image, exif = Image.open(PHOTO_22), Image.Exif()
    exif[0x0112] = orientation
    stored = image.transpose(Image.Transpose(orientation - 2)) if orientation > 1 else image
    stored.save(tmp_path / "photo.jpg", exif=exif, quality=90)
    assert read_file(tmp_path / "photo.jpg") == [load_sheet(RULES_22)]


def test_reading_order_follows_the_picture_as_shown(tmp_path, read_file):
    drawn = make_photo(tmp_path / "photo.jpg", 2, sheets=2, size=SMALL_PHOTO)
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open(tmp_path / "photo.jpg").transpose(Image.Transpose.ROTATE_90).save(
        tmp_path / "turned.jpg", exif=exif, quality=92
    )
    assert [marks(sheet) for sheet in read_file(tmp_path / "turned.jpg")] == list(drawn)


@pytest.mark.parametrize(
    "turn", [Image.Transpose.ROTATE_180, Image.Transpose.FLIP_LEFT_RIGHT], ids=["upside down", "mirrored"]
)
def test_turned_without_exif(tmp_path, read_file, turn):
    Image.open(PHOTO_22).transpose(turn).save(tmp_path / "photo.jpg", quality=90)
    assert read_file(tmp_path / "photo.jpg") == [load_sheet(RULES_22)]


def test_printed_at_85_percent(read_papers):
    paper, sheet = play_on_paper(MEDIUM, [], np.random.default_rng(3))
    paper.shrink(0.85)
    assert read_papers([paper]) == [sheet]


@pytest.mark.parametrize("margin_mm", [8, 8.7, 10])
@pytest.mark.parametrize("page_format", READ_FORMATS)
def test_markers_clipped_by_the_printer(read_papers, margin_mm, page_format):
    paper, sheet = play_on_paper(MEDIUM, [], np.random.default_rng(3), page_format)
    paper.clip_margin(margin_mm, "ltb")  # the right edge is a cut
    assert read_papers([paper]) == [sheet]


def test_a_blank_sheet_half_in_deep_shadow(read_papers):
    shot = replace(SHOT, shadow="half", shadow_depth=0.75, shadow_softness=0.6)
    (read,) = read_papers([Paper(MEDIUM, np.random.default_rng(5))], shot)
    assert marks(read) == Sheet(CLASSIC, MEDIUM.barriers)
    assert {doubt.kind for doubt in read.doubts} <= {"unexplained"}  # the shadow's edge can pass for writing


@pytest.mark.parametrize("shadow", ["fingers", "phone"])
def test_a_shadows_edge_is_no_track(read_papers, shadow):
    paper, sheet = play_on_paper(MEDIUM, [], np.random.default_rng(6))
    shot = replace(SHOT, shadow=shadow, shadow_depth=0.55, shadow_softness=0.6)
    assert_exact(read_papers([paper], shot), [sheet])


def test_the_game_on_the_back_shows_through(read_papers):
    rng = np.random.default_rng(7)
    (paper, sheet), (back, _) = play_on_paper(MEDIUM, [], rng), play_on_paper(MEDIUM, [], rng)
    paper.show_through(back.image, 0.1)
    assert read_papers([paper]) == [sheet]


@pytest.mark.parametrize("seed", [1, 15])
def test_a_curl_that_squeezes_the_print_is_followed(read_papers, seed):
    rng, sheet = np.random.default_rng(0), load_sheet(RULES_22)
    paper = Paper(Blank(CLASSIC), rng)
    paper.write(Hand(CLASSIC, rng).fill_in(sheet), PENS["blue"])
    (read,) = read_papers([paper], Shot(SMALL_PHOTO, tilt_deg=46, curl=22), seed)
    assert (marks(read), len(read.doubts) <= 1) == (sheet, True)


@pytest.mark.parametrize("seed", range(3))
def test_rows_of_filled_in_boxes_do_not_pull_the_page_askew(read_papers, seed):
    rng = np.random.default_rng(seed)
    sheet = replace(load_sheet(RULES_22), deliveries=57, bonus=12, penalty=5)
    paper, hand = Paper(Blank(CLASSIC), rng), Hand(CLASSIC, rng)
    hand.mark = "scribble"
    paper.write(hand.fill_in(sheet), PENS["green"])
    assert read_papers([paper], replace(SHOT, curl=10, shake_px=8), seed) == [sheet]


@pytest.mark.parametrize(("columns", "rows"), [(12, 12), (5, 5)])
def test_own_maps_are_read_from_the_photo_alone(tmp_path, read_file, columns, rows):
    rng = np.random.default_rng(8)
    board = random_map(columns, rows, rng, "A name of full 24 bytes.")
    blank = Blank(board, random_barriers(board, len(board.edges) // 5, rng))
    (drawn,) = make_photo(tmp_path / "photo.jpg", 11, blank=blank)
    (read,) = read_file(tmp_path / "photo.jpg")
    assert marks(read) == drawn
    assert len(read.doubts) <= MOST_DOUBTS


def test_markers_taken_for_two_sheets_still_give_one_result(monkeypatch, read_file):
    def split_into_columns(grey, formats):
        (whole,) = find_sheets(grey, formats)
        parts = ([whole.frame.markers[n].rect for n in part] for part in ((0, 2), (1, 3)))
        return [Detection(tuple(a for a in whole.anchors if a.rect in part)) for part in parts]

    def read_from_near_the_code(grey, detection):
        return read_code(grey, detection) if detection.anchors[0].rect.x > CODE.x else None

    monkeypatch.setattr("steamrollers.scanner.pipeline.find_sheets", split_into_columns)
    monkeypatch.setattr("steamrollers.scanner.locate.markers.read_code", read_from_near_the_code)
    assert read_file(PHOTO_22) == [load_sheet(RULES_22)]


def test_struck_rows_stay_in_place_below_a_map_that_leaves_a_gap(read_papers):
    rng, board = np.random.default_rng(0), random_map(8, 5, np.random.default_rng(0))
    sheet = replace(finished_sheet(Blank(board), rng), deliveries=48, bonus=5)
    paper, hand = Paper(Blank(board), rng), Hand(board, rng)
    hand.mark = "strike"
    paper.write(hand.fill_in(sheet), PENS["felt-tip"])
    (read,) = read_papers([paper], replace(SHOT, tilt_deg=38))
    assert marks(read) == sheet
    assert not {doubt.where for doubt in read.doubts} & {"engine", "deliveries", "bonus", "penalty"}
