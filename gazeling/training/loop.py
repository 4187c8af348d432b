"""The training loop: seeded, and resumable from its checkpoint."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from tqdm import tqdm

from gazeling.training.checkpoint import STEPS_PER_CHECKPOINT, Run, resume, save

WARM_UP_STEPS = 200

Draw = Callable[[np.random.Generator], tuple[NDArray[Any], ...]]  # one sample's inputs, then its targets
Loss = Callable[[Tensor, Tensor], Tensor]


def draw_batch(draw: Draw, rng: np.random.Generator, size: int) -> list[Tensor]:
    pictures, *others = map(np.stack, zip(*(draw(rng) for _ in range(size)), strict=True))
    return [torch.from_numpy(pictures), *(torch.from_numpy(values).float() for values in others)]


def fit(
    build: Callable[[], nn.Module], draw: Draw, loss: Loss, run: Run, until: int | None = None
) -> nn.Module:
    """If it is to stop before the step `until`, the next call goes on from there."""
    torch.manual_seed(run.seed)
    network = build()
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(
        [p for p in network.parameters() if p.requires_grad], weight_decay=0.05, fused=True
    )
    first = resume(network, optimiser, run)
    recent = []
    with tqdm(
        range(first, run.steps if until is None else until),
        initial=first,
        total=run.steps,
        unit="step",
        mininterval=5,
    ) as steps:
        for step in steps:
            # A generator per step makes a resumed run draw what an unbroken one would.
            *inputs, targets = draw_batch(draw, np.random.default_rng([run.seed, step]), run.batch)
            rate = run.peak_rate * min((step + 1) / WARM_UP_STEPS, 1 - step / run.steps)
            optimiser.param_groups[0]["lr"] = rate
            optimiser.zero_grad()
            cost = loss(network(*inputs), targets)
            torch.autograd.backward(cost)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
            optimiser.step()
            recent.append(cost.item())
            if (step + 1) % STEPS_PER_CHECKPOINT == 0 or step + 1 == until:
                steps.set_postfix(loss=np.mean(recent))
                recent.clear()
                save(network, optimiser, run, step + 1)
    return network.eval()


def masked_mean(values: Tensor, weights: Tensor) -> Tensor:
    """Mean over the batch; a weight of 0 marks a target that is not known."""
    return (values * weights).mean()
