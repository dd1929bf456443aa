"""The functions from pictures to pictures."""

from collections.abc import Sequence

import numpy as np

from steamrollers.scanner.canvas import Array

from .mats import RESULT, call, cv, deleting, mat_of, point, size, taken, value

Size = Sequence[int]
_LINEAR, _CONSTANT, _REFLECTED = cv.INTER_LINEAR, cv.BORDER_CONSTANT, cv.BORDER_DEFAULT

# These are exact in numpy, which spares the copies.
bitwise_not, max, min = np.invert, np.maximum, np.minimum


def split(image: Array) -> list[Array]:
    return [image[..., channel].copy() for channel in range(image.shape[2])]


def merge(channels: Sequence[Array]) -> Array:
    return np.stack(channels, axis=-1)


def addWeighted(one: Array, alpha: float, other: Array, beta: float, gamma: float) -> Array:
    return call("addWeighted", one, alpha, other, beta, gamma, RESULT)


def subtract(one: Array, other: Array) -> Array:
    return call("subtract", one, other, RESULT)


def divide(one: Array, other: Array, scale: float = 1) -> Array:
    return call("divide", one, other, RESULT, scale)


def compare(one: Array, other: Array, how: int) -> Array:
    return call("compare", one, other, RESULT, how)


def convertScaleAbs(image: Array, alpha: float = 1) -> Array:
    return call("convertScaleAbs", image, RESULT, alpha)


def exp(image: Array) -> Array:
    return call("exp", image, RESULT)


def log(image: Array) -> Array:
    return call("log", image, RESULT)


def threshold(image: Array, level: float, highest: float, how: int) -> tuple[float, Array]:
    with deleting(mat_of(image)) as (source,):
        result = cv.Mat.new()
        return cv.threshold(source, result, level, highest, how), taken(result)


def cvtColor(image: Array, code: int) -> Array:
    return call("cvtColor", image, RESULT, code)


def transform(image: Array, matrix: Array) -> Array:
    return call("transform", image, RESULT, matrix)


def blur(image: Array, ksize: Size) -> Array:
    return call("blur", image, RESULT, size(ksize))


def GaussianBlur(
    image: Array, ksize: Size, sigmaX: float, sigmaY: float = 0, borderType: int = _REFLECTED
) -> Array:
    return call("GaussianBlur", image, RESULT, size(ksize), sigmaX, sigmaY, borderType)


def medianBlur(image: Array, ksize: int) -> Array:
    return call("medianBlur", image, RESULT, ksize)


def copyMakeBorder(image: Array, top: int, bottom: int, left: int, right: int, border: int) -> Array:
    return call("copyMakeBorder", image, RESULT, top, bottom, left, right, border)


def resize(
    image: Array, dsize: Size | None, fx: float = 0, fy: float = 0, interpolation: int = _LINEAR
) -> Array:
    return call("resize", image, RESULT, size((0, 0) if dsize is None else dsize), fx, fy, interpolation)


def remap(image: Array, xs: Array, ys: Array | None, interpolation: int, borderMode: int = _CONSTANT) -> Array:
    if ys is None:
        xs, ys = split(xs)
    return call("remap", image, RESULT, xs, ys, interpolation, borderMode)


def warpAffine(image: Array, matrix: Array, dsize: Size, flags: int, borderMode: int = _CONSTANT) -> Array:
    return call("warpAffine", image, RESULT, matrix, size(dsize), flags, borderMode)


def warpPerspective(image: Array, matrix: Array, dsize: Size, flags: int, borderMode: int = _CONSTANT) -> Array:
    return call("warpPerspective", image, RESULT, matrix, size(dsize), flags, borderMode)


def getRectSubPix(image: Array, dsize: Size, centre: Sequence[float]) -> Array:
    return call("getRectSubPix", image, size(dsize), point(centre), RESULT)


def matchTemplate(image: Array, template: Array, method: int) -> Array:
    return call("matchTemplate", image, template, RESULT, method)


def minMaxLoc(image: Array) -> tuple[float, float, tuple[int, int], tuple[int, int]]:
    found = value("minMaxLoc", image)
    return found.minVal, found.maxVal, (found.minLoc.x, found.minLoc.y), (found.maxLoc.x, found.maxLoc.y)
