"""A crease or a scanner's streak down a column of hexes, where it looks like straight track."""

import cv2
import numpy as np
import pytest

from simulator.camera import Shot, photograph
from simulator.hand import Hand
from simulator.paper import PENS, Paper, Pen
from simulator.scenes import save
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import Blank
from steamrollers.templates.formats import READ_FORMATS
from steamrollers.templates.hexes import Hex, Piece, Side
from tests.helpers import CLASSIC, SMALL_PHOTO
from tests.scanner.judging import MOST_DOUBTS, assert_not_silently_wrong, doubted_places

ELSEWHERE = {"B5": "N-S", "B6": "N-SE", "C7": "NE-NW", "D1": "SE-NW", "F5": "SE-SW", "G1": "S-NW"}
UNDER_THE_STREAK = Hex.parse("A5")
STREAK_LEVEL = 0.25  # far darker than the pencil
CREASE_GREY, SHADE_MM = (0.3, 0.3, 0.3), 3
CREASE = Pen(CREASE_GREY, 0.5, 0.5, 0.1)


def played(pen, straight_in=None, aside_radii=0, seed=1):
    """The paper, its layout and its track, with a ruled piece down that hex."""
    rng = np.random.default_rng(seed)
    paper, hand = Paper(Blank(CLASSIC), rng), Hand(CLASSIC, rng)
    tracks = {Hex.parse(at): Piece.parse(piece) for at, piece in ELSEWHERE.items()}
    strokes = [stroke for laid in tracks.items() for stroke in hand.track(*laid)]
    if straight_in:
        tracks[straight_in] = Piece.parse("N-S")
        ends = np.array([hand.layout.side_middle(straight_in, side) for side in (Side.N, Side.S)])
        strokes.append(ends + np.array([aside_radii * hand.layout.radius, 0]))
    paper.write(strokes, pen)
    return paper, hand.layout, tracks


def scanned(path, streak_px, skew_deg, has_track_under, pen="faint-pencil"):
    paper, layout, tracks = played(PENS[pen], UNDER_THE_STREAK if has_track_under else None)
    x, y = paper.pixels(layout.centre(UNDER_THE_STREAK)).tolist()
    skew = cv2.getRotationMatrix2D((x, y), skew_deg, 1)
    image = cv2.warpAffine(paper.image, skew, paper.image.shape[1::-1], borderValue=(255, 255, 255))
    left = x - streak_px // 2
    image[:, left : left + streak_px] = image[:, left : left + streak_px] * STREAK_LEVEL
    return save(image, path), Sheet(CLASSIC, tracks=tracks)


@pytest.mark.parametrize("page_format", READ_FORMATS)
def test_a_streak_down_a_column_is_no_track_but_ruled_track_is(tmp_path, read_file, page_format):
    rng = np.random.default_rng(1)
    paper = Paper(Blank(CLASSIC), rng, page_format=page_format)
    layout = Hand(CLASSIC, rng, page_format=page_format).layout
    column = [Hex(0, row) for row in range(7)]
    ruled = np.array([layout.side_middle(column[0], Side.N), layout.side_middle(column[-1], Side.S)])
    x, _ = layout.centre(Hex.parse("F1"))
    paper.write([ruled, np.array([(x, -20), (x, 220)])], PENS["black"])
    photo = save(photograph([paper], Shot(SMALL_PHOTO), rng), tmp_path / "photo.jpg")
    (read,) = read_file(photo)
    drawn = Sheet(CLASSIC, tracks=dict.fromkeys(column, Piece.parse("N-S")))
    assert_not_silently_wrong(read, drawn)
    assert drawn.tracks.items() <= read.tracks.items() and len(read.tracks) <= len(column) + 1
    assert len(doubted_places(read) & set(column)) <= 1  # the streak is in the same pen, so it may be doubted


@pytest.mark.parametrize(("streak_px", "skew_deg"), [(2, 0.1), (3, 0.05), (3, 0.1)])
def test_what_is_left_of_a_streak_is_not_counted_in_silence(tmp_path, read_file, streak_px, skew_deg):
    scan, drawn = scanned(tmp_path / "scan.jpg", streak_px, skew_deg, has_track_under=False)
    (read,) = read_file(scan)
    assert_not_silently_wrong(read, drawn)
    assert read.tracks.items() <= drawn.tracks.items()
    assert len(read.tracks) >= len(drawn.tracks) / 2  # beside so dark a streak, faint pencil may be plans


@pytest.mark.parametrize(("streak_px", "skew_deg"), [(2, 0.2), (3, 0.5)])
def test_pencil_under_a_narrower_streak_is_not_lost_in_silence(tmp_path, read_file, streak_px, skew_deg):
    scan, drawn = scanned(tmp_path / "scan.jpg", streak_px, skew_deg, has_track_under=True, pen="pencil")
    (read,) = read_file(scan)
    assert_not_silently_wrong(read, drawn)


@pytest.mark.parametrize("aside_radii", [0.3, 0.35, 0.4, 0.45])
def test_two_streaks_down_one_column_do_not_pass_for_hidden_track(tmp_path, read_file, aside_radii):
    paper, layout, tracks = played(PENS["pencil"])
    paper.write(Hand(CLASSIC, paper.rng).boxes("cross", paper.design.frame.boxes["engine"][:2]), PENS["pencil"])
    (x, y), aside = layout.centre(Hex.parse("E1")), aside_radii * layout.radius
    for left, _ in paper.pixels([(x - aside, y), (x + aside, y)]):
        paper.image[:, left : left + 3] //= 2
    (read,) = read_file(save(paper.image, tmp_path / "scan.jpg"))
    assert read.tracks == tracks
    hexes = {place for place in doubted_places(read) if isinstance(place, Hex)}
    assert hexes <= {Hex.parse("E6")}  # a piece there would complete a link


@pytest.mark.parametrize(("pen", "aside_radii", "seed"), [("faint-pencil", 0.15, 1), ("pencil", 0.3, 2)])
def test_track_beside_a_shaded_crease_is_not_lost_in_silence(tmp_path, read_file, pen, aside_radii, seed):
    paper, layout, tracks = played(PENS[pen], UNDER_THE_STREAK, aside_radii, seed)
    x, _ = layout.centre(UNDER_THE_STREAK)
    fold = np.array([(x, -20), (x, 320)])
    paper.write([fold], CREASE)
    shade = paper.ink_alone([fold - [SHADE_MM / 2, 0]], Pen(CREASE_GREY, SHADE_MM, 0.3, 0))
    paper.multiply(cv2.blur(shade, (9, 9)))
    (read,) = read_file(save(paper.image, tmp_path / "scan.jpg"))
    assert_not_silently_wrong(read, Sheet(CLASSIC, tracks=tracks))
    assert len(read.doubts) <= MOST_DOUBTS
