"""Correlate the pen strokes on two rectified sheets.

Two players can make the same marks, but not the same strokes. So this tells a second photo of one paper from
a copy, and recognises a sheet that was too spoiled to read.
"""

from functools import lru_cache

import cv2
import numpy as np

from steamrollers.scanner.core.cache_limits import MAX_PAPERS
from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.expected_print import bare_mask
from steamrollers.scanner.core.saved_picture import SCALE, ink_note
from steamrollers.templates.design import Design
from steamrollers.templates.learnt_pad import LearntDesign

# Only places where nothing is printed are compared, since the print is the same on everyone's sheet.
HEX_MIDDLE_RADII, TOWN_RADII = 0.62, 0.28
BOX_LINE_UNITS, NAME_LINE_UNITS, NOTES_LINE_UNITS = 1, 2, 3.5
STROKE_PX, SHADING_PX = 1.2, 5  # a band-pass for ink: finer is noise, and coarser is lighting
MIN_INK = 2.0  # grey levels, as a root mean square; bare paper has less


def ink_likeness(one: bytes, other: bytes, design: Design) -> float | None:
    """The correlation of two JPEGs' ink, up to 1. None if either is not a flat sheet, or is next to blank."""
    ink, other_ink = _ink_vector(one, design), _ink_vector(other, design)
    return None if ink is None or other_ink is None else float(ink @ other_ink)


@lru_cache(maxsize=MAX_PAPERS)
def _ink_vector(jpeg: bytes, design: Design) -> Array | None:
    """Unit length."""
    area = design.frame.picture_area
    if isinstance(design, LearntDesign):  # artwork may lie anywhere, so use the embedded ink-only image
        jpeg = ink_note(jpeg)
    grey = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE) if jpeg else None
    if grey is None or grey.shape[::-1] not in (Canvas(area, SCALE).size, Canvas(area).size):
        return None
    compared = _comparison_mask(design)
    levels = cv2.resize(grey, Canvas(area).size, interpolation=cv2.INTER_AREA).astype(np.float32)
    inside = compared > 0

    def smoothed(sigma: float) -> Array:
        """Normalised convolution, so that the print does not bleed in."""
        weights = cv2.GaussianBlur(compared, (0, 0), sigma)
        return np.asarray(cv2.GaussianBlur(levels * compared, (0, 0), sigma)[inside] / weights[inside])

    ink = smoothed(SHADING_PX) - smoothed(STROKE_PX)
    return ink / np.linalg.norm(ink) if np.sqrt(np.mean(ink**2)) >= MIN_INK else None


@lru_cache(maxsize=4)
def _comparison_mask(design: Design) -> Array:
    frame, layout, board = design.frame, design.layout, design.blank.map
    canvas = Canvas(frame.picture_area)
    mask = np.zeros(canvas.size[::-1], np.float32)
    radius_px = layout.radius * canvas.px_per_unit
    for at, centre in layout.centres.items():
        middle = canvas.to_pixels(centre).round().astype(int).tolist()
        if at not in board.cities:
            cv2.circle(mask, middle, round(HEX_MIDDLE_RADII * radius_px), 1, cv2.FILLED)
        if at in board.towns:
            cv2.circle(mask, middle, round(TOWN_RADII * radius_px), 0, cv2.FILLED)
    for boxes in frame.boxes.values():
        for box in boxes:
            mask[canvas.window(box.grown(-BOX_LINE_UNITS))] = 1
    for space, line in ((frame.name, NAME_LINE_UNITS), (frame.notes, NOTES_LINE_UNITS)):
        mask[canvas.window(space._replace(height=max(0, space.height - line)))] = 1
    return np.asarray(mask * bare_mask(design))  # digits, stations and pips lie within those places
