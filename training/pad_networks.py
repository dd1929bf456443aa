"""Train the networks of learnt pads, side by side, and put them in scanner/models.

One reads the map of a blank. The other finds where a played sheet's print differs from its blank's.
Pads are painted as they go, so they need no data and no disk.
"""

import json
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from hashlib import sha256
from importlib.metadata import version
from itertools import count, islice
from multiprocessing import get_context
from typing import Any, NamedTuple

import click
import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from torch.nn import functional

from simulator.strokes import pick
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.learn import window
from training import difference_pictures, map_pictures
from training.__main__ import prepare_process, prepare_torch
from training.layers import Residual, convolution
from training.map_pictures import UNLABELLED
from training.optimiser import Muon, scheduled
from training.publish import export
from training.recipe import SHIPPED


class Stage(NamedTuple):
    steps: int
    learning_rate: float
    drills_in_five: int = 0  # of the pads; numerals at any turn take longest to learn


# Each is seeded by its number.
STAGES = {"map": (Stage(5200, 4e-3), Stage(2800, 3e-3, 2)), "difference": (Stage(8000, 4e-3),)}
BATCH = 8
RECENT_PADS = 64  # a step takes its windows from these
STEPS_PER_PAIR = 3  # a pair takes that much longer to paint than a map, of which each step paints one
LANDMARK_WEIGHT, SIDE_WEIGHT, BARRIER_WEIGHT = 3.0, 2.0, 0.5
STEPS_PER_REPORT = 200


def build(planes: int, outputs: int, last_layers: int) -> nn.Sequential:
    """Four halvings leave one answer for each half step of the lattice."""
    return nn.Sequential(
        convolution(planes, 16, 4, 2),
        convolution(16, 32, 3, 2),
        Residual(32),
        convolution(32, 40, 3, 2),
        Residual(40),
        convolution(40, 48, 3, 2),
        *(Residual(48) for _ in range(last_layers)),
        nn.Conv2d(48, outputs, 1),
    ).to(memory_format=torch.channels_last)


def map_loss(answers: torch.Tensor, kinds: torch.Tensor, flags: torch.Tensor) -> torch.Tensor:
    weights = torch.ones(window.KINDS)
    weights[window.TOWN :] = LANDMARK_WEIGHT
    of_kinds = functional.cross_entropy(answers[:, : window.KINDS], kinds, weights, ignore_index=UNLABELLED)
    is_side = flags[..., 0] != UNLABELLED
    seen = answers[:, window.KINDS :].movedim(1, -1)[is_side]
    of_sides = functional.binary_cross_entropy_with_logits(seen, flags[is_side].float(), reduction="none")
    return of_kinds + of_sides.mean(0) @ torch.tensor([SIDE_WEIGHT, BARRIER_WEIGHT])


def difference_loss(answers: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    is_known = labels != UNLABELLED
    return functional.binary_cross_entropy_with_logits(
        answers.movedim(1, -1)[is_known], labels[is_known].float()
    )


def batches(
    new_pads: Iterator[Any], example: Callable[..., Sequence[Array]], steps_per_pad: int, rng: Generator
) -> Iterator[list[torch.Tensor]]:
    """The planes, and then the labels."""
    pads = deque(islice(new_pads, RECENT_PADS), RECENT_PADS)
    for pad in new_pads:
        pads.append(pad)
        for _ in range(steps_per_pad):
            examples = [example(pick(pads, rng), rng) for _ in range(BATCH)]
            planes, *labels = (torch.from_numpy(np.stack(part)) for part in zip(*examples, strict=True))
            yield [planes.contiguous(memory_format=torch.channels_last), *labels]


def train(
    name: str, model: nn.Sequential, stage: Stage, data: Iterator[list[torch.Tensor]], loss: Callable[..., Any]
) -> None:
    optimiser, recent = Muon(model, model[:-1].parameters()), []
    for step, (planes, *labels) in enumerate(islice(data, stage.steps), 1):
        model.zero_grad()
        (each := loss(model(planes), *labels)).backward()
        optimiser.step(scheduled(stage.learning_rate, step / stage.steps))
        recent.append(each.item())
        if step % STEPS_PER_REPORT == 0 or step == stage.steps:
            click.echo(f"{name}, step {step} of {stage.steps}: loss {np.mean(recent):.4f}")
            recent.clear()


def make_map_network() -> None:
    model = build(window.PLANES, window.OUTPUTS, last_layers=4)
    for seed, stage in enumerate(STAGES["map"]):
        rng = np.random.default_rng(seed)
        pads = (map_pictures.painted(rng, n % 5 < stage.drills_in_five) for n in count())
        train("map", model, stage, batches(pads, map_pictures.example, 1, rng), map_loss)
    publish("map", model.eval())


def make_difference_network() -> None:
    model, rng, (stage,) = (
        build(window.PAIR_PLANES, len(window.DIFFERENCES), last_layers=2),
        np.random.default_rng(0),
        STAGES["difference"],
    )
    pairs = (difference_pictures.painted(rng) for _ in count())
    data = batches(pairs, difference_pictures.example, STEPS_PER_PAIR, rng)
    train("difference", model, stage, data, difference_loss)
    publish("difference", model.eval())


def publish(name: str, model: nn.Sequential) -> None:
    """The thresholds in its config are kept."""
    size, planes = 2 * window.HALF_STEP_PX * map_pictures.CELLS, model[0][0].in_channels
    weights = export(model, (planes, size, size), SHIPPED / name, is_any_size=True)
    versions = {name: version(name) for name in ("torch", "onnx", "numpy", "opencv-python-headless", "pillow")}
    training = {"stages": [stage._asdict() for stage in STAGES[name]], "versions": versions}
    config = json.loads(weights.with_name("config.json").read_bytes())
    whole = config | {"training": training, "sha256": sha256(weights.read_bytes()).hexdigest()}
    weights.with_name("config.json").write_text(json.dumps(whole, indent=1) + "\n")


def make(name: str) -> None:
    prepare_torch()
    torch.manual_seed(0)
    {"map": make_map_network, "difference": make_difference_network}[name]()


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(STAGES)))
def main(names: tuple[str, ...]) -> None:
    with ProcessPoolExecutor(None, get_context("spawn"), prepare_process, (SHIPPED,)) as pool:
        list(pool.map(make, names or STAGES))


if __name__ == "__main__":
    main()
