"""Order statistics. numpy's own load its masked arrays, which takes a tenth as long as reading a photo."""

import numpy as np

from steamrollers.scanner.canvas import Array


def quantile(values: Array, share: float) -> float:
    """Of all the values, between the two nearest."""
    place = share * (values.size - 1)
    below, above = int(np.floor(place)), int(np.ceil(place))
    low, high = map(float, np.partition(values, (below, above), axis=None)[[below, above]])
    return low + (place - below) * (high - low)


def median(values: Array) -> float:
    return quantile(values, 0.5)


def firsts_of(rows: Array) -> list[int]:
    """Where each different row first comes, in the order of the rows' values."""
    places = {tuple(row): number for number, row in reversed(list(enumerate(rows.tolist())))}
    return [places[row] for row in sorted(places)]
