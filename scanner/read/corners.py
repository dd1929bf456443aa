"""Find a hex's second sharp curve. The network can take one round the region's digit for a ringed number."""

from functools import lru_cache
from itertools import compress

import numpy as np

from steamrollers.scanner.core.cache_limits import MAX_DESIGNS
from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.expected_print import bare_mask
from steamrollers.scanner.read.separate import THIN, Separated
from steamrollers.templates.design import Design
from steamrollers.templates.hexes import PIECES, Hex, Piece

SHARP_CURVES = tuple(piece for piece in PIECES if piece.span == 1)
# A sharp curve crosses every ray from its corner into the hex. These stay clear of the printed sides.
RAY_DEGREES = np.linspace(-30, 30, 7)
RAY_RADII = np.linspace(0.25, 0.9, 30)
MIN_RAYS_CROSSED = 6  # print may hide one crossing


def second_curves(sheet: Separated, tracks: dict[Hex, Piece], level: float) -> frozenset[Hex]:
    """The hexes with a sharp curve, where ink darker than `level` makes another between two free sides."""
    places = _rays(sheet.design)
    is_bare = bare_mask(sheet.design).ravel()[places] > 0
    darkest = (sheet.planes[THIN].ravel()[places] * is_bare).max(axis=3).astype(int)
    # The median ray is the baseline: usually noise. A ring round the centre hits all rays, and cancels out.
    each_hex = np.sort(darkest.reshape(len(darkest), -1))
    grain = each_hex[:, each_hex.shape[1] // 2, None, None]
    is_cut = (darkest - grain > level).sum(axis=2) >= MIN_RAYS_CROSSED
    found = set()
    for at, corners in zip(sheet.design.layout.centres, is_cut, strict=True):
        piece = tracks.get(at)
        curves = compress(SHARP_CURVES, corners)
        if piece in SHARP_CURVES and any(set(curve).isdisjoint(piece) for curve in curves):
            found.add(at)
    return frozenset(found)


@lru_cache(maxsize=MAX_DESIGNS)
def _rays(design: Design) -> Array:
    """(hexes, corners, rays, steps) indices into a plane."""
    canvas, layout = Canvas(design.frame.picture_area), design.layout
    between_sides = np.array([np.add(curve.one.direction, curve.other.direction) for curve in SHARP_CURVES])
    corners = between_sides @ [1, 1j]
    corners /= np.abs(corners)
    from_a_corner = np.exp(1j * np.radians(RAY_DEGREES))[:, None] * RAY_RADII
    offsets = corners[:, None, None] * (1 - from_a_corner) * layout.radius * canvas.px_per_unit
    centres = canvas.to_pixels(list(layout.centres.values())) @ [1, 1j]
    spots, (width, height) = centres[:, None, None, None] + offsets, canvas.size
    x, y = spots.real.round().clip(0, width - 1), spots.imag.round().clip(0, height - 1)
    return np.asarray(y * width + x, np.int32)
