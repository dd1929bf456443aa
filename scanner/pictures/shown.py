"""A decoded picture as a viewer would show it."""

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.pictures.picture import Picture

# For each EXIF orientation: quarter turns anticlockwise, and whether to mirror after them.
_TO_UPRIGHT = {
    1: (0, False),
    2: (0, True),
    3: (2, False),
    4: (2, True),
    5: (3, True),
    6: (3, False),
    7: (1, True),
    8: (1, False),
}


def as_shown(picture: Picture, long_side: int) -> Array:
    """The right way up, and no larger than that."""
    rgb, zoom = picture.rgb, long_side / max(picture.rgb.shape[:2])
    if zoom < 1:
        size = [max(1, round(side * zoom)) for side in rgb.shape[1::-1]]
        rgb = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)
    turns, is_mirrored = _TO_UPRIGHT[picture.orientation]
    turned = np.rot90(rgb, turns)
    return np.ascontiguousarray(turned[:, ::-1] if is_mirrored else turned)
