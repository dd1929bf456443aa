"""Read each field of the row of sums by itself: by the number network, and by how much ink it holds."""

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.expected_print import clear_of_print
from steamrollers.scanner.read.ink import BARE_INK
from steamrollers.scanner.read.measure import Pen
from steamrollers.scanner.read.numbers import NoNumber, Readings, Value, read_numbers
from steamrollers.scanner.read.separate import DARKEST, PRINTED, Separated
from steamrollers.templates.geometry import Rect

SMALL_DIGIT_AREA, MAX_ODDS = 1.2, 10  # in square units; bounded, since sums may be written in a paler pen
TRAINED_FIELD_UNITS, FIELD_MARGIN_UNITS = (12, 6.5), 0.8
GRAIN_PX = (2, 2)


def read_fields(sheet: Separated, pen: Pen, unseen: Array) -> dict[str, Readings]:
    """`unseen` marks the fields that lie outside the picture or could not be located."""
    fields, is_learnt = sheet.design.frame.sums, sheet.design.is_learnt
    inks = [_inked_points(sheet, pen, field) for field in fields.values()]
    places = [_round_the_ink(sheet, *pair) for pair in zip(fields.values(), inks, strict=True)]
    each = zip(fields, read_numbers(sheet, places), inks, unseen, strict=True)
    return {
        name: {NoNumber.UNREADABLE: 1.0} if is_unseen else _weighed(own, len(ink) / PX_PER_UNIT**2, is_learnt)
        for name, own, ink, is_unseen in each
    }


def _inked_points(sheet: Separated, pen: Pen, field: Rect) -> Array:
    """In units: the pixels that are clear of the print, and nearly as dark as the player's pen."""
    window = Canvas(sheet.design.frame.picture_area).window(field)
    ink = cv2.blur(sheet.planes[DARKEST][window], GRAIN_PX)
    is_clear = clear_of_print(sheet.planes[PRINTED][window], reach_px=2)
    paper = np.median(ink[is_clear]) if is_clear.any() else BARE_INK
    is_inked = is_clear & (ink > paper + pen.palest)
    return np.asarray(np.argwhere(is_inked)[:, ::-1] / PX_PER_UNIT + field[:2])


def _round_the_ink(sheet: Separated, field: Rect, ink: Array) -> Rect:
    """A learnt pad's field may be so large that a number in it would be too small to read."""
    if not (sheet.design.is_learnt and len(ink)):
        return field
    least = TRAINED_FIELD_UNITS[:: -1 if sheet.design.frame.is_turned else 1]
    size = np.maximum(np.ptp(ink, axis=0) + 2 * FIELD_MARGIN_UNITS, least)
    return Rect(*((ink.min(0) + ink.max(0) - size) / 2).tolist(), *size.tolist())


def _weighed(readings: Readings, inked_area: float, is_learnt: bool) -> Readings:
    """With a digit's worth of ink a field is less likely empty, and with none a number is.

    Bare paper where our own print should be is something that covers it. A learnt pad's print is divided out.
    """
    odds = float(np.clip((inked_area / SMALL_DIGIT_AREA) ** 2, 1 / MAX_ODDS, MAX_ODDS))
    gains: dict[Value, float] = {NoNumber.EMPTY: min(1, 1 / odds), NoNumber.UNREADABLE: 1}
    weighed = {value: p * gains.get(value, min(1, odds)) for value, p in readings.items()}
    if is_learnt and odds <= 1 / MAX_ODDS:
        weighed[NoNumber.EMPTY] = weighed.get(NoNumber.EMPTY, 0) + weighed.pop(NoNumber.UNREADABLE, 0)
    return {value: p / sum(weighed.values()) for value, p in weighed.items()}
