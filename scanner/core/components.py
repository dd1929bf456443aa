"""Group things that touch, directly or through others."""

import numpy as np

from steamrollers.scanner.core.canvas import Array


def connected_components(are_neighbours: Array) -> Array:
    """For each thing, the number of the first in its group. Each must be its own neighbour."""
    labels = np.arange(count := len(are_neighbours))
    while ((lowest := np.where(are_neighbours, labels, count).min(1, initial=count)) < labels).any():
        labels = lowest
    return labels
