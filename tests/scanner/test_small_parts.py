import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from steamrollers.scanner.decode.picture import Picture, exif_transpose
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.hexes import read_walls
from steamrollers.templates.board import Blank
from steamrollers.templates.formats import PRINTED_FORMAT
from steamrollers.templates.hexes import Edge
from tests.helpers import CLASSIC


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_is_shown_as_a_viewer_shows_it(orientation):
    rgb = np.random.default_rng(1).integers(0, 255, (4, 6, 3), np.uint8)
    image = Image.fromarray(rgb)
    image.getexif()[ExifTags.Base.Orientation] = orientation
    assert np.array_equal(exif_transpose(Picture(rgb, orientation), 6), ImageOps.exif_transpose(image))
    assert max(exif_transpose(Picture(rgb, orientation), 3).shape[:2]) == 3


def sides_in_doubt(chances, scribbled=()):
    scores = {at: np.zeros(columns.HEX_LOOK.start) for at in CLASSIC.region_of}
    for edge, chance in chances.items():
        for at, other in (edge, edge[::-1]):
            scores[at][columns.INKED_SIDES][at.side_facing(other)] = chance
    inked, questions = read_walls(PRINTED_FORMAT(Blank(CLASSIC)), scores, frozenset(), frozenset(scribbled))
    assert inked == set(chances)
    return [question.place for question in questions]


def test_a_scribble_that_spills_over_a_side_is_no_sure_barrier():
    edge = Edge.parse("F4-G5")
    assert (sides_in_doubt({edge: 0.999}), sides_in_doubt({edge: 0.999}, [edge.other])) == ([], [edge])
