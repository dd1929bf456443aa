"""The training loop of the networks that see pixels. It resumes from a checkpoint."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import nn

from steamrollers.scanner.core.canvas import Array
from training.hardware import DEVICE
from training.optimiser import Muon, scheduled
from training.recipe import SHIPPED, Plan

BATCH = 128
# Importance sampling: easy patches are drawn less often and weighted up, which is faster and unbiased.
EASY_LOSS, MIN_KEEP_RATE, OFFERED = 0.05, 0.15, 10 * BATCH
STEPS_PER_CHECKPOINT = 1000


class Losses(NamedTuple):
    """For each example."""

    whole: torch.Tensor
    of_answers: torch.Tensor  # the part that says whether it is easy


def fit(
    name: str,
    build: Callable[[], nn.Sequential],
    losses: Callable[[nn.Sequential, Array, Generator], Losses],
    count: int,
    plan: Plan,
    checkpoint: Path,
) -> nn.Sequential:
    """`losses` is given a batch of row numbers, out of `count`."""
    torch.manual_seed(0)
    model, steps = build().to(DEVICE), plan.steps[name]
    if plan.from_shipped:
        model.load_state_dict(_shipped_weights(name))
    optimiser = Muon(model, model[:-1].parameters())
    keep_rates, done, recent = np.ones(count, np.float32), 0, []
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        optimiser.load(saved["optimiser"])
        keep_rates, done = saved["keep_rates"].numpy(), saved["step"]

    for step in range(done + 1, steps + 1):
        rng = np.random.default_rng(step)
        offered = rng.integers(count, size=OFFERED)
        rows = offered[rng.random(OFFERED) < keep_rates[offered]][:BATCH]
        weights = 1 / keep_rates[rows] / (1 / keep_rates[rows]).sum()
        each = losses(model, rows, rng)
        model.zero_grad()
        (each.whole @ torch.from_numpy(weights).to(DEVICE)).backward()
        optimiser.step(scheduled(plan.learning_rate, step / steps))
        of_answers = each.of_answers.detach().cpu().numpy()
        keep_rates[rows] = (of_answers / EASY_LOSS).clip(MIN_KEEP_RATE, 1)
        recent.append(of_answers @ weights)

        if step % STEPS_PER_CHECKPOINT == 0 or step == steps:
            state = {"model": model.state_dict(), "optimiser": optimiser.state(), "step": step}
            draft = checkpoint.with_suffix(".draft")
            torch.save(state | {"keep_rates": torch.from_numpy(keep_rates)}, draft)
            draft.replace(checkpoint)
            click.echo(f"{name}, step {step} of {steps}: loss {np.mean(recent):.4f}")
            recent.clear()
    return model.cpu().eval()


def _shipped_weights(name: str) -> dict[str, torch.Tensor]:
    saved = onnx.load(SHIPPED / name / "weights.onnx").graph.initializer
    return {part.name: torch.tensor(onnx.numpy_helper.to_array(part)) for part in saved}
