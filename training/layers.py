"""The layers that the hex, box and number networks are built from."""

import torch
from torch import nn

Size = int | tuple[int, int]


def convolution(before: int, after: int, kernel: Size, stride: int, padding: Size = 1) -> nn.Sequential:
    layer = nn.Conv2d(before, after, kernel, stride, padding, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(after), nn.ReLU(True))


class Residual(nn.Module):  # type: ignore[misc]
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.layer = convolution(channels, channels, kernel=3, stride=1)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return features + self.layer(features)
