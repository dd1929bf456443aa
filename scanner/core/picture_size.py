"""How far a picture may be shrunk. Importing this loads no library."""

from collections.abc import Sequence
from math import ceil

MAX_ASPECT = 2.25  # of a photo; a longer picture is a panorama, or pages that a scan app has joined
MAX_SIDE_PX = 32_000  # OpenCV warps nothing longer


def nominal_side(size: Sequence[float]) -> float:
    """The longer side; or of a very long picture, that of a photo as wide, so that its pages stay legible."""
    return min(max(size), MAX_ASPECT * min(size))


def shrink_for(size: Sequence[int], long_side: int) -> int:
    """The largest whole factor that leaves the nominal side at least that long."""
    return max(1, int(nominal_side(size) // long_side), ceil(max(size) / MAX_SIDE_PX))
