"""Where everything lies on a format 2 sheet. Printed sheets depend on these numbers, so they never change."""

from steamrollers.templates.board import SUMS
from steamrollers.templates.design import Marker
from steamrollers.templates.geometry import Rect

# Half an A4 page, less a home printer's margins.
WIDTH, HEIGHT = 128.0, 200.0

# What a flattened picture of a sheet covers. Saved games hold such pictures, and know the format by their size.
PICTURE_AREA = Rect(0, 0, WIDTH, HEIGHT).grown(4)

# Set in from the frame, since scan apps crop close.
MARKER_SIZE, MARKER_INSET = 7.5, 2.6
_MARKER_CORNERS = [
    (x, y)
    for y in (MARKER_INSET, HEIGHT - MARKER_INSET - MARKER_SIZE)
    for x in (MARKER_INSET, WIDTH - MARKER_INSET - MARKER_SIZE)
]
# However turned or mirrored, any two differ in six cells, and each differs from format 1's in four.
_MARKER_PATTERNS = (0x14EF, 0x01BB, 0x2EF0, 0x138E)
MARKERS = tuple(
    Marker(Rect(x, y, MARKER_SIZE, MARKER_SIZE), pattern)
    for (x, y), pattern in zip(_MARKER_CORNERS, _MARKER_PATTERNS, strict=True)
)

NAME = Rect(76.5, 1.8, 38.5, 7.2)
MAP_AREA = Rect(3.9, 15.7, 99.7, 109.9)
MAX_HEX_RADIUS = 13.0
RULES = Rect(104.6, 13, 21.5, 112.6)
LOCOMOTIVE = (2.0, 126.4)  # its top left corner
CODE = Rect(101.6, 128.2, 22.8, 22.8)  # far from the corners, where thumbs go
SITE_CODE = Rect(114, 176, 11, 11)
NOTES = Rect(13, 188.6, 102, 6.8)
SUM_GAP = 3.2
SUM_FIELDS = dict(zip(SUMS, NOTES.split(len(SUMS), SUM_GAP), strict=True))
VARYING = (Rect(69, 9.2, 46.5, 3), Rect(82, 181.8, 43.5, 5.6))  # the caption, and the site's note

BOX_SIZE, BOX_PITCH, BOX_LINE = 4.5, 5.3, 0.24
WAGON_BOXES, WAGON_PITCH, ROW_PITCH = 5, 30.6, 7.0


def _wagons(count: int, in_row: int, left: float, top: float) -> tuple[Rect, ...]:
    boxes = []
    for n in range(count):
        row, place = divmod(n, in_row * WAGON_BOXES)
        wagon, seat = divmod(place, WAGON_BOXES)
        x, y = left + wagon * WAGON_PITCH + seat * BOX_PITCH, top + row * ROW_PITCH
        boxes.append(Rect(x, y, BOX_SIZE, BOX_SIZE))
    return tuple(boxes)


BOXES = {
    "engine": tuple(Rect(17.9 + 7.2 * n, 132.5, 5.8, 5.8) for n in range(6)),
    "deliveries": _wagons(60, in_row=4, left=3.4, top=154.4),
    "bonus": _wagons(15, in_row=3, left=22.2, top=176.3),
    "penalty": _wagons(10, in_row=2, left=22.2, top=182.2),
}
