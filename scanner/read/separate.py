"""Split a rectified sheet into the networks' input planes: ink, lighting and expected print."""

from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.expected_print import CODE_REACH_UNITS
from steamrollers.scanner.read.ink import BARE_INK, bare_paper, darkest_colour, darkness
from steamrollers.scanner.read.streaks import print_with_streaks
from steamrollers.templates.design import Design

MEDIAN_LIGHT = NO_COLOUR = 128
DARKEST, GREY, *COLOURS, LIGHT, PRINTED = range(6)


class Separated(NamedTuple):
    """`planes` show the ink (in its darkest colour, grey and two chromas), the light and the print."""

    design: Design
    planes: tuple[Array, ...]


def separate(flat: Array, design: Design) -> Separated:
    """`flat` is the RGB canvas."""
    paper = bare_paper(flat)
    ink, frame = darkness(flat, paper), design.frame
    ink[Canvas(frame.picture_area).window(frame.code.grown(CODE_REACH_UNITS))] = BARE_INK  # it is like writing
    darkest, brightness = darkest_colour(ink), cv2.cvtColor(paper, cv2.COLOR_RGB2GRAY)
    usual = max(float(np.median(brightness[::16, ::16])), 1)
    light = cv2.convertScaleAbs(brightness, alpha=MEDIAN_LIGHT / usual)
    printed = print_with_streaks(darkest, design)
    return Separated(design, (darkest, *cv2.split(cv2.cvtColor(ink, cv2.COLOR_RGB2YCrCb)), light, printed))
