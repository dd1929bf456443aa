"""What each column of the two networks' output means."""

from steamrollers.templates.hexes import PIECES, SIDES, Piece

# A hex: which piece (a softmax), then independent yes-or-no questions.
PIECE_CHOICES = (None, *PIECES)
PIECE = slice(0, 16)
SCRIBBLED, DOUBLED, HEX_HIDDEN = 16, 17, 18
INKED_SIDES = slice(19, 25)
HEX_OUTPUTS = 25

# A box: what is in it (a softmax), then whether it is hidden.
EMPTY, STROKE, SCRIBBLE, NUMBER = range(4)
CONTENT = slice(0, 4)
BOX_HIDDEN = 4
BOX_OUTPUTS = 5


def mirrored(across: bool, down: bool) -> tuple[list[int], list[int]]:
    """What each piece choice, and each side, turns into in a hex's mirror image."""
    sides = [SIDES[((3 - side if down else side) * (-1 if across else 1)) % 6] for side in SIDES]
    pieces = [piece and Piece.joining(sides[piece.one], sides[piece.other]) for piece in PIECE_CHOICES]
    return [PIECE_CHOICES.index(piece) for piece in pieces], [int(side) for side in sides]
