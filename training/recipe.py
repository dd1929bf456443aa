"""What is trained, on how much and for how long, and the layout of a patch's labels."""

from typing import NamedTuple

from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.networks import NetworkName
from steamrollers.scanner.read.patches import BOX_PX, HEX_PX

# Each shard is made from its own seed. The benchmarks and tests use others.
TRAINING_SEEDS = range(1000, 1056)
HELD_OUT_SEEDS = range(2000, 2004)
BATCH = 128
# A patch's labels are one row: a class index, then binary flags.
UNKNOWN = -1  # masked out of the loss

_FLAGS_START = columns.PIECE.stop - 1  # the sixteen piece logits share one label
PIECE = CONTENT = 0
SCRIBBLED, DOUBLED = columns.SCRIBBLED - _FLAGS_START, columns.DOUBLED - _FLAGS_START
HEX_HIDDEN, STRAY = columns.HEX_HIDDEN - _FLAGS_START, columns.STRAY - _FLAGS_START
SKETCHED = columns.SKETCHED - _FLAGS_START
FIRST_SIDE = columns.INKED_SIDES.start - _FLAGS_START
HEX_LABELS = columns.HEX_OUTPUTS - _FLAGS_START
BOX_HIDDEN = 1


class Stage(NamedTuple):
    """Halves the patch, and then runs so many residual layers."""

    channels: int
    residual_layers: int


class Recipe(NamedTuple):
    name: NetworkName
    patch_px: int
    choices: tuple[str, ...]
    flags: tuple[str, ...]
    stages: tuple[Stage, ...]
    steps: int  # the learning rate decays linearly to zero


RECIPES = {
    "hex": Recipe(
        "hex",
        HEX_PX,
        tuple(str(piece or "empty") for piece in columns.PIECE_CHOICES),
        columns.HEX_FLAGS,
        (Stage(32, 0), Stage(48, 2), Stage(80, 1), Stage(112, 0)),
        steps=15_000,
    ),
    "box": Recipe(
        "box",
        BOX_PX,
        columns.CONTENTS,
        columns.BOX_FLAGS,
        (Stage(16, 0), Stage(32, 2), Stage(48, 1)),
        steps=20_000,
    ),
}
