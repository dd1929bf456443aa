"""The home screen's icon: the pages' own, on the app's green, with the margin that a round mask cuts."""

import io

from PIL import Image, ImageDraw

GREEN, BRASS = "#17463c", "#f3c352"
DRAWN_PX, UNIT_PX = 1024, 22  # icon.svg is 32 units across
HEXAGON = ((8.5, 3), (23.5, 3), (31, 16), (23.5, 29), (8.5, 29), (1, 16))
TRACK, TRACK_WIDTH = ((4.8, 9.5), (16, 16), (16, 29)), 3.5  # a quadratic curve
TOWN, TOWN_RADIUS = (21, 12), 3
STEPS = 200


def icon_png(side_px: int) -> bytes:
    image = Image.new("RGB", (DRAWN_PX, DRAWN_PX), GREEN)
    pen = ImageDraw.Draw(image)
    pen.polygon([_placed(*corner) for corner in HEXAGON], BRASS)
    for share in (step / STEPS for step in range(STEPS + 1)):
        weights = ((1 - share) ** 2, 2 * share * (1 - share), share**2)
        x, y = (sum(w * v for w, v in zip(weights, axis, strict=True)) for axis in zip(*TRACK, strict=True))
        pen.circle(_placed(x, y), TRACK_WIDTH / 2 * UNIT_PX, GREEN)
    pen.circle(_placed(*TOWN), TOWN_RADIUS * UNIT_PX, GREEN)
    png = io.BytesIO()
    image.resize((side_px, side_px), Image.Resampling.LANCZOS).save(png, "PNG")
    return png.getvalue()


def _placed(x: float, y: float) -> tuple[float, float]:
    return DRAWN_PX / 2 + (x - 16) * UNIT_PX, DRAWN_PX / 2 + (y - 16) * UNIT_PX
