"""Learns the steady direction in which a person looks at each target, and shares frames among those."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazeling.arrays import Flags, Floats, Integers

ELSEWHERE_DENSITY = 0.3 / (130 * 60)  # of looks at no target, per square degree
DOWNWARD = (-18, -6), (5, 1)  # most of those are downward, at hands or a table
NEAR_CAMERA = (14, 24), (8, 1)  # and many are at whoever or whatever is beside the camera
INDEPENDENT_S = 1.0  # of looking, for one observation of the steady direction
SD_SHARE = 0.6  # of an estimate's error, the part that varies between looks and so cannot be learnt
FURTHEST_PRIORS = np.array([(-1.5, -0.5), (1.5, 1.5)])  # least downward, where the hands are
# Some people's looks all read too high. Too low cannot be told from looking at the table.
LIFTS_DEG, LIFT_PRIOR_DEG = (0, 5, 10), 5
ROUNDS = 8

Offset = tuple[Floats, Floats]  # from the expected direction, in degrees; and its variance


@dataclass
class Target:
    expected_deg: Floats  # for each frame; NaN where it is not in the scene
    views: Integers  # frames of one number share an offset
    prior_deg: Floats
    spread_deg: Floats
    share: float
    slope_doubt: float = 0
    measured: bool = False  # from this person's own looks, so it has their bias already


def steady_probabilities(
    gaze_deg: Floats, sd_deg: Floats, durations_s: Floats, targets: Sequence[Target], rows: Flags
) -> Floats:
    """Shape (frames, targets + 1), by expectation and maximisation of each target's offset."""
    observations = durations_s / INDEPENDENT_S
    elsewhere = ELSEWHERE_DENSITY * np.maximum(
        np.interp(gaze_deg[:, 1], *DOWNWARD), np.interp(np.hypot(*gaze_deg.T), *NEAR_CAMERA)
    )

    def seen_with(lift_deg: float) -> list[Floats]:
        return [gaze_deg - t.expected_deg[rows] - (0, 0 if t.measured else lift_deg) for t in targets]

    def densities(seen_deg: list[Floats], offsets: list[Offset]) -> Floats:
        each = zip(targets, seen_deg, offsets, strict=True)
        return np.column_stack([*(_density(*one, sd_deg, rows) for one in each), elsewhere])

    # Each offset starts as uncertain as its prior, and narrows as looks gather around it.
    offsets: list[Offset] = [(np.zeros(2), target.prior_deg**2) for target in targets]
    fits = [
        observations @ np.log(densities(seen_with(lift), offsets).sum(axis=1))
        - (lift / LIFT_PRIOR_DEG) ** 2 / 2
        for lift in LIFTS_DEG
    ]
    seen_deg = seen_with(LIFTS_DEG[np.argmax(fits)])
    for _ in range(ROUNDS):
        probabilities = densities(seen_deg, offsets)
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        offsets = [
            _learnt(target, seen_deg[column], probabilities[:, column] * observations, rows)
            for column, target in enumerate(targets)
        ]
    return probabilities


def _density(target: Target, seen_deg: Floats, offset: Offset, sd_deg: Floats, rows: Flags) -> Floats:
    mean_deg, doubt = offset
    variance = target.spread_deg**2 + doubt + (SD_SHARE * sd_deg) ** 2
    variance[:, 1] += (target.slope_doubt * target.expected_deg[rows, 1]) ** 2
    height = np.exp(-((seen_deg - mean_deg) ** 2 / variance).sum(axis=1) / 2)
    return target.share * np.nan_to_num(height / (2 * np.pi * np.sqrt(variance.prod(axis=1))))


def _learnt(target: Target, seen_deg: Floats, weights: Floats, rows: Flags) -> Offset:
    views = target.views[rows]
    totals = np.column_stack([np.bincount(views, weights * values) for values in np.nan_to_num(seen_deg).T])
    doubt = 1 / (1 / target.prior_deg**2 + np.bincount(views, weights)[:, None] / target.spread_deg**2)
    # However long someone stares at a lamp, it does not become their partner.
    mean_deg = (totals / target.spread_deg**2 * doubt).clip(*(FURTHEST_PRIORS * target.prior_deg))
    return mean_deg[views], doubt[views]
