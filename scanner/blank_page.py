"""Know the blank back of a scanned sheet, though the front may show through it."""

from collections.abc import Sequence

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.locate.anchors import Sighting
from steamrollers.scanner.ranks import median
from steamrollers.scanner.reading import BACK_OF_A_SHEET, BLANK_PAGE
from steamrollers.scorer.sheet import Failure

RIM_SHARE = 0.06  # where a scanner leaves shadows, and a punch leaves holes
DARKEST_PAPER = 190
SHOW_THROUGH = 0.62  # of the paper's brightness; print is darker
MOST_SPECKS_SHARE = 0.001


def blankness(grey: Array, sightings: Sequence[Sighting]) -> Failure | None:
    """A faint sheet that reads the right way round is a poor print, and no back."""
    if any(sighting.is_right_way_round for sighting in sightings):
        return None
    down, across = (int(RIM_SHARE * side) for side in grey.shape)
    sample = grey[down : grey.shape[0] - down : 2, across : grey.shape[1] - across : 2]
    paper = median(sample[::4, ::4])
    if paper < DARKEST_PAPER or (sample < SHOW_THROUGH * paper).mean() > MOST_SPECKS_SHARE:
        return None
    return BACK_OF_A_SHEET if sightings else BLANK_PAGE
