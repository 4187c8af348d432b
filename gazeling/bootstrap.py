"""Intervals that respect the dependence between neighbouring frames, by resampling whole blocks."""

import math
from collections.abc import Callable
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from gazeling.arrays import Floats

RESAMPLES = 2000
FEWEST_BLOCKS = 5
# Looks and intonation phrases last seconds, so blocks of half a minute are close to independent.
BLOCK_S = 30
SHORTEST_BLOCK_S = 3
WANTED_BLOCKS = 20
MOST_BLOCKS = 400


def block_length_s(total_s: float) -> float:
    """Shorter for a short recording, which would otherwise have too few."""
    return max(min(total_s / WANTED_BLOCKS, BLOCK_S), SHORTEST_BLOCK_S, total_s / MOST_BLOCKS)


def interval(
    sums: Floats, statistic: Callable[[Floats], Floats], informative: int | None = None
) -> list[float] | None:
    """The 95% interval of a statistic of totals; None if there are too few blocks to tell.

    `sums` has each block's counts along its first axis, and `statistic` takes many totals at once.
    """
    blocks = len(sums) if informative is None else informative
    if blocks < FEWEST_BLOCKS:
        return None
    with np.errstate(invalid="ignore", divide="ignore"):
        values = statistic(np.tensordot(_draws(len(sums)), sums, 1))
    if np.isnan(values).mean() > 0.5:
        return None
    # With few blocks the percentiles lie too close, so they are moved out as far as Student's t would.
    t = 1.96 + 2.37 / (blocks - 1) + 3.5 / (blocks - 1) ** 2
    tail = NormalDist().cdf(-t * math.sqrt(blocks / (blocks - 1)))
    limits: list[float] = np.nanquantile(values, [tail, 1 - tail]).tolist()
    return limits


@lru_cache(4)
def _draws(blocks: int) -> Floats:
    """How often each resample holds each block. Seeded, so that a report can be made again."""
    return np.random.default_rng(0).multinomial(blocks, np.full(blocks, 1 / blocks), RESAMPLES).astype(float)
