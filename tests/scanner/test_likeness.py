import numpy as np

from steamrollers.scanner.read.likeness import unlikeness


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
