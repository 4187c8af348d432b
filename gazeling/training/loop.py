"""The training loop: seeded, and resumable from its checkpoint."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import Tensor
from tqdm import tqdm

from gazeling.errors import DataError
from gazeling.output.files import write_together
from gazeling.training.convnet import ConvNet

BATCH = 128
PEAK_RATE = 3e-3
WARM_UP_STEPS = 200
STEPS_PER_CHECKPOINT = 500

Draw = Callable[[np.random.Generator], tuple[NDArray[Any], ...]]  # one sample's inputs, then its targets
Loss = Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Run:
    out: Path
    steps: int
    seed: int

    @property
    def checkpoint(self) -> Path:
        return self.out.with_suffix(".checkpoint")


def draw_batch(draw: Draw, rng: np.random.Generator, size: int) -> list[Tensor]:
    pictures, *others = map(np.stack, zip(*(draw(rng) for _ in range(size)), strict=True))
    return [torch.from_numpy(pictures), *(torch.from_numpy(values).float() for values in others)]


def fit(build: Callable[[], ConvNet], draw: Draw, loss: Loss, run: Run) -> ConvNet:
    torch.manual_seed(run.seed)
    network = build()
    network.body.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    first = _resume(network, optimiser, run) if run.checkpoint.exists() else 0
    recent = []
    with tqdm(range(first, run.steps), initial=first, total=run.steps, unit="step", mininterval=5) as steps:
        for step in steps:
            # A generator per step makes a resumed run draw what an unbroken one would.
            *inputs, targets = draw_batch(draw, np.random.default_rng([run.seed, step]), BATCH)
            rate = PEAK_RATE * min((step + 1) / WARM_UP_STEPS, 1 - step / run.steps)
            optimiser.param_groups[0]["lr"] = rate
            optimiser.zero_grad()
            cost = loss(network(*inputs), targets)
            torch.autograd.backward(cost)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
            optimiser.step()
            recent.append(cost.item())
            if (step + 1) % STEPS_PER_CHECKPOINT == 0:
                steps.set_postfix(loss=np.mean(recent))
                recent.clear()
                _save(network, optimiser, run, step + 1)
    return network.eval()


def masked_mean(values: Tensor, weights: Tensor) -> Tensor:
    """Mean over the batch; a weight of 0 marks a target that is not known."""
    return (values * weights).mean()


def _save(network: ConvNet, optimiser: torch.optim.Optimizer, run: Run, step: int) -> None:
    tensors = {"run": torch.tensor([run.seed, run.steps, step]), **network.state_dict()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser/{index}/{name}": value for name, value in state.items()}
    packed = safetensors.torch.save({name: value.contiguous() for name, value in tensors.items()})
    write_together({run.checkpoint: lambda file: file.write(packed)}, force=True)


def _resume(network: ConvNet, optimiser: torch.optim.Optimizer, run: Run) -> int:
    try:
        tensors = safetensors.torch.load(run.checkpoint.read_bytes())
        seed, steps, step = tensors.pop("run").tolist()
        network.load_state_dict({name: value for name, value in tensors.items() if "/" not in name})
    except (safetensors.SafetensorError, KeyError, RuntimeError) as error:
        raise DataError(f"{run.checkpoint} is not a checkpoint of this network; move it away") from error
    if (seed, steps) != (run.seed, run.steps):
        raise DataError(f"{run.checkpoint} is from a run with --seed {seed} --steps {steps}; move it away")
    for index, weights in enumerate(network.parameters()):
        # The fused optimiser needs its moments laid out in memory as the weights are.
        optimiser.state[weights] = {"step": tensors[f"optimiser/{index}/step"]} | {
            name: torch.empty_like(weights).copy_(tensors[f"optimiser/{index}/{name}"])
            for name in ("exp_avg", "exp_avg_sq")
        }
    return int(step)
