"""A scanner's streak down a column of hexes, on a sheet played in faint pencil."""

import cv2
import numpy as np
import pytest

from simulator.hand import Hand
from simulator.paper import Paper
from simulator.pens import PENS
from simulator.scenes import save
from steamrollers.scorer.marks import differences
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import Blank
from steamrollers.templates.hexes import Hex, Piece, Side
from tests.helpers import CLASSIC

ELSEWHERE = {"B5": "N-S", "B6": "N-SE", "C7": "NE-NW", "D1": "SE-NW", "F5": "SE-SW", "G1": "S-NW"}
UNDER_THE_STREAK = Hex.parse("A5")
STREAK_LEVEL = 0.25  # far darker than the pencil


def scanned(path, streak_px, skew_deg, has_track_under):
    rng = np.random.default_rng(0)
    paper, hand = Paper(Blank(CLASSIC), rng), Hand(CLASSIC, rng)
    tracks = {Hex.parse(at): Piece.parse(piece) for at, piece in ELSEWHERE.items()}
    strokes = [stroke for laid in tracks.items() for stroke in hand.track(*laid)]
    if has_track_under:
        tracks[UNDER_THE_STREAK] = Piece.parse("N-S")
        strokes.append(np.array([hand.layout.side_middle(UNDER_THE_STREAK, s) for s in (Side.N, Side.S)]))
    paper.write(strokes, PENS["faint-pencil"])
    x, y = paper.pixels(hand.layout.centre(UNDER_THE_STREAK)).tolist()
    skew = cv2.getRotationMatrix2D((x, y), skew_deg, 1)
    image = cv2.warpAffine(paper.image, skew, paper.image.shape[1::-1], borderValue=(255, 255, 255))
    left = x - streak_px // 2
    image[:, left : left + streak_px] = image[:, left : left + streak_px] * STREAK_LEVEL
    return save(image, path), Sheet(CLASSIC, tracks=tracks)


@pytest.mark.parametrize(("streak_px", "skew_deg"), [(2, 0.1), (3, 0.05), (3, 0.1)])
def test_what_is_left_of_a_streak_is_not_counted_as_track(tmp_path, read_file, streak_px, skew_deg):
    scan, drawn = scanned(tmp_path / "scan.jpg", streak_px, skew_deg, has_track_under=False)
    (read,) = read_file(scan)
    assert read.tracks == drawn.tracks


@pytest.mark.parametrize(("streak_px", "skew_deg"), [(2, 0.2), (3, 0.5)])
def test_track_under_a_streak_is_not_lost_in_silence(tmp_path, read_file, streak_px, skew_deg):
    scan, drawn = scanned(tmp_path / "scan.jpg", streak_px, skew_deg, has_track_under=True)
    (read,) = read_file(scan)
    assert set(differences(drawn, read)) <= {place for doubt in read.doubts for place in doubt.places}


@pytest.mark.parametrize("aside_radii", [0.3, 0.35, 0.4, 0.45])
def test_two_streaks_down_one_column_do_not_pass_for_hidden_track(tmp_path, read_file, aside_radii):
    rng = np.random.default_rng(0)
    paper, hand = Paper(Blank(CLASSIC), rng), Hand(CLASSIC, rng)
    tracks = {Hex.parse(at): Piece.parse(piece) for at, piece in ELSEWHERE.items()}
    paper.write([stroke for laid in tracks.items() for stroke in hand.track(*laid)], PENS["pencil"])
    (x, y), aside = hand.layout.centre(Hex.parse("E1")), aside_radii * hand.layout.radius
    for left, _ in paper.pixels([(x - aside, y), (x + aside, y)]):
        paper.image[:, left : left + 3] //= 2
    assert read_file(save(paper.image, tmp_path / "scan.jpg")) == [Sheet(CLASSIC, tracks=tracks)]
