"""Fits a speaker's centre, and its width, to frames that a person has coded."""

from dataclasses import replace
from itertools import product

import numpy as np

from gazeling.arrays import Floats, Texts
from gazeling.labels.classes import direction_probabilities
from gazeling.labels.scheme import DIRECTIONS, names
from gazeling.settings import Settings

MOST_FRAMES = 400  # more would change nothing but the time taken
SLIP = 0.03  # the chance of any label, since coders and the network both make plain mistakes
WIDTHS_DEG = np.arange(6.0, 61)
WIDTH_SPREAD = 0.35  # of the logarithm, around the default: how readily the width gives way
# Without a frame coded `center`, the centre is searched for around the camera.
OFFSETS_DEG = np.array(list(product(np.arange(-45, 46, 3), np.arange(-24, 25, 3))), float)
OFFSET_SPREAD_DEG = 12
SD_PER_MEDIAN_OFFSET = 1.48  # of a Gaussian
LEAST_SPREAD_DEG = 6  # a few seconds show less of it than a whole recording has


def meanings(settings: Settings) -> dict[str, Floats]:
    """The labels that tell of direction, each with the directions that it allows."""
    single = dict(zip(names(settings.viewpoint), np.eye(len(DIRECTIONS)), strict=False))
    if settings.scheme == "five-way":
        for name in ("left", "right", "up", "down"):
            single[name] = np.array([name in other for other in names(settings.viewpoint)[: len(DIRECTIONS)]])
    return single | {"at": single["center"], "away": 1 - single["center"]}


def calibrated(
    settings: Settings, gaze_deg: Floats, sd_deg: Floats, labels: Texts, weights: Floats, keep_width: bool
) -> Settings:
    """`weights` says how many independent observations each coded frame is worth."""
    allowed_by = meanings(settings)
    central = np.isin(labels, ["center", "at"])
    centre_deg: Floats = np.zeros(2)
    if central.any():
        centre_deg = _median(gaze_deg[central], weights[central])

    some = np.unique(np.linspace(0, len(labels) - 1, MOST_FRAMES).round().astype(int))
    allowed = np.array([allowed_by[label] for label in labels[some]])
    shares = weights[some] * weights.sum() / weights[some].sum()

    def misfit(centre_deg: Floats, width_deg: float) -> float:
        chances = direction_probabilities(gaze_deg[some] - centre_deg, sd_deg[some], width_deg)
        return float(-shares @ np.log(SLIP + (chances * allowed).sum(axis=1)))

    width_deg = settings.center_width_deg
    if not central.any():
        centre_deg = min(
            OFFSETS_DEG, key=lambda at: misfit(at, width_deg) + at @ at / 2 / OFFSET_SPREAD_DEG**2
        )
    elif not keep_width:
        unusual = (np.log(WIDTHS_DEG / Settings.center_width_deg) / WIDTH_SPREAD) ** 2 / 2
        width_deg = float(WIDTHS_DEG[np.argmin([misfit(centre_deg, w) for w in WIDTHS_DEG] + unusual)])
    x_deg, y_deg = centre_deg.clip(-90, 90).round(2).tolist()
    return replace(settings, center_x_deg=x_deg, center_y_deg=y_deg, center_width_deg=width_deg)


def target_direction(gaze_deg: Floats, weights: Floats) -> tuple[float, float, float, float]:
    """The middle of the looks at a target, and their spread: x and y of each."""
    middle_deg = _median(gaze_deg, weights)
    spread_deg = np.maximum(
        SD_PER_MEDIAN_OFFSET * _median(np.abs(gaze_deg - middle_deg), weights), LEAST_SPREAD_DEG
    )
    x_deg, y_deg, x_spread_deg, y_spread_deg = np.append(middle_deg, spread_deg).round(1).tolist()
    return x_deg, y_deg, x_spread_deg, y_spread_deg


def _median(values: Floats, weights: Floats) -> Floats:
    return np.quantile(values, 0.5, 0, weights=weights, method="inverted_cdf")
