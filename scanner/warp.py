"""Where each point of the design lies in the photo: a plane in perspective, plus the paper's bends.

The bends are a Gaussian process over the sheet, so the warp also knows where it is unsure.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.templates.geometry import Rect

# How far paper strays from its plane, and over what distance, in units: a curl, and a crease.
BENDS = ((7.0, 80.0), (1.0, 22.0))
PERSPECTIVE_SPREAD_UNITS = 12  # points in a narrower band than this do not fix a perspective
FEWEST_PERSPECTIVE_POINTS = 13  # more than the corners of three markers


def transformed(points: Array, plane: Array) -> Array:
    return cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(np.float64), plane).reshape(points.shape)


def fit_plane(units: Array, pixels: Array) -> Array:
    spread = np.sqrt(np.linalg.eigvalsh(np.cov(units.T))[0])
    if spread > PERSPECTIVE_SPREAD_UNITS and len(units) >= FEWEST_PERSPECTIVE_POINTS:
        plane = cv2.findHomography(units, pixels)[0]
        if plane is not None and plane.size:
            return plane
    affine = np.linalg.lstsq(np.column_stack([units, np.ones(len(units))]), pixels, rcond=None)[0]
    return np.vstack([affine.T, [0, 0, 1]])


def bend_covariance(these: Array, those: Array) -> Array:
    squared = (these**2).sum(1)[:, None] + (those**2).sum(1) - 2 * these @ those.T
    return np.asarray(sum(size**2 * np.exp(squared * (-0.5 / reach**2)) for size, reach in BENDS))


@dataclass(frozen=True, eq=False)
class Warp:
    """Fitted to (n, 2) points of the design, their (n, 2) places in the photo, and (n,) errors in units."""

    area: Rect  # of the design, that a flattened picture covers
    units: Array
    pixels: Array
    errors: Array

    @cached_property
    def plane(self) -> Array:
        return fit_plane(self.units, self.pixels)

    @cached_property
    def _precision(self) -> Array:
        return np.linalg.inv(bend_covariance(self.units, self.units) + np.diag(self.errors**2))

    @cached_property
    def _weights(self) -> Array:
        return np.asarray(self._precision @ (transformed(self.pixels, self._inverse) - self.units))

    def __call__(self, points: Array) -> Array:
        return transformed(points + bend_covariance(points, self.units) @ self._weights, self.plane)

    def on_grid(self, xs: Array, ys: Array) -> Array:
        """(rows, columns, 2) places of a grid's points. The covariance factors there, which is quicker."""
        points = np.stack(np.meshgrid(xs, ys), -1)
        for size, reach in BENDS:
            across, down = (
                np.exp(-0.5 * ((v[:, None] - self.units[:, n]) / reach) ** 2) for n, v in enumerate((xs, ys))
            )
            points += size**2 * np.stack([(down * weights) @ across.T for weights in self._weights.T], -1)
        return transformed(points, self.plane)

    def error_covariance(self, points: Array) -> Array:
        """The (n, n) covariance of the warp's error at these points, in square units."""
        cross = bend_covariance(points, self.units)
        return np.asarray(bend_covariance(points, points) - cross @ self._precision @ cross.T)

    def surprises(self) -> Array:
        """How far each point is from where all the others put it, in standard deviations."""
        return np.asarray(np.hypot(*self._weights.T) / np.sqrt(np.diag(self._precision)))

    def with_points(self, units: Array, pixels: Array, error: float) -> "Warp":
        errors = np.concatenate([self.errors, np.full(len(units), error)])
        return Warp(
            self.area, np.concatenate([self.units, units]), np.concatenate([self.pixels, pixels]), errors
        )

    def only(self, kept: Array) -> "Warp":
        return Warp(self.area, self.units[kept], self.pixels[kept], self.errors[kept])

    def scaled(self, zoom: float) -> "Warp":
        return Warp(self.area, self.units, (self.pixels + 0.5) * zoom - 0.5, self.errors)

    @cached_property
    def middle(self) -> Array:
        """Of the sheet, in the photo."""
        return transformed(np.array(self.area.centre), self.plane)

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.pinv(self.plane)

    def holds(self, pixel: Array) -> bool:
        """Whether that point of the photo lies on the sheet."""
        return self.area.holds(transformed(pixel, self._inverse))

    @cached_property
    def px_per_unit(self) -> float:
        """The photo's resolution at the middle of the sheet."""
        square = transformed(np.array(Rect(*self.area.centre, 1, 1).corners), self.plane)
        return float(np.sqrt(cv2.contourArea((square - square[0]).astype(np.float32))))
