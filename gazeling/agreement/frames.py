"""What is compared frame by frame: coded frames, or stretches in which no side's label changes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazeling.arrays import Floats, Integers
from gazeling.inputs.coding import Coding

SAME_FRAME_S = 0.002


@dataclass(frozen=True)
class Units:
    """A stretch stands for all its frames, so that a hundred hours need not be held frame by frame."""

    start_s: Floats
    end_s: Floats
    frames: Floats
    codes: Integers  # shape (sides, units): each label's position in a list of them, or -1

    @property
    def middle_s(self) -> Floats:
        return (self.start_s + self.end_s) / 2


def common_units(
    codings: Sequence[Coding], labels: Sequence[str], middles_s: Floats | None, bin_s: float, splits_s: Floats
) -> Units:
    """Those that two sides or more have coded. Without frames to count, time is cut into bins."""
    if singles := [coding.start_s for coding in codings if coding.single_frames]:
        times_s = np.unique(np.concatenate(singles))
        start_s = end_s = times_s[np.diff(times_s, prepend=-np.inf) > SAME_FRAME_S]
        frames = np.ones(len(start_s))
    else:
        edges_s = np.unique(
            np.concatenate([splits_s, *(e for c in codings for e in (c.start_s, c.end_s))]).round(6)
        )
        start_s, end_s = edges_s[:-1], edges_s[1:]
        passed = (
            np.ceil((edges_s / bin_s - 0.5).round(6))
            if middles_s is None
            else middles_s.searchsorted(edges_s)
        )
        frames = np.diff(passed).astype(float)
    codes = np.array([codes_at(coding, labels, (start_s + end_s) / 2) for coding in codings])
    shared = (codes >= 0).sum(axis=0) > 1
    return Units(start_s[shared], end_s[shared], frames[shared], codes[:, shared])


def label_codes(coding: Coding, labels: Sequence[str]) -> Integers:
    places = {label: place for place, label in enumerate(labels)}
    return np.array([places[label] for label in coding.labels], int)


def codes_at(coding: Coding, labels: Sequence[str], times_s: Floats) -> Integers:
    if coding.single_frames:
        index: Integers = np.searchsorted(coding.start_s, times_s - SAME_FRAME_S)
        index[np.append(coding.start_s, np.inf)[index] > times_s + SAME_FRAME_S] = -1
    else:
        index = coding.index_at(times_s)
    return np.append(label_codes(coding, labels), -1)[index]
