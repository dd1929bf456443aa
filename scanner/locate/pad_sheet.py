"""From a sighting of a learnt pad to its warp, and whether it is that pad at all."""

from dataclasses import dataclass
from functools import lru_cache, partial

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.flatten import Pyramid, flattened
from steamrollers.scanner.locate.align import follow
from steamrollers.scanner.locate.markerless import PadSighting
from steamrollers.scanner.locate.tiles import (
    AMONG_BOXES,
    SCALE,
    USUAL_CUT,
    Strictness,
    Tile,
    Tiling,
    detailed_windows,
)
from steamrollers.scanner.pad_print import blank_of
from steamrollers.scanner.warp import Warp
from steamrollers.templates.geometry import around
from steamrollers.templates.hexes import Hex
from steamrollers.templates.learnt import LearntPad

TILE_STEP_UNITS, MOST_TILES_ALONG = 17, 13
ON_A_PICTURE = Strictness(0.35, 0.025)
DETAIL_PX, DETAIL_GAIN, MOST_DETAIL = 9, 160, 28  # stronger detail is clipped, so that ink cannot outvote print
LANDMARK_RADII = {"city": 0.62, "town": 0.42}
SAME_LANDMARK = {"city": 0.72, "town": 0.3}  # correlations; track runs through towns
INK_SHARE, NEARBY_PX, LIGHT_PX = 0.85, 11, (25, 25)
SLACK_PX = 2
FEWEST_POINTS = 12
OTHER_NUMBER_LEAD, MOST_RENUMBERED = 0.04, 1  # a blot may add a pip to one
MOST_STRANGE_LANDMARKS = 2  # of twelve; a few may be covered or in glare


@dataclass(frozen=True, eq=False)
class LocatedPad:
    warp: Warp
    strange: frozenset[Hex]  # cities and towns that do not look as they do on the blank
    renumbered: int  # cities that look more like another of its cities

    @property
    def is_its_pad(self) -> bool:
        has_its_map = len(self.strange) <= MOST_STRANGE_LANDMARKS and self.renumbered <= MOST_RENUMBERED
        return has_its_map and len(self.warp.units) >= FEWEST_POINTS


def locate_pad(grey: Pyramid, sighting: PadSighting) -> LocatedPad:
    warp = follow(grey, sighting.warp, _tiling(sighting.pad))
    return _compared(flattened(grey, warp), sighting.pad, warp)


def _detail(grey: Array) -> Array:
    """Light lines as well as dark, and the edges of tints."""
    levels = grey.astype(np.float32) + 1
    detail = DETAIL_GAIN * (1 - levels / cv2.blur(levels, (DETAIL_PX, DETAIL_PX)))
    return np.asarray(detail.clip(-MOST_DETAIL, MOST_DETAIL))


def _printed_detail(flat: Array, ink_below: Array) -> Array:
    """Without what is darker than any print nearby. A barrier inked along a faint line would mislead."""
    is_ink = (flat < ink_below * cv2.blur(flat, LIGHT_PX)).view(np.uint8)
    near_ink = cv2.dilate(is_ink, np.ones((3, 3), np.uint8))
    beside = cv2.morphologyEx(flat, cv2.MORPH_CLOSE, np.ones((DETAIL_PX, DETAIL_PX), np.uint8))
    return np.asarray(_detail(np.where(near_ink, beside, flat)) * (1 - near_ink))


@lru_cache(maxsize=16)
def _tiling(pad: LearntPad) -> Tiling:
    frame = pad.design.frame
    canvas = Canvas(frame.picture_area, SCALE)
    blank = cv2.cvtColor(blank_of(pad, SCALE), cv2.COLOR_RGB2GRAY)
    detail = _detail(cv2.GaussianBlur(blank, (3, 3), 0.5))
    darkest_nearby = cv2.erode(blank, np.ones((NEARBY_PX, NEARBY_PX), np.uint8))
    ink_below = INK_SHARE * darkest_nearby / cv2.blur(blank, LIGHT_PX).clip(1).astype(np.float32)
    columns, rows = (
        min(MOST_TILES_ALONG, round(side / TILE_STEP_UNITS)) for side in (frame.width, frame.height)
    )
    blocks = [around(row) for row in frame.boxes.values() if row]
    tiles = []
    for window, corner, middle in detailed_windows(detail, USUAL_CUT._replace(columns=columns, rows=rows)):
        centre = canvas.to_units(middle)
        is_among_boxes = any(block.holds(centre) for block in blocks)
        tiles.append(Tile((detail[window],), AMONG_BOXES if is_among_boxes else ON_A_PICTURE, corner, centre))
    return Tiling(tuple(tiles), partial(_printed_detail, ink_below=ink_below.astype(np.float32)))


def _compared(flat: Array, pad: LearntPad, warp: Warp) -> LocatedPad:
    """Two pads of one publisher may share all their artwork but the map."""
    layout, canvas, board = pad.design.layout, Canvas(pad.design.frame.picture_area), pad.map
    blank = cv2.GaussianBlur(cv2.cvtColor(blank_of(pad), cv2.COLOR_RGB2GRAY), (0, 0), 1)

    def likeness(seen_at: Hex, printed_at: Hex) -> float:
        side = round(2 * LANDMARK_RADII[board.kind(seen_at)] * layout.radius * canvas.px_per_unit)
        here, there = (canvas.to_pixels(layout.centre(at)).tolist() for at in (seen_at, printed_at))
        seen = cv2.getRectSubPix(flat, (side + 2 * SLACK_PX,) * 2, here)
        printed = cv2.getRectSubPix(blank, (side, side), there)
        return float(cv2.matchTemplate(seen, printed, cv2.TM_CCOEFF_NORMED).max())

    def shows_another_number(city: Hex) -> bool:
        rival = max(likeness(city, other) for other in board.cities if other != city)
        return rival > max(SAME_LANDMARK["city"], likeness(city, city) + OTHER_NUMBER_LEAD)

    landmarks = (*board.cities, *board.towns)
    strange = frozenset(at for at in landmarks if likeness(at, at) < SAME_LANDMARK[board.kind(at)])
    return LocatedPad(warp, strange, sum(map(shows_another_number, board.cities)))
