"""From one sighting to its design and warp."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.flatten import Pyramid
from steamrollers.scanner.focus import is_true_marker
from steamrollers.scanner.locate.align import align
from steamrollers.scanner.locate.anchors import CORNER_ERROR_UNITS, Sighting
from steamrollers.scanner.locate.code import read_code
from steamrollers.scanner.warp import Warp
from steamrollers.scorer.sheet import Failure
from steamrollers.templates.design import Design, PageFormat
from steamrollers.templates.errors import MalformedError
from steamrollers.templates.ticket import Ticket

CUT_OFF = Failure("Part of this sheet is cut off, with its QR code. Retake the photo with all of it in view.")
UNREADABLE_CODE = Failure(
    "This sheet's QR code cannot be read: it is blurred, covered or in glare. "
    "Uncover it, move closer, tap the screen to focus, and retake the photo."
)


@dataclass(frozen=True)
class Located:
    design: Design
    warp: Warp
    ticket: Ticket | None = None
    player: str | None = None


def is_credible(grey: Array, sighting: Sighting) -> bool:
    """A lone marker may be a pattern in the tablecloth."""
    first, *others = sighting.anchors
    if others or first.rect == sighting.frame.code:
        return True
    return is_true_marker(grey, sighting.warp, sighting.frame, first.rect)


def locate(grey: Pyramid, sighting: Sighting, page_format: type[PageFormat]) -> Located | Failure:
    printed = np.array(sighting.frame.code.corners)
    code = read_code(grey, sighting)
    if code is None:
        corners = sighting.warp(printed)
        is_outside = (corners < 0).any() or (corners > grey.image.shape[::-1]).any()
        return CUT_OFF if is_outside else UNREADABLE_CODE
    try:
        coded = _design(page_format, code.content)
    except MalformedError as error:
        return Failure(str(error))
    anchored = sighting.warp.with_points(printed, code.corners, CORNER_ERROR_UNITS)
    # Without its ticket, it is like the others of its round, and shares what has been worked out for them.
    design = replace(coded, ticket=None, player="")
    return Located(design, align(grey, anchored, design.frame, design), coded.ticket, coded.player or None)


@lru_cache(maxsize=16)
def _design(page_format: type[PageFormat], code: bytes) -> PageFormat:
    return page_format.from_code(code)
