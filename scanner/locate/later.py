"""Find sheets of a page format that this release does not know, by their codes, wherever those lie."""

from collections.abc import Sequence

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.locate.anchors import Anchor, Sighting
from steamrollers.scanner.locate.qr import our_codes
from steamrollers.scanner.warp import Warp
from steamrollers.templates.design import PageFormat

ROOM_SHARE = 0.8  # of a sheet that was read: with less bright paper than this beside it, there is no other
PAPER_SHARE = 0.45  # of that sheet's brightness; whatever is darker is no paper
_SHRINK = 16


def later_sheets(grey: Array, formats: Sequence[type[PageFormat]], read: Sequence[Warp]) -> list[Sighting]:
    """Each is placed as if it were of the newest format that we know, which is enough to put it in order."""
    if read and not _has_room_beside(grey, read):
        return []
    newest = max(formats, key=lambda known: known.NUMBER)
    later = (code for code in our_codes(grey) if code.format_number > newest.NUMBER)
    return [Sighting((Anchor(newest.FRAME, newest.FRAME.code, code.corners),)) for code in later]


def _has_room_beside(grey: Array, read: Sequence[Warp]) -> bool:
    """Searching a whole photo for codes takes a tenth as long as reading it, and most show one sheet."""
    small = grey[::_SHRINK, ::_SHRINK]
    covered = np.zeros(small.shape, np.uint8)
    for warp in read:
        cv2.fillConvexPoly(covered, (warp(np.array(warp.area.corners)) / _SHRINK).astype(np.int32), 1)
    on_sheets = small[covered > 0]
    beside = (small[covered == 0] > PAPER_SHARE * on_sheets.mean()).sum()
    return bool(beside > ROOM_SHARE * len(on_sheets) / len(read))
