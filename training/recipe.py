"""What is trained, on how much and for how long."""

from pathlib import Path
from typing import NamedTuple

from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.networks import NetworkName
from steamrollers.scanner.read.patches import BOX_PX, HEX_PX

SHIPPED = Path(__file__).parents[1] / "scanner" / "models"


class Plan(NamedTuple):
    """A shard is 200 simulated sheets, or 160 pages of numbers. Benchmarks and tests use none of its seeds."""

    patch_seeds: range  # crowded sheets, for the hex and box networks
    strike_seeds: range  # mostly tidy ones, for the strike network
    game_seeds: range  # sheets as games leave them, for the sheet network
    held_out_seeds: range  # more of those, for the thresholds and the cards' figures
    number_seeds: range  # pages of numbers; the last is held out
    steps: dict[str, int]  # the learning rate decays linearly to zero
    learning_rate: float
    from_shipped: bool

    def seeds_of(self, name: str) -> range:
        own = {"strike": self.strike_seeds, "number": self.number_seeds, "sheet": self.game_seeds}
        return own.get(name, self.patch_seeds)


WHOLE = Plan(
    range(1000, 1024),
    range(8000, 8022),
    range(2000, 2040),
    range(3000, 3008),
    range(6000, 6011),
    {"hex": 20_000, "box": 20_000, "strike": 14_000, "number": 4_500, "sheet": 4_500},
    learning_rate=2e-3,
    from_shipped=False,
)
FINE_TUNE = Plan(
    range(4000, 4008),
    range(9000, 9003),
    range(5000, 5010),
    range(3000, 3004),
    range(7000, 7003),
    {"hex": 2_000, "box": 2_500, "strike": 1_000, "number": 600, "sheet": 2_000},
    learning_rate=5e-4,
    from_shipped=True,
)


SHEET_NETWORKS = 4
# Added to the sheet network's log-odds in reading, since its games have far more mishaps than real ones do.
PRIOR_SHIFTS = {
    "taken_back": -2.1,
    "writing": -0.8,
    "sketched": -1.1,
    "hex_hidden_on_a_pad": -3.0,
    "box_hidden_on_a_pad": -5.5,
    "writing_on_a_pad": -2.0,
}


class Stage(NamedTuple):
    """Halves the patch, and then runs so many residual layers."""

    channels: int
    residual_layers: int


class Recipe(NamedTuple):
    name: NetworkName
    patch_px: int
    choices: slice  # columns: a softmax, then flags, then looks
    looks: slice
    outputs: int  # any beyond the looks are an embedding
    stages: tuple[Stage, ...]


RECIPES = {
    "hex": Recipe(
        "hex",
        HEX_PX,
        columns.PIECE,
        slice(columns.HEX_LOOK.start, columns.HEX_OUTPUTS),
        columns.HEX_OUTPUTS,
        (Stage(32, 0), Stage(48, 2), Stage(80, 1), Stage(128, 0)),
    ),
    "box": Recipe(
        "box",
        BOX_PX,
        columns.CONTENT,
        slice(columns.BOX_LOOK.start, columns.BOX_LABELS),
        columns.EMBEDDING.stop,
        (Stage(16, 0), Stage(32, 2), Stage(64, 1)),
    ),
}
RECIPES["strike"] = RECIPES["hex"]._replace(
    name="strike", stages=(Stage(24, 1), Stage(48, 2), Stage(64, 1), Stage(48, 0))
)
