"""The transformer's parts. torch's layers cannot add positions to keys and queries alone, as DETR does."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazeling.gazedetr.design import Design

TEMPERATURE = 10_000


def sines(fractions: Tensor, width: int) -> Tensor:
    """DETR's code for positions: each value on the last axis becomes an equal part of `width` numbers."""
    waves = width // fractions.shape[-1] // 2
    angles = (
        2
        * math.pi
        * fractions[..., None]
        / TEMPERATURE ** (torch.arange(waves, device=fractions.device) / waves)
    )
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-3)


def perceptron(width: int, outputs: int, layers: int = 3) -> nn.Sequential:
    hidden = [part for _ in range(layers - 1) for part in (nn.Linear(width, width), nn.ReLU())]
    return nn.Sequential(*hidden, nn.Linear(width, outputs))


class Attend(nn.Module):
    """Attention over queries and keys that come in parts. The parts' dot products add up, head by head."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self._heads, self._dropout = design.attention_heads, design.dropout
        self.out, self.norm = nn.Linear(design.width, design.width), nn.LayerNorm(design.width)

    def forward(
        self, state: Tensor, queries: list[Tensor], keys: list[Tensor], values: Tensor, real: Tensor | None
    ) -> Tensor:
        """`real` marks the keys that are not padding."""
        attended = functional.scaled_dot_product_attention(
            self._split(queries),
            self._split(keys),
            self._split([values]),
            None if real is None else real[:, None, None],
            self._dropout * self.training,
        )
        change = self.out(attended.transpose(1, 2).flatten(2))
        return self.norm(state + functional.dropout(change, self._dropout, self.training))

    def weights(self, queries: list[Tensor], keys: list[Tensor]) -> Tensor:
        """For pictures: shape (batch, queries, keys), averaged over the heads."""
        query, key = self._split(queries), self._split(keys)
        return (query @ key.mT / math.sqrt(query.shape[-1])).softmax(-1).mean(1)

    def _split(self, parts: list[Tensor]) -> Tensor:
        split = [torch.unflatten(part, -1, (self._heads, -1)) for part in parts]
        return (torch.cat(split, dim=-1) if len(split) > 1 else split[0]).transpose(1, 2)


class Attention(nn.Module):
    """DETR's, in which positions are added before projecting."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(design.width, design.width) for _ in range(3))
        self.attend = Attend(design)

    def forward(
        self, state: Tensor, places: Tensor, memory: Tensor, memory_places: Tensor, real: Tensor | None
    ) -> Tensor:
        queries, keys = self.query(state + places), self.key(memory + memory_places)
        return self.attend(state, [queries], [keys], self.value(memory), real)


class FeedForward(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.up, self.down = (
            nn.Linear(design.width, design.feedforward),
            nn.Linear(design.feedforward, design.width),
        )
        self.drop, self.norm = nn.Dropout(design.dropout), nn.LayerNorm(design.width)

    def forward(self, state: Tensor) -> Tensor:
        return self.norm(state + self.drop(self.down(self.drop(self.up(state).relu()))))


class Encoder(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.own = nn.ModuleList(Attention(design) for _ in range(design.encoder_layers))
        self.feed = nn.ModuleList(FeedForward(design) for _ in range(design.encoder_layers))

    def forward(self, state: Tensor, places: Tensor, real: Tensor | None) -> Tensor:
        for own, feed in zip(self.own, self.feed, strict=True):
            state = feed(own(state, places, state, places, real))
        return state


class HeadLayer(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.own, self.cross, self.feed = Attention(design), Attention(design), FeedForward(design)

    def forward(
        self, state: Tensor, queries: Tensor, memory: Tensor, places: Tensor, real: Tensor | None
    ) -> Tensor:
        state = self.own(state, queries, state, queries, None)
        return self.feed(self.cross(state, queries, memory, places, real))


class GazeLayer(nn.Module):
    """Section 3.4. In the names, e is the previous embedding, p a position, c the self-attention's output."""

    def __init__(self, design: Design, first: bool) -> None:
        super().__init__()
        self._first, self._parts, width = first, 1 + design.scene_encoder, design.width
        self.own_query_e, self.own_query_p, self.own_key_e, self.own_key_p, self.own_value = (
            nn.Linear(width, width) for _ in range(5)
        )
        self.query_c, self.query_last, self.key_p = (nn.Linear(width, width) for _ in range(3))
        self.key_memory = nn.Linear(self._parts * width, self._parts * width)
        self.value = nn.Linear(self._parts * width, width)
        self.own, self.cross, self.feed = Attend(design), Attend(design), FeedForward(design)

    def forward(
        self, state: Tensor, queries: Tensor, memory: Tensor, places: Tensor, real: Tensor | None
    ) -> Tensor:
        own_queries = self.own_query_e(state) + self.own_query_p(queries)  # equation 1
        own_keys = self.own_key_e(state) + self.own_key_p(queries)
        content = self.own(state, [own_queries], [own_keys], self.own_value(state), None)
        if self._first:
            content = content + queries
        keys = [*self.key_memory(memory).chunk(self._parts, dim=-1), self.key_p(places)]  # equation 2
        # Equation 3; without the scene encoder, section 4.4 has the spatial query in the last place.
        last = self.query_last(state if self._parts == 2 else queries)
        asked = [self.query_c(content)] * self._parts + [last]
        return self.feed(self.cross(content, asked, keys, self.value(memory), real))
