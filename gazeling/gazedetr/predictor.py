"""Runs a GazeDETR on pictures, on the processor or with CUDA."""

import hashlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval
from torchvision.ops import box_convert, nms

from gazeling.arrays import Floats, Picture
from gazeling.errors import GazelingError
from gazeling.gazedetr import weights
from gazeling.gazedetr.design import HEATMAP_PX
from gazeling.gazedetr.model import Outputs

LONG_SIDES_PER_SHORT = 1333 / 800
LIKELY_HEAD = 0.3  # the focal loss keeps scores low
SAME_HEAD = 0.4  # intersection over union; a briefly trained model still finds some heads twice


class Gazes(NamedTuple):
    """A row for each head in a picture, likeliest first. Positions are fractions of the picture."""

    scores: Floats
    boxes: Floats  # left, top, right and bottom
    inside: Floats  # the probability that the target is in the picture
    points: Floats
    heatmaps: Floats | None
    queries: Floats

    def likely(self) -> "Gazes":
        return Gazes._make(None if part is None else part[self.scores >= LIKELY_HEAD] for part in self)


def device_of(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        cause = (
            "no NVIDIA card with a driver was found"
            if torch.version.cuda
            else "this torch is built without it"
        )
        raise GazelingError(f"CUDA cannot be used: {cause}; give --device cpu")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def fitted_size(size_px: Sequence[float], short_side_px: int, step_px: int) -> tuple[int, int]:
    scale = short_side_px * min(1 / min(size_px), LONG_SIDES_PER_SHORT / max(size_px))
    width, height = (max(round(side * scale / step_px), 1) * step_px for side in size_px)
    return width, height


def resized(picture: Picture, size_px: tuple[int, int]) -> Picture:
    shrinks = size_px[0] < picture.shape[1] / 1.5
    return cv2.resize(picture, size_px, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


class Predictor:
    def __init__(self, path: Path | None = None, device: str = "auto", tuned: bool = True) -> None:
        """With CUDA, `tuned` means bf16. The processor always works in full precision."""
        path = path or weights.SHIPPED
        self.device, self.model = device_of(device), weights.load(path)
        self._bf16 = tuned and self.device.type == "cuda" and torch.cuda.is_bf16_supported(False)
        if tuned:
            _fold_norms(self.model.backbone)
            self.model.to(memory_format=torch.channels_last)
        self.model.to(self.device)
        with path.open("rb") as file:
            self.description = f"{path.name} sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"

    def size_for(self, size_px: Sequence[float]) -> tuple[int, int]:
        return fitted_size(size_px, self.model.design.short_side_px, self.model.design.cell_px)

    def outputs(self, pictures: Sequence[Picture]) -> Outputs:
        """For RGB pictures of one shape."""
        size_px = self.size_for(pictures[0].shape[1::-1])
        batch = torch.from_numpy(np.array([resized(picture, size_px) for picture in pictures]))
        with torch.inference_mode(), torch.autocast(self.device.type, torch.bfloat16, self._bf16):
            last = self.model(batch.to(self.device))[0][-1]
        return Outputs._make(None if part is None else part.cpu() for part in last)

    def __call__(self, pictures: Sequence[Picture]) -> list[Gazes]:
        out, found = self.outputs(pictures), []
        for row, scores in enumerate(out.head_odds.sigmoid()):
            boxes = box_convert(out.boxes[row], "cxcywh", "xyxy").clamp(0, 1)
            kept = nms(boxes, scores, SAME_HEAD)
            maps = None if out.heatmaps is None else out.heatmaps[row].view(-1, HEATMAP_PX, HEATMAP_PX)
            parts = (
                scores,
                boxes,
                out.inside_odds[row].sigmoid(),
                out.points[row],
                maps,
                torch.arange(len(scores)),
            )
            found.append(Gazes._make(None if part is None else part[kept].numpy() for part in parts))
        return found


def _fold_norms(module: nn.Module) -> None:
    """In a ResNet each norm follows its convolution, into which it can be folded."""
    for parent in list(module.modules()):
        for (name, conv), (norm_name, norm) in pairwise(list(parent.named_children())):
            if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                setattr(parent, name, fuse_conv_bn_eval(conv, norm))
                setattr(parent, norm_name, nn.Identity())
