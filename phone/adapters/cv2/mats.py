"""Copy arrays to and from OpenCV.js, whose separate heap must be freed by hand."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import browser
import numpy as np

from steamrollers.scanner.core.canvas import Array

cv = browser.cv
RESULT = browser.RESULT  # stands where a function takes a Mat to fill
_DEPTHS = ("uint8", "int8", "uint16", "int16", "int32", "float32", "float64")  # by OpenCV's numbers
_DEPTH_OF = {np.dtype(name): depth for depth, name in enumerate(_DEPTHS)}


def call(name: str, *arguments: object) -> Array:
    """For a function that fills or returns one Mat."""
    return to_array(browser.call(name, *map(_for_js, arguments)))


def forwarded(name: str, inputs: int = 1) -> Callable[..., Array]:
    """A stand-in for a function whose output Mat follows that many arguments."""
    return lambda *arguments: call(name, *arguments[:inputs], RESULT, *arguments[inputs:])


def value(name: str, *arguments: object) -> Any:
    """For a function that returns something else."""
    return browser.call(name, *map(_for_js, arguments))


def to_mat(array: Array) -> Any:
    """The caller deletes it."""
    return browser.matOf(_for_js(array))


def to_array(mat: Any) -> Array:
    """As an array. The Mat is deleted."""
    depth, *shape = browser.shapeOf(mat)
    array = np.empty(shape, _DEPTHS[depth])
    browser.take(mat, array)
    return array


@contextmanager
def deleting(*things: Any) -> Iterator[Sequence[Any]]:
    try:
        yield things
    finally:
        for thing in things:
            thing.delete()


def size(width_and_height: Iterable[int]) -> Any:
    return cv.Size.new(*map(int, width_and_height))


def point(x_and_y: Iterable[float]) -> Any:
    return cv.Point.new(*map(float, x_and_y))


def scalar(levels: float | Sequence[float]) -> Any:
    return cv.Scalar.new(*np.atleast_1d(levels).tolist())


def points(array: Array) -> Array:
    """One to a row, in two channels, as a Mat holds them."""
    return np.reshape(array, (-1, 1, 2))


def _for_js(argument: object) -> object:
    if isinstance(argument, np.generic):
        return argument.item()
    if not isinstance(argument, np.ndarray):
        return argument
    if argument.dtype not in _DEPTH_OF:
        raise TypeError(f"OpenCV takes no array of {argument.dtype}")
    return np.ascontiguousarray(argument)
