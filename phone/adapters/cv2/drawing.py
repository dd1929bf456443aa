"""The functions that draw on a picture, in place."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from steamrollers.scanner.canvas import Array

from .mats import cv, deleting, mat_of, point, points, scalar, taken

Colour = float | Sequence[float]
_JOINED = cv.LINE_8


def circle(
    image: Array, centre: Sequence[int], radius: int, colour: Colour, thickness: int, shift: int = 0
) -> Array:
    with _drawing_on(image) as mat:
        cv.circle(mat, point(centre), int(radius), scalar(colour), thickness, _JOINED, shift)
    return image


def fillConvexPoly(image: Array, corners: Array, colour: Colour) -> Array:
    with _drawing_on(image) as mat, deleting(mat_of(points(corners))) as (outline,):
        cv.fillConvexPoly(mat, outline, scalar(colour))
    return image


def fillPoly(image: Array, outlines: Sequence[Array], colour: Colour, shift: int = 0) -> Array:
    with _drawing_on(image) as mat, deleting(_vector_of(outlines)) as (vector,):
        cv.fillPoly(mat, vector, scalar(colour), _JOINED, shift)
    return image


def polylines(
    image: Array, outlines: Sequence[Array], is_closed: bool, colour: Colour, thickness: int, shift: int = 0
) -> Array:
    with _drawing_on(image) as mat, deleting(_vector_of(outlines)) as (vector,):
        cv.polylines(mat, vector, is_closed, scalar(colour), int(thickness), _JOINED, shift)
    return image


def putText(
    image: Array,
    text: str,
    start: Sequence[int],
    font: int,
    scale: float,
    colour: Colour,
    thickness: int,
    line: int = _JOINED,
) -> Array:
    with _drawing_on(image) as mat:
        cv.putText(mat, text, point(start), font, scale, scalar(colour), thickness, line)
    return image


@contextmanager
def _drawing_on(image: Array) -> Iterator[Any]:
    mat = mat_of(image)
    try:
        yield mat
    finally:
        image[...] = taken(mat)


def _vector_of(outlines: Sequence[Array]) -> Any:
    vector = cv.MatVector.new()
    for outline in outlines:
        with deleting(mat_of(points(outline))) as (mat,):
            vector.push_back(mat)
    return vector
