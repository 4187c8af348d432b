"""From gaze angles and their uncertainty to the probabilities of the nine directions."""

import numpy as np

from gazeling.arrays import Floats
from gazeling.labels.scheme import DIRECTIONS, GRID

SAMPLES = 64
CHUNK = 512  # frames at a time, which keeps the samples in the processor's cache
# A diagonal spans these angles from the horizontal. It is narrow, since a look is called diagonal
# only when plainly so, and low, since the network understates how far up or down a look goes.
DIAGONAL_DEG = (25, 55)
LOW_SLOPE, HIGH_SLOPE = np.tan(np.radians(DIAGONAL_DEG)).tolist()
# Position in DIRECTIONS of each cell of the 3×3 grid, from down-left to up-right.
CELLS = [DIRECTIONS.index(label) for row in reversed(GRID) for label in row]


def _normal_points() -> Floats:
    """Even cover of a 2D standard normal: a sunflower spiral, mirrored so that no side is favoured."""
    steps = np.arange(SAMPLES // 4) + 0.5
    radius = np.sqrt(-2 * np.log(1 - steps / len(steps)))
    angle = steps * (np.sqrt(5) - 1) / 2 % 1 * np.pi / 2
    quadrant = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return np.vstack([quadrant * signs for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1))]).astype(np.float32)


NORMAL_POINTS = _normal_points()


def direction_probabilities(gaze_deg: Floats, sd_deg: Floats, center_width_deg: float) -> Floats:
    """Shape (frames, 9): the share of each frame's Gaussian in the central disc and in each sector."""
    shares = np.empty((len(gaze_deg), len(DIRECTIONS)), np.float32)
    for start in range(0, len(gaze_deg), CHUNK):
        mean, sd = (values[start : start + CHUNK].astype(np.float32) for values in (gaze_deg, sd_deg))
        x, y = (mean[:, axis, None] + sd[:, axis, None] * NORMAL_POINTS[:, axis] for axis in (0, 1))
        averted = x * x + y * y > (center_width_deg / 2) ** 2
        column = np.sign(x) * (np.abs(y) < HIGH_SLOPE * np.abs(x))
        row = np.sign(y) * (np.abs(y) > LOW_SLOPE * np.abs(x))
        cells = (4 + averted * (3 * row + column)).astype(np.intp) + 9 * np.arange(len(x))[:, None]
        counts = np.bincount(cells.ravel(), minlength=9 * len(x)).reshape(-1, 9)
        shares[start : start + CHUNK, CELLS] = counts / SAMPLES
    return shares
