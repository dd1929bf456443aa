"""A sheet seen square on: the photo, resampled through its warp."""

from functools import cached_property

import cv2
import numpy as np

from steamrollers.scanner.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.warp import Warp

MESH_UNITS = 4  # the warp is worked out this far apart, and interpolated between
MOST_PX_A_SAMPLE = 1.8  # any sparser, and a thin line could fall between two samples
_FAR_OUTSIDE_PX = 3e4  # OpenCV holds places in 16 bits


class Pyramid:
    """An image and its halvings, each made at most once."""

    def __init__(self, image: Array) -> None:
        self.image = image

    @cached_property
    def halved(self) -> "Pyramid":
        return Pyramid(cv2.resize(self.image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))


def flattened(photo: Pyramid, warp: Warp, px_per_unit: int = PX_PER_UNIT) -> Array:
    """The whole sheet. A much sharper photo is shrunk first."""
    while warp.px_per_unit > MOST_PX_A_SAMPLE * px_per_unit and min(photo.image.shape[:2]) > 1:
        photo, warp = photo.halved, warp.scaled(0.5)
    return resample(photo.image, warp, Canvas(warp.area, px_per_unit))


def resample(image: Array, warp: Warp, canvas: Canvas) -> Array:
    area = canvas.area
    # The mesh reaches one step past each edge, where enlarging it would repeat the last value.
    columns, rows = (int(np.ceil(extent / MESH_UNITS)) + 2 for extent in (area.width, area.height))
    mesh_xs = (np.arange(columns) - 0.5) * MESH_UNITS + area.x
    mesh_ys = (np.arange(rows) - 0.5) * MESH_UNITS + area.y
    mesh = warp.on_grid(mesh_xs, mesh_ys).clip(-_FAR_OUTSIDE_PX, _FAR_OUTSIDE_PX).astype(np.float32)
    step = round(MESH_UNITS * canvas.px_per_unit)
    width, height = canvas.size
    size, inside = (columns * step, rows * step), np.s_[step : step + height, step : step + width]
    xs, ys = (cv2.resize(places, size)[inside] for places in cv2.split(mesh))
    return cv2.remap(image, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
