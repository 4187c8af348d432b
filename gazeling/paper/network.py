"""A network of the paper's kind: from the rectified eyes to the probabilities of the nine directions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gazeling.arrays import Floats, Integers, Picture
from gazeling.labels.classes import CELLS
from gazeling.labels.scheme import DIRECTIONS
from gazeling.network import Network

JOB = "paper"
AT_ONCE = 64
# Columbia's looks lie 5° apart across and 10° apart up and down, and any look off zero leaves the centre.
BORDERS_DEG = (2.5, 5)
# The mean of Columbia's looks in each class.
CLASS_DEG = np.array(
    [[10 * (("right" in n) - ("left" in n)), 10 * (("up" in n) - ("down" in n))] for n in DIRECTIONS]
)


def columbia_classes(gaze_deg: Floats) -> Integers:
    """Positions in `DIRECTIONS`."""
    across, up = (np.sign(gaze_deg) * (np.abs(gaze_deg) > BORDERS_DEG)).astype(int).T
    return np.array(CELLS)[4 + 3 * up + across]


class Classifier:
    def __init__(self, model: Path | None) -> None:
        self._network = Network(JOB, 1, len(DIRECTIONS), model)
        self.description = self._network.description

    def __call__(self, eyes: Sequence[Picture]) -> Floats:
        odds = np.concatenate(
            [self._network(eyes[start : start + AT_ONCE]) for start in range(0, len(eyes), AT_ONCE)]
        )
        odds = np.exp(odds - odds.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)
