"""What was understood of a pad, drawn over its blank."""

import io

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from steamrollers.show.png import OVERSAMPLING, Layer
from steamrollers.store.outputs import MADE_BY_US
from steamrollers.templates.hexes import SIDES, Point
from steamrollers.templates.learnt import LearntPad
from steamrollers.templates.shapes import BLACK, WHITE, Colour, Label

REGION_COLOURS = ("#b58900", "#d1281e", "#6f7780", "#23282d", "#1668d8", "#8a35b8")
BOX_COLOURS = {"engine": "#c93c00", "deliveries": "#00794f", "bonus": "#1668d8", "penalty": "#c2124e"}
LARGEST_NUMBER_UNITS = 2.4
VEIL = "#ffffff33"  # over the blank, so that the drawing stands out


def understood_png(pad: LearntPad) -> bytes:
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
    text.add_text("Comment", MADE_BY_US)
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
        reach = (0.02 if is_plain else 0.33) * radius
        ink.line([(x - reach, below), (x + reach, below)], colour, 0.34 * radius)
        _write(ink, str(region) if is_plain else f"{board.kind(at)} {region}", (x, below), 0.27 * radius, WHITE)


def _write(ink: Layer, text: str, middle: Point, size: float, colour: Colour) -> None:
    ink.label(Label(text, (middle[0], middle[1] + 0.36 * size), size, colour, "centre", True))
