"""Five-way and at/away labels. They are made from the nine-way ones, so `center` is the same in all."""

import numpy as np

from gazeling.arrays import Floats, Integers
from gazeling.labels.classes import DIAGONAL_DEG
from gazeling.labels.scheme import DIRECTIONS, LABELS

# For each label, the one that it becomes in a flat look and in a steep one.
FLAT, STEEP = (
    np.array([LABELS.index(label.split("-")[word] if label in DIRECTIONS else label) for label in LABELS])
    for word in (-1, 0)
)
MIDDLE_SLOPE = np.tan(np.radians(np.mean(DIAGONAL_DEG)))


def steepness(gaze_deg: Floats) -> Floats:
    """Above 0 where a diagonal look is nearer to up or down than to a side."""
    return np.nan_to_num(np.abs(gaze_deg[:, 1]) - MIDDLE_SLOPE * np.abs(gaze_deg[:, 0]))


def five_way(labels: Integers, steep: Floats) -> Integers:
    return np.where(steep > 0, STEEP[labels], FLAT[labels])


def per_look(labels: Integers, values: Floats) -> Floats:
    """Each look's sum, at each of its frames: a look stays whole."""
    looks = np.cumsum(np.diff(labels, prepend=labels[0]) != 0)
    return np.bincount(looks, values)[looks]


def merged(probabilities: Floats, scheme: str, steep: Floats) -> Floats:
    """For each direction, the probability of the coarser label that it is part of."""
    if scheme == "five-way":
        flat, upright = (probabilities @ np.eye(len(LABELS))[to][: len(DIRECTIONS)] for to in (FLAT, STEEP))
        return np.where(steep[:, None] > 0, upright, flat)
    if scheme == "at-away":
        return np.where(np.arange(len(DIRECTIONS)) > 0, 1 - probabilities[:, :1], probabilities)
    return probabilities
