"""A small residual CNN, its optimiser, and the training loop, which resumes from a checkpoint."""

from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.patches import PLANE_NAMES, network_input
from training.dataset import Examples
from training.recipe import BATCH, FIRST_SIDE, PIECE, UNKNOWN, Recipe

HIDDEN_UNITS = 128
WEIGHT_DECAY, MOMENTUM = 0.1, 0.95
ADAMW_STEP_SIZE = 0.2  # root mean square; Muon's steps are scaled to it, so that one rate serves both
# Keller Jordan's Newton-Schulz iteration: the coefficients of x, x^3 and x^5, and how often it is applied.
LINEAR, CUBIC, QUINTIC, ROUNDS = 3.4445, -4.7750, 2.0315, 5
LEARNING_RATE, WARM_UP_SHARE = 2e-3, 0.02
# Importance sampling: easy patches are drawn less often and weighted up, which is faster and unbiased.
EASY_LOSS, MIN_KEEP_RATE, OFFERED = 0.05, 0.15, 10 * BATCH
STEPS_PER_CHECKPOINT = 1000
VALIDATION_PATCHES = 4000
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
    dense = nn.Linear(channels * size * size, HIDDEN_UNITS, bias=False)
    hidden = dense, nn.BatchNorm1d(HIDDEN_UNITS), nn.ReLU()
    outputs = nn.Linear(HIDDEN_UNITS, len(recipe.choices) + len(recipe.flags))
    return nn.Sequential(*layers, nn.Flatten(), *hidden, outputs).to(memory_format=torch.channels_last)


def _convolution(before: int, after: int, kernel: int, stride: int) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(True))


class Muon:
    """Muon for the inner layers' weights, and AdamW for the rest.

    PyTorch's own Muon multiplies in bfloat16, which is twenty times slower on a processor that lacks it.
    """

    def __init__(self, model: nn.Sequential) -> None:
        self._inner = [weights for weights in model[:-1].parameters() if weights.ndim > 1]
        self._momenta = [torch.zeros_like(_as_matrix(weights)) for weights in self._inner]
        others = [p for p in model.parameters() if all(p is not inner for inner in self._inner)]
        self._adamw = torch.optim.AdamW(others, weight_decay=0, fused=True)

    def step(self, rate: float) -> None:
        for weights, momentum in zip(self._inner, self._momenta, strict=True):
            matrix, gradient = _as_matrix(weights), _as_matrix(weights.grad)
            momentum.lerp_(gradient, 1 - MOMENTUM)
            direction = _newton_schulz(gradient.lerp(momentum, MOMENTUM))
            matrix.mul_(1 - rate * WEIGHT_DECAY)
            matrix.sub_(direction, alpha=rate * ADAMW_STEP_SIZE * max(matrix.shape) ** 0.5)
        self._adamw.param_groups[0]["lr"] = rate
        self._adamw.step()

    def state(self) -> dict[str, Any]:
        return {"momenta": self._momenta, "adamw": self._adamw.state_dict()}

    def load(self, state: dict[str, Any]) -> None:
        self._momenta = state["momenta"]
        self._adamw.load_state_dict(state["adamw"])


def _as_matrix(weights: torch.Tensor) -> torch.Tensor:
    """A view of the same memory, which holds the channels last."""
    return weights.detach().movedim(1, -1).view(len(weights), -1)


def _newton_schulz(matrix: torch.Tensor) -> torch.Tensor:
    """With all its singular values brought near to 1."""
    matrix = nn.functional.normalize(matrix, dim=(0, 1))
    for _ in range(ROUNDS):
        gram = matrix @ matrix.T
        matrix = LINEAR * matrix + (CUBIC * gram + QUINTIC * gram @ gram) @ matrix
    return matrix


def train(recipe: Recipe, examples: Examples, held_out: Examples, checkpoint: Path) -> nn.Sequential:
    torch.manual_seed(0)
    model = network(recipe)
    optimiser = Muon(model)
    keep_rates, done = np.ones(len(examples.labels), np.float32), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        optimiser.load(saved["optimiser"])
        keep_rates, done = saved["attention"].numpy(), saved["step"]

    for step in range(done + 1, recipe.steps + 1):
        rng = np.random.default_rng(step)
        offered = rng.integers(len(keep_rates), size=OFFERED)
        rows = offered[rng.random(OFFERED) < keep_rates[offered]][:BATCH]
        batch = _random_flip(examples.only(rows), recipe, rng)
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            features = model[:-1](_tensor(batch))
        logits = model[-1](features.float())
        losses, weights = _losses(logits, batch.labels, recipe), torch.from_numpy(1 / keep_rates[rows])
        model.zero_grad()
        ((losses * weights).sum() / weights.sum()).backward()
        progress = step / recipe.steps
        optimiser.step(LEARNING_RATE * min(progress / WARM_UP_SHARE, 1 - progress))
        keep_rates[rows] = (losses.detach().numpy() / EASY_LOSS).clip(MIN_KEEP_RATE, 1)

        if step % STEPS_PER_CHECKPOINT == 0 or step == recipe.steps:
            state = {"model": model.state_dict(), "optimiser": optimiser.state(), "step": step}
            draft = checkpoint.with_suffix(".draft")
            torch.save(state | {"attention": torch.from_numpy(keep_rates)}, draft)
            draft.replace(checkpoint)
            _report(model, held_out.only(slice(VALIDATION_PATCHES)), recipe, step)
            model.train()
    return model.eval()


def logits_of(model: nn.Module, examples: Examples) -> Array:
    model.eval()
    with torch.no_grad():
        batches = (examples.only(slice(n, n + BATCH)) for n in range(0, len(examples.labels), BATCH))
        return np.concatenate([model(_tensor(batch)).numpy() for batch in batches])


def _tensor(batch: Examples) -> torch.Tensor:
    planes = torch.from_numpy(network_input(batch.patches, batch.pens))
    return planes.contiguous(memory_format=torch.channels_last)


def _random_flip(batch: Examples, recipe: Recipe, rng: Generator) -> Examples:
    """One of the four flips, with the labels permuted to match."""
    across, down = (rng.random(2) < 0.5).tolist()
    labels = batch.labels.copy()
    if recipe.name == "hex":
        pieces, sides = columns.flip_permutations(across, down)
        labels[:, PIECE] = np.array([*pieces, UNKNOWN])[batch.labels[:, PIECE]]
        labels[:, FIRST_SIDE:] = batch.labels[:, FIRST_SIDE:][:, sides]
    return Examples(columns.flip_patches(batch.patches, across, down), labels, batch.pens)


def _losses(logits: torch.Tensor, labels: Array, recipe: Recipe) -> torch.Tensor:
    """One for each patch."""
    choices, targets = len(recipe.choices), torch.from_numpy(labels.astype(np.int64))
    choice = cross_entropy(logits[:, :choices], targets[:, 0], ignore_index=UNKNOWN, reduction="none")
    flags = targets[:, 1:].float()
    each = binary_cross_entropy_with_logits(logits[:, choices:], flags.clamp(min=0), reduction="none")
    return choice + (each * (flags != UNKNOWN)).sum(1)


def _report(model: nn.Module, held_out: Examples, recipe: Recipe, step: int) -> None:
    logits, targets = logits_of(model, held_out), held_out.labels[:, 0]
    wrong = (logits[:, : len(recipe.choices)].argmax(1) != targets)[targets != UNKNOWN].mean()
    loss = _losses(torch.from_numpy(logits), held_out.labels, recipe).mean()
    click.echo(f"{recipe.name}, step {step} of {recipe.steps}: held-out loss {loss:.4f}, {wrong:.2%} wrong")
