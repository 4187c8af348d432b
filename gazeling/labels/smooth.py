"""Smoothing over five frames, as in section 6.2 of Voigt's paper."""

import numpy as np

from gazeling.arrays import Flags, Floats, Integers

WEIGHTS = {-2: 0.25, -1: 0.5, 0: 1.0, 1: 0.5, 2: 0.25}  # by distance in frames


def smooth(probabilities: Floats, usable: Flags, stretches: Integers) -> Floats:
    """Weighted mean over the usable neighbours in the same stretch; zeros for a frame that is not usable."""
    total = np.zeros_like(probabilities)
    frames = np.arange(len(usable))
    for offset, weight in WEIGHTS.items():
        others = (frames + offset).clip(0, len(frames) - 1)
        counts = (others == frames + offset) & usable & usable[others] & (stretches[others] == stretches)
        total[counts] += weight * probabilities[others[counts]]
    total[usable] /= total[usable].sum(axis=1, keepdims=True)
    return total
