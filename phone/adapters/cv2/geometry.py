"""Contours, model fitting, drawing and ORB features."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import browser
import numpy as np

from steamrollers.scanner.core.canvas import Array

from .mats import RESULT, call, cv, deleting, forwarded, point, points, scalar, to_array, to_mat, value

Fit = tuple[Array | None, Array | None]  # a matrix, and which points it fits
_RANSAC = cv.RANSAC
_DEFAULT_ERROR_PX = 3
Colour = float | Sequence[float]
_JOINED = cv.LINE_8
_FIRST_LEVEL, _POINTS_COMPARED = 0, 2  # OpenCV's defaults


perspectiveTransform, invertAffineTransform = map(forwarded, ("perspectiveTransform", "invertAffineTransform"))


def findContours(image: Array, mode: int, method: int) -> tuple[list[Array], Array | None]:
    with deleting(to_mat(image), cv.MatVector.new()) as (source, found):
        tree = cv.Mat.new()
        cv.findContours(source, found, tree, mode, method)
        return [to_array(found.get(n)) for n in range(found.size())], _or_none(to_array(tree))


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


def connectedComponents(mask: Array) -> tuple[int, Array]:
    labels = call("connectedComponents", mask, RESULT)
    return int(labels.max()) + 1, labels


def HoughLines(image: Array, rho: float, theta: float, least_votes: int) -> Array | None:
    return _or_none(call("HoughLines", image, RESULT, rho, theta, least_votes).reshape(-1, 1, 2))


def fitLine(on_it: Array, distance: int, parameter: float, radius_error: float, angle_error: float) -> Array:
    return call("fitLine", points(on_it), RESULT, distance, parameter, radius_error, angle_error)


def findHomography(sources: Array, targets: Array, method: int = 0, error: float = _DEFAULT_ERROR_PX) -> Fit:
    with deleting(_places(sources), _places(targets)) as pair:
        fits = cv.Mat.new()
        return _or_none(to_array(cv.findHomography(*pair, method, float(error), fits))), _column(fits)


def estimateAffine2D(
    sources: Array, targets: Array, method: int = _RANSAC, ransacReprojThreshold: float = _DEFAULT_ERROR_PX
) -> Fit:
    with deleting(_places(sources), _places(targets)) as pair:
        fits = cv.Mat.new()
        matrix = to_array(cv.estimateAffine2D(*pair, fits, method, ransacReprojThreshold))
        return _or_none(matrix), _column(fits)


def estimateAffinePartial2D(sources: Array, targets: Array, method: int = _RANSAC) -> Fit:
    """OpenCV.js lacks it. This is the least-squares turn, zoom and shift of an affine map's inliers."""
    _, fits = estimateAffine2D(sources, targets, method)
    kept = slice(None) if fits is None or not fits.any() else fits.ravel() > 0
    before, after = sources[kept] @ [1, 1j], targets[kept] @ [1, 1j]
    turn, shift = np.linalg.lstsq(np.column_stack([before, np.ones_like(before)]), after)[0]
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]]), fits


def _places(array: Array) -> Any:
    return to_mat(points(np.asarray(array, np.float64)))


def _column(mat: Any) -> Array | None:
    return _or_none(to_array(mat).reshape(-1, 1))


def _or_none(array: Array) -> Array | None:
    return array if array.size else None


def circle(
    image: Array, centre: Sequence[int], radius: int, colour: Colour, thickness: int, shift: int = 0
) -> Array:
    return _draw(image, "circle", [centre], colour, thickness, shift, radius=int(radius))


def fillConvexPoly(image: Array, corners: Array, colour: Colour) -> Array:
    return _draw(image, "fillConvexPoly", [corners], colour)


def fillPoly(image: Array, outlines: Sequence[Array], colour: Colour, shift: int = 0) -> Array:
    return _draw(image, "fillPoly", outlines, colour, 0, shift)


def polylines(
    image: Array, outlines: Sequence[Array], is_closed: bool, colour: Colour, thickness: int, shift: int = 0
) -> Array:
    return _draw(image, "polylines", outlines, colour, thickness, shift, isClosed=bool(is_closed))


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
    mat = to_mat(image)
    cv.putText(mat, text, point(start), font, scale, scalar(colour), thickness, line)
    image[...] = to_array(mat)
    return image


def _draw(
    image: Array,
    name: str,
    outlines: Sequence[Any],
    colour: Colour,
    thickness: int = 0,
    shift: int = 0,
    **more: object,
) -> Array:
    """A blank sheet takes a thousand of these, so each is one call to `draw.js`."""
    shape = {"name": name, "thickness": int(thickness), "shift": shift, **more}
    shape |= {
        "outlines": [np.ravel(outline).tolist() for outline in outlines],
        "colour": np.ravel(colour).tolist(),
    }
    whole = np.ascontiguousarray(image)
    browser.draw(whole, json.dumps(shape))
    if whole is not image:
        image[...] = whole
    return image


class KeyPoint(NamedTuple):
    pt: tuple[float, float]
    size: float
    angle: float


class DMatch(NamedTuple):
    queryIdx: int
    trainIdx: int
    distance: float


class ORB(NamedTuple):
    features: int
    zoom: float
    levels: int
    edge: int
    patch: int
    contrast: int

    @classmethod
    def create(
        cls, count: int, zoom: float, levels: int, edge: int, patchSize: int, fastThreshold: int
    ) -> "ORB":
        return cls(count, zoom, levels, edge, patchSize, fastThreshold)

    def detectAndCompute(self, grey: Array, mask: Array | None) -> tuple[list[KeyPoint], Array]:
        allowed = cv.Mat.new() if mask is None else to_mat(mask)
        with deleting(self._made(), to_mat(grey), allowed, cv.KeyPointVector.new()) as (orb, image, _, found):
            descriptors = cv.Mat.new()
            orb.detectAndCompute(image, allowed, found, descriptors)
            corners = map(found.get, range(found.size()))
            return [KeyPoint((c.pt.x, c.pt.y), c.size, c.angle) for c in corners], to_array(descriptors)

    def _made(self) -> Any:
        orb = cv.ORB.new(self.features, self.zoom, self.levels, self.edge, _FIRST_LEVEL, _POINTS_COMPARED)
        orb.setPatchSize(self.patch)
        orb.setFastThreshold(self.contrast)
        return orb


class BFMatcher(NamedTuple):
    norm: int

    def knnMatch(self, seen: Array, known: Array, k: int) -> list[list[DMatch]]:
        matcher, found = cv.BFMatcher.new(self.norm), cv.DMatchVectorVector.new()
        with deleting(matcher, found), deleting(to_mat(seen), to_mat(known)) as descriptors:
            matcher.knnMatch(*descriptors, found, k)
            return [_matches(found.get(n)) for n in range(found.size())]


def _matches(vector: Any) -> list[DMatch]:
    with deleting(vector):
        return [DMatch(m.queryIdx, m.trainIdx, m.distance) for m in map(vector.get, range(vector.size()))]
