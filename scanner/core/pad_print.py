"""Remove a learnt pad's print from a photo: fit the blank's image to its blur and tone, and divide it out."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.exceptions import MalformedError
from steamrollers.messages import PhotoMsg
from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.warp import halved
from steamrollers.templates.learnt_pad import LearntPad

BLURS_PX = (0.4, 0.9, 1.8, 3.5)  # a linear mix models the camera's blur and sharpening
LUMA_WEIGHTS = (0.299, 0.587, 0.114)  # of red, green and blue
LOG_OFFSET = 14.0  # levels, added before taking logarithms, so that noise in black print does not count as ink
LIGHT_SHRINK = 8  # lighting is estimated at this downsampling
LIGHT_SIGMA = 2.5  # on that grid
SAMPLE_STEP = 5
LIGHT_SAMPLES, LEVELS_PER_LOG = 15, 200  # the median's window is wider than a row of boxes
INLIER_SHARES = (1.0, 0.9, 0.85)  # in each round of fitting; outliers are ink or shadow edges
RIDGE = 2e-5  # regularisation, since the blurred copies are nearly collinear
SLACK_PX = 0.55  # print may lie this far from where it is expected
TONE_SLACK = 0.08  # and be this share darker or lighter
BASELINE_PX = 9  # a median this wide, at half resolution, removes lines
CLEAN_PAPER = 190
LINES_PX, CONTRAST_SIGMA = 17, 5  # the sigma is on the lighting grid, and spans a hex or two
MAX_EXTRA_CONTRAST, MIN_CONTRAST = 0.6, 1e-3  # a ratio that limits ink's influence; a mean square
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class _Basis(NamedTuple):
    """Log images whose linear combination approximates the photo."""

    pictures: Array  # (terms, height, width)
    samples: Array

    @classmethod
    def of(cls, pictures: Array) -> "_Basis":
        return cls(pictures, np.array([_high_pass_samples(picture) for picture in pictures]))


@lru_cache(maxsize=16)
def blank_image(pad: LearntPad, px_per_unit: float = PX_PER_UNIT) -> Array:
    """RGB, covering the pad's picture area."""
    size = Canvas(pad.design.frame.picture_area, px_per_unit).size
    return cv2.resize(_decoded(pad), size, interpolation=cv2.INTER_AREA)


@lru_cache(maxsize=1)
def _decoded(pad: LearntPad) -> Array:
    return decode_jpeg(pad.picture)


class Divided(NamedTuple):
    plain: Array  # the RGB canvas as if the same marks had been made on plain paper, under the same light
    paler: Array  # than its blank, in any colour and in `LEVELS_PER_LOG`; no ink makes it so


def remove_print(flat: Array, pad: LearntPad) -> Divided:
    greys, by_colour = print_basis(pad)
    logs = (cv2.log(_with_offset(channel)) for channel in cv2.split(flat))
    channels = [_remove_from_channel(log, own, greys) for log, own in zip(logs, by_colour, strict=True)]
    return Divided(cv2.merge([each.plain for each in channels]), np.max([each.paler for each in channels], 0))


def _remove_from_channel(photo: Array, own: _Basis, greys: _Basis) -> Divided:
    weights = _robust_fit(np.concatenate([own.samples, greys.samples]), _high_pass_samples(photo))
    printed = np.tensordot(weights[: len(own.pictures)], own.pictures, 1)
    printed += np.tensordot(weights[len(own.pictures) :], greys.pictures, 1)
    printed += _extra_contrast(photo, printed)
    residual = photo - printed
    residual -= np.median(residual[::16, ::16])
    residual -= _extra_light(residual)
    level = cv2.convertScaleAbs(cv2.exp(residual), alpha=CLEAN_PAPER)
    small = cv2.medianBlur(halved(level), BASELINE_PX)
    baseline = cv2.resize(small, level.shape[::-1]).astype(np.float32)

    # Small errors of position or tone leave residue at printed edges, so keep only what exceeds them.
    darker_nearby = printed - cv2.erode(printed, _NEIGHBOURS)
    lighter_nearby = cv2.dilate(printed, _NEIGHBOURS) - printed
    line_depth = np.abs(printed - cv2.blur(printed, (BASELINE_PX, BASELINE_PX)))
    lowest = baseline * cv2.exp(-SLACK_PX * darker_nearby - TONE_SLACK * line_depth)
    highest = baseline * cv2.exp(lighter_nearby + line_depth)
    plain = cv2.convertScaleAbs(baseline * level / np.maximum(np.clip(level, lowest, highest), 1))
    residual -= cv2.log((baseline + 1) / CLEAN_PAPER) + SLACK_PX * lighter_nearby + TONE_SLACK * line_depth
    return Divided(plain, cv2.convertScaleAbs(cv2.blur(residual, (2, 2)).clip(0), alpha=LEVELS_PER_LOG))


def _extra_contrast(photo: Array, printed: Array) -> Array:
    """Local contrast gain. Where the blank was in shadow its lines are pale, and residue looks like ink."""
    lines, residual = (image - cv2.blur(image, (LINES_PX, LINES_PX)) for image in (printed, photo - printed))
    squares = lines * lines
    agreement = np.clip(residual * lines, -MAX_EXTRA_CONTRAST * squares, MAX_EXTRA_CONTRAST * squares)
    share = _coarse(agreement, CONTRAST_SIGMA) / (_coarse(squares, CONTRAST_SIGMA) + np.float32(MIN_CONTRAST))
    return np.asarray(cv2.resize(share, lines.shape[::-1]) * lines)


def _coarse(image: Array, sigma: float) -> Array:
    height, width = image.shape
    small = cv2.resize(image, (width // LIGHT_SHRINK, height // LIGHT_SHRINK), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (0, 0), sigma)


def _extra_light(residual: Array) -> Array:
    """Local lighting gain. Without it, paper brighter than the blank's saturates and looks like glare."""
    extra = (residual[::SAMPLE_STEP, ::SAMPLE_STEP].clip(0) * LEVELS_PER_LOG).clip(0, 255).astype(np.uint8)
    light = cv2.medianBlur(extra, LIGHT_SAMPLES).astype(np.float32) / np.float32(LEVELS_PER_LOG)
    return np.asarray(cv2.resize(cv2.blur(light, (3, 3)), residual.shape[::-1]))


def _robust_fit(samples: Array, target: Array) -> Array:
    """Basis weights, by trimmed ridge regression."""
    errors, weights = np.zeros_like(target), np.zeros(len(samples), np.float32)
    for share in INLIER_SHARES:
        kept = errors <= float(np.quantile(errors.astype(float), share))
        some = samples[:, kept]
        gram = some @ some.T + RIDGE * some.shape[1] * np.eye(len(some))
        weights = np.linalg.solve(gram, some @ target[kept]).astype(np.float32)
        # Relative errors, or trimming would drop the printed samples, which carry all the signal.
        errors = np.abs(target - weights @ samples) / (TONE_SLACK + np.abs(samples[0]))
    return weights


@lru_cache(maxsize=2)
def print_basis(pad: LearntPad) -> tuple[_Basis, list[_Basis]]:
    """A luma basis, since JPEG blurs colour more than brightness, and one for each channel."""
    by_colour = []
    for channel in cv2.split(blank_image(pad)):
        pictures = np.empty((len(BLURS_PX) + 1, *channel.shape), np.float32)
        levels = _with_offset(channel)
        for number, sigma in enumerate(BLURS_PX):
            pictures[number] = cv2.log(cv2.GaussianBlur(levels, (0, 0), sigma))
        pictures[:-1] -= np.float32(np.log(255 + LOG_OFFSET))
        pictures[-1] = pictures[1] ** 2  # models the camera's tone curve
        by_colour.append(_Basis.of(pictures))
    grey_pictures, grey_samples = (np.zeros_like(part[:-1]) for part in by_colour[0])
    for share, own in zip(LUMA_WEIGHTS, by_colour, strict=True):
        grey_pictures += share * own.pictures[:-1]
        grey_samples += share * own.samples[:-1]
    return _Basis(grey_pictures, grey_samples), by_colour


def _high_pass_samples(image: Array) -> Array:
    """Without the light, which changes slowly."""
    light = cv2.resize(_coarse(image, LIGHT_SIGMA), image.shape[::-1])
    return np.asarray((image - light)[::SAMPLE_STEP, ::SAMPLE_STEP].ravel())


def _with_offset(image: Array) -> Array:
    return np.asarray(image.astype(np.float32) + np.float32(LOG_OFFSET))


def decode_jpeg(jpeg: bytes) -> Array:
    bgr = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if bgr is None:
        raise MalformedError(PhotoMsg.PAD_PICTURE_DAMAGED)
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)
