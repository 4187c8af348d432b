"""The gaze network."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gazeling.arrays import Floats
from gazeling.errors import ModelError
from gazeling.faces.geometry import ROLL, unroll
from gazeling.gaze.rectify import EYE_VIEW, rectify
from gazeling.media.frame import Frame
from gazeling.network import Network

# The network's outputs, along the axes of the rectified picture.
OUT_GAZE_DEG = slice(0, 2)
OUT_LOG_SD_DEG = slice(2, 4)
OUT_SHUT = 4  # log odds
OUT_OPENNESS = 5  # gap between the lids, in hundredths of the eye span
OUTPUTS = 6
HINTS = 4
HINT_UNIT_DEG = 15


def head_hints(head_deg: Floats) -> Floats:
    """The eyes alone say little of how the head is held, so its angles are given too. NaN means unknown."""
    known = ~np.isnan(head_deg)
    return np.concatenate([np.where(known, head_deg / HINT_UNIT_DEG, 0), known], axis=-1, dtype=np.float32)


class GazeEstimator:
    def __init__(self, model: Path | None = None) -> None:
        self._network = Network("gaze", 2, OUTPUTS, model)
        if self._network.shape != (EYE_VIEW.halved().height_px, EYE_VIEW.halved().width_px):
            raise ModelError(f"{model} was trained on another view of the eyes; train it again")
        self.description = self._network.description

    def __call__(self, frames: Sequence[Frame], poses: Floats, head_deg: Floats) -> Floats:
        """The network's outputs for each frame; `gaze_columns` makes sense of them."""
        return self._network(rectify(frames, poses), head_hints(unroll(head_deg, -poses[:, ROLL])))


def gaze_columns(outputs: Floats, poses: Floats) -> dict[str, Floats]:
    """Named estimates, along the frame's axes."""
    gaze = unroll(outputs[:, OUT_GAZE_DEG], poses[:, ROLL])
    variance = np.exp(2 * outputs[:, OUT_LOG_SD_DEG])
    crossed = np.sin(poses[:, ROLL, None]) ** 2
    sd = np.sqrt((1 - crossed) * variance + crossed * variance[:, ::-1])
    return {
        "gaze_x_deg": gaze[:, 0],
        "gaze_y_deg": gaze[:, 1],
        "gaze_x_sd_deg": sd[:, 0],
        "gaze_y_sd_deg": sd[:, 1],
        "shut_probability": (1 + np.tanh(outputs[:, OUT_SHUT] / 2)) / 2,
        "eye_openness": outputs[:, OUT_OPENNESS].clip(0),
    }
