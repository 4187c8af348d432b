"""Voigt's questions: are pitch, loudness and movement lower in averted gaze, and do up and down differ?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gazeling import bootstrap
from gazeling.arrays import Flags, Floats, Texts

AVERTED = ("away", "left", "right", "up", "down", "up-left", "up-right", "down-left", "down-right")
QUESTIONS = {
    ("averted", "center"): (AVERTED, ("center", "at")),
    ("up", "down"): (("up", "up-left", "up-right"), ("down", "down-left", "down-right")),
}


@dataclass(frozen=True)
class Contrast:
    measure: str
    sides: tuple[str, str]
    frames: tuple[int, int]
    means: tuple[float, float]
    interval: list[float] | None  # of the difference

    @property
    def difference(self) -> float:
        return self.means[0] - self.means[1]


def contrasts(
    measures: dict[str, Floats], labels: Texts, times_s: Floats, speaking: Flags
) -> Iterator[Contrast]:
    """Within speech only: people look away in pauses, and pauses are quiet."""
    block_s = bootstrap.block_length_s(times_s[-1] - times_s[0])
    blocks = ((times_s - times_s[0]) / block_s).astype(int)
    for sides, groups in QUESTIONS.items():
        members = [speaking & np.isin(labels, group) for group in groups]
        for measure, values in measures.items():
            known = [member & ~np.isnan(values) for member in members]
            # Shape (blocks, side, sum or count).
            sums = np.array(
                [[np.bincount(blocks[k], w, blocks[-1] + 1) for w in (values[k], None)] for k in known], float
            ).transpose(2, 0, 1)
            totals = sums.sum(axis=0)
            first, second = (total / count if count else np.nan for total, count in totals)
            informative = int((sums[:, :, 1] > 0).sum(axis=0).min())
            limits = bootstrap.interval(sums, _difference, informative)
            yield Contrast(measure, sides, (int(totals[0, 1]), int(totals[1, 1])), (first, second), limits)


def _difference(totals: Floats) -> Floats:
    means = totals[..., 0] / totals[..., 1]
    return means[..., 0] - means[..., 1]
