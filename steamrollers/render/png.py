"""A reading drawn over its sheet, or a learnt pad over its blank, as a PNG."""

import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from math import dist

from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from steamrollers.exceptions import SteamrollersError
from steamrollers.files.outputs import GENERATOR_COMMENT
from steamrollers.i18n import term
from steamrollers.messages import ScoreMsg
from steamrollers.render.blank_svg import blank_art
from steamrollers.render.overlay import DrawnLink, Overlay, Stroke, overlay_of
from steamrollers.scanner.core.reading import Reading
from steamrollers.scorer.sheet import Sheet
from steamrollers.sheets.fonts import font_file, is_cjk
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import SIDES, Point
from steamrollers.templates.learnt_pad import LearntPad
from steamrollers.templates.shapes import BLACK, WHITE, Colour, Disc, Label, Outline, Shape, hex_code, mixed
from steamrollers.templates.text_layout import fitted

PX_PER_UNIT = 6
OVERSAMPLING = 2  # Pillow draws hard edges, so draw large and shrink
CURVE_STEPS = 12
DASH_UNITS, GAP_UNITS = 2, 1
TRACK_RADII, BARRIER_RADII = 0.2, 0.16
BARRIER, IDLE, DOUBTED, COUNTED_FILL, COUNTED_LINE = "#111111d9", "#5c5c5c99", "#e06c00", "#00a86b38", "#00794f"
LINK_OPACITY = "9e"
_TEXT_ANCHORS = {"left": "ls", "centre": "ms", "right": "rs"}
REGION_COLOURS = ("#b58900", "#d1281e", "#6f7780", "#23282d", "#1668d8", "#8a35b8")
CAPTION_LETTER_RADII = 0.115
BOX_COLOURS = {"engine": "#c93c00", "deliveries": "#00794f", "bonus": "#1668d8", "penalty": "#c2124e"}
LARGEST_NUMBER_UNITS = 2.4
BARRIER_FRAME_RADII = 0.2
VEIL = "#ffffff33"  # over the blank, so that the drawing stands out


def reading_png(reading: Reading) -> bytes:
    photo = _photo(reading)
    if isinstance(reading.outcome, Sheet):
        picture = _drawn(overlay_of(reading), photo)
    elif photo:
        picture = photo
    else:
        raise SteamrollersError(ScoreMsg.NO_PICTURE(cause=reading.outcome.message))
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
    if not stroke.is_curved:
        return stroke.points
    return [stroke.at(step / CURVE_STEPS) for step in range(CURVE_STEPS + 1)]


class Layer:
    """Draws in a design's units."""

    SCALE = PX_PER_UNIT * OVERSAMPLING

    def __init__(self, area: Rect, ground: str) -> None:
        self._area = area
        size = round(area.width * self.SCALE), round(area.height * self.SCALE)
        self.image = Image.new("RGBA", size, ground)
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
        text = f"{drawn.letter} +{drawn.link.points}"
        self.label(Label(text, (x, y + half / 2), 1.4 * half, WHITE, "centre", True))

    def label(self, label: Label) -> None:
        for line in fitted(label, lambda own, text: self._font(own).getlength(text) / self.SCALE):
            anchor = _TEXT_ANCHORS[line.align]
            self._pen.text(
                self._pixel(line.at), str(line.text), hex_code(line.colour), self._font(line), anchor
            )

    def _font(self, label: Label) -> ImageFont.FreeTypeFont:
        if not any(map(is_cjk, str(label.text))):
            return ImageFont.truetype(font_file(label.bold, label.face), label.size * self.SCALE)
        from steamrollers.sheets.fonts.cjk import font_bytes

        return ImageFont.truetype(io.BytesIO(font_bytes()), label.size * self.SCALE)

    def _outline(self, shape: Outline) -> None:
        if shape.fill:
            self.polygon(shape.points, hex_code(shape.fill))
        if shape.stroke:
            closing = shape.points[:1] if shape.closed else ()
            colour = mixed(shape.stroke, WHITE, shape.dash[1] / sum(shape.dash)) if shape.dash else shape.stroke
            self.line([*shape.points, *closing], hex_code(colour), shape.width)

    def _pixel(self, point: Point) -> Point:
        return (point[0] - self._area.x) * self.SCALE, (point[1] - self._area.y) * self.SCALE


def learnt_pad_png(pad: LearntPad) -> bytes:
    """Each hex has its name and its region's number. Boxes are numbered in order."""
    area = pad.design.frame.picture_area
    paper, ink = Layer(area, "white"), Layer(area, VEIL)
    paper.image.paste(Image.open(io.BytesIO(pad.picture), formats=["JPEG"]).resize(paper.image.size))
    _draw_map(ink, pad)
    for name, boxes in pad.plan.boxes._asdict().items():
        for number, box in enumerate(boxes, 1):
            ink.line([*box.corners, box.corners[0]], BOX_COLOURS[name], 0.45)
            size = min(0.36 * box.width, LARGEST_NUMBER_UNITS)  # in a corner, to leave the printed one in view
            corner = box.x + 0.3 * size, box.y + 0.3 * size
            ink.disc(corner, 0.68 * size, BOX_COLOURS[name])
            _write(ink, str(number), corner, size, WHITE)
    picture = Image.alpha_composite(paper.image, ink.image).convert("RGB").reduce(OVERSAMPLING)
    png, text = io.BytesIO(), PngInfo()
    text.add_text("Comment", GENERATOR_COMMENT)
    picture.save(png, "PNG", pnginfo=text, compress_level=3)
    return png.getvalue()


def _draw_map(ink: Layer, pad: LearntPad) -> None:
    layout, board = pad.design.layout, pad.map
    radius = layout.radius
    for at, region in board.region_of.items():
        (x, y), colour, rim = layout.centre(at), REGION_COLOURS[region - 1], layout.corners(at, 0.92)
        for side in SIDES:
            is_border = board.region_of.get(at.neighbour(side)) != region
            ink.line([rim[side], rim[(side + 1) % 6]], colour, 0.9 if is_border else 0.2)
        _write(ink, str(at), (x, y - 0.66 * radius), 0.24 * radius, BLACK)
        is_plain, below = board.kind(at) == "plain", y + 0.66 * radius  # clear of the blank's die or town
        caption = str(region) if is_plain else f"{term(board.kind(at))} {region}"
        reach = (0.02 if is_plain else max(0.33, CAPTION_LETTER_RADII * len(caption) / 2)) * radius
        ink.line([(x - reach, below), (x + reach, below)], colour, 0.34 * radius)
        _write(ink, caption, (x, below), 0.27 * radius, WHITE)
    for edge in pad.design.blank.barriers:
        # A frame, which leaves the print in view.
        start, end = (complex(*corner) for corner in layout.edge(edge))
        aside = BARRIER_FRAME_RADII * 1j * (end - start)
        frame = [
            (at.real, at.imag) for at in (start + aside, end + aside, end - aside, start - aside, start + aside)
        ]
        ink.line(frame, "white", 0.09 * radius)
        ink.line(frame, "black", 0.05 * radius)


def _write(ink: Layer, text: str, middle: Point, size: float, colour: Colour) -> None:
    ink.label(Label(text, (middle[0], middle[1] + 0.36 * size), size, colour, "centre", True))
