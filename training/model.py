"""A small convolutional network."""

import torch
from torch import nn

from steamrollers.scanner.read.patches import PLANE_NAMES
from training.recipe import Recipe

HIDDEN_UNITS = 128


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
    hidden = (
        nn.Linear(channels * size * size, HIDDEN_UNITS, bias=False),
        nn.BatchNorm1d(HIDDEN_UNITS),
        nn.ReLU(),
    )
    outputs = nn.Linear(HIDDEN_UNITS, len(recipe.choices) + len(recipe.flags))
    return nn.Sequential(*layers, nn.Flatten(), *hidden, outputs).to(memory_format=torch.channels_last)


def _convolution(before: int, after: int, kernel: int, stride: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(before, after, kernel, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU(True)
    )
