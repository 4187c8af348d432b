"""The head network: finds faces from the front to full profile, and says which way each is turned."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from gazeling.arrays import Floats, Integers
from gazeling.faces.geometry import FACE_HEIGHT_SPANS, SPAN, X, Y
from gazeling.faces.landmarks import FIT_WIDTH, HEAD_DEG, POINTS_PX, POSE, PRESENT
from gazeling.media.frame import Frame
from gazeling.network import Network

CELL_PX = 8
SIZE_STEP_PX = 32  # a picture's sides must divide by this
USUAL_HEIGHT_PX = 32

# The network's outputs, for each cell. Offsets are in heights of the face.
OUT_SCORE = 0  # log odds
OUT_MIDDLE = slice(1, 3)  # from the cell's
OUT_LOG_SIZE = slice(3, 5)  # width and height, over the usual height
OUT_EYES = slice(5, 7)  # midway between them, from the face's middle
OUT_HEAD_DEG = slice(7, 9)
OUTPUTS = 9

# Where a landmark fit has points, a fit of this network has the face's left, top, width and height.
BOX_PX = slice(POINTS_PX.start, POINTS_PX.start + 4)
# The network knows faces of 12 to 100 pixels, so larger ones are looked for in a copy this much smaller.
PYRAMID_STEP = 4
CANDIDATE_ODDS = -1.4  # low, since each candidate is then looked at closely
SAME_BOX = 0.3  # intersection over union
# A face is looked at closely in a square of this side, at this height, with the eyes here.
CLOSE_SIDE_PX, CLOSE_HEIGHT_PX, CLOSE_EYES_PX = 64, 36, np.array([31.5, 27.5])
# From the score to the landmark network's log odds, on whose scale the tracker takes up and keeps a face.
PRESENT_SCALE, PRESENT_OFFSET = 3.0, 4.4


class Heads:
    def __init__(self, model: Path | None = None) -> None:
        self._network = Network("heads", 1, OUTPUTS, model)
        self.description = self._network.description

    def __call__(self, frame: Frame, pixels: float) -> list[Floats]:
        """Rough poses of the faces in a copy of the frame with at most that many pixels, likeliest first."""
        scale = min(math.sqrt(pixels / math.prod(frame.size_px)), 1)
        width, height = (max(round(side * scale), 1) for side in frame.size_px)
        picture = frame.shrunk((width, height))
        found = []
        while True:
            padding = [(0, -side % SIZE_STEP_PX) for side in picture.shape[:2]]
            padded = cv2.copyMakeBorder(picture, *padding[0], *padding[1], cv2.BORDER_REPLICATE)
            out = self._network.run(padded[None])[0]
            rows, columns = np.nonzero(out[..., OUT_SCORE] > CANDIDATE_ODDS)
            found.append(
                _fits(out[rows, columns], _cell_middles_px(columns, rows), 1 / scale, 0.5 / scale - 0.5)
            )
            if min(picture.shape[:2]) < 3 * USUAL_HEIGHT_PX:
                break
            picture = cv2.resize(
                picture, None, fx=1 / PYRAMID_STEP, fy=1 / PYRAMID_STEP, interpolation=cv2.INTER_AREA
            )
            scale /= PYRAMID_STEP
        fits = np.concatenate(found)
        kept = cv2.dnn.NMSBoxes(fits[:, BOX_PX].tolist(), np.exp(fits[:, PRESENT] / 10).tolist(), 0, SAME_BOX)
        return [fits[row, POSE] for row in kept]

    def fit(self, frames: Sequence[Frame], near: Floats) -> Floats:
        """A fit for each frame, all looked for at the one pose `near`."""
        scale = near[SPAN] * FACE_HEIGHT_SPANS / CLOSE_HEIGHT_PX
        corner_px = near[:SPAN] - scale * CLOSE_EYES_PX
        transform = np.array([[scale, 0, corner_px[X]], [0, scale, corner_px[Y]], [0, 0, 1]])
        out = self._network.run(
            np.array([frame.cut_smooth(transform, (CLOSE_SIDE_PX,) * 2) for frame in frames])
        )
        # The inner cells vote, each by its score, which is steadier than the best one alone.
        inner = np.arange(2, CLOSE_SIDE_PX // CELL_PX - 2)
        out = out[:, inner[:, None], inner].reshape(len(frames), -1, OUTPUTS)
        cells_px = _cell_middles_px(*map(np.ravel, np.meshgrid(inner, inner)))
        odds = out[..., OUT_SCORE]
        votes = np.exp(3 * (odds - odds.max(axis=1, keepdims=True)))
        votes /= votes.sum(axis=1, keepdims=True)
        mean = np.einsum("fc,fco->fo", votes, out)
        mean[:, OUT_SCORE] = odds.max(axis=1)
        return _fits(mean, votes @ cells_px, scale, corner_px)


def _cell_middles_px(columns: Integers, rows: Integers) -> Floats:
    return np.column_stack([columns, rows]) * CELL_PX + (CELL_PX - 1) / 2


def _fits(out: Floats, cells_px: Floats, scale: float, corner_px: Floats | float) -> Floats:
    size = USUAL_HEIGHT_PX * np.exp(out[:, OUT_LOG_SIZE]) * scale
    middle = corner_px + scale * cells_px + out[:, OUT_MIDDLE] * size[:, 1:]
    fits = np.zeros((len(out), FIT_WIDTH))
    fits[:, :SPAN], fits[:, SPAN] = middle + out[:, OUT_EYES] * size[:, 1:], size[:, 1] / FACE_HEIGHT_SPANS
    fits[:, HEAD_DEG], fits[:, PRESENT] = (
        out[:, OUT_HEAD_DEG],
        PRESENT_SCALE * out[:, OUT_SCORE] + PRESENT_OFFSET,
    )
    fits[:, BOX_PX] = np.hstack([middle - size / 2, size])
    return fits
