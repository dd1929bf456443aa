"""The functions that draw on a picture, in place. Only the part that they touch is carried over and back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from steamrollers.scanner.canvas import Array

from .mats import cv, deleting, mat_of, point, points, scalar, taken

Colour = float | Sequence[float]
_JOINED = cv.LINE_8
_SPARE_PX = 2


def circle(
    image: Array, centre: Sequence[int], radius: int, colour: Colour, thickness: int, shift: int = 0
) -> Array:
    with _drawing_on(image, [np.array(centre)], (radius >> shift) + max(thickness, 0), shift) as (mat, origin):
        cv.circle(mat, point(centre - origin), int(radius), scalar(colour), thickness, _JOINED, shift)
    return image


def fillConvexPoly(image: Array, corners: Array, colour: Colour) -> Array:
    with (
        _drawing_on(image, [corners]) as (mat, origin),
        deleting(mat_of(points(corners) - origin)) as (outline,),
    ):
        cv.fillConvexPoly(mat, outline, scalar(colour))
    return image


def fillPoly(image: Array, outlines: Sequence[Array], colour: Colour, shift: int = 0) -> Array:
    with _drawing_on(image, outlines, 0, shift) as (mat, origin), _vector_of(outlines, origin) as vector:
        cv.fillPoly(mat, vector, scalar(colour), _JOINED, shift)
    return image


def polylines(
    image: Array, outlines: Sequence[Array], is_closed: bool, colour: Colour, thickness: int, shift: int = 0
) -> Array:
    with (
        _drawing_on(image, outlines, thickness, shift) as (mat, origin),
        _vector_of(outlines, origin) as vector,
    ):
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
    with _drawing_on(image, [np.array([(0, 0), image.shape[1::-1]])]) as (mat, _):
        cv.putText(mat, text, point(start), font, scale, scalar(colour), thickness, line)
    return image


@contextmanager
def _drawing_on(
    image: Array, outlines: Sequence[Array], reach_px: int = 0, shift: int = 0
) -> Iterator[tuple[Any, Array]]:
    """The part round the outlines, and where it begins. Both have `shift` bits of fraction."""
    places = np.concatenate([np.reshape(outline, (-1, 2)) for outline in outlines]) >> shift
    extent, reach = np.array(image.shape[1::-1]), reach_px + _SPARE_PX
    first = np.clip(places.min(0) - reach, 0, extent - 1)
    last = np.clip(places.max(0) + reach, 0, extent - 1)
    part = image[first[1] : last[1] + 1, first[0] : last[0] + 1]
    mat = mat_of(part)
    try:
        yield mat, (first << shift).astype(np.int32)
    finally:
        part[...] = taken(mat)


@contextmanager
def _vector_of(outlines: Sequence[Array], origin: Array) -> Iterator[Any]:
    with deleting(cv.MatVector.new()) as (vector,):
        for outline in outlines:
            with deleting(mat_of(points(outline) - origin)) as (mat,):
                vector.push_back(mat)
        yield vector
