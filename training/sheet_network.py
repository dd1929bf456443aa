"""Train the sheet network, whose code is the reader's own `context.revised`."""

from collections.abc import Sequence

import click
import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from simulator.strokes import pick
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import POOLS, RELATIONS, ROUNDS, Evidence, revised
from training.dataset import Games
from training.optimiser import Muon, scheduled
from training.patch_networks import losses
from training.recipe import SHIPPED, Plan

STATE, HIDDEN = 48, 64
RATE_GAIN = 2  # so small a network takes larger steps
FEATURE_NOISE = 0.05  # real ink looks a little unlike the simulator's
# Of which piece a struck-out hex holds. Strikes are rarer at a table, so a piece that only may be one is kept.
STRUCK_WEIGHT = 0.3
SWAPPED_SHARE, DROPPED_SHARE = 0.7, 0.1
MAX_GRADIENT, STEPS_PER_REPORT = 1.0, 1000


def train(plan: Plan, games: Sequence[Games], held_out: Sequence[Games], member: int) -> dict[str, Array]:
    torch.manual_seed(member)
    start = _new_weights(games[0].seen)
    if plan.from_shipped:
        shipped = np.load(SHIPPED / "sheet" / "weights.npz")
        start = {name: torch.tensor(stack[member]).float() for name, stack in shipped.items()}
    weights = nn.ParameterDict({name: torch.as_tensor(values) for name, values in start.items()})
    optimiser = Muon(weights, (weights[name] for name in weights if name not in ("hexes", "boxes")))
    rng, steps, recent = np.random.default_rng(member), plan.steps["sheet"], []
    for step in range(1, steps + 1):
        weights.zero_grad()
        (loss := _loss(weights, _recombined(pick(games, rng), rng), FEATURE_NOISE)).backward()
        nn.utils.clip_grad_norm_(weights.parameters(), MAX_GRADIENT)
        optimiser.step(scheduled(RATE_GAIN * plan.learning_rate, step / steps))
        recent.append(loss.item())
        if step % STEPS_PER_REPORT == 0 or step == steps:
            with torch.no_grad():
                unseen = np.mean([_loss(weights, some, 0) for some in held_out])
            click.echo(
                f"sheet {member}, step {step} of {steps}: loss {np.mean(recent):.3f}, held out {unseen:.3f}"
            )
            recent.clear()
    return {name: values.detach().numpy() for name, values in weights.items()}


def _new_weights(seen: Evidence) -> dict[str, torch.Tensor]:
    """It starts by changing nothing."""
    pooled = RELATIONS * POOLS
    shapes = {"in": (seen.features.shape[-1], STATE)}
    for n in range(ROUNDS):
        shapes |= {f"gates {n}": (STATE, pooled), f"values {n}": (STATE, pooled), f"own {n}": (STATE, HIDDEN)}
        shapes |= {f"others {n}": (pooled, HIDDEN), f"back {n}": (HIDDEN, STATE)}
    zeros = {"hexes": (STATE, seen.moves.shape[-2]), "boxes": (STATE, seen.boxes.shape[-1])}
    weights = {name: torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()}
    weights |= {f"bias {n}": torch.zeros(HIDDEN) for n in range(ROUNDS)}
    return weights | {name: torch.zeros(shape) for name, shape in zeros.items()}


def _recombined(games: Games, rng: Generator) -> Games:
    """Some maps get another sheet's boxes, and some places bear on no other. Else it learns sheets by heart."""
    sheets, hexes = np.arange(games.hex_labels.shape[1]), len(games.hex_labels)
    others = np.where(rng.random(len(sheets)) < SWAPPED_SHARE, rng.permutation(sheets), sheets)
    features = np.concatenate([games.seen.features[:hexes], games.seen.features[hexes:, others]])
    seen = games.seen._replace(features=features, boxes=games.seen.boxes[:, others])
    related = games.relations * (rng.random(len(features)) >= DROPPED_SHARE)
    return games._replace(seen=seen, relations=related, box_labels=games.box_labels[:, others])


def _loss(weights: nn.ParameterDict, games: Games, noise: float) -> torch.Tensor:
    """The mean for a sheet."""
    features, *rest, related, hex_labels, box_labels = (
        torch.from_numpy(part).float() for part in (*games.seen, *games[1:])
    )
    features = features + noise * torch.randn(features.shape) * (features != 0)
    hex_labels[..., columns.PIECE] *= torch.where(hex_labels[..., [columns.SCRIBBLED]] == 1, STRUCK_WEIGHT, 1)
    hexes, boxes = revised(weights, Evidence(features, *rest), related)
    return (
        losses(hexes, hex_labels, columns.PIECE).sum(0) + losses(boxes, box_labels, columns.CONTENT).sum(0)
    ).mean()
