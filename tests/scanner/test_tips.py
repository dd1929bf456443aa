"""Curves that turn close to one side of their hex, and end on the next."""

import numpy as np
import pytest

from simulator.hand import Hand
from simulator.paper import PENS, Paper
from simulator.scenes import save
from steamrollers.scorer.ranges import possible_marks
from steamrollers.templates.board import Blank
from steamrollers.templates.hexes import Hex, Piece
from tests.helpers import CLASSIC
from tests.scanner.judging import doubted_places

ELSEWHERE = {"B5": "N-S", "B6": "N-SE", "C7": "NE-NW", "F5": "SE-SW", "G1": "S-NW"}
AT = Hex.parse("E2")


def drawn_through(path, points):
    """A sheet with one line through those points, in radii from its hex's centre."""
    rng = np.random.default_rng(0)
    paper, hand = Paper(Blank(CLASSIC), rng), Hand(CLASSIC, rng)
    strokes = [s for at, piece in ELSEWHERE.items() for s in hand.track(Hex.parse(at), Piece.parse(piece))]
    strokes += hand.boxes("cross", hand.frame.boxes["deliveries"][:4])
    paper.write([*strokes, hand.layout.centre(AT) + np.array(points) * hand.layout.radius], PENS["blue"])
    return save(paper.image, path)


@pytest.mark.parametrize(
    ("piece", "points"),
    [
        ("NE-SE", [(0.72, 0.5), (0.25, -0.7), (0.58, -0.68)]),
        ("NE-SE", [(0.72, 0.5), (0.3, -0.72), (0.58, -0.68)]),
        ("N-NW", [(-0.1, -0.85), (-0.6, 0.2), (-0.82, -0.2)]),
        ("N-NW", [(-0.1, -0.85), (-0.55, 0.3), (-0.82, -0.2)]),
    ],
    ids=["beside a side", "beside a corner", "through the digit", "round the digit"],
)
def test_a_curve_that_turns_back_is_read_by_its_tip_or_doubted(tmp_path, read_file, piece, points):
    (read,) = read_file(drawn_through(tmp_path / "scan.jpg", points))
    assert read.tracks[AT] == Piece.parse(piece) or doubted_places(read)
    assert doubted_places(read) <= {AT}


def test_a_gentle_curve_that_ends_just_short_of_the_corner_stays_gentle_or_is_doubted(tmp_path, read_file):
    (read,) = read_file(drawn_through(tmp_path / "scan.jpg", [(0.72, 0.5), (0.1, -0.1), (0.37, -0.72)]))
    assert "N-SE" in {str(read.tracks[AT]), *possible_marks(read, read.doubts).get(AT, ())}
