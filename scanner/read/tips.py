"""Follow a curve to its tip. A sharp one can overshoot and turn back, and the network may stop at the turn."""

from itertools import cycle

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.expected_print import clear_of_print, expected_print
from steamrollers.scanner.read.separate import DARKEST, PRINTED, Separated
from steamrollers.templates.hexes import APOTHEM, SIDES, Hex, Piece, Side

PRINT_REACH_PX = 2
LINE_QUANTILE, SAME_LINE_SHARE = 0.99, 0.45  # the line's strength among a hex's pixels, and its palest stretch
# In radii: how far from its side's middle a line may start, and how far out and past a corner a tip must lie.
MAX_START_GAP, MIN_TIP_REACH, MIN_PAST_CORNER = 0.5, 0.55, 0.02
# Alternating these kernels makes dilation nearly isotropic.
SQUARE, CROSS = np.ones((3, 3), np.uint8), np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], np.uint8)


def ends_as_a_sharp_curve(sheet: Separated, at: Hex, read: Piece, rival: Piece) -> bool:
    """Whether a line that was read as a gentle curve has its tip on the side of the rival, a sharp one."""
    if (read.span, rival.span) != (2, 1):
        return False
    for start, read_end in (read, read[::-1]):
        rival_end = rival.other if rival.one == start else rival.one
        if start in rival and Piece.joining(read_end, rival_end).span == 1:
            tip = _tip(sheet, at, start)
            if tip is None:
                return False
            reach = tip @ rival_end.direction
            return bool(reach > MIN_TIP_REACH and reach - tip @ read_end.direction > MIN_PAST_CORNER)
    return False


def _tip(sheet: Separated, at: Hex, start: Side) -> Array | None:
    """The far end of the line that begins at that side, in radii from the hex's centre."""
    spots, is_passable, is_line = _ink_in(sheet, at)
    gaps = np.where(is_line, np.linalg.norm(spots - APOTHEM * np.array(start.direction), axis=2), np.inf)
    if gaps.min() > MAX_START_GAP:
        return None
    reached = furthest = gaps == gaps.min()
    for step in cycle((SQUARE, CROSS)):
        ahead = (cv2.dilate(reached.view(np.uint8), step) > 0) & is_passable & ~reached
        if (ahead & is_line).any():
            furthest = ahead & is_line
        elif not ahead.any() and step is SQUARE:
            break
        reached = reached | ahead
    return np.asarray(spots[furthest].mean(0))


def _ink_in(sheet: Separated, at: Hex) -> tuple[Array, Array, Array]:
    """Each pixel's place in radii, whether a line may pass there, and whether it is surely the player's ink.

    A line may pass through the region's digit, but not through mountains or a town, which would lead it astray.
    """
    design = sheet.design
    radius = design.layout.radius * PX_PER_UNIT
    centre = Canvas(design.frame.picture_area).to_pixels([design.layout.centre(at)])[0].tolist()
    reach = int(radius)
    ink, labelled, unlabelled = (
        cv2.getRectSubPix(plane, (2 * reach + 1, 2 * reach + 1), centre)
        for plane in (sheet.planes[DARKEST], sheet.planes[PRINTED], expected_print(design))
    )
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    spots = np.stack([x, y], 2) / radius
    outwards = np.array([side.direction for side in SIDES])
    is_inside = (spots @ outwards.T).max(2) < APOTHEM - PRINT_REACH_PX / radius
    is_bare = is_inside & clear_of_print(labelled, PRINT_REACH_PX)
    if not is_bare.any():
        return spots, is_bare, is_bare
    levels = ink.astype(np.float32) - float(np.median(ink[is_bare]))
    is_dark = levels > SAME_LINE_SHARE * float(np.quantile(levels[is_bare].astype(float), LINE_QUANTILE))
    return spots, is_dark & is_inside & clear_of_print(unlabelled, PRINT_REACH_PX), is_dark & is_bare
