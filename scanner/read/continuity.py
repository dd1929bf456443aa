"""A prior from neighbouring hexes: track usually continues, or ends at a city."""

from functools import lru_cache

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read.network_columns import PIECE_CHOICES
from steamrollers.scanner.read.networks import softmax
from steamrollers.templates.board import Blank
from steamrollers.templates.hexes import SIDES, Edge, Hex

# Log-odds. They are small, since the network's patch already includes part of each neighbour.
ENDS_MEET, END_DANGLES, END_AT_A_CITY = 1.0, -0.7, 0.3

_HAS_END = np.array([[piece is not None and side in piece for side in SIDES] for piece in PIECE_CHOICES], float)
_CITY, _NOTHING = -1, -2


def neighbour_log_odds(piece_scores: Array, blank: Blank, is_hidden: Array) -> Array:
    """(hexes, choices) log-odds from the neighbouring hexes."""
    beyond = _neighbours(blank)
    ends = softmax(piece_scores) @ _HAS_END
    facing = ends[beyond.clip(0), [side.opposite for side in SIDES]]
    with_an_end = np.log(facing * np.exp(ENDS_MEET) + (1 - facing) * np.exp(END_DANGLES))
    without = np.log(facing * np.exp(END_DANGLES) + 1 - facing)
    cases = [beyond == _CITY, beyond == _NOTHING, is_hidden[beyond.clip(0)]]
    for_an_end = np.select(cases, [END_AT_A_CITY, END_DANGLES, 0], with_an_end - without)
    return np.asarray(for_an_end @ _HAS_END.T)


@lru_cache(maxsize=16)
def _neighbours(blank: Blank) -> Array:
    """(hexes, 6) the number of the hex beyond each side. Nothing lies beyond a printed barrier."""
    board = blank.map
    numbers = {at: _CITY if at in board.cities else n for n, at in enumerate(board.region_of)}

    def number(at: Hex, there: Hex) -> int:
        return _NOTHING if Edge.between(at, there) in blank.barriers else numbers.get(there, _NOTHING)

    return np.array([[number(at, at.neighbour(side)) for side in SIDES] for at in board.region_of])
