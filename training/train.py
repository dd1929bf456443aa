"""Train one network on the patches in a folder, and leave KIND.onnx there, to copy to scanner/models."""

from itertools import pairwise
from pathlib import Path

import click
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.patches import BOX_PX, HEX_PX, network_input
from training.drawing import UNKNOWN

BATCH, HELD_OUT = 128, 8000
EASY_LOSS, LEAST_ATTENTION = 0.01, 0.2
# Patch size, choices, outputs, and each layer's channels and stride.
ARCHITECTURES = {
    "hex": (HEX_PX, 16, columns.HEX_OUTPUTS, [(16, 2), (16, 1), (40, 2), (40, 1), (64, 2), (64, 1), (96, 2)]),
    "box": (BOX_PX, 4, columns.BOX_OUTPUTS, [(16, 2), (32, 2), (32, 1), (48, 2), (48, 1)]),
}


def network(kind: str) -> nn.Sequential:
    size, _, count, layers_wanted = ARCHITECTURES[kind]
    layers = []
    for (before, _), (after, stride) in pairwise([(5, 1), *layers_wanted]):
        kernel = 4 if before == 5 else 3
        layers += [
            nn.Conv2d(before, after, kernel, stride, 1, bias=False),
            nn.BatchNorm2d(after),
            nn.ReLU(True),
        ]
        size //= stride
    return nn.Sequential(
        *layers, nn.Flatten(), nn.Linear(after * size * size, 128), nn.ReLU(), nn.Linear(128, count)
    )


def flipped(patches: Array, answers: Array, across: bool, down: bool) -> tuple[Array, Array]:
    """Mirror images of hexes, with the answers that they then have."""
    pieces, sides = columns.mirrored(across, down)
    renumbered = np.array([*pieces, UNKNOWN])
    answers = np.column_stack([renumbered[answers[:, 0]], answers[:, 1:4], answers[:, 4:][:, sides]])
    return patches[:, :: -1 if down else 1, :: -1 if across else 1], answers


def loss_of(logits: torch.Tensor, answers: Array, choices: int) -> torch.Tensor:
    """One loss for each patch."""
    wanted = torch.from_numpy(answers.astype(np.int64))
    choice = functional.cross_entropy(logits[:, :choices], wanted[:, 0], ignore_index=UNKNOWN, reduction="none")
    flags = wanted[:, 1:].float()
    each = functional.binary_cross_entropy_with_logits(
        logits[:, choices:], flags.clamp(min=0), reduction="none"
    )
    return choice + (each * (flags >= 0)).sum(1)


@click.command(help=__doc__)
@click.argument("kind", type=click.Choice(list(ARCHITECTURES)))
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--steps", default=20_000, show_default=True)
@click.option("--rate", default=4e-3, show_default=True)
@click.option("--resume", is_flag=True, help="Start from the weights that the last run left in the folder.")
def main(kind: str, folder: Path, steps: int, rate: float, resume: bool) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    rng, choices = np.random.default_rng(steps), ARCHITECTURES[kind][1]
    shards = [np.load(path) for path in sorted(folder.glob("*.npz"))]
    patches, answers, pens = (
        np.concatenate([shard[f"{kind}_{part}"] for shard in shards]) for part in ("patches", "answers", "pens")
    )
    model, weights = network(kind).to(memory_format=torch.channels_last), folder / f"{kind}.pt"
    if resume:
        model.load_state_dict(torch.load(weights))

    def run(images: Array, rows: Array) -> torch.Tensor:
        batch = torch.from_numpy(network_input(images, pens[rows]))
        return model(batch.contiguous(memory_format=torch.channels_last))

    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.08)
    attention = np.ones(len(patches), np.float32)
    for step in range(1, steps + 1):
        offered = rng.integers(HELD_OUT, len(patches), 8 * BATCH)
        rows = offered[rng.random(len(offered)) < attention[offered]][:BATCH]
        images, wanted = patches[rows], answers[rows]
        if kind == "hex":
            images, wanted = flipped(images, wanted, *(rng.random(2) < 0.5))
        optimiser.zero_grad()
        losses = loss_of(run(images, rows), wanted, choices)
        # Easy patches come up less often and weigh more, which saves time and keeps the chances honest.
        weight = torch.from_numpy(1 / attention[rows])
        ((losses * weight).sum() / weight.sum()).backward()
        attention[rows] = (losses.detach().numpy() / EASY_LOSS).clip(LEAST_ATTENTION, 1)
        optimiser.step()
        schedule.step()
        if step % 1000 == 0 or step == steps:
            model.eval()
            with torch.no_grad():
                logits = torch.cat([run(patches[rows], rows) for rows in np.arange(HELD_OUT).reshape(-1, 250)])
            held = answers[:HELD_OUT]
            wrong = (logits[:, :choices].argmax(1).numpy() != held[:, 0])[held[:, 0] >= 0].mean()
            click.echo(
                f"step {step}: held-out loss {loss_of(logits, held, choices).mean():.4f}, {wrong:.2%} wrong"
            )
            torch.save(model.state_dict(), weights)
            _export(model, kind, folder)
            model.train()


def _export(model: nn.Sequential, kind: str, folder: Path) -> None:
    size = ARCHITECTURES[kind][0]
    example, axes = torch.zeros(1, 5, size, size), {"patches": {0: "n"}}
    torch.onnx.export(
        model, example, folder / f"{kind}.onnx", input_names=["patches"], dynamic_axes=axes, dynamo=False
    )


if __name__ == "__main__":
    main()
