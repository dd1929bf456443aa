"""What each column of the networks' output means. Training labels have the same columns."""

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.templates.hexes import PIECES, SIDES, Piece

# How the ink in a place looks, so that it can be compared with the player's other marks.
# A look is its strokes' length, darkness, width and colour.
SHAPES = ("across", "down", "rising", "falling", "spread")  # of a box's mark: its strokes' ways, and its size

# A hex: which piece (a softmax), then yes-or-no questions, then how it looks.
# Its fringe is the ink that crosses the piece, be it sleepers or a strike: how much, and how far it reaches.
PIECE_CHOICES = (None, *PIECES)
PIECE, INKED_SIDES, HEX_LOOK, FRINGE = slice(0, 16), slice(22, 28), slice(28, 32), slice(32, 34)
HEX_FLAGS = ("scribbled", "doubled", "hidden", "stray", "sketched", "debris")
SCRIBBLED, DOUBLED, HEX_HIDDEN, STRAY, SKETCHED, HEX_DEBRIS = range(16, 22)
HEX_OUTPUTS = 34

# A box, or a tile of the paper between the boxes: what is in it (a softmax), questions, and how it looks.
CONTENT, BOX_LOOK, SHAPE = slice(0, 4), slice(8, 12), slice(12, 17)
EMPTY, STROKE, SCRIBBLE, NUMBER = range(4)  # a hex's first choice is EMPTY too
TAKEN_BACK, BOX_HIDDEN, WRITING, BOX_DEBRIS = range(4, 8)
BOX_LABELS = 17
EMBEDDING = slice(17, 49)  # the principal components of the network's last hidden layer, which have no label

FLIPS = ((True, False), (False, True), (True, True))  # across, down


def counting_pieces(hexes: Array) -> Array:
    """From probabilities: those of the piece that counts. A plan or an erasure counts as no piece."""
    pieces = hexes[..., PIECE] * (1 - hexes[..., [SKETCHED]])
    pieces[..., EMPTY] += hexes[..., SKETCHED]
    return np.asarray(pieces)


def counting_marks(boxes: Array) -> Array:
    """From probabilities: that each box has a mark which was not taken back."""
    return np.asarray((1 - boxes[..., EMPTY]) * (1 - boxes[..., TAKEN_BACK]))


def flip_patches(patches: Array, across: bool, down: bool) -> Array:
    return patches[..., :: -1 if down else 1, :: -1 if across else 1]


def flip_columns(rows: Array, across: bool, down: bool) -> Array:
    """Either network's scores or labels, as they are for the mirror image."""
    if rows.shape[1] == HEX_OUTPUTS:
        return move_sides(rows, [(3 - side if down else side) * (-1 if across else 1) for side in SIDES])
    flipped, diagonals = rows.copy(), [SHAPE.start + SHAPES.index(way) for way in ("rising", "falling")]
    flipped[:, diagonals] = rows[:, diagonals[:: -1 if across != down else 1]]
    flipped[:, EMBEDDING] = np.nan  # it has no mirror image
    return flipped


def move_sides(hexes: Array, sources: list[int]) -> Array:
    """A hex's columns after a turn or flip that brings each of those sides to N, NE and so on."""
    sides = [SIDES[source % len(SIDES)] for source in sources]
    pieces = [piece and Piece.joining(sides[piece.one], sides[piece.other]) for piece in PIECE_CHOICES]
    moved = hexes.copy()
    moved[:, PIECE] = hexes[:, [PIECE_CHOICES.index(piece) for piece in pieces]]
    moved[:, INKED_SIDES] = hexes[:, INKED_SIDES][:, sides]
    return moved
