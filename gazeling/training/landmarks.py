"""Trains the landmark network."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gazeling.datasets.faces import FaceSet
from gazeling.faces.geometry import POINTS, ROLL, SPAN
from gazeling.faces.landmarks import (
    HEAD_DEG,
    OUT_HEAD_DEG,
    OUT_LOG_SPAN,
    OUT_POINTS,
    OUT_PRESENT,
    OUTPUTS,
    POSE,
    PRESENT,
    Landmarks,
    points_of,
)
from gazeling.media.frame import Frame
from gazeling.training.checkpoint import Run
from gazeling.training.convnet import Features, Outputs
from gazeling.training.export import export
from gazeling.training.face_samples import FIT_WEIGHT, PRESENT_WEIGHT, VIEW, FaceSamples, displaced
from gazeling.training.loop import fit, masked_mean

LAYERS = [(32, 4), (48, 2), (64, 1), (64, 1), (96, 2), (96, 1)]
FEATURES = 192
POINT_WEIGHTS = torch.tensor([2.0] * 8 + [0.6] * 8)  # the eyes matter most


def build() -> nn.Module:
    units = torch.full((OUTPUTS,), 0.3)
    units[OUT_HEAD_DEG], units[OUT_PRESENT] = 20, 3
    return nn.Sequential(
        Features((VIEW.height_px, VIEW.width_px), LAYERS, FEATURES), Outputs(FEATURES, units)
    )


def loss(out: Tensor, target: Tensor) -> Tensor:
    error = (out - target[:, :OUTPUTS]).abs()
    fitted = (
        20 * (error[:, OUT_POINTS] * POINT_WEIGHTS).mean(dim=1)
        + 6 * error[:, OUT_LOG_SPAN]
        + 0.05 * error[:, OUT_HEAD_DEG].mean(dim=1)
    )
    present = functional.binary_cross_entropy_with_logits(
        out[:, OUT_PRESENT], target[:, OUT_PRESENT], reduction="none"
    )
    return masked_mean(fitted, target[:, FIT_WEIGHT]) + 4 * masked_mean(present, target[:, PRESENT_WEIGHT])


def train(sets: Sequence[FaceSet], run: Run, force: bool) -> dict[str, dict[str, float]]:
    """Write the model, and return its figures on the held-out faces of each set."""
    draw = FaceSamples(sets).draw
    export(fit(build, draw, loss, run), "landmarks", draw, run, force)
    model = Landmarks(run.out)
    return {faces.name: _figures(model, faces) for faces in sets if faces.held_out().any()}


def _figures(model: Landmarks, faces: FaceSet) -> dict[str, float]:
    rng = np.random.default_rng(0)
    pictures, *labels = zip(*FaceSamples([faces], held_out=True).faces, strict=True)
    poses, points, heads = (np.array(column) for column in labels)
    rows = []
    for picture, pose in zip(pictures, poses, strict=True):
        frame = Frame.of_picture(picture)
        start = displaced(pose, rng.normal(0, 0.1, 2), rng.normal(0, 0.1), -pose[ROLL])
        rows.append(model.fit([frame], model.fit([frame], start)[0, POSE])[0])
    fits = np.array(rows)
    eyes = slice(POINTS.index("nose"))
    error = np.linalg.norm(points_of(fits) - points, axis=2)[:, eyes].mean(axis=1) / poses[:, SPAN]
    return {
        "faces": len(fits),
        "found": np.mean(fits[:, PRESENT] > 0),
        "median_eye_corner_error_spans": np.median(error),
        "eye_corners_within_a_tenth": np.mean(error < 0.1),
        "mean_head_error_deg": np.linalg.norm(fits[:, HEAD_DEG] - heads, axis=1).mean(),
    }
