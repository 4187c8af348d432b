"""The small convolutional networks. Plain 3×3 convolutions run at nearly the processor's peak in 8 bits.

`layers` holds (channels, stride). `units` is the usual size of each output, so that the last layer has
numbers near 1 to learn.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from math import prod

import torch
from torch import Tensor, nn

Layers = Sequence[tuple[int, int]]
# Without these instructions bfloat16 is emulated, and far slower than float32.
FAST_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


def convolutions(channels: int, layers: Layers) -> nn.Sequential:
    made = nn.Sequential()
    for wider, stride in layers:
        kernel = 6 if stride == 4 else 3
        made += nn.Sequential(
            nn.Conv2d(channels, wider, kernel, stride, 1, bias=False), nn.BatchNorm2d(wider), nn.ReLU()
        )
        channels = wider
    return made


def fast_while_training(network: nn.Module) -> AbstractContextManager[object]:
    return torch.autocast("cpu", torch.bfloat16, enabled=network.training and FAST_BFLOAT16)


class Features(nn.Module):
    """From a grey picture to a row of features."""

    def __init__(self, shape_px: tuple[int, int], layers: Layers, features: int) -> None:
        super().__init__()
        cells = prod(shape_px) // prod(stride for _, stride in layers) ** 2
        dense = nn.Linear(layers[-1][0] * cells, features, bias=False)
        self.body = convolutions(1, layers) + nn.Sequential(nn.Flatten(), dense, nn.BatchNorm1d(features))

    def forward(self, pictures: Tensor) -> Tensor:
        # Each picture is scaled to mean 0 and variance 1, so exposure does not matter.
        levels = nn.functional.instance_norm(pictures[:, None].float(), eps=1.0)
        with fast_while_training(self):
            return self.body(levels).float().relu()


class Outputs(nn.Linear):
    units: Tensor

    def __init__(self, features: int, units: Tensor) -> None:
        super().__init__(features, len(units))
        nn.init.normal_(self.weight, std=0.01)
        self.register_buffer("units", units)

    def forward(self, features: Tensor) -> Tensor:
        return super().forward(features) * self.units
