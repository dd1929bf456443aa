"""Muon, and the learning rate's schedule."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import nn

from training.hardware import in_low_precision

WEIGHT_DECAY, MOMENTUM, WARM_UP_SHARE = 0.1, 0.95, 0.02
ADAMW_STEP_SIZE = 0.2  # root mean square; Muon's steps are scaled to it, so that one rate serves both
# Keller Jordan's Newton-Schulz iteration: the coefficients of x, x^3 and x^5, and how often it is applied.
LINEAR, CUBIC, QUINTIC, ROUNDS = 3.4445, -4.7750, 2.0315, 5


def scheduled(rate: float, progress: float) -> float:
    return rate * min(progress / WARM_UP_SHARE, 1 - progress)


class Muon:
    """Muon for the inner layers' weights, and AdamW for the rest.

    PyTorch's own Muon always multiplies in bfloat16, which is twenty times slower on a processor that lacks it.
    """

    def __init__(self, model: nn.Module, inner: Iterable[torch.Tensor]) -> None:
        self._inner = [weights for weights in inner if weights.ndim > 1]
        self._momenta = [torch.zeros_like(_as_matrix(weights)) for weights in self._inner]
        others = [p for p in model.parameters() if all(p is not own for own in self._inner)]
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
    with in_low_precision():
        for _ in range(ROUNDS):
            gram = matrix @ matrix.T
            matrix = torch.addmm(matrix, CUBIC * gram + QUINTIC * gram @ gram, matrix, beta=LINEAR)
    return matrix
