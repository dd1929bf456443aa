"""A decoded image as square RGB pixels, no more of them than the reader asks for."""

from typing import Any

from PIL import Image

BAND_PIXELS = 4_000_000  # converted at a time, since each conversion makes a copy
LEAST_STRETCH, MOST_STRETCH = 1.1, 8  # of a scan's two resolutions; outside these, the tags are noise or wrong


def as_rgb(image: Image.Image, long_side: int) -> Image.Image:
    shrink = max(1, max(image.size) // long_side)
    if image.mode == "RGB" and not image.has_transparency_data:
        return image.reduce(shrink) if shrink > 1 else image
    brightest = _brightest(image)
    rgb = Image.new("RGB", (-(-image.width // shrink), -(-image.height // shrink)))
    rows = shrink * max(1, BAND_PIXELS // (shrink * image.width))
    for top in range(0, image.height, rows):
        band = _cut(image, top, min(top + rows, image.height))
        rgb.paste(_on_white(band, brightest).reduce(shrink), (0, top // shrink))
    return rgb


def with_square_pixels(rgb: Image.Image, info: dict[Any, Any]) -> Image.Image:
    """A fax, and some scanners, sample more finely across than down."""
    try:
        across, down = map(
            float, info.get("dpi") or info.get("resolution") or info.get("jfif_density") or (1, 1)
        )
        stretch = across / down
    except (TypeError, ValueError, ZeroDivisionError):
        return rgb
    if not LEAST_STRETCH < max(stretch, 1 / stretch if stretch > 0 else 0) < MOST_STRETCH:
        return rgb
    size = round(rgb.width / min(stretch, 1)), round(rgb.height * max(stretch, 1))
    return rgb.resize(size, Image.Resampling.BILINEAR)


def _cut(image: Image.Image, top: int, bottom: int) -> Image.Image:
    return image.crop((0, top, image.width, bottom))


def _brightest(image: Image.Image) -> float | None:
    """For deep grey, which convert() would clip to white."""
    if not image.mode.startswith(("I", "F")):
        return None
    rows = max(1, BAND_PIXELS // image.width)
    bands = (_cut(image, top, min(top + rows, image.height)) for top in range(0, image.height, rows))
    brightest: Any = max(band.convert("F").getextrema()[1] for band in bands)
    return float(brightest or 1)


def _on_white(image: Image.Image, brightest: float | None) -> Image.Image:
    if brightest:
        image = image.convert("F").point(lambda level: level * (255 / brightest)).convert("L")
    if image.mode == "La":  # convert() knows only this one way out of it
        image = image.convert("LA")
    if image.has_transparency_data:
        layer, image = image.convert("RGBA"), Image.new("RGB", image.size, "white")
        image.paste(layer, mask=layer)
    return image.convert("RGB")
