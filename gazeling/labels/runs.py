"""Stretches of equal values."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gazeling.arrays import Flags


def runs(values: NDArray[Any]) -> list[tuple[int, int]]:
    """Start and stop (exclusive) of each stretch of equal values."""
    starts = np.flatnonzero(values[1:] != values[:-1]) + 1
    edges = [0, *starts.tolist(), len(values)]
    return list(pairwise(edges)) if len(values) else []


def true_runs(flags: Flags) -> list[tuple[int, int]]:
    return [(start, stop) for start, stop in runs(flags) if flags[start]]
