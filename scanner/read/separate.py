"""Split a rectified sheet into the networks' input planes: ink, lighting and expected print."""

from dataclasses import dataclass

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.expected_print import expected_with_labels
from steamrollers.scanner.read.ink import BARE_INK, bare_paper, darkest_colour, darkness, thin_lines
from steamrollers.scanner.read.pen import Pen, estimate_pen
from steamrollers.scanner.read.streaks import find_streaks, with_streaks_drawn, without_streaks
from steamrollers.templates.design import Design, PageFormat

MEDIAN_LIGHT = NO_HUE = 128
HUE_GAIN = 1.5
CODE_INK = 45  # levels: the mean of a QR code, which words never reach
DARKEST, GREY, HUE, THIN, LIGHT, PRINTED = range(6)


@dataclass(frozen=True)
class Separated:
    """`planes` show the ink (in its darkest colour, grey, the pen's hue, and thin lines), light and print."""

    design: Design
    planes: tuple[Array, ...]
    pen: Pen
    all_ink: Array  # in its darkest colour, with the captions and streaks that the planes leave out


def separate(flat: Array, design: Design) -> Separated:
    """`flat` is the RGB canvas."""
    paper = bare_paper(flat)
    ink = darkness(flat, paper)
    all_ink = darkest_colour(ink)
    _erase_captions(ink, design)
    darkest = darkest_colour(ink)
    thin = thin_lines(darkest)
    printed = expected_with_labels(design)
    # Streaks are left in the grey plane, since taking one out can take faint track with it.
    grey, brightness = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in (ink, paper))
    if streaks := find_streaks(thin, design):
        printed = with_streaks_drawn(printed, darkest, streaks)
        ink = without_streaks(ink, streaks, design)
        darkest = darkest_colour(ink)
        thin = thin_lines(darkest)
    pen = estimate_pen(ink, darkest, thin, design)
    hue = cv2.transform(ink, np.array([[*(HUE_GAIN * part for part in pen.hue), NO_HUE]], np.float32))
    usual = max(float(np.median(brightness[::16, ::16])), 1)
    light = cv2.convertScaleAbs(brightness, alpha=MEDIAN_LIGHT / usual)
    return Separated(design, (darkest, grey, hue, thin, light, printed), pen, all_ink)


def _erase_captions(ink: Array, design: Design) -> None:
    """Their words are not in the expected print, so an event's name could pass for writing."""
    if not isinstance(design, PageFormat):
        return
    window = Canvas(design.frame.picture_area).window
    if design.SITE_CODE and ink[window(design.SITE_CODE)].mean() > BARE_INK + CODE_INK:
        return  # the note then stands clear of the boxes' tiles, and half a code would look like writing
    for caption in set(design.frame.varying) - {design.SITE_CODE}:
        ink[window(caption)] = np.median(ink[window(caption)], (0, 1))
