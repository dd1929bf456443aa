import numpy as np
import pytest

from steamrollers.scanner.read.measure import FAINT_PENCIL, estimate_pen, measure_ink, unlikeness
from steamrollers.scanner.read.separate import COLOURS, DARKEST, NO_COLOUR, PRINTED


def test_marks_that_are_odd_together_are_near_each_other_and_far_from_the_rest():
    looks = np.array([[1.0], [1], [1], [1], [5], [5], [0]])
    offset, nearest, third, *usual = unlikeness(looks, looks[:, 0] > 0).T
    assert offset.tolist() == [0, 0, 0, 0, 4, 4, -1]
    assert nearest.tolist() == [0, 0, 0, 0, 0, 0, 1]
    assert third.tolist() == [0, 0, 0, 0, 4, 4, 1]
    assert not np.any(usual)


def test_a_mark_is_not_its_own_neighbour():
    looks = np.array([[1.0], [3]])
    assert unlikeness(looks, np.array([True, True]))[:, 1].tolist() == [2, 2]


def test_a_lone_mark_has_nothing_to_be_unlike():
    assert not unlikeness(np.array([[4.0]]), np.array([True])).any()


def with_strokes(levels):
    patches = np.zeros((len(levels), 6, 48, 48), np.uint8)
    patches[:, DARKEST], patches[:, COLOURS] = 40, NO_COLOUR
    patches[:, DARKEST, 24, 10:38] += np.array(levels, np.uint8)[:, None]
    return patches


def test_a_stroke_is_measured_over_the_paper_and_clear_of_the_print():
    patches = with_strokes([97, 17, 97])
    patches[2, PRINTED, 24] = 200
    assert measure_ink(patches).stroke.tolist() == [97, 17, 0]


def test_a_colour_is_that_of_the_stroke_and_not_of_what_is_paler_beside_it():
    patches = with_strokes([90, 90])
    patches[0, COLOURS[0], 24, 10:38] += 30
    patches[1, COLOURS[0], 30:40] += 30
    assert measure_ink(patches).colour == pytest.approx(np.array([[0.25, 0], [0, 0]]))


@pytest.mark.parametrize(
    ("levels", "strength"),
    [([200, 200, 80, 70, 60], 80), ([200, 0, 90, 0, 0], 90), ([9, 200, 9, 9, 9], FAINT_PENCIL.strength)],
    ids=["two blots", "two pieces", "only a city"],
)
def test_the_pen_is_not_set_by_a_few_blots_or_by_bare_paper(levels, strength):
    takes_track = np.array([True, levels[0] == 200, True, True, True])
    assert estimate_pen(measure_ink(with_strokes(levels)), takes_track).strength == strength
