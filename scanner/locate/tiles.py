"""The expected print, cut into tiles that can each be sought in a photo."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.expected import expected_frame, expected_print
from steamrollers.scanner.remembering import MOST_DESIGNS
from steamrollers.templates.board import COUNTS
from steamrollers.templates.design import Design, Frame
from steamrollers.templates.geometry import Rect, around

SCALE = 2  # pixels a unit
INSET_PX = 6
LINE_PX = 7  # anything wider is not a printed line
LINE_DARKNESS = 56  # darker is clipped, so that a felt-tip cannot outvote the print
LEAST_DETAIL = 1.2  # the mean step between pixels, both ways; a tile with less could slide along its lines
CODE_SLACK_UNITS = 1.5
GRAIN_PX = (3, 3)  # smoothed away, so that noise does not brighten the paper
PRINT_BLUR, MARK_BLUR = ((3, 3), 0.5), ((5, 5), 1)  # size and sigma, as a camera softens each
MARK_INSET_UNITS, MARK_LEVEL = 0.6, 120  # how a filled-in box looks
ABOVE_BOXES_SHARE = 0.7  # of a tile's height; one that reaches further into the rows is among them


class Cut(NamedTuple):
    side_px: int
    columns: int
    rows: int


USUAL_CUT = Cut(44, 8, 11)
FINE_CUT = Cut(24, 14, 24)  # where a curl squeezes the print, only a small tile still looks like itself


class Strictness(NamedTuple):
    least_likeness: float
    price_of_a_shift: float  # taken off the likeness for a shift of one standard deviation


ON_THE_MAP = Strictness(0.25, 0.025)
AMONG_BOXES = Strictness(0.42, 0.09)  # half a box off, a grid of marks resembles the grid of lines


@dataclass(frozen=True, eq=False)
class Tile:
    looks: tuple[Array, ...]  # as printed and, among the boxes, as filled in
    strictness: Strictness
    corner: Array  # its top left pixel
    centre: Array  # of its lines, in units


class Tiling(NamedTuple):
    tiles: tuple[Tile, ...]
    lines_of: Callable[[Array], Array]  # makes a flat grey sheet look as the tiles do


def lines_of(grey: Array, frame: Frame) -> Array:
    """Thin dark lines alone, on the tiles' canvas, without the code."""
    paper = cv2.morphologyEx(cv2.blur(grey, GRAIN_PX), cv2.MORPH_CLOSE, np.ones((LINE_PX, LINE_PX), np.uint8))
    lines = np.minimum(cv2.bitwise_not(cv2.divide(grey, paper, scale=255)), LINE_DARKNESS)
    lines[Canvas(frame.picture_area, SCALE).window(frame.code.grown(CODE_SLACK_UNITS))] = 0
    return np.asarray(lines, np.float32)


@lru_cache(maxsize=2 * MOST_DESIGNS)  # in both cuts
def tiling_of(frame: Frame, design: Design | None, cut: Cut = USUAL_CUT) -> Tiling:
    canvas = Canvas(frame.picture_area, SCALE)
    darkness = expected_print(design) if design else expected_frame(frame)
    printed = cv2.resize(cv2.bitwise_not(darkness), canvas.size, interpolation=cv2.INTER_AREA)
    lines = lines_of(cv2.GaussianBlur(printed, *PRINT_BLUR), frame)
    boxes = [box for name in COUNTS for box in frame.boxes[name]]
    for box in boxes:
        printed[canvas.window(box.grown(-MARK_INSET_UNITS))] = MARK_LEVEL
    filled = lines_of(cv2.GaussianBlur(printed, *MARK_BLUR), frame)
    rows_of_boxes = around(boxes)

    tiles = []
    for window, corner, middle in detailed_windows(lines, cut):
        if _is_among(rows_of_boxes, boxes[0].width, cut.side_px / SCALE, *canvas.to_units(corner)):
            tiles.append(Tile((lines[window], filled[window]), AMONG_BOXES, corner, canvas.to_units(middle)))
        else:
            tiles.append(Tile((lines[window],), ON_THE_MAP, corner, canvas.to_units(middle)))
    return Tiling(tuple(tiles), partial(lines_of, frame=frame))


def detailed_windows(lines: Array, cut: Cut) -> Iterator[tuple[tuple[slice, slice], Array, Array]]:
    """Those that could not slide along their lines: each with its top left pixel, and its lines' centre."""
    (height, width), (side, columns, rows) = lines.shape, cut
    for y in np.linspace(INSET_PX, height - side - INSET_PX, rows).astype(int):
        for x in np.linspace(INSET_PX, width - side - INSET_PX, columns).astype(int):
            window, corner = (slice(y, y + side), slice(x, x + side)), np.array([x, y])
            look = lines[window]
            if min(np.abs(np.diff(look, axis=axis)).mean() for axis in (0, 1)) > LEAST_DETAIL:
                yield window, corner, _centre_of_mass(np.abs(look)) + corner


def _centre_of_mass(look: Array) -> Array:
    steps = np.arange(len(look))
    return np.asarray(np.array([look.sum(0) @ steps, look.sum(1) @ steps]) / look.sum())


def _is_among(rows: Rect, box_width: float, size: float, left: float, top: float) -> bool:
    """Whether the tile at this corner could slip on to the rows of boxes."""
    is_level = rows.y - ABOVE_BOXES_SHARE * size < top < rows.y + rows.height
    return is_level and rows.x - box_width - size < left < rows.x + rows.width + box_width
