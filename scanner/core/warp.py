"""The map from design units to photo pixels, and resampling a photo through it.

A warp is a homography plus a Gaussian process for the paper's bends, so it also gives its own uncertainty.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.templates.geometry import Rect

# Amplitude and length scale, in units, for curls and for creases.
RBF_KERNELS = ((7.0, 80.0), (1.0, 22.0))
PERSPECTIVE_SPREAD_UNITS = 12  # points in a narrower band do not determine a homography
MIN_PERSPECTIVE_POINTS = 13  # more than the corners of three markers
MESH_UNITS = 4  # the warp is evaluated at this spacing, and interpolated
MAX_PX_PER_SAMPLE = 1.8  # any sparser, and a thin line could fall between two samples
_MAX_COORDINATE_PX = 3e4  # cv2.remap holds coordinates in 16 bits


def project(points: Array, homography: Array) -> Array:
    row = points.reshape(1, -1, 2).astype(np.float64)
    return cv2.perspectiveTransform(row, homography).reshape(points.shape)


def fit_homography(units: Array, pixels: Array) -> Array:
    spread = np.sqrt(np.linalg.eigvalsh(np.cov(units.T))[0])
    if spread > PERSPECTIVE_SPREAD_UNITS and len(units) >= MIN_PERSPECTIVE_POINTS:
        homography = cv2.findHomography(units, pixels)[0]
        if homography is not None and homography.size:
            return homography
    return fit_affine(units, pixels)


def fit_affine(units: Array, pixels: Array) -> Array:
    affine = np.linalg.lstsq(np.column_stack([units, np.ones(len(units))]), pixels, rcond=None)[0]
    return np.vstack([affine.T, [0, 0, 1]])


def _covariance(these: Array, those: Array) -> Array:
    squared = (these**2).sum(1)[:, None] + (those**2).sum(1) - 2 * these @ those.T
    return np.asarray(sum(size**2 * np.exp(squared * (-0.5 / reach**2)) for size, reach in RBF_KERNELS))


@dataclass(frozen=True, eq=False)
class Warp:
    """Fitted to (n, 2) points of the design, their (n, 2) places in the photo, and (n,) errors in units."""

    area: Rect  # of the design, that a rectified picture covers
    units: Array
    pixels: Array
    errors: Array

    @cached_property
    def homography(self) -> Array:
        return fit_homography(self.units, self.pixels)

    @cached_property
    def _precision(self) -> Array:
        return np.linalg.inv(_covariance(self.units, self.units) + np.diag(self.errors**2))

    @cached_property
    def _weights(self) -> Array:
        return np.asarray(self._precision @ (project(self.pixels, self._inverse) - self.units))

    def __call__(self, points: Array) -> Array:
        return project(points + _covariance(points, self.units) @ self._weights, self.homography)

    def on_grid(self, xs: Array, ys: Array) -> Array:
        """(rows, columns, 2) pixels. Faster than calling the warp, as the kernel is separable on a grid."""
        points = np.stack(np.meshgrid(xs, ys), -1)
        gaps = xs[:, None] - self.units[:, 0], ys[:, None] - self.units[:, 1]
        for size, reach in RBF_KERNELS:
            across, down = (np.exp(-0.5 * (gap / reach) ** 2) for gap in gaps)
            points += size**2 * np.stack([(down * weights) @ across.T for weights in self._weights.T], -1)
        return project(points, self.homography)

    def error_covariance(self, points: Array) -> Array:
        """The (n, n) covariance of the warp's error at these points, in square units."""
        cross = _covariance(points, self.units)
        return np.asarray(_covariance(points, points) - cross @ self._precision @ cross.T)

    def residuals(self) -> Array:
        """Each point's leave-one-out residual, in standard deviations."""
        return np.asarray(np.hypot(*self._weights.T) / np.sqrt(np.diag(self._precision)))

    def with_points(self, units: Array, pixels: Array, error: float) -> "Warp":
        errors = np.concatenate([self.errors, np.full(len(units), error)])
        return Warp(self.area, np.vstack([self.units, units]), np.vstack([self.pixels, pixels]), errors)

    def only(self, kept: Array) -> "Warp":
        return Warp(self.area, self.units[kept], self.pixels[kept], self.errors[kept])

    def scaled(self, zoom: float) -> "Warp":
        return Warp(self.area, self.units, (self.pixels + 0.5) * zoom - 0.5, self.errors)

    @cached_property
    def middle(self) -> Array:
        """The sheet's centre, in photo pixels."""
        return project(np.array(self.area.centre), self.homography)

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.pinv(self.homography)

    def holds(self, pixel: Array) -> bool:
        """Whether that point of the photo lies on the sheet."""
        return self.area.holds(project(pixel, self._inverse))

    @cached_property
    def px_per_unit(self) -> float:
        """The photo's resolution at the middle of the sheet."""
        square = project(np.array(Rect(*self.area.centre, 1, 1).corners), self.homography)
        return float(np.sqrt(cv2.contourArea((square - square[0]).astype(np.float32))))


class Pyramid:
    """A lazily built image pyramid."""

    def __init__(self, image: Array) -> None:
        self.image = image

    @cached_property
    def halved(self) -> "Pyramid":
        return Pyramid(halved(self.image))


def halved(image: Array) -> Array:
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def rectify(photo: Pyramid, warp: Warp, px_per_unit: int = PX_PER_UNIT) -> Array:
    """The whole sheet, seen square on. A much larger photo is downsampled first, against aliasing."""
    while warp.px_per_unit > MAX_PX_PER_SAMPLE * px_per_unit and min(photo.image.shape[:2]) > 1:
        photo, warp = photo.halved, warp.scaled(0.5)
    return resample(photo.image, warp, Canvas(warp.area, px_per_unit))


def resample(image: Array, warp: Warp, canvas: Canvas) -> Array:
    area = canvas.area
    # The mesh reaches one step past each edge, where enlarging it would repeat the last value.
    columns, rows = (int(np.ceil(extent / MESH_UNITS)) + 2 for extent in (area.width, area.height))
    mesh_xs = (np.arange(columns) - 0.5) * MESH_UNITS + area.x
    mesh_ys = (np.arange(rows) - 0.5) * MESH_UNITS + area.y
    mesh = warp.on_grid(mesh_xs, mesh_ys).clip(-_MAX_COORDINATE_PX, _MAX_COORDINATE_PX).astype(np.float32)
    step = round(MESH_UNITS * canvas.px_per_unit)
    width, height = canvas.size
    size, inside = (columns * step, rows * step), np.s_[step : step + height, step : step + width]
    xs, ys = (cv2.resize(places, size)[inside].copy() for places in cv2.split(mesh))
    return cv2.remap(image, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
