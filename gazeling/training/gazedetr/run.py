"""GazeDETR's training loop, in one process or in those that torchrun starts."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from torch import distributed, nn
from torch.utils.data import DataLoader
from tqdm import tqdm

from gazeling.datasets.following import Still
from gazeling.errors import SettingsError
from gazeling.gazedetr import weights
from gazeling.gazedetr.model import STEM, GazeDetr
from gazeling.gazedetr.predictor import device_of
from gazeling.training import checkpoint
from gazeling.training.checkpoint import Run
from gazeling.training.gazedetr.batches import Batch, Batches, Targets
from gazeling.training.gazedetr.losses import losses
from gazeling.training.gazedetr.recipes import Recipe

WEIGHT_DECAY, LARGEST_GRADIENT = 1e-4, 0.1
RECENT_STEPS = 100  # whose losses are reported


def train(
    model: GazeDetr,
    stills: Sequence[Still],
    recipe: Recipe,
    out: Path,
    *,
    pretrained: bool,
    steps: int | None = None,
    seed: int = 0,
    device: str = "auto",
    bf16: bool = False,
    loaders: int = 0,
    force: bool = False,
) -> dict[str, float] | None:
    """The mean of each loss at the end; None in every process but the first."""
    with _processes(device_of(device)) as (rank, processes, place):
        if recipe.batch % processes:
            raise SettingsError(f"a batch of {recipe.batch} cannot be shared among {processes} processes")
        run = Run(out, steps or recipe.epochs * math.ceil(len(stills) / recipe.batch), seed)
        optimiser = _prepare(model.to(place), recipe, pretrained)
        first = checkpoint.resume(model, optimiser, run)
        shared = nn.parallel.DistributedDataParallel(model) if processes > 1 else model
        batches = Batches(stills, model.design, recipe.batch // processes, seed, recipe.augment)
        numbers = range(first * processes + rank, run.steps * processes, processes)
        loader = DataLoader(
            batches, None, sampler=numbers, num_workers=loaders, pin_memory=place.type == "cuda"
        )
        recent: dict[str, list[float]] = defaultdict(list)
        means: dict[str, float] = {}
        with tqdm(
            loader, initial=first, total=run.steps, unit="step", mininterval=5, disable=rank > 0
        ) as bar:
            for step, batch in enumerate(bar, first):
                torch.manual_seed(np.random.default_rng([seed, step, rank]).integers(2**62))  # for dropout
                for group, share in zip(optimiser.param_groups, (1, recipe.backbone_share), strict=True):
                    group["lr"] = recipe.rate * share * recipe.rate_share(step, run.steps)
                for name, value in _step(shared, model, optimiser, batch, place, bf16, recipe).items():
                    recent[name] = [*recent[name][1 - RECENT_STEPS :], value]
                means = {name: float(np.mean(values)) for name, values in recent.items()}
                bar.set_postfix(means, refresh=False)
                if (step + 1) % checkpoint.STEPS_PER_CHECKPOINT == 0 and not rank:
                    checkpoint.save(model, optimiser, run, step + 1)
        if rank:
            return None
        weights.save(model, out, force)
        run.checkpoint.unlink(missing_ok=True)
        return means


@contextmanager
def _processes(device: torch.device) -> Iterator[tuple[int, int, torch.device]]:
    """This process's number, how many there are, and its device."""
    if not distributed.is_available() or not distributed.is_torchelastic_launched():
        yield 0, 1, device
        return
    if device.type == "cuda":
        torch.cuda.set_device(device := torch.device("cuda", int(os.environ["LOCAL_RANK"])))
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield distributed.get_rank(), distributed.get_world_size(), device
    finally:
        distributed.destroy_process_group()


def _prepare(model: GazeDetr, recipe: Recipe, pretrained: bool) -> torch.optim.Optimizer:
    """As in DETR, a pretrained backbone keeps its first stage and its norms."""
    model.train().to(memory_format=torch.channels_last)
    for name, part in model.backbone.named_modules() if pretrained else ():
        if name.split(".")[0] in (*STEM, "layer1") or (isinstance(part, nn.BatchNorm2d) and not recipe.brief):
            part.eval().requires_grad_(False)
    groups: list[list[nn.Parameter]] = [[], []]
    for name, values in model.named_parameters():
        groups[name.startswith("backbone.")] += [values] * values.requires_grad
    return torch.optim.AdamW([{"params": group} for group in groups], weight_decay=WEIGHT_DECAY, fused=True)


def _step(
    shared: nn.Module,
    model: GazeDetr,
    optimiser: torch.optim.Optimizer,
    batch: Batch,
    place: torch.device,
    bf16: bool,
    recipe: Recipe,
) -> dict[str, float]:
    with torch.autocast(place.type, torch.bfloat16, bf16):
        layers, cells = shared(batch.pictures.to(place), batch.sizes_px.to(place))
    targets = [Targets._make(part.to(place) for part in own) for own in batch.targets]
    parts = losses(layers, cells, targets, model.design)
    optimiser.zero_grad()
    weighted = [value * (recipe.gaze_emphasis if name == "gaze" else 1) for name, value in parts.items()]
    torch.autograd.backward(torch.stack(weighted).sum())
    nn.utils.clip_grad_norm_(model.parameters(), LARGEST_GRADIENT)
    optimiser.step()
    return {name: value.item() for name, value in parts.items()}
