"""The hex, box and strike networks: a small residual CNN, with its losses and augmentation."""

from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from torch.nn import functional

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.patches import PLANE_NAMES, network_input
from training.dataset import Examples
from training.hardware import DEVICE, in_low_precision
from training.layers import Residual, convolution
from training.loop import BATCH, Losses, fit
from training.recipe import Plan, Recipe

HIDDEN_UNITS, LOOK_WEIGHT = 128, 0.3
EMBEDDED_PATCHES, EMBEDDING_DEVIATION = 20_000, 0.5  # the sheet network's other features vary as much


def network(recipe: Recipe) -> nn.Sequential:
    layers, channels, size = list[nn.Module](), len(PLANE_NAMES), recipe.patch_px
    for stage in recipe.stages:
        is_first = not layers
        layers.append(convolution(channels, stage.channels, kernel=4 if is_first else 3, stride=2))
        layers += [Residual(stage.channels) for _ in range(stage.residual_layers)]
        channels, size = stage.channels, (size + 1) // 2
    dense = nn.Linear(channels * size * size, HIDDEN_UNITS)
    hidden = dense, nn.BatchNorm1d(HIDDEN_UNITS), nn.ReLU()
    outputs = nn.Linear(HIDDEN_UNITS, recipe.outputs)
    return nn.Sequential(*layers, nn.Flatten(), *hidden, outputs).to(memory_format=torch.channels_last)


def train(recipe: Recipe, plan: Plan, examples: Examples, checkpoint: Path) -> nn.Sequential:
    def of_batch(model: nn.Sequential, rows: Array, rng: Generator) -> Losses:
        planes, labels = _augmented(examples.only(rows), recipe, rng)
        with in_low_precision():
            features = model[:-1](planes)
        logits = model[-1](features.float())
        answers = losses(logits[:, : recipe.looks.start], labels[:, : recipe.looks.start], recipe.choices)
        looks = functional.smooth_l1_loss(
            logits[:, recipe.looks], labels[:, recipe.looks].nan_to_num(), reduction="none", beta=0.3
        )
        return Losses(answers + LOOK_WEIGHT * (looks * labels[:, recipe.looks].isfinite()).sum(1), answers)

    model = fit(recipe.name, partial(network, recipe), of_batch, len(examples.labels), plan, checkpoint)
    if recipe.outputs > recipe.looks.stop and not plan.from_shipped:  # the sheet network knows the shipped axes
        _fit_embedding(model, examples.only(slice(None, None, 1 + len(examples.labels) // EMBEDDED_PATCHES)))
    return model


def _fit_embedding(model: nn.Sequential, examples: Examples) -> None:
    """Whitened PCA. The answers alone say too little of how a mark differs from the player's others."""
    batches = (examples.only(slice(n, n + BATCH)) for n in range(0, len(examples.labels), BATCH))
    with torch.no_grad():
        hidden = torch.cat([model[:-1](as_tensor(batch.patches, batch.pens)) for batch in batches])
        variances, axes = torch.linalg.eigh(hidden.T.cov())  # the largest come last
        whitened = (EMBEDDING_DEVIATION * axes / variances.sqrt()).T
        projection = whitened[columns.EMBEDDING.start - columns.EMBEDDING.stop :]
        model[-1].weight[columns.EMBEDDING] = projection
        model[-1].bias[columns.EMBEDDING] = -projection @ hidden.mean(0)


def losses(logits: torch.Tensor, labels: torch.Tensor, choices: slice) -> torch.Tensor:
    """One for each place: of its choice, and of the flags that follow. Unknown labels cost nothing."""
    flags, known = slice(choices.stop, None), labels.nan_to_num()
    choice = -(logits[..., choices].log_softmax(-1) * known[..., choices]).sum(-1)
    each = functional.binary_cross_entropy_with_logits(logits[..., flags], known[..., flags], reduction="none")
    return choice + (each * labels[..., flags].isfinite()).sum(-1)


def as_tensor(patches: Array, pens: Array) -> torch.Tensor:
    return torch.from_numpy(network_input(patches, pens))


def _augmented(batch: Examples, recipe: Recipe, rng: Generator) -> tuple[torch.Tensor, torch.Tensor]:
    """One of the four flips. Half of the hexes are turned as well, which gives all twelve symmetries."""
    across, down = (rng.random(2) < 0.5).tolist()
    planes = as_tensor(columns.flip_patches(batch.patches, across, down), batch.pens).to(DEVICE)
    labels = columns.flip_columns(batch.labels, across, down)
    if recipe.choices == columns.PIECE:
        half, sixths = len(labels) // 2, int(rng.integers(1, 3))
        planes[:half] = turned(planes[:half], sixths)
        labels[:half] = columns.move_sides(labels[:half], [side + sixths for side in range(6)])
    return planes.contiguous(memory_format=torch.channels_last), torch.from_numpy(labels).to(DEVICE)


def turned(planes: torch.Tensor, sixths: int) -> torch.Tensor:
    """Anticlockwise."""
    cos, sin = np.cos(sixths * np.pi / 3), np.sin(sixths * np.pi / 3)
    matrix = torch.tensor([[[cos, -sin, 0], [sin, cos, 0]]], dtype=torch.float32, device=DEVICE)
    grid = functional.affine_grid(matrix, [1, *planes.shape[1:]], align_corners=False)
    return functional.grid_sample(planes, grid.expand(len(planes), -1, -1, -1), "bilinear", "border", False)
