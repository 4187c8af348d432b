"""Labels as in Voigt's paper: the likeliest class after smoothing, and nothing more."""

import numpy as np

from gazeling.arrays import Floats, Integers, Table
from gazeling.labels.scheme import DIRECTIONS, NO_FACE
from gazeling.labels.smooth import smooth

PROBABILITY_COLUMNS = tuple(f"p_{name.replace('-', '_')}" for name in DIRECTIONS)
# Settings that this method has no use for.
UNUSED_SETTINGS = (
    "center_width_deg",
    "center_shift_deg",
    "center_x_deg",
    "center_y_deg",
    "shortest_look_ms",
    "longest_blink_ms",
)


def is_published(estimates: Table) -> bool:
    return estimates.keys() >= set(PROBABILITY_COLUMNS)


def published_labels(estimates: Table) -> tuple[Integers, Integers, Floats]:
    """The smoothed labels, the raw ones, and the smoothed probabilities."""
    raw = np.nan_to_num(np.column_stack([estimates[name] for name in PROBABILITY_COLUMNS]))
    face = raw.sum(axis=1) > 0
    smoothed = smooth(raw, face, np.zeros(len(face), int))
    return (
        np.where(face, smoothed.argmax(axis=1), NO_FACE),
        np.where(face, raw.argmax(axis=1), NO_FACE),
        smoothed,
    )
