"""Measure the print across each printed barrier, since the difference network can miss that one is gone."""

from functools import lru_cache
from itertools import compress

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.pad_print import blank_image
from steamrollers.scanner.learn.lattice import LOG_OFFSET
from steamrollers.templates.hexes import Edge
from steamrollers.templates.learnt_pad import LearntPad

BLUR_PX = 1.6  # more than a camera's, so that both pictures are equally sharp
ALONG_RADII, ACROSS_RADII = np.linspace(-0.3, 0.3, 9), np.linspace(0, 0.3, 7)
BESIDE = slice(-2, None)  # of those across
UNINKED_QUANTILE = 0.7  # track crosses a side
LOST_SHARE, FAINTEST_BAR = 0.3, 0.03  # of a printed barrier's profile; in log intensity


def missing_barriers(flat: Array, pad: LearntPad) -> set[Edge]:
    if not (barriers := pad.design.blank.barriers):
        return set()
    seen, printed = _profiles(flat, pad), _printed_profiles(pad)
    miss, whole = (np.sqrt(np.square(each.mean(1)).mean((1, 2))) for each in (seen - printed, printed))
    return set(compress(sorted(barriers), miss > LOST_SHARE * np.maximum(whole, FAINTEST_BAR)))


@lru_cache(maxsize=4)
def _printed_profiles(pad: LearntPad) -> Array:
    return _profiles(blank_image(pad), pad)


def _profiles(rgb: Array, pad: LearntPad) -> Array:
    """(sides, ways, distances, colours) in log intensity, against the tint beside."""
    ends = np.array([pad.design.layout.edge(edge) for edge in sorted(pad.design.blank.barriers)]) @ (1, 1j)
    steps = np.add.outer(1j * np.multiply.outer((-1, 1), ACROSS_RADII), ALONG_RADII)
    spots = ends.mean(1)[:, None, None, None] + np.multiply.outer(ends[:, 1] - ends[:, 0], steps)
    pixels = Canvas(pad.design.frame.picture_area).to_pixels(np.stack([spots.real, spots.imag], -1))
    x, y = np.moveaxis(pixels.round().astype(int).clip(0, np.array(rgb.shape[1::-1]) - 1), -1, 0)
    levels = np.quantile(cv2.GaussianBlur(rgb, (0, 0), BLUR_PX)[y, x], UNINKED_QUANTILE, axis=-2)
    logs = np.log(levels + LOG_OFFSET)
    return np.asarray(logs - logs[:, :, BESIDE].max(2, keepdims=True))
