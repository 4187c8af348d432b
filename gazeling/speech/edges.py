"""Gaze around the starts and the ends of units."""

from dataclasses import dataclass

import numpy as np

from gazeling import bootstrap
from gazeling.arrays import Floats
from gazeling.inputs.coding import Coding
from gazeling.labels.scheme import contact

OFFSETS_S = np.linspace(-2, 2, 41)


@dataclass(frozen=True)
class Curve:
    """At each of `OFFSETS_S`, the share of units in which gaze is away, with its interval. NaN if unknown."""

    shares: Floats
    limits: Floats


def away_around(gaze: Coding, edges_s: Floats) -> Curve:
    kinds = [contact(label) for label in gaze.labels]
    away = np.array([*({"at": 0, "away": 1}.get(kind or "", np.nan) for kind in kinds), np.nan])
    blocks = ((edges_s - edges_s.min()) / bootstrap.block_length_s(float(np.ptp(edges_s)))).astype(int)
    shares, limits = [], []
    for offset_s in OFFSETS_S:
        values = away[gaze.index_at(edges_s + offset_s)]
        known = ~np.isnan(values)
        sums = np.column_stack([np.bincount(blocks[known], weights) for weights in (values[known], None)])
        shares.append(values[known].mean() if known.any() else np.nan)
        found = bootstrap.interval(
            sums[sums[:, 1] > 0].astype(float), lambda totals: totals[:, 0] / totals[:, 1]
        )
        limits.append(found or [np.nan, np.nan])
    return Curve(np.array(shares), np.array(limits))
