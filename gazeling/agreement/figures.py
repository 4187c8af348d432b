"""The figures of a report, from tables of counts: one for each block of the bootstrap."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gazeling import bootstrap
from gazeling.agreement import coefficients
from gazeling.agreement.coefficients import agreement, alpha, kappa, ratio
from gazeling.arrays import Floats, Integers

Figures = dict[str, Any]  # as they go into the JSON file
# People differ more than stretches of one person do, so whole recordings are resampled where possible.
FEWEST_RECORDINGS = 10


class Blocks:
    """Whole recordings where there are enough of them, and otherwise stretches of each."""

    def __init__(self, starts_s: Sequence[Floats]) -> None:
        self.length_s = None
        if len(starts_s) < FEWEST_RECORDINGS:
            self.length_s = bootstrap.block_length_s(sum(float(np.ptp(times_s)) for times_s in starts_s))

    def tables(self, starts_s: Sequence[Floats], codes: Integers, weights: Floats, size: int) -> Floats:
        """Shape (blocks, size, size). `starts_s` has each recording's times; the rest is joined."""
        recordings = np.repeat(np.arange(len(starts_s)), [len(times_s) for times_s in starts_s])
        stretches = (np.concatenate(starts_s) // (self.length_s or np.inf)).clip(0).astype(int)
        found, blocks = np.unique(recordings + len(starts_s) * stretches, return_inverse=True)
        cells = (blocks * size + codes[0] % size) * size + codes[1] % size
        return np.bincount(cells, weights, len(found) * size**2).reshape(-1, size, size).astype(float)


def with_intervals(tables: Floats, **statistics: Callable[[Floats], Floats]) -> Figures:
    figures: Figures = {}
    for name, statistic in statistics.items():
        figures[name] = value = float(statistic(tables.sum(axis=0)))
        figures[f"{name}_interval"] = None if np.isnan(value) else bootstrap.interval(tables, statistic)
    return figures


def frame_figures(tables: Floats) -> Figures:
    figures = with_intervals(tables, agreement=agreement, kappa=kappa, alpha=alpha)
    if np.isnan(figures["kappa"]):
        figures["note"] = "kappa is undefined, since both sides give one and the same label throughout"
    return {"frames": int(tables.sum()), **figures}


def label_figures(table: Floats, labels: Sequence[str]) -> list[Figures]:
    """The reference is in the rows."""
    hits, reference, other = table.diagonal(), table.sum(axis=1), table.sum(axis=0)
    columns = {
        "label": labels,
        "reference_frames": reference.astype(int).tolist(),
        "other_frames": other.astype(int).tolist(),
        "precision": ratio(hits, other).tolist(),
        "recall": ratio(hits, reference).tolist(),
        "f1": ratio(2 * hits, reference + other).tolist(),
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def event_figures(tables: Floats, labels: Sequence[str]) -> Figures:
    total = tables.sum(axis=0)
    linked = total[:-1, :-1]
    return {
        **with_intervals(tables, kappa_ipf=coefficients.kappa_ipf),
        "agreement": float(agreement(total)),
        "kappa_max": float(coefficients.kappa_max(total)),
        "annotations": int(total.sum()),
        "linked": int(linked.sum()),
        "linked_agreement": float(agreement(linked)),
        "linked_kappa": float(kappa(linked)),
        "labels": [*labels, "unlinked"],
        "counts": total.astype(int).tolist(),
    }


def error_figures(errors_s: Floats) -> Figures:
    errors_ms = np.append(errors_s * 1000, [] if len(errors_s) else [np.nan]).round(3)
    return {
        "boundaries": len(errors_s),
        "median_ms": float(np.median(errors_ms)),
        "median_absolute_ms": float(np.median(np.abs(errors_ms))),
        "mean_absolute_ms": float(np.mean(np.abs(errors_ms))),
        "within_100_ms": float(np.mean(np.abs(errors_ms) <= 100)) if len(errors_s) else np.nan,
    }
