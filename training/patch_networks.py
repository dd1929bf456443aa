"""The hex and box networks: a small residual CNN, and its training, which resumes from a checkpoint."""

from pathlib import Path

import click
import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import nn
from torch.nn import functional

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.patches import PLANE_NAMES, network_input
from training.dataset import Examples
from training.optimiser import Muon, scheduled
from training.recipe import SHIPPED, Plan, Recipe

BATCH, HIDDEN_UNITS, LOOK_WEIGHT = 128, 128, 0.3
# Importance sampling: easy patches are drawn less often and weighted up, which is faster and unbiased.
EASY_LOSS, MIN_KEEP_RATE, OFFERED = 0.05, 0.15, 10 * BATCH
STEPS_PER_CHECKPOINT = 1000
# bfloat16 halves the time with hardware support, and is far slower without.
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class _Residual(nn.Module):  # type: ignore[misc]
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.layer = _convolution(channels, channels, kernel=3, stride=1)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return features + self.layer(features)


def network(recipe: Recipe) -> nn.Sequential:
    layers, channels, size = list[nn.Module](), len(PLANE_NAMES), recipe.patch_px
    for stage in recipe.stages:
        is_first = not layers
        layers.append(_convolution(channels, stage.channels, kernel=4 if is_first else 3, stride=2))
        layers += [_Residual(stage.channels) for _ in range(stage.residual_layers)]
        channels, size = stage.channels, (size + 1) // 2
    dense = nn.Linear(channels * size * size, HIDDEN_UNITS)
    hidden = dense, nn.BatchNorm1d(HIDDEN_UNITS), nn.ReLU()
    outputs = nn.Linear(HIDDEN_UNITS, recipe.looks.stop)
    return nn.Sequential(*layers, nn.Flatten(), *hidden, outputs).to(memory_format=torch.channels_last)


def _convolution(before: int, after: int, kernel: int, stride: int) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(True))


def shipped_weights(recipe: Recipe) -> dict[str, torch.Tensor]:
    saved = onnx.load(SHIPPED / recipe.name / "weights.onnx").graph.initializer
    return {part.name.removeprefix("model."): torch.tensor(onnx.numpy_helper.to_array(part)) for part in saved}


def train(recipe: Recipe, plan: Plan, examples: Examples, checkpoint: Path) -> nn.Sequential:
    torch.manual_seed(0)
    model, steps = network(recipe), plan.steps[recipe.name]
    if plan.from_shipped:
        model.load_state_dict(shipped_weights(recipe))
    optimiser = Muon(model, model[:-1].parameters())
    keep_rates, done, recent = np.ones(len(examples.labels), np.float32), 0, []
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        optimiser.load(saved["optimiser"])
        keep_rates, done = saved["keep_rates"].numpy(), saved["step"]

    for step in range(done + 1, steps + 1):
        rng = np.random.default_rng(step)
        offered = rng.integers(len(keep_rates), size=OFFERED)
        rows = offered[rng.random(OFFERED) < keep_rates[offered]][:BATCH]
        planes, labels = _augmented(examples.only(rows), recipe, rng)
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            features = model[:-1](planes)
        logits, weights = model[-1](features.float()), torch.from_numpy(1 / keep_rates[rows])
        answers = losses(logits[:, : recipe.looks.start], labels[:, : recipe.looks.start], recipe.choices)
        looks = functional.smooth_l1_loss(
            logits[:, recipe.looks], labels[:, recipe.looks].nan_to_num(), reduction="none", beta=0.3
        )
        each = answers + LOOK_WEIGHT * (looks * labels[:, recipe.looks].isfinite()).sum(1)
        model.zero_grad()
        ((each * weights).sum() / weights.sum()).backward()
        optimiser.step(scheduled(plan.learning_rate, step / steps))
        keep_rates[rows] = (answers.detach().numpy() / EASY_LOSS).clip(MIN_KEEP_RATE, 1)
        recent.append(float((answers.detach() * weights).sum() / weights.sum()))

        if step % STEPS_PER_CHECKPOINT == 0 or step == steps:
            state = {"model": model.state_dict(), "optimiser": optimiser.state(), "step": step}
            draft = checkpoint.with_suffix(".draft")
            torch.save(state | {"keep_rates": torch.from_numpy(keep_rates)}, draft)
            draft.replace(checkpoint)
            click.echo(f"{recipe.name}, step {step} of {steps}: loss {np.mean(recent):.4f}")
            recent.clear()
    return model.eval()


def losses(logits: torch.Tensor, labels: torch.Tensor, choices: slice) -> torch.Tensor:
    """One for each place: of its choice, and of the flags that follow. Unknown labels cost nothing."""
    flags, known = slice(choices.stop, None), labels.nan_to_num()
    choice = -(logits[..., choices].log_softmax(-1) * known[..., choices]).sum(-1)
    each = functional.binary_cross_entropy_with_logits(logits[..., flags], known[..., flags], reduction="none")
    return choice + (each * labels[..., flags].isfinite()).sum(-1)


def as_tensor(patches: Array, pens: Array) -> torch.Tensor:
    return torch.from_numpy(network_input(patches, pens)).contiguous(memory_format=torch.channels_last)


def _augmented(batch: Examples, recipe: Recipe, rng: Generator) -> tuple[torch.Tensor, torch.Tensor]:
    """One of the four flips. Half of the hexes are turned as well, which gives all twelve symmetries."""
    across, down = (rng.random(2) < 0.5).tolist()
    planes = as_tensor(columns.flip_patches(batch.patches, across, down), batch.pens)
    labels = columns.flip_columns(batch.labels, across, down)
    if recipe.name == "hex":
        half, sixths = len(labels) // 2, int(rng.integers(1, 3))
        planes[:half] = turned(planes[:half], sixths)
        labels[:half] = columns.move_sides(labels[:half], [side + sixths for side in range(6)])
    return planes, torch.from_numpy(labels)


def turned(planes: torch.Tensor, sixths: int) -> torch.Tensor:
    """Anticlockwise."""
    cos, sin = np.cos(sixths * np.pi / 3), np.sin(sixths * np.pi / 3)
    matrix = torch.tensor([[[cos, -sin, 0], [sin, cos, 0]]], dtype=torch.float32)
    grid = functional.affine_grid(matrix, [1, *planes.shape[1:]], align_corners=False)
    return functional.grid_sample(planes, grid.expand(len(planes), -1, -1, -1), "bilinear", "border", False)
