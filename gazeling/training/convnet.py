"""The small convolutional network that both jobs use."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class ConvNet(nn.Module):
    """Plain 3×3 convolutions, which ONNX Runtime runs at nearly the processor's peak in 8 bits.

    `layers` holds (channels, stride). `units` is the usual size of each output, so that the last
    layer has numbers near 1 to learn. `hints` counts further inputs, which join after the convolutions.
    """

    units: Tensor

    def __init__(
        self,
        shape_px: tuple[int, int],
        layers: Sequence[tuple[int, int]],
        hidden: int,
        units: Tensor,
        hints: int = 0,
    ) -> None:
        super().__init__()
        body: list[nn.Module] = []
        channels, cells = 1, shape_px[0] * shape_px[1]
        for wider, stride in layers:
            kernel = 6 if stride == 4 else 3
            body += [
                nn.Conv2d(channels, wider, kernel, stride, 1, bias=False),
                nn.BatchNorm2d(wider),
                nn.ReLU(),
            ]
            channels, cells = wider, cells // stride**2
        body += [nn.Flatten(), nn.Linear(channels * cells, hidden, bias=False), nn.BatchNorm1d(hidden)]
        self.body = nn.Sequential(*body)
        self.head = nn.Linear(hidden, len(units))
        nn.init.normal_(self.head.weight, std=0.01)
        self.hinted = nn.Linear(hints, hidden, bias=False) if hints else None
        self.register_buffer("units", units)

    def forward(self, pictures: Tensor, hints: Tensor | None = None) -> Tensor:
        # Each picture is scaled to mean 0 and variance 1, so exposure does not matter.
        levels = nn.functional.instance_norm(pictures[:, None].float(), eps=1.0)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training and FAST_BFLOAT16):
            features = self.body(levels).float()
        if self.hinted:
            features = features + self.hinted(hints)
        outputs: Tensor = self.head(features.relu()) * self.units
        return outputs


# Without these instructions bfloat16 is emulated, and far slower than float32.
FAST_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
