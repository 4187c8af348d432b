"""Trains the head network, which finds faces from the front to full profile."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazeling.datasets.scenes import read_scenes
from gazeling.evaluation.heads import figures
from gazeling.faces.heads import OUT_EYES, OUT_HEAD_DEG, OUT_LOG_SIZE, OUT_MIDDLE, OUT_SCORE, OUTPUTS, Heads
from gazeling.training.checkpoint import Run
from gazeling.training.convnet import Outputs, convolutions, fast_while_training
from gazeling.training.export import export
from gazeling.training.head_samples import FIT_WEIGHT, SCORE_WEIGHT, HeadSamples
from gazeling.training.loop import fit

WIDTH = 64
RARITY = -4.0  # log odds of a face in a cell, to start from


class HeadNet(nn.Module):
    """A cell for every 8 pixels. Two coarser stages give it the surroundings."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.ModuleDict(
            {
                "fine": convolutions(3, [(32, 4), (32, 1), (WIDTH, 2), (WIDTH, 1)]),
                "middle": convolutions(WIDTH, [(96, 2), (96, 1)]),
                "coarse": convolutions(96, [(128, 2), (128, 1), (96, 1)]),
                "middle_again": convolutions(96, [(96, 1), (WIDTH, 1)]),
                "fine_again": convolutions(WIDTH, [(WIDTH, 1)]),
            }
        )
        units = torch.full((OUTPUTS,), 0.5)
        units[OUT_SCORE], units[OUT_HEAD_DEG] = 3, 25
        self.outputs = Outputs(WIDTH, units)
        self.outputs.bias.data[OUT_SCORE] = RARITY / units[OUT_SCORE]

    def forward(self, pictures: Tensor) -> Tensor:
        if not self.training:
            return self._cells(pictures)
        # A face is followed in a small crop, where every cell is near an edge. So some are seen in quarters.
        count = len(pictures) // 3
        half = pictures.shape[1] // 2
        quarters = pictures[:count].reshape(count, 2, half, 2, half, 3).transpose(2, 3).flatten(0, 2)
        cells = self._cells(quarters)
        joined = cells.reshape(count, 2, 2, *cells.shape[1:]).transpose(2, 3)
        return torch.cat([joined.flatten(3, 4).flatten(1, 2), self._cells(pictures[count:])])

    def _cells(self, pictures: Tensor) -> Tensor:
        levels = ((pictures.float() - 128) / 64).permute(0, 3, 1, 2)
        with fast_while_training(self):
            fine = self.body["fine"](levels)
            middle = self.body["middle"](fine)
            middle = self.body["middle_again"](
                middle + functional.interpolate(self.body["coarse"](middle), scale_factor=2)
            )
            fine = self.body["fine_again"](fine + functional.interpolate(middle, scale_factor=2))
        return self.outputs(fine.permute(0, 2, 3, 1).float())


def loss(out: Tensor, target: Tensor) -> Tensor:
    score, wanted = out[..., OUT_SCORE], target[..., OUT_SCORE]
    # Quality focal loss (Li and others 2020): the score learns how plain a face is; easy cells count little.
    missed = (
        functional.binary_cross_entropy_with_logits(score, wanted, reduction="none")
        * (score.sigmoid() - wanted) ** 2
    )
    faces = target[..., FIT_WEIGHT] > 0
    fitted, weights = target[faces], target[faces][:, FIT_WEIGHT]
    error = (out[faces] - fitted[:, :OUTPUTS].nan_to_num()).abs() * ~fitted[:, :OUTPUTS].isnan()
    misfit = (
        2 * error[:, OUT_MIDDLE].sum(dim=1)
        + error[:, OUT_LOG_SIZE].sum(dim=1)
        + error[:, OUT_EYES].sum(dim=1)
        + 0.025 * error[:, OUT_HEAD_DEG].sum(dim=1)
    )
    return (4 * (missed * target[..., SCORE_WEIGHT]).sum() + (misfit * weights).sum()) / len(out)


def train(folders: Sequence[Path], run: Run, force: bool) -> dict[str, dict[str, float]]:
    """Write the model, and return its figures on the held-out pictures of each set."""
    samples = HeadSamples([list(read_scenes(folder, held_out=False)) for folder in folders])
    # Hands and hair are what it takes for faces, so from halfway on it is shown its own mistakes.
    with tempfile.TemporaryDirectory() as scratch:
        early = replace(run, out=Path(scratch, "early.onnx"))
        export(
            fit(HeadNet, samples.draw, loss, run, run.steps // 2),
            "heads",
            samples.draw,
            early,
            False,
            any_size=True,
        )
        samples.find_decoys(Heads(early.out))
    export(fit(HeadNet, samples.draw, loss, run), "heads", samples.draw, run, force, any_size=True)
    return {folder.name: figures(Heads(run.out), read_scenes(folder, held_out=True)) for folder in folders}
