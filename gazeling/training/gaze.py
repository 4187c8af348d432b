"""Trains the gaze network."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gazeling.datasets.faces import FaceSet
from gazeling.gaze.estimate import (
    HINTS,
    OUT_GAZE_DEG,
    OUT_LOG_SD_DEG,
    OUT_OPENNESS,
    OUT_SHUT,
    OUTPUTS,
    GazeEstimator,
    gaze_columns,
)
from gazeling.media.frame import Frame
from gazeling.paper.network import columbia_classes
from gazeling.training.checkpoint import Run
from gazeling.training.convnet import Features, Outputs
from gazeling.training.export import export
from gazeling.training.eye_samples import (
    GAZE_DEG,
    GAZE_WEIGHT,
    OPENNESS,
    SHUT,
    VIEW,
    Eyes,
    EyeSamples,
    read_eyes,
)
from gazeling.training.loop import fit, masked_mean

LAYERS = [(32, 4), (48, 1), (64, 2), (64, 1), (96, 2), (96, 1)]
EYE_WIDTH_PX = 96  # from each end of the picture, which leaves out the bridge of the nose
FEATURES, HIDDEN = 128, 160
SD_PER_MEAN_ERROR = float(np.sqrt(np.pi / 2))  # of a Gaussian


class GazeNet(nn.Module):
    """Both eyes go through the same layers, one of them mirrored.

    So each eye teaches what the other does, and a mirrored face gives exactly the mirrored answer.
    """

    def __init__(self) -> None:
        super().__init__()
        self.eye = Features((VIEW.height_px, EYE_WIDTH_PX), LAYERS, FEATURES)
        self.both = nn.Linear(2 * FEATURES + HINTS, HIDDEN)
        units = torch.ones(OUTPUTS)
        units[OUT_GAZE_DEG], units[OUT_SHUT], units[OUT_OPENNESS] = 15, 3, 4
        self.outputs = Outputs(HIDDEN, units)

    def forward(self, pictures: Tensor, hints: Tensor) -> Tensor:
        eyes = self.eye(torch.cat([pictures[..., :EYE_WIDTH_PX], pictures[..., -EYE_WIDTH_PX:].flip(2)]))
        left, right = eyes.unflatten(0, (2, -1))
        seen = self.outputs(self.both(torch.cat([left, right, hints], dim=1)).relu())
        mirrored = self.outputs(self.both(torch.cat([right, left, _mirrored(hints)], dim=1)).relu())
        return (seen + _mirrored(mirrored)) / 2


def _mirrored(rows: Tensor) -> Tensor:
    """In both the hints and the outputs, the first column is the one that tells left from right."""
    return rows * torch.tensor([-1.0] + [1.0] * (rows.shape[1] - 1))


def loss(out: Tensor, target: Tensor) -> Tensor:
    known, target = ~target.isnan(), target.nan_to_num()
    error_deg = (out[:, OUT_GAZE_DEG] - target[:, GAZE_DEG]).abs()
    # Laplace likelihood, which forgives the odd wrong label. Its pull on the angles is tempered by
    # the root of the spread, or the hardest pictures would hardly be learnt from.
    spread_deg = out[:, OUT_LOG_SD_DEG].clamp(-1, 4).exp() / SD_PER_MEAN_ERROR
    likelihood = (error_deg / spread_deg + spread_deg.log()) * (spread_deg.detach() / 4).sqrt()
    shut = functional.binary_cross_entropy_with_logits(out[:, OUT_SHUT], target[:, SHUT], reduction="none")
    return (
        masked_mean(likelihood.sum(dim=1), target[:, GAZE_WEIGHT])
        + 2 * masked_mean(shut, known[:, SHUT])
        + 0.3 * masked_mean((out[:, OUT_OPENNESS] - target[:, OPENNESS]).abs(), known[:, OPENNESS])
    )


def train(sets: Sequence[FaceSet], run: Run, force: bool) -> dict[str, dict[str, float]]:
    """Write the model, and return its figures on the held-out faces of each set."""
    draw = EyeSamples(sets).draw
    export(fit(GazeNet, draw, loss, run), "gaze", draw, run, force)
    model = GazeEstimator(run.out)
    return {faces.name: figures(model, eyes) for faces in sets if (eyes := read_eyes(faces, held_out=True))}


def figures(model: GazeEstimator, held_out: Sequence[Eyes]) -> dict[str, float]:
    poses, targets = np.array([e.pose for e in held_out]), np.array([e.target for e in held_out])
    outputs = [
        model([Frame.of_picture(eyes.picture)], eyes.pose[None], eyes.hint_deg[None]) for eyes in held_out
    ]
    said = gaze_columns(np.concatenate(outputs), poses)
    found: dict[str, float] = {"faces": len(held_out)}
    if (judged := targets[:, GAZE_WEIGHT] > 0).any():
        error_deg = (np.column_stack([said["gaze_x_deg"], said["gaze_y_deg"]]) - targets[:, GAZE_DEG])[judged]
        sd_deg = np.column_stack([said["gaze_x_sd_deg"], said["gaze_y_sd_deg"]])[judged]
        found["mean_error_deg"] = np.linalg.norm(error_deg, axis=1).mean()
        found["mean_x_error_deg"], found["mean_y_error_deg"] = np.abs(error_deg).mean(axis=0)
        said_deg = error_deg + targets[judged, GAZE_DEG]
        found["nine_way_accuracy"] = np.mean(
            columbia_classes(said_deg) == columbia_classes(targets[judged, GAZE_DEG])
        )
        found["within_one_sd"] = float(np.mean(np.abs(error_deg) < sd_deg))
    if (judged := ~np.isnan(targets[:, SHUT])).any():
        found["shut_or_open_right"] = np.mean(
            (said["shut_probability"] > 0.5)[judged] == targets[judged, SHUT]
        )
    return found
