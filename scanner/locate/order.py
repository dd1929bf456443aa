"""The order in which a person would count the sheets in a picture."""

from collections.abc import Callable, Sequence

from steamrollers.scanner.warp import Warp

# Where a viewer shows a stored point, for each EXIF orientation.
_AS_SHOWN: dict[int, Callable[[float, float], tuple[float, float]]] = {
    1: lambda x, y: (x, y),
    2: lambda x, y: (-x, y),
    3: lambda x, y: (-x, -y),
    4: lambda x, y: (x, -y),
    5: lambda x, y: (y, x),
    6: lambda x, y: (-y, x),
    7: lambda x, y: (-y, -x),
    8: lambda x, y: (y, -x),
}


def reading_order(warps: Sequence[Warp], orientation: int) -> list[int]:
    """The warps' indices: rows from the top, and each row from the left."""
    centres = [_AS_SHOWN[orientation](*warp.middle) for warp in warps]
    heights = [y for _, y in centres]
    rows: list[list[int]] = []
    for n in sorted(range(len(warps)), key=heights.__getitem__):
        half_a_sheet_px = warps[n].area.width / 2 * warps[n].px_per_unit
        if not rows or heights[n] - heights[rows[-1][-1]] > half_a_sheet_px:
            rows.append([])
        rows[-1].append(n)
    return [n for row in rows for n in sorted(row, key=centres.__getitem__)]
