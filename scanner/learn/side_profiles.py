"""Measure the print across each side, for what the difference network can miss: barriers, and faint tints."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import compress

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.pad_print import LEVELS_PER_LOG, Divided, blank_image
from steamrollers.scanner.learn.lattice import LOG_OFFSET
from steamrollers.templates.hexes import SIDES, Edge, Hex
from steamrollers.templates.learnt_pad import LearntPad

BLUR_PX = 1.6  # more than a camera's, so that both pictures are equally sharp
ALONG_RADII, ACROSS_RADII = np.linspace(-0.3, 0.3, 9), np.linspace(0, 0.3, 7)
BESIDE = slice(-2, None)  # of those across
UNINKED_QUANTILE = 0.7  # track crosses a side
LOST_SHARE, FAINTEST_BAR = 0.3, 0.03  # of a printed barrier's profile; in log intensity
# A barrier leaves residue on both banks of each stretch of its side, which track and its sleepers do not.
STRETCHES_RADII = np.linspace([-0.45, -0.15, 0.21], [-0.21, 0.15, 0.45], 10).T
BANK_RADII, FAINTEST_RESIDUE, RESIDUE_MULTIPLE = np.linspace(0.06, 0.19, 5), 0.1, 3
# Another tint makes a step at all of a hex's sides but one, which neither light nor track does.
TINT_RADII, STEP_MULTIPLE, FAINTEST_STEP = np.linspace(0.17, 0.37, 7), 2.5, 0.022
SHADOW_SLACK = 0.2  # of a step in the print, since a shadow changes its contrast
_GREY_AND_HUES = np.column_stack([np.full(3, 1 / 3), 1.5 * np.eye(3) - 0.5])


def further_barriers(sheet: Divided, pad: LearntPad, suspected: Collection[Edge]) -> set[Edge]:
    """Paler or darker than the blank. For a side that is `suspected` already, one bank is enough."""
    edges, grey = pad.map.edges, cv2.cvtColor(sheet.plain, cv2.COLOR_RGB2GRAY)
    along = STRETCHES_RADII.ravel()
    paler, levels = (_across(image, pad, edges, along, BANK_RADII) for image in (sheet.paler, grey))
    logs = np.log1p(levels.astype(np.float32))
    residue = np.maximum(paler / LEVELS_PER_LOG, np.median(logs, (2, 3), keepdims=True) - logs).max(2)
    stretches = residue.reshape(len(edges), -1, *STRETCHES_RADII.shape).max(3)  # of each bank
    on_both, on_either = stretches.min((1, 2)), stretches.max(1).min(1)
    limit = max(FAINTEST_RESIDUE, RESIDUE_MULTIPLE * np.median(on_both))
    is_found = np.where([edge in suspected for edge in edges], on_either, on_both) > limit
    return set(compress(edges, is_found)) - pad.design.blank.barriers


def other_tints(sheet: Divided, pad: LearntPad, hexes: Sequence[Hex]) -> set[Hex]:
    steps, printed = _steps(sheet.plain, pad, hexes), _printed_steps(pad, tuple(hexes))
    on_the_map = steps[[at in pad.map.region_of for at in hexes]]
    limits = FAINTEST_STEP + STEP_MULTIPLE * np.median(np.abs(on_the_map), (0, 1))
    slack, either_way = SHADOW_SLACK * np.abs(printed).max(2, keepdims=True), np.array([steps, -steps])
    is_all_round = (either_way > limits).sum(2) >= len(SIDES) - 1
    is_no_residue = (either_way > limits + slack).sum(2) >= len(SIDES) / 2
    return set(compress(hexes, (is_all_round & is_no_residue).any((0, 2))))


@lru_cache(maxsize=4)
def _printed_steps(pad: LearntPad, hexes: Sequence[Hex]) -> Array:
    return _steps(blank_image(pad), pad, hexes)


def _steps(rgb: Array, pad: LearntPad, hexes: Sequence[Hex]) -> Array:
    """(hexes, sides, grey and hues) in log intensity: how much paler each hex is than what lies beside it."""
    sides = [(at, at.neighbour(side)) for at in hexes for side in SIDES]
    levels = _across(cv2.blur(rgb, (2, 2)), pad, sides, ALONG_RADII, TINT_RADII)
    inside, outside = np.log1p(np.median(levels, (2, 3))).swapaxes(0, 1)
    return np.asarray((inside - outside).reshape(len(hexes), len(SIDES), -1) @ _GREY_AND_HUES)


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
    smooth, barriers = cv2.GaussianBlur(rgb, (0, 0), BLUR_PX), sorted(pad.design.blank.barriers)
    levels = np.quantile(_across(smooth, pad, barriers, ALONG_RADII, ACROSS_RADII), UNINKED_QUANTILE, axis=-2)
    logs = np.log(levels + LOG_OFFSET)
    return np.asarray(logs - logs[:, :, BESIDE].max(2, keepdims=True))


def _across(image: Array, pad: LearntPad, sides: Iterable[tuple[Hex, Hex]], along: Array, away: Array) -> Array:
    """Its pixels at (sides, ways, radii away, radii along). The first way leads into the first hex."""
    layout = pad.design.layout
    one, other = (np.array([[*map(layout.centre, side)] for side in sides]) @ (1, 1j)).T[..., None, None, None]
    steps = np.add.outer(np.multiply.outer((-1, 1), away), 1j * along)
    spots = (one + other) / 2 + layout.radius * steps * (other - one) / np.abs(other - one)
    pixels = Canvas(pad.design.frame.picture_area).to_pixels(np.stack([spots.real, spots.imag], -1))
    x, y = np.moveaxis(pixels.round().astype(int).clip(0, np.array(image.shape[1::-1]) - 1), -1, 0)
    return np.asarray(image[y, x])
