"""Where everything lies on a format 1 sheet. Printed sheets depend on these numbers, so they never change."""

from steamrollers.templates.board import SUMS
from steamrollers.templates.design import Marker
from steamrollers.templates.geometry import Rect

WIDTH, HEIGHT = 134.0, 196.0


# What a flattened picture of a sheet covers. Saved games hold such pictures.
PICTURE_AREA = Rect(0, 0, WIDTH, HEIGHT).grown(5)

MARKER_SIZE = 9.6
_MARKER_CORNERS = [(x, y) for y in (0, 58, 120, HEIGHT - MARKER_SIZE) for x in (0, WIDTH - MARKER_SIZE)]
# Any two differ in five cells, however turned or mirrored.
_MARKER_PATTERNS = (0x01FC, 0x0F33, 0x063E, 0x036B, 0x1399, 0x1D07, 0x1CD4, 0x11D7)
MARKERS = tuple(
    Marker(Rect(x, y, MARKER_SIZE, MARKER_SIZE), pattern)
    for (x, y), pattern in zip(_MARKER_CORNERS, _MARKER_PATTERNS, strict=True)
)

# Set in from the frame, so that it survives a printer that clips the markers.
CODE = Rect(101.5, 145, 29, 29)
MAP_AREA = Rect(14, 21.5, 106, 117)
NAME = Rect(21.5, 7.5, 40, 8.5)
NOTES = Rect(13, 186.4, 108, 6.6)
SUM_GAP = 3.6
SUM_FIELDS = dict(zip(SUMS, NOTES.split(len(SUMS), SUM_GAP), strict=True))
VARYING = (Rect(72, 177.4, 59, 6.8),)  # the caption
MAX_HEX_RADIUS = 13.0

BOX_SIZE, BOX_PITCH, GROUP_GAP, BOXES_IN_ROW = 4.6, 5.7, 1.4, 15


def _boxes(count: int, top: float) -> tuple[Rect, ...]:
    places = (divmod(n, BOXES_IN_ROW) for n in range(count))
    return tuple(
        Rect(10 + column * BOX_PITCH + column // 5 * GROUP_GAP, top + row * BOX_PITCH, BOX_SIZE, BOX_SIZE)
        for row, column in places
    )


BOXES = {
    "engine": tuple(Rect(75.8 + 7.2 * n, 4.7, 5.4, 5.4) for n in range(6)),
    "deliveries": _boxes(60, 145),
    "bonus": _boxes(15, 172.4),
    "penalty": _boxes(10, 178.6),
}
WHEELS = tuple(Rect(box.centre[0], 14.2, 0, 0).grown(2.35) for box in BOXES["engine"])
