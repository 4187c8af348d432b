"""A run's state on disk, from which it goes on exactly as if it had not stopped."""

from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
import torch
from torch import nn

from gazeling.errors import DataError
from gazeling.output.files import write_together

STEPS_PER_CHECKPOINT = 500


@dataclass(frozen=True)
class Run:
    out: Path
    steps: int
    seed: int
    batch: int = 128
    peak_rate: float = 3e-3

    @property
    def checkpoint(self) -> Path:
        return self.out.with_suffix(".checkpoint")


def save(network: nn.Module, optimiser: torch.optim.Optimizer, run: Run, step: int) -> None:
    tensors = {"run": torch.tensor([run.seed, run.steps, step]), **network.state_dict()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser/{index}/{name}": value for name, value in state.items()}
    packed = safetensors.torch.save({name: value.cpu().contiguous() for name, value in tensors.items()})
    write_together({run.checkpoint: lambda file: file.write(packed)}, force=True)


def resume(network: nn.Module, optimiser: torch.optim.Optimizer, run: Run) -> int:
    """The next step: 0 if there is no checkpoint."""
    if not run.checkpoint.exists():
        return 0
    try:
        tensors = safetensors.torch.load(run.checkpoint.read_bytes())
        seed, steps, step = tensors.pop("run").tolist()
        network.load_state_dict({name: value for name, value in tensors.items() if "/" not in name})
        for index, weights in enumerate(w for group in optimiser.param_groups for w in group["params"]):
            # The fused optimiser needs its moments laid out in memory as the weights are.
            optimiser.state[weights] = {"step": tensors[f"optimiser/{index}/step"].to(weights.device)} | {
                name: torch.empty_like(weights).copy_(tensors[f"optimiser/{index}/{name}"])
                for name in ("exp_avg", "exp_avg_sq")
            }
    except (safetensors.SafetensorError, KeyError, RuntimeError) as error:
        raise DataError(f"{run.checkpoint} is not a checkpoint of this network; move it away") from error
    if (seed, steps) != (run.seed, run.steps):
        raise DataError(f"{run.checkpoint} is from a run with --seed {seed} --steps {steps}; move it away")
    return int(step)
