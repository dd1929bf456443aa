"""One page of a file, through every step: decode, find, identify, flatten, separate, read."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from scanner.canvas import AREA, Array
from scanner.decode import LARGE_PX, Picture, decode
from scanner.find import CODE_ANCHOR, Sighting, find_sheets
from scanner.flatten import align
from scanner.identify import identify
from scanner.markers import is_true_marker
from scanner.portrait import portrait
from scanner.read import Failure, read
from scanner.warp import Warp, transformed
from scorer.sheet import Sheet
from templates.errors import SteamrollersError
from templates.layout import CODE

ENOUGH_PX_PER_UNIT = 3.6
NO_SHEET = (
    "There is no sheet in this picture that can be made out. Photograph a sheet that steamrollers printed, "
    "sharp, from above, with its black squares in view. The publisher's pad cannot be read."
)


@dataclass(frozen=True)
class Scanned:
    outcome: Sheet | Failure
    jpeg: bytes | None = None  # the flattened sheet, covering `canvas.AREA`


@dataclass(frozen=True)
class _Attempt:
    sighting: Sighting
    outcome: Sheet | Failure
    warp: Warp


def scan(path: Path, picture: Picture, page: int = 0, with_pictures: bool = False) -> list[Scanned]:
    """Every sheet on a decoded page, in reading order; a single failure when there is none."""
    rgb, grey = _arrays(picture)
    sightings = find_sheets(grey)
    coarse = not sightings or any(
        s.warp.px_per_unit < ENOUGH_PX_PER_UNIT for s in sightings if len(s.anchors) > 1
    )
    attempts = [] if coarse and not picture.is_whole else _attempts(rgb, grey, sightings)
    if not picture.is_whole and (not attempts or any(isinstance(a.outcome, Failure) for a in attempts)):
        return scan(path, replace(decode(path, page, LARGE_PX), is_whole=True), page, with_pictures)
    if not attempts:
        return [Scanned(Failure(NO_SHEET))]
    return [
        Scanned(a.outcome, portrait(rgb, a.warp) if with_pictures and isinstance(a.outcome, Sheet) else None)
        for a in _in_reading_order(attempts, picture.orientation)
    ]


def _arrays(picture: Picture) -> tuple[Array, Array]:
    rgb = np.asarray(picture.image)
    return rgb, cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)


def _attempts(rgb: Array, grey: Array, sightings: list[Sighting]) -> list[_Attempt]:
    attempts: list[_Attempt] = []
    for sighting in sightings:  # those with most anchors come first
        if _is_explained(sighting, attempts):
            continue
        first, *others = sighting.anchors
        if others or first.number == CODE_ANCHOR or is_true_marker(grey, sighting.warp, first.number):
            attempts.append(_attempt(rgb, grey, sighting))
    return [a for a in attempts if isinstance(a.outcome, Sheet) or not _is_explained(a.sighting, attempts)]


def _is_explained(sighting: Sighting, attempts: list[_Attempt]) -> bool:
    """At a steep angle or on bent paper, some of a sheet's markers can be taken for a sheet of their own."""
    return any(isinstance(a.outcome, Sheet) and _is_part_of(sighting, a.warp) for a in attempts)


def _is_part_of(sighting: Sighting, warp: Warp) -> bool:
    gaps = (np.abs(warp(anchor.units) - anchor.pixels).max() / anchor.side_px for anchor in sighting.anchors)
    return any(gap < 1 for gap in gaps)


def _attempt(rgb: Array, grey: Array, sighting: Sighting) -> _Attempt:
    try:
        known = identify(grey, sighting.warp)
    except SteamrollersError as error:
        return _Attempt(sighting, Failure(str(error)), sighting.warp)
    if known is None:
        return _Attempt(sighting, _unreadable_code(grey, sighting.warp), sighting.warp)
    warp = align(grey, known.warp, known.blank)
    return _Attempt(sighting, read(rgb, grey, warp, known.blank), warp)


def _unreadable_code(grey: Array, warp: Warp) -> Failure:
    corners = warp(np.array(CODE.corners))
    if (corners < 0).any() or (corners > grey.shape[::-1]).any():
        return Failure(
            "Part of this sheet is cut off, with its QR code. Retake the photo with all of it in view."
        )
    return Failure(
        "This sheet's QR code cannot be read: it is blurred, covered or in glare. "
        "Uncover it, move closer, tap the screen to focus, and retake the photo."
    )


_AS_SHOWN: dict[int, Callable[[float, float], tuple[float, float]]] = {
    1: lambda x, y: (x, y),
    2: lambda x, y: (-x, y),
    3: lambda x, y: (-x, -y),
    4: lambda x, y: (x, -y),
    5: lambda x, y: (y, x),
    6: lambda x, y: (-y, x),
    7: lambda x, y: (-y, -x),
    8: lambda x, y: (y, -x),
}


def _in_reading_order(attempts: list[_Attempt], orientation: int) -> list[_Attempt]:
    """Rows from the top and each row from the left, as a viewer shows the picture."""

    def centre(attempt: _Attempt) -> tuple[float, float]:
        return _AS_SHOWN[orientation](*transformed(np.array([AREA.centre]), attempt.warp.plane)[0])

    rows: list[list[_Attempt]] = []
    for attempt in sorted(attempts, key=lambda a: centre(a)[1]):
        if not rows or centre(attempt)[1] - centre(rows[-1][-1])[1] > AREA.width / 2 * attempt.warp.px_per_unit:
            rows.append([])
        rows[-1].append(attempt)
    return [attempt for row in rows for attempt in sorted(row, key=centre)]
