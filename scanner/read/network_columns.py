"""What each column of the two networks' output means."""

from steamrollers.scanner.core.canvas import Array
from steamrollers.templates.hexes import PIECES, SIDES, Piece

# A hex: which piece (a softmax), then independent yes-or-no questions.
PIECE_CHOICES = (None, *PIECES)
PIECE = slice(0, 16)
SCRIBBLED, DOUBLED, HEX_HIDDEN, STRAY = 16, 17, 18, 19
SKETCHED = 20  # the piece, if there is one, is only a plan in pencil or was rubbed out
INKED_SIDES = slice(21, 27)
HEX_OUTPUTS = 27
HEX_FLAGS = ("scribbled", "doubled", "hidden", "stray", "sketched", *(f"inked {side.name}" for side in SIDES))

# A box: what is in it (a softmax), then whether it is hidden.
EMPTY, STROKE, SCRIBBLE, NUMBER = range(4)
CONTENT = slice(0, 4)
BOX_HIDDEN = 4
BOX_OUTPUTS = 5
CONTENTS, BOX_FLAGS = ("empty", "stroke", "scribble", "number"), ("hidden",)

FLIPS = ((True, False), (False, True), (True, True))  # across, down


def flip_permutations(across: bool, down: bool) -> tuple[list[int], list[int]]:
    """What each piece choice, and each side, turns into in a hex's mirror image."""
    sides = [SIDES[((3 - side if down else side) * (-1 if across else 1)) % 6] for side in SIDES]
    pieces = [piece and Piece.joining(sides[piece.one], sides[piece.other]) for piece in PIECE_CHOICES]
    return [PIECE_CHOICES.index(piece) for piece in pieces], [int(side) for side in sides]


def flip_patches(patches: Array, across: bool, down: bool) -> Array:
    return patches[..., :: -1 if down else 1, :: -1 if across else 1]


def unflip_scores(scores: Array, across: bool, down: bool) -> Array:
    """Map the scores of flipped patches back to the original orientation."""
    pieces, sides = flip_permutations(across, down)
    restored = scores.copy()
    restored[:, PIECE], restored[:, INKED_SIDES] = scores[:, pieces], scores[:, INKED_SIDES][:, sides]
    return restored
