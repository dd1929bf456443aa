"""A reading drawn over its sheet, as a PNG. It looks as the report's pictures do."""

import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from math import dist

from PIL import Image, ImageDraw, ImageFont

from steamrollers.scanner.reading import Reading
from steamrollers.scorer.sheet import Sheet
from steamrollers.sheets.fonts import font_file
from steamrollers.show.blank_svg import blank_art
from steamrollers.show.overlay import DrawnLink, Overlay, Stroke, overlay_of
from steamrollers.templates.errors import SteamrollersError
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Point
from steamrollers.templates.shapes import WHITE, Disc, Label, Outline, Shape, hex_code, mixed

PX_PER_UNIT = 6
OVERSAMPLING = 2  # Pillow draws hard edges, so draw large and shrink
CURVE_STEPS = 12
DASH_UNITS, GAP_UNITS = 2, 1
TRACK_RADII, BARRIER_RADII = 0.2, 0.16
BARRIER, IDLE, DOUBTED, COUNTED_FILL, COUNTED_LINE = "#111111d9", "#5c5c5c99", "#e06c00", "#00a86b38", "#00794f"
LINK_OPACITY = "9e"
_TEXT_ANCHORS = {"left": "ls", "centre": "ms", "right": "rs"}


def reading_png(reading: Reading) -> bytes:
    photo = _photo(reading)
    if isinstance(reading.outcome, Sheet):
        picture = _drawn(overlay_of(reading), photo)
    elif photo:
        picture = photo
    else:
        raise SteamrollersError(f"There is no picture of a sheet that was not found. {reading.outcome.why}")
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _photo(reading: Reading) -> Image.Image | None:
    with suppress(OSError):  # a saved picture may have been deleted or damaged since
        if reading.jpeg:
            return Image.open(io.BytesIO(reading.jpeg.read_bytes()), formats=["JPEG"]).convert("RGB")
    return None


def _drawn(overlay: Overlay, photo: Image.Image | None) -> Image.Image:
    paper, ink = Layer(overlay.frame.picture_area, "white"), Layer(overlay.frame.picture_area, "#0000")
    if photo:
        paper.image.paste(photo.resize(paper.image.size))
    else:
        paper.shapes(blank_art(overlay.design))
    radius = overlay.layout.radius
    for stroke in overlay.barriers:
        ink.line(stroke.points, BARRIER, BARRIER_RADII * radius)
    for stroke in overlay.idle_track:
        ink.dashes(_points_of(stroke), IDLE, TRACK_RADII * radius)
    for drawn in overlay.links:
        for stroke in drawn.track:
            ink.line(_points_of(stroke), drawn.colour + LINK_OPACITY, TRACK_RADII * radius)
    for box in overlay.counted_boxes:
        ink.polygon(box.corners, COUNTED_FILL)
        ink.line([*box.corners, box.corners[0]], COUNTED_LINE, 0.5)
    for place in (place for doubt in overlay.sheet.doubts for place in doubt.places):
        outline = overlay.outline(place)
        ink.dashes([*outline, *outline[:1]], DOUBTED, 0.9)
    for drawn in overlay.links:
        ink.badge(drawn, radius)
    return Image.alpha_composite(paper.image, ink.image).convert("RGB").reduce(OVERSAMPLING)


def _points_of(stroke: Stroke) -> Sequence[Point]:
    return (
        [stroke.at(step / CURVE_STEPS) for step in range(CURVE_STEPS + 1)]
        if stroke.is_curved
        else stroke.points
    )


class Layer:
    """Draws in a design's units."""

    SCALE = PX_PER_UNIT * OVERSAMPLING

    def __init__(self, area: Rect, ground: str) -> None:
        self._area = area
        self.image = Image.new(
            "RGBA", (round(area.width * self.SCALE), round(area.height * self.SCALE)), ground
        )
        self._pen = ImageDraw.Draw(self.image)

    def shapes(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            if isinstance(shape, Label):
                self.label(shape)
            elif isinstance(shape, Disc):
                self.disc(shape.centre, shape.radius, hex_code(shape.fill))
            else:
                self._outline(shape)

    def polygon(self, points: Iterable[Point], colour: str) -> None:
        self._pen.polygon([self._pixel(point) for point in points], colour)

    def disc(self, centre: Point, radius: float, colour: str) -> None:
        self._pen.circle(self._pixel(centre), radius * self.SCALE, colour)

    def line(self, points: Sequence[Point], colour: str, width: float, round_ends: bool = True) -> None:
        self._pen.line([self._pixel(point) for point in points], colour, round(width * self.SCALE), "curve")
        for end in (points[0], points[-1]) if round_ends else ():
            self.disc(end, width / 2, colour)

    def dashes(self, points: Sequence[Point], colour: str, width: float) -> None:
        dash: list[Point] = []
        travelled = 0.0
        for (x0, y0), (x1, y1) in pairwise(points):
            length = dist((x0, y0), (x1, y1))
            steps = max(1, round(length * PX_PER_UNIT))
            for step in range(steps):
                travelled += length / steps
                if travelled % (DASH_UNITS + GAP_UNITS) < DASH_UNITS:
                    dash.append((x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps))
                elif dash:
                    self.line([dash[0], dash[-1]], colour, width, round_ends=False)
                    dash = []
        if dash:
            self.line([dash[0], dash[-1]], colour, width, round_ends=False)

    def badge(self, drawn: DrawnLink, hex_radius: float) -> None:
        (x, y), half = drawn.badge, 0.23 * hex_radius
        ends = [(x - half, y), (x + half, y)]
        self.line(ends, "white", 2.2 * half)
        self.line(ends, drawn.colour, 2 * half)
        self.label(
            Label(f"{drawn.letter} +{drawn.link.points}", (x, y + half / 2), 1.4 * half, WHITE, "centre", True)
        )

    def label(self, label: Label) -> None:
        font = ImageFont.truetype(font_file(label.bold, label.face), label.size * self.SCALE)
        if label.room and (width := font.getlength(label.text) / self.SCALE) > label.room:
            font = font.font_variant(size=font.size * label.room / width)
        self._pen.text(
            self._pixel(label.at), label.text, hex_code(label.colour), font, _TEXT_ANCHORS[label.align]
        )

    def _outline(self, shape: Outline) -> None:
        if shape.fill:
            self.polygon(shape.points, hex_code(shape.fill))
        if shape.stroke:
            closing = shape.points[:1] if shape.closed else ()
            colour = mixed(shape.stroke, WHITE, shape.dash[1] / sum(shape.dash)) if shape.dash else shape.stroke
            self.line([*shape.points, *closing], hex_code(colour), shape.width)

    def _pixel(self, point: Point) -> Point:
        return (point[0] - self._area.x) * self.SCALE, (point[1] - self._area.y) * self.SCALE
