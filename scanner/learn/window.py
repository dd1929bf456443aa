"""What the map and difference networks see: the lattice, sheared so that each hex has a square of pixels.

They answer at every half step along both axes, which gives the middle of each hex and of each side.
"""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.learn.lattice import LOG_OFFSET, cell_at, centres_of, rotation
from steamrollers.templates.board import DIE_FACES
from steamrollers.templates.hexes import Hex

SOURCE_PX_PER_UNIT = 4
HALF_STEP_PX = 16
CELLS = 22  # along each axis, while the map is unknown; the largest needs 18
SPARE_HALF_STEPS = 4  # round a known map: about as far as the networks see
COLOURS, PLANES, PAIR_PLANES = 3, 5, 9
# The map network's answers. The kinds are a softmax at a hex's middle; the others are log-odds at a side's.
OFF_MAP, PLAIN, TOWN, FIRST_CITY = range(4)
KINDS = FIRST_CITY + len(DIE_FACES)
BORDER, BARRIER, OUTPUTS = range(KINDS, KINDS + 3)
# The difference network's. A further barrier can look like an inked one, so it is told apart from the rest.
DIFFERENCES = ("other_map", "further_barrier")

ANTI_ALIAS_PX = 0.6
LUMA_GAIN, CHROMA_GAIN, CHANGE_GAIN = 1.5, 4.0, 2.0
UNCHANGED_COLOURS = 5e-4  # a mean square; it draws the fit towards a camera that changes none
DETAIL_PX, FAINT_LINE = 7, 0.04  # in log intensity; stronger detail saturates, so that a faint line shows
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [0.5, 0.5, -1]], np.float32)
_HALF_STEPS = centres_of([Hex(1, 0), Hex(0, 1)]) / 2


class Window(NamedTuple):
    middle: Hex
    degrees: int = 0  # a multiple of 60
    cells: tuple[int, int] = (CELLS, CELLS)  # across and down

    @classmethod
    def around(cls, cells: Collection[Hex]) -> "Window":
        return cls(cell_at(np.quantile(centres_of(cells), (0, 1), axis=0).mean(0)))

    @classmethod
    def fitted_to(cls, cells: Collection[Hex]) -> "Window":
        """No larger than they need, since the time and the memory go by its area."""
        around = cls.around(cells)
        reach = np.abs(around.places(centres_of(cells)) - around.places(centres_of([around.middle]))).max(0)
        down, across = (reach + SPARE_HALF_STEPS).tolist()
        return around._replace(cells=(across, down))

    @property
    def shape(self) -> Array:
        """The rows and columns of its answers."""
        return np.array([2 * count for count in self.cells[::-1]])

    @property
    def _steps(self) -> Array:
        return np.asarray(_HALF_STEPS @ rotation(self.degrees))

    @property
    def _corner(self) -> Array:
        return np.asarray(centres_of([self.middle])[0] - np.bitwise_or(self.cells, 1) @ self._steps)

    def places(self, units: Array) -> Array:
        """The row and column of the answer nearest to each point."""
        return np.asarray(((units - self._corner) @ np.linalg.inv(self._steps)).round().astype(int)[..., ::-1])

    def holds(self, units: Array) -> Array:
        places = self.places(units)
        return np.asarray(((places >= 0) & (places < self.shape)).all(-1))

    def to_canvas(self, canvas: Canvas) -> Array:
        """The affine map from its pixels to the canvas's."""
        steps = self._steps / HALF_STEP_PX
        first = canvas.to_pixels(self._corner - steps.sum(0) / 2)
        return np.column_stack([steps.T * canvas.px_per_unit, first])

    def cut(self, smooth: Array, canvas: Canvas) -> Array:
        """From a picture that is `anti_aliased`."""
        size, flags = (HALF_STEP_PX * self.shape[::-1]).tolist(), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            smooth, self.to_canvas(canvas), size, flags=flags, borderMode=cv2.BORDER_REPLICATE
        )


def anti_aliased(rgb: Array) -> Array:
    return cv2.GaussianBlur(rgb, (0, 0), ANTI_ALIAS_PX)


def planes(cut: Array, usual: Array) -> Array:
    """Brightness and two hues against the map's `usual` colour, fine detail, and where the sides lie."""
    levels = cv2.log(cut.astype(np.float32) + np.float32(LOG_OFFSET))
    levels -= np.log(usual + LOG_OFFSET).astype(np.float32)
    result = np.empty((PLANES, *cut.shape[:2]), np.float32)  # filled in place, as a whole window is large
    np.matmul(_OPPONENTS, levels.reshape(-1, COLOURS).T, out=result[:COLOURS].reshape(COLOURS, -1))
    luma, hues = result[0], result[1:COLOURS]
    detail = luma - cv2.blur(luma, (DETAIL_PX, DETAIL_PX))
    luma *= LUMA_GAIN
    np.arcsinh(CHROMA_GAIN * hues, out=hues)
    result[COLOURS:] = detail / (np.abs(detail) + FAINT_LINE), _depths(*cut.shape[:2])
    return result


def pair_planes(of_the_blank: Array, of_the_sheet: Array) -> Array:
    """The blank's `planes` in the colours of the sheet's camera, and how the sheet's depart from them.

    Only the whole map can tell a grey hex from a grey photocopy, so the colours are fitted here.
    """
    given, wanted = (_colour_steps(each[:COLOURS]) for each in (of_the_blank, of_the_sheet))
    prior = UNCHANGED_COLOURS * given.shape[1] * np.eye(COLOURS, dtype=np.float32)
    camera = np.linalg.solve(given @ given.T + prior, given @ wanted.T + prior).T
    pair = np.concatenate([of_the_blank, of_the_sheet[:-1]])
    expected, change = pair[:PLANES], pair[PLANES:]
    expected[:COLOURS] = np.tensordot(camera, of_the_blank[:COLOURS], 1)
    change -= expected[:-1]
    change *= CHANGE_GAIN
    return pair


def _colour_steps(colours: Array) -> Array:
    """(colours, steps) from each place to another half a hex away, which the light hardly changes."""
    shrink = 2 / HALF_STEP_PX
    small = np.array([cv2.resize(c, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA) for c in colours])
    steps = small[:, 2:] - small[:, :-2], small[:, :, 2:] - small[:, :, :-2]
    return np.hstack([each.reshape(len(colours), -1) for each in steps])


def usual_colour(rgb: Array, canvas: Canvas, cells: list[Hex]) -> Array:
    x, y = canvas.to_pixels(centres_of(cells) + _HALF_STEPS[0] / 2).round().astype(int).T
    return np.asarray(np.median(rgb[y.clip(0, len(rgb) - 1), x.clip(0, rgb.shape[1] - 1)], axis=0))


@cache
def _depths(height: int, width: int) -> Array:
    """From -1 at a hex's middle to 1 on its sides."""
    halves = (np.mgrid[: 2 * HALF_STEP_PX, : 2 * HALF_STEP_PX].T - 0.5) / HALF_STEP_PX
    middles = np.mgrid[-1:4:2, -1:4:2].T.reshape(-1, 2)
    squares = np.sort((((halves[:, :, None] - middles) @ _HALF_STEPS) ** 2).sum(-1), -1)
    tile = 1 - (squares[..., 1] - squares[..., 0]) / (2 * (_HALF_STEPS[0] ** 2).sum())
    return np.tile(tile.astype(np.float32), (height // len(tile), width // len(tile)))
