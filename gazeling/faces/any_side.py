"""Fits a face from any side: with the landmark network where both eyes show, else with the head network."""

from collections.abc import Sequence

import numpy as np

from gazeling.arrays import Floats
from gazeling.faces.geometry import SPAN, boxes_from
from gazeling.faces.heads import BOX_PX, Heads
from gazeling.faces.landmarks import HEAD_DEG, POSE, PRESENT, Landmarks, points_of
from gazeling.media.frame import Frame

FRONTAL = BOX_PX.stop  # 1 in a fit of the landmark network's, whose pose is that of the eyes
FRONTAL_PRESENT, SURELY_PRESENT = 3.0, 7.0  # log odds
FRONTAL_SPAN_PX = 14
FRONTAL_TURN_DEG = 60


class AnySide:
    def __init__(self, landmarks: Landmarks, heads: Heads) -> None:
        self._landmarks, self._heads = landmarks, heads

    def fit(self, frames: Sequence[Frame], near: Floats) -> Floats:
        fits = self._landmarks.fit(frames, near)
        fits[:, BOX_PX], fits[:, FRONTAL] = boxes_from(points_of(fits), fits[:, POSE]), 1
        frontal = (fits[:, PRESENT] > FRONTAL_PRESENT) & (fits[:, SPAN] > FRONTAL_SPAN_PX)
        frontal &= np.abs(fits[:, HEAD_DEG][:, 0]) < FRONTAL_TURN_DEG
        # The head network also vouches for a face that the other has placed but is not sure of.
        if rows := np.flatnonzero(~frontal | (fits[:, PRESENT] < SURELY_PRESENT)).tolist():
            heads = self._heads.fit([frames[row] for row in rows], near)
            fits[rows, PRESENT] = np.maximum(fits[rows, PRESENT], heads[:, PRESENT])
            fits[rows] = np.where(frontal[rows, None], fits[rows], heads)
        return fits
