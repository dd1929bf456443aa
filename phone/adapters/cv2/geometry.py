"""The functions of points, lines and outlines."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from steamrollers.scanner.canvas import Array

from .mats import RESULT, call, cv, deleting, mat_of, point, points, taken, value

Fit = tuple[Array | None, Array | None]  # a matrix, and which points it fits
_RANSAC = cv.RANSAC
_USUAL_ERROR_PX = 3


def findContours(image: Array, mode: int, method: int) -> tuple[list[Array], Array | None]:
    with deleting(mat_of(image), cv.MatVector.new()) as (source, found):
        tree = cv.Mat.new()
        cv.findContours(source, found, tree, mode, method)
        return [taken(found.get(n)) for n in range(found.size())], _or_none(taken(tree))


def contourArea(outline: Array, oriented: bool = False) -> float:
    return float(value("contourArea", points(outline), oriented))


def isContourConvex(outline: Array) -> bool:
    return bool(value("isContourConvex", points(outline)))


def convexHull(outline: Array) -> Array:
    return call("convexHull", points(outline), RESULT)


def pointPolygonTest(outline: Array, at: Sequence[float], measures: bool) -> float:
    return float(value("pointPolygonTest", points(outline), point(at), measures))


def minAreaRect(outline: Array) -> tuple[tuple[float, float], tuple[float, float], float]:
    box = value("minAreaRect", points(outline))
    return (box.center.x, box.center.y), (box.size.width, box.size.height), box.angle


def boundingRect(mask: Array) -> tuple[int, int, int, int]:
    box = value("boundingRect", mask)
    return box.x, box.y, box.width, box.height


def HoughLines(image: Array, rho: float, theta: float, least_votes: int) -> Array | None:
    return _or_none(call("HoughLines", image, RESULT, rho, theta, least_votes).reshape(-1, 1, 2))


def fitLine(on_it: Array, distance: int, parameter: float, radius_error: float, angle_error: float) -> Array:
    return call("fitLine", points(on_it), RESULT, distance, parameter, radius_error, angle_error)


def perspectiveTransform(places: Array, plane: Array) -> Array:
    return call("perspectiveTransform", places, RESULT, plane)


def invertAffineTransform(matrix: Array) -> Array:
    return call("invertAffineTransform", matrix, RESULT)


def findHomography(sources: Array, targets: Array, method: int = 0, error: float = _USUAL_ERROR_PX) -> Fit:
    with deleting(_places(sources), _places(targets)) as pair:
        fits = cv.Mat.new()
        return _or_none(taken(cv.findHomography(*pair, method, float(error), fits))), _column(fits)


def estimateAffine2D(
    sources: Array, targets: Array, method: int = _RANSAC, ransacReprojThreshold: float = _USUAL_ERROR_PX
) -> Fit:
    with deleting(_places(sources), _places(targets)) as pair:
        fits = cv.Mat.new()
        return _or_none(taken(cv.estimateAffine2D(*pair, fits, method, ransacReprojThreshold))), _column(fits)


def estimateAffinePartial2D(sources: Array, targets: Array, method: int = _RANSAC) -> Fit:
    """OpenCV.js lacks it. This is the least-squares turn, zoom and shift of an affine map's inliers."""
    _, fits = estimateAffine2D(sources, targets, method)
    kept = slice(None) if fits is None or not fits.any() else fits.ravel() > 0
    before, after = sources[kept] @ [1, 1j], targets[kept] @ [1, 1j]
    turn, shift = np.linalg.lstsq(np.column_stack([before, np.ones_like(before)]), after)[0]
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]]), fits


def _places(array: Array) -> Any:
    return mat_of(points(np.asarray(array, np.float64)))


def _column(mat: Any) -> Array | None:
    return _or_none(taken(mat).reshape(-1, 1))


def _or_none(array: Array) -> Array | None:
    return array if array.size else None
