"""Queries that start at the likeliest heads, for a model that must learn from little. Not in the paper."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazeling.gazedetr.design import Design
from gazeling.gazedetr.layers import perceptron, sines

USUAL_HEAD_CELLS = 3


class Cells(NamedTuple):
    """What each cell of the picture proposes. Shapes are (batch, cells, ...)."""

    odds: Tensor
    boxes: Tensor
    middles: Tensor


class Starts(NamedTuple):
    """Shapes are (batch, queries, ...)."""

    queries: Tensor
    boxes: Tensor
    looks: Tensor  # the backbone's features at each head, and its place


class Proposals(nn.Module):
    def __init__(self, design: Design, channels: int) -> None:
        super().__init__()
        self._count, self._width = design.queries, design.width
        self.propose = perceptron(design.width, 5, layers=2)
        self.from_cell, self.from_box = (
            nn.Linear(design.width, design.width),
            perceptron(design.width, design.width, 2),
        )
        self.look = nn.Sequential(
            nn.Linear(channels + design.width, design.width), nn.LayerNorm(design.width)
        )

    def forward(
        self, features: Tensor, encoded: Tensor, middles: Tensor, cell: Tensor, rows: int
    ) -> tuple[Starts, Cells]:
        """`cell` is the size of one, in fractions of each picture."""
        odds, offsets, log_sizes = self.propose(encoded).float().split([1, 2, 2], dim=-1)
        sizes = USUAL_HEAD_CELLS * cell * log_sizes.clamp(-4, 4).exp()
        boxes = torch.cat([middles + offsets * cell, sizes], dim=-1)
        grid = odds[..., 0].masked_fill((middles > 1).any(-1), -1e4).unflatten(1, (rows, -1))
        # Peaks come first, so that one large head does not take all the queries.
        ranks = (grid - 100 * (grid < functional.max_pool2d(grid, 3, 1, 1))).flatten(1)
        best = ranks.topk(min(self._count, ranks.shape[1])).indices[..., None]
        chosen = boxes.detach().take_along_dim(best, 1).clamp(1e-3, 1 - 1e-3)
        places = sines(chosen, self._width)
        queries = self.from_cell(encoded.take_along_dim(best, 1)) + self.from_box(places)
        looks = self.look(torch.cat([features.take_along_dim(best, 1), places], dim=-1))
        return Starts(queries, chosen, looks), Cells(odds[..., 0], boxes, middles)
