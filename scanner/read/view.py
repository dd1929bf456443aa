"""How well the photo shows a sheet. The reading needs no more of the photo or the warp than this."""

from dataclasses import dataclass

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.core.expected_print import is_blurred
from steamrollers.scanner.core.warp import Warp
from steamrollers.scanner.read.patches import markable_centres
from steamrollers.templates.design import Design
from steamrollers.templates.hexes import Point

LOCATED_UNITS = 1.1  # where the warp is less sure than this, nothing is trusted
FIELD_LOCATED_UNITS = 3  # a number is read with a margin, and a pad's field may lie far from any print
HEX_MIDDLE_RADII, BOX_MIDDLE_UNITS = 0.7, 1.8  # how much of each must be in the picture
_COMPASS = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])


@dataclass(frozen=True, eq=False)
class View:
    """A hex or box is unseen if it lies outside the picture, or could not be located."""

    unseen_hexes: Array  # in the map's order
    unseen_boxes: Array  # in the order of `markable`
    unseen_sums: Array  # in the order of the frame's fields
    hex_radius_px: float
    is_blurred: bool


def view_of(grey: Array, warp: Warp, design: Design) -> View:
    layout, fields = design.layout, [field.centre for field in design.frame.sums.values()]
    return View(
        _unseen(grey, warp, list(layout.centres.values()), HEX_MIDDLE_RADII * layout.radius),
        _unseen(grey, warp, markable_centres(design.frame), BOX_MIDDLE_UNITS),
        _unseen(grey, warp, fields, BOX_MIDDLE_UNITS, FIELD_LOCATED_UNITS),
        warp.px_per_unit * layout.radius,
        is_blurred(grey, warp, design.frame),
    )


def _unseen(grey: Array, warp: Warp, centres: list[Point], reach: float, error: float = LOCATED_UNITS) -> Array:
    if not centres:
        return np.zeros(0, bool)
    points = np.array(centres)
    around = (points[:, None] + reach * _COMPASS).reshape(-1, 2)
    pixels = warp(around).reshape(-1, len(_COMPASS), 2)
    outside = ((pixels < 0) | (pixels > grey.shape[1::-1])).any((1, 2))
    return np.asarray(outside | (warp.error_covariance(points).diagonal() > error**2))
