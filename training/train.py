"""Fit one network to its patches. It goes on from its last checkpoint, if it finds one."""

from pathlib import Path

import click
import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from torch.nn import functional

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.patches import network_input
from training.answers import FIRST_SIDE, PIECE, UNKNOWN
from training.model import network
from training.optimiser import Optimiser
from training.recipe import BATCH, Recipe
from training.shards import Examples

RATE, WARM_UP_SHARE = 2e-3, 0.02
# Easy patches come up less often and weigh more, which saves time and keeps the chances honest.
EASY_LOSS, LEAST_ATTENTION, OFFERED = 0.05, 0.15, 10 * BATCH
STEPS_A_CHECKPOINT = 1000
CHECKED_PATCHES = 4000
# It halves the time on a processor that has it, and multiplies it on one that has not.
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def trained(recipe: Recipe, examples: Examples, held_out: Examples, checkpoint: Path) -> nn.Sequential:
    torch.manual_seed(0)
    model = network(recipe)
    optimiser = Optimiser(model)
    attention, done = np.ones(len(examples.answers), np.float32), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        optimiser.load(saved["optimiser"])
        attention, done = saved["attention"].numpy(), saved["step"]

    for step in range(done + 1, recipe.steps + 1):
        rng = np.random.default_rng(step)
        offered = rng.integers(len(attention), size=OFFERED)
        rows = offered[rng.random(OFFERED) < attention[offered]][:BATCH]
        batch = _mirrored(examples.only(rows), recipe, rng)
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            features = model[:-1](_tensor(batch))
        logits = model[-1](features.float())
        losses, weights = _losses(logits, batch.answers, recipe), torch.from_numpy(1 / attention[rows])
        model.zero_grad()
        ((losses * weights).sum() / weights.sum()).backward()
        progress = step / recipe.steps
        optimiser.step(RATE * min(progress / WARM_UP_SHARE, 1 - progress))
        attention[rows] = (losses.detach().numpy() / EASY_LOSS).clip(LEAST_ATTENTION, 1)

        if step % STEPS_A_CHECKPOINT == 0 or step == recipe.steps:
            state = {"model": model.state_dict(), "optimiser": optimiser.state(), "step": step}
            torch.save(
                state | {"attention": torch.from_numpy(attention)}, draft := checkpoint.with_suffix(".draft")
            )
            draft.replace(checkpoint)
            _report(model, held_out.only(slice(CHECKED_PATCHES)), recipe, step)
            model.train()
    return model.eval()


def logits_of(model: nn.Module, examples: Examples) -> Array:
    model.eval()
    with torch.no_grad():
        batches = (
            examples.only(slice(start, start + BATCH)) for start in range(0, len(examples.answers), BATCH)
        )
        return np.concatenate([model(_tensor(batch)).numpy() for batch in batches])


def _tensor(batch: Examples) -> torch.Tensor:
    return torch.from_numpy(network_input(batch.patches, batch.pens)).contiguous(
        memory_format=torch.channels_last
    )


def _mirrored(batch: Examples, recipe: Recipe, rng: Generator) -> Examples:
    """One of the patches' four mirror images, with the answers that they then have."""
    across, down = (rng.random(2) < 0.5).tolist()
    answers = batch.answers.copy()
    if recipe.name == "hex":
        pieces, sides = columns.mirrored(across, down)
        answers[:, PIECE] = np.array([*pieces, UNKNOWN])[batch.answers[:, PIECE]]
        answers[:, FIRST_SIDE:] = batch.answers[:, FIRST_SIDE:][:, sides]
    return Examples(columns.mirror_images(batch.patches, across, down), answers, batch.pens)


def _losses(logits: torch.Tensor, answers: Array, recipe: Recipe) -> torch.Tensor:
    """One for each patch."""
    choices, wanted = len(recipe.choices), torch.from_numpy(answers.astype(np.int64))
    choice = functional.cross_entropy(logits[:, :choices], wanted[:, 0], ignore_index=UNKNOWN, reduction="none")
    flags = wanted[:, 1:].float()
    each = functional.binary_cross_entropy_with_logits(
        logits[:, choices:], flags.clamp(min=0), reduction="none"
    )
    return choice + (each * (flags != UNKNOWN)).sum(1)


def _report(model: nn.Module, held_out: Examples, recipe: Recipe, step: int) -> None:
    logits, wanted = logits_of(model, held_out), held_out.answers[:, 0]
    wrong = (logits[:, : len(recipe.choices)].argmax(1) != wanted)[wanted != UNKNOWN].mean()
    loss = _losses(torch.from_numpy(logits), held_out.answers, recipe).mean()
    click.echo(f"{recipe.name}, step {step} of {recipe.steps}: held-out loss {loss:.4f}, {wrong:.2%} wrong")
