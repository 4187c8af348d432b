"""The landmark network: given roughly where a face is, says exactly where, or that none is there."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gazeling.arrays import Floats
from gazeling.faces.geometry import POINTS, ROLL, SPAN, View, poses_from, unroll
from gazeling.media.frame import Frame
from gazeling.network import Network

FACE_VIEW = View(width_px=128, height_px=128, span_px=58, eye_line_px=46)

# The network's outputs, relative to the pose at which its picture was cut.
OUT_POINTS = slice(0, 2 * len(POINTS))  # in eye spans
OUT_LOG_SPAN = OUT_POINTS.stop
OUT_HEAD_DEG = slice(OUT_LOG_SPAN + 1, OUT_LOG_SPAN + 3)
OUT_PRESENT = OUT_HEAD_DEG.stop  # log odds of a face whose eyes are not both covered
OUTPUTS = OUT_PRESENT + 1

# A fit is a row of numbers in the frame's terms.
POSE = slice(0, 4)
HEAD_DEG = slice(4, 6)
PRESENT = 6
POINTS_PX = slice(7, 7 + 2 * len(POINTS))
FIT_WIDTH = POINTS_PX.stop


def points_of(fits: Floats) -> Floats:
    return fits[:, POINTS_PX].reshape(len(fits), len(POINTS), 2)


class Landmarks:
    def __init__(self, model: Path | None = None) -> None:
        self._network = Network("landmarks", 1, OUTPUTS, model)
        self.description = self._network.description

    def fit(self, frames: Sequence[Frame], near: Floats) -> Floats:
        """A fit for each frame, all looked for at the one pose `near`."""
        transform = FACE_VIEW.transforms(near)
        size = FACE_VIEW.width_px, FACE_VIEW.height_px
        out = self._network([frame.cut(transform, size) for frame in frames])
        to_pixels = transform[:2, :2].T * FACE_VIEW.span_px
        points = out[:, OUT_POINTS].reshape(len(frames), -1, 2) @ to_pixels + near[:SPAN]
        fits = np.empty((len(frames), FIT_WIDTH))
        fits[:, POSE] = poses_from(points, near[SPAN] * np.exp(out[:, OUT_LOG_SPAN]))
        fits[:, HEAD_DEG] = unroll(out[:, OUT_HEAD_DEG], near[ROLL])
        fits[:, PRESENT] = out[:, OUT_PRESENT]
        fits[:, POINTS_PX] = points.reshape(len(frames), -1)
        return fits
