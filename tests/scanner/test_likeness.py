import numpy as np
import pytest

from steamrollers.scanner.read.likeness import ink_levels, unlikeness
from steamrollers.scanner.read.pen import Pen
from steamrollers.scanner.read.separate import DARKEST, PRINTED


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


def test_a_stroke_is_measured_over_the_paper_and_clear_of_the_print():
    patches = np.zeros((3, 6, 48, 48), np.uint8)
    patches[:, DARKEST] = 40
    patches[:, DARKEST, 24, 10:38] += np.array([[97], [17], [97]], np.uint8)
    patches[2, PRINTED, 24] = 200
    assert np.exp(ink_levels(patches, Pen(97, 97))[:, 0]) == pytest.approx([1, 0.2, 0.03])
