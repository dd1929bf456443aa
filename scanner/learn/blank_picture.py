"""The picture of a blank: as it is given, and as a pad file holds it."""

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.pictures.decode import decode
from steamrollers.scanner.pictures.picture import Source
from steamrollers.scanner.pictures.shown import as_shown
from steamrollers.templates.errors import MalformedError, OptionError

LONG_SIDE_PX = 3000
JPEG_QUALITY = 92
WHITE_RANK, WHITE = 0.97, 245


def upright_picture(source: Source, page: int = 0) -> Array:
    """As a viewer shows it."""
    picture = decode(source, 0, LONG_SIDE_PX)
    if page >= picture.pages:
        raise OptionError(f"There is no page {page + 1}. Its last is page {picture.pages}.")
    if page:
        picture = decode(source, page, LONG_SIDE_PX)
    return as_shown(picture, LONG_SIDE_PX)


def rgb_of(jpeg: bytes) -> Array:
    bgr = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if bgr is None:
        raise MalformedError("The pad's picture of its blank is damaged. Learn the pad again.")
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)


def blank_jpeg(rgb: Array, is_scan: bool = True) -> bytes:
    """A photo is brightened, for people to look at."""
    if not is_scan:
        white = np.quantile(rgb[::4, ::4], WHITE_RANK, axis=(0, 1)).clip(1)
        rgb = cv2.transform(rgb, np.diag(WHITE / white).clip(0, WHITE / white.max() * 1.5))
    full_colour = [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    options = [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY, *full_colour]
    return cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), options)[1].tobytes()
