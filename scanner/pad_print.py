"""A learnt pad's print is a picture. Give it a photo's blur and tone, and divide it out."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.scanner.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.learn.blank_picture import rgb_of
from steamrollers.scanner.ranks import median, quantile
from steamrollers.templates.learnt import LearntPad

BLURS_PX = (0.4, 0.9, 1.8, 3.5)  # a mix of these stands for the camera's own, and for its sharpening
BRIGHTNESS_SHARES = (0.299, 0.587, 0.114)  # of red, green and blue
FLARE = 14.0  # levels, added before taking logarithms, so that noise in black print does not count as ink
LIGHT_SHRINK = 8  # the light is worked out on so coarse a grid
LIGHT_SIGMA = 2.5  # on that grid
SAMPLE_STEP = 5
LIGHT_SAMPLES, LEVELS_A_LOG = 15, 200  # a median over so many each way sees past a row of boxes
KEPT_SHARES = (1.0, 0.9, 0.85)  # of the samples, in each round of fitting: the rest are ink or shadows' edges
RIDGE = 2e-5  # steadies the fit, since the blurred copies are much alike
SLACK_PX = 0.55  # print may lie this far from where it is expected
TONE_SLACK = 0.08  # and be this share darker or lighter
BASELINE_PX = 9  # a median this wide, at half resolution, sees past lines
CLEAN_PAPER = 190
LINES_PX, CONTRAST_SIGMA = 17, 5  # the second on the light's grid, where it spans a hex or two
MOST_EXTRA_CONTRAST, LEAST_CONTRAST = 0.6, 1e-3  # a share, which keeps ink from counting much; a mean square
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class _Terms(NamedTuple):
    """Pictures that a photo may be a mix of."""

    pictures: Array  # (terms, height, width)
    samples: Array

    @classmethod
    def of(cls, pictures: Array) -> "_Terms":
        return cls(pictures, np.array([_sampled_detail(picture) for picture in pictures]))


@lru_cache(maxsize=16)
def blank_of(pad: LearntPad, px_per_unit: float = PX_PER_UNIT) -> Array:
    """RGB, covering the pad's picture area."""
    size = Canvas(pad.design.frame.picture_area, px_per_unit).size
    return cv2.resize(_decoded(pad), size, interpolation=cv2.INTER_AREA)


@lru_cache(maxsize=1)
def _decoded(pad: LearntPad) -> Array:
    return rgb_of(pad.picture)


def without_the_print(flat: Array, pad: LearntPad) -> Array:
    """The RGB canvas as if the same marks had been made on plain paper, under the same light."""
    greys, by_colour = print_terms(pad)
    channels = zip(cv2.split(flat), by_colour, strict=True)
    return cv2.merge([_unprinted(cv2.log(_with_flare(channel)), own, greys) for channel, own in channels])


def _unprinted(photo: Array, own: _Terms, greys: _Terms) -> Array:
    weights = _fitted(np.concatenate([own.samples, greys.samples]), _sampled_detail(photo))
    printed = np.tensordot(weights[: len(own.pictures)], own.pictures, 1)
    printed += np.tensordot(weights[len(own.pictures) :], greys.pictures, 1)
    printed += _extra_contrast(photo, printed)
    left = photo - printed
    left -= median(left[::16, ::16])
    left -= _extra_light(left)
    level = cv2.convertScaleAbs(cv2.exp(left), alpha=CLEAN_PAPER)
    small = cv2.medianBlur(cv2.resize(level, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), BASELINE_PX)
    baseline = cv2.resize(small, level.shape[::-1]).astype(np.float32)

    # Near printed edges a small error of place or tone leaves a trace, so only what exceeds that stays.
    darker_nearby, lighter_nearby = (
        printed - cv2.erode(printed, _NEIGHBOURS),
        cv2.dilate(printed, _NEIGHBOURS) - printed,
    )
    line_depth = np.abs(printed - cv2.blur(printed, (BASELINE_PX, BASELINE_PX)))
    lowest = baseline * cv2.exp(-SLACK_PX * darker_nearby - TONE_SLACK * line_depth)
    highest = baseline * cv2.exp(lighter_nearby + line_depth)
    return np.asarray(cv2.convertScaleAbs(baseline * level / np.maximum(np.clip(level, lowest, highest), 1)))


def _extra_contrast(photo: Array, printed: Array) -> Array:
    """Where the blank lay in shadow, its lines are too pale, and the photo's would pass for inked barriers."""
    lines, left = (image - cv2.blur(image, (LINES_PX, LINES_PX)) for image in (printed, photo - printed))
    squares = lines * lines
    agreement = np.clip(left * lines, -MOST_EXTRA_CONTRAST * squares, MOST_EXTRA_CONTRAST * squares)
    share = _coarse(agreement, CONTRAST_SIGMA) / (_coarse(squares, CONTRAST_SIGMA) + np.float32(LEAST_CONTRAST))
    return np.asarray(cv2.resize(share, lines.shape[::-1]) * lines)


def _coarse(image: Array, sigma: float) -> Array:
    height, width = image.shape
    small = cv2.resize(image, (width // LIGHT_SHRINK, height // LIGHT_SHRINK), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (0, 0), sigma)


def _extra_light(left: Array) -> Array:
    """Where the photo is well lit, or the blank was shaded, the paper would burn out and pass for glare."""
    extra = (left[::SAMPLE_STEP, ::SAMPLE_STEP].clip(0) * LEVELS_A_LOG).clip(0, 255).astype(np.uint8)
    light = cv2.medianBlur(extra, LIGHT_SAMPLES).astype(np.float32) / np.float32(LEVELS_A_LOG)
    return np.asarray(cv2.resize(cv2.blur(light, (3, 3)), left.shape[::-1]))


def _fitted(samples: Array, wanted: Array) -> Array:
    """The weight of each term, by least squares without the worst samples."""
    errors, weights = np.zeros_like(wanted), np.zeros(len(samples), np.float32)
    for share in KEPT_SHARES:
        kept = errors <= quantile(errors, share)
        some = samples[:, kept]
        gram = some @ some.T + RIDGE * some.shape[1] * np.eye(len(some))
        weights = np.linalg.solve(gram, some @ wanted[kept]).astype(np.float32)
        # By their own size, or the fit would drop the print, which is all that it can learn from.
        errors = np.abs(wanted - weights @ samples) / (TONE_SLACK + np.abs(samples[0]))
    return weights


@lru_cache(maxsize=2)
def print_terms(pad: LearntPad) -> tuple[_Terms, list[_Terms]]:
    """Those in grey, since a JPEG blurs colour more than brightness, and each colour's own."""
    by_colour = []
    for channel in cv2.split(blank_of(pad)):
        pictures = np.empty((len(BLURS_PX) + 1, *channel.shape), np.float32)
        levels = _with_flare(channel)
        for number, sigma in enumerate(BLURS_PX):
            pictures[number] = cv2.log(cv2.GaussianBlur(levels, (0, 0), sigma))
        pictures[:-1] -= np.float32(np.log(255 + FLARE))
        pictures[-1] = pictures[1] ** 2  # for the camera's curve of tones
        by_colour.append(_Terms.of(pictures))
    grey_pictures, grey_samples = (np.zeros_like(part[:-1]) for part in by_colour[0])
    for share, own in zip(BRIGHTNESS_SHARES, by_colour, strict=True):
        grey_pictures += share * own.pictures[:-1]
        grey_samples += share * own.samples[:-1]
    return _Terms(grey_pictures, grey_samples), by_colour


def _sampled_detail(image: Array) -> Array:
    """Without the light, which changes slowly."""
    light = cv2.resize(_coarse(image, LIGHT_SIGMA), image.shape[::-1])
    return np.asarray((image - light)[::SAMPLE_STEP, ::SAMPLE_STEP].ravel())


def _with_flare(image: Array) -> Array:
    return np.asarray(image.astype(np.float32) + np.float32(FLARE))
