"""The number network: a small CNN that gives a symbol at each step across a patch, trained with CTC."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from torch.nn import functional

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read.numbers import (
    NUMBER_PLANES,
    SYMBOLS,
    NoNumber,
    decode,
    likeliest,
    number_input,
    value_of,
)
from training.dataset import NumberExamples
from training.hardware import DEVICE, in_low_precision
from training.layers import Residual, convolution
from training.loop import BATCH, Losses, fit
from training.recipe import Plan

# Augmentation, as standard deviations: of a patch's scale, turn and shear; of its shift; of its log contrast.
DISTORTION, SHIFT, CONTRAST = 0.045, 0.035, 0.2
TEMPERATURES = (1.0, 1.1, 1.2, 1.35, 1.5, 1.75, 2.0)
UNSEEN = 1e-6  # the chance of a value that the search did not reach
SURE = 0.9  # for the card's figures


def network() -> nn.Sequential:
    """Three halvings leave 5 rows of 10 steps, and a tall kernel joins the rows."""
    return nn.Sequential(
        convolution(len(NUMBER_PLANES), 24, kernel=4, stride=2),
        convolution(24, 32, kernel=3, stride=2),
        Residual(32),
        convolution(32, 64, kernel=3, stride=2),
        Residual(64),
        Residual(64),
        convolution(64, 128, kernel=(5, 3), stride=1, padding=(0, 1)),
        nn.Sequential(nn.Conv2d(128, len(SYMBOLS), 1), nn.Flatten()),
    ).to(memory_format=torch.channels_last)


def train(plan: Plan, examples: NumberExamples, checkpoint: Path) -> nn.Sequential:
    def losses(model: nn.Sequential, rows: Array, rng: Generator) -> Losses:
        with in_low_precision():
            features = model[:-1](_augmented(as_tensor(examples.patches[rows]).to(DEVICE), rng))
        scores = model[-1](features.float()).reshape(len(rows), len(SYMBOLS), -1).permute(2, 0, 1)
        labels = torch.from_numpy(examples.labels[rows]).long()
        steps, lengths = torch.full([len(rows)], len(scores)), (labels > 0).sum(1)
        each = functional.ctc_loss(scores.log_softmax(2), labels.to(DEVICE), steps, lengths, reduction="none")
        return Losses(each, each)

    return fit("number", network, losses, len(examples.labels), plan, checkpoint)


def as_tensor(patches: Array) -> torch.Tensor:
    return torch.from_numpy(number_input(patches))


def _augmented(planes: torch.Tensor, rng: Generator) -> torch.Tensor:
    aspect = planes.shape[3] / planes.shape[2]
    spread = np.array([[DISTORTION, DISTORTION / aspect, SHIFT / aspect], [DISTORTION, DISTORTION, SHIFT]])
    matrices = torch.tensor(np.eye(2, 3) + rng.normal(0, spread, (len(planes), 2, 3))).to(planes)
    grid = functional.affine_grid(matrices, list(planes.shape), align_corners=False)
    moved = functional.grid_sample(planes, grid, "bilinear", "zeros", False)
    moved[:, 0] *= torch.tensor(rng.lognormal(0, CONTRAST, (len(planes), 1, 1))).to(planes)
    return moved.contiguous(memory_format=torch.channels_last)


def calibrate(model: nn.Module, held_out: NumberExamples) -> dict[str, Any]:
    """The temperature at which held-out digits are likeliest, and how many of their numbers are then read."""
    with torch.no_grad():
        parts = [model(batch) for batch in as_tensor(held_out.patches).split(BATCH)]
    scores = torch.cat(parts).numpy().reshape(len(held_out.labels), len(SYMBOLS), -1)
    truths = [value_of("".join(SYMBOLS[n] for n in row)) for row in held_out.labels]

    least, decoded, temperature = np.inf, [], TEMPERATURES[0]
    for candidate in TEMPERATURES:
        tried = [decode(each, candidate) for each in scores]
        surprise = -np.log([own.get(truth, UNSEEN) for own, truth in zip(tried, truths, strict=True)]).mean()
        if surprise > least:  # it has one minimum, and decoding is slow
            break
        least, decoded, temperature = surprise, tried, candidate
    counts = {"numbers": 0, "read": 0, "misread": 0}
    for readings, truth in zip(decoded, truths, strict=True):
        best = likeliest(readings)
        counts["numbers"] += not isinstance(truth, NoNumber)
        if readings[best] > SURE and not isinstance(best, NoNumber):
            counts["read" if best == truth else "misread"] += 1
    return {"temperature": temperature, "held_out": counts}
