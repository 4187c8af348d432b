"""Whom each person looks at: a partner, the camera, something that has been named, or nothing of these.

Geometry gives only a rough direction for each partner, since the lens is unknown and steep angles are
understated. But seated people look at a partner in a steady direction, so the recording refines it.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gazeling.arrays import Flags, Floats, Integers, Table, Texts
from gazeling.labels.frames import angles_deg, frame_edges_s, lids_of, stretches_of
from gazeling.labels.looks import settled
from gazeling.labels.points import POINT_COLUMNS, point_probabilities
from gazeling.settings import Settings

CAMERA, AWAY = "camera", "away"
PLACE_COLUMNS = ("place_x_m", "place_y_m", "place_z_m")
# Faces differ in size, which tells of distance too, so such a difference is not wholly believed.
DEPTH_TRUST = 0.8
# The networks understate angles: by these shares, and across ever more, up to the steepest that they give.
ACROSS_SHARE = 0.85
STEEPEST_DEG, VERTICAL_SHARE, VERTICAL_OFFSET_DEG = 60, 0.7, -2
# How far the steady direction may lie from the geometric one, and how widely looks scatter around it.
PARTNER_PRIOR_DEG, PARTNER_SPREAD_DEG = np.array([11.0, 3.5]), np.array([8.0, 5])
SLOPE_DOUBT = 0.35  # of the angle up or down to a partner, which rests on the guessed distance
CAMERA_PRIOR_DEG, CAMERA_SPREAD_DEG = np.array([2.5, 4]), np.array([4.5, 5])
# Before anything is seen: shares of time, and the density of looks elsewhere, per square degree.
PARTNERS_SHARE, CAMERA_SHARE, ELSEWHERE_DENSITY = 0.6, 0.1, 0.3 / (130 * 60)
DOWNWARD = (-18, -6), (5, 1)  # most looks elsewhere are downward, at hands or a table
NEAR_CAMERA = (14, 24), (8, 1)  # and many are at whoever or whatever is beside the camera
INDEPENDENT_S = 1.0  # of looking, for one observation of the steady direction
SD_SHARE = 0.6  # of an estimate's error, the part that varies between looks and so cannot be learnt
FURTHEST_PRIORS = np.array([(-1.5, -0.5), (1.5, 1.5)])  # least downward, where the hands are
ROUNDS = 8
SAME_VIEW_DEG = 25  # shots in which a partner is expected within this are learnt together


@dataclass
class _Target:
    expected_deg: Floats  # for each frame; NaN where it is not in the scene
    views: Integers  # frames of one number share an offset
    prior_deg: Floats
    spread_deg: Floats
    share: float
    slope_doubt: float = 0


def target_columns(frames: Table, others: Mapping[str, Table], settings: Settings) -> Table:
    gaze_deg, sd_deg = angles_deg(frames)
    # Calibration gives directions, which then overrule a gaze point.
    by_point = frames.keys() >= set(POINT_COLUMNS) and not settings.targets
    face = ~np.isnan(frames[POINT_COLUMNS[0]] if by_point else gaze_deg[:, 0])
    edges_s, lids = frame_edges_s(frames), lids_of(frames, settings)
    clear = face & ~lids.moving
    targets = _targets(frames, others, settings)
    raw = np.zeros((len(face), len(targets) + 1), np.float32)
    if by_point:
        raw[clear] = point_probabilities(frames, others.values())[clear]
    else:
        durations_s = np.diff(edges_s)[clear]
        raw[clear] = _probabilities(
            gaze_deg[clear], sd_deg[clear], durations_s, list(targets.values()), clear
        )
    labels, smoothed = settled(
        raw, face, lids, stretches_of(frames, face), edges_s, settings.shortest_look_ms / 1000
    )
    confidence = np.where(
        labels <= len(targets), smoothed[np.arange(len(face)), labels.clip(max=len(targets))], np.nan
    )
    spelled = np.array([*targets, AWAY, AWAY, "no-face"], object)  # shut eyes look at nothing
    return {"target": spelled[labels], "target_confidence": confidence.astype(float).round(3)}


def mutual_frames(name: str, targets: Mapping[str, Texts]) -> Flags:
    """Where this person is looked at by whom they look at. `targets` holds everyone's column."""
    return np.any([(targets[name] == other) & (theirs == name) for other, theirs in targets.items()], axis=0)


def _targets(frames: Table, others: Mapping[str, Table], settings: Settings) -> dict[str, _Target]:
    count = len(frames["frame"])
    one_view = np.zeros(count, int)
    targets = {}
    for name, other in others.items():
        expected_deg = _toward_deg(frames, other)
        known = ~np.isnan(expected_deg[:, 0])
        sums, counts = (np.bincount(frames["shot"], w) for w in (np.nan_to_num(expected_deg[:, 0]), known))
        views = np.rint(sums / np.maximum(counts, 1) / (2 * SAME_VIEW_DEG)).astype(int)[frames["shot"]]
        share = PARTNERS_SHARE / len(others)
        targets[name] = _Target(
            expected_deg, views - views.min(), PARTNER_PRIOR_DEG, PARTNER_SPREAD_DEG, share, SLOPE_DOUBT
        )
    targets[CAMERA] = _Target(
        np.zeros((count, 2)), one_view, CAMERA_PRIOR_DEG, CAMERA_SPREAD_DEG, CAMERA_SHARE
    )
    for name, x_deg, y_deg, *spread_deg in settings.targets:
        given_deg = np.broadcast_to([x_deg, y_deg], (count, 2))
        targets[name] = _Target(given_deg, one_view, np.full(2, 0.01), np.array(spread_deg), PARTNERS_SHARE)
    return targets


def _toward_deg(frames: Table, other: Table) -> Floats:
    """The gaze that would be estimated for a look at the other, in each frame."""
    here, there = (np.column_stack([table[name] for name in PLACE_COLUMNS]) for table in (frames, other))
    there = there * (here[:, 2:] / there[:, 2:]) ** (1 - DEPTH_TRUST)
    x, y, z = (there - here).T
    # Angles are from the line to the camera, which is not the same for all.
    across_deg = np.degrees(np.arctan2(x, -z) - np.arctan2(-here[:, 0], here[:, 2]))
    up_deg = np.degrees(
        np.arctan2(y, np.hypot(x, z)) - np.arctan2(-here[:, 1], here[:, 2]) * np.cos(np.radians(across_deg))
    )
    return np.column_stack(
        [
            STEEPEST_DEG * np.tanh(ACROSS_SHARE * across_deg / STEEPEST_DEG),
            VERTICAL_SHARE * up_deg + VERTICAL_OFFSET_DEG,
        ]
    )


def _probabilities(
    gaze_deg: Floats, sd_deg: Floats, durations_s: Floats, targets: list[_Target], rows: Flags
) -> Floats:
    """Shape (frames, targets + 1), by expectation and maximisation of each target's offset."""
    offsets_deg = [gaze_deg - target.expected_deg[rows] for target in targets]
    # Each offset starts as uncertain as its prior, and narrows as looks gather around it.
    learnt = [(np.zeros(2), target.prior_deg**2) for target in targets]
    densities = np.empty((len(gaze_deg), len(targets) + 1))
    densities[:, -1] = ELSEWHERE_DENSITY * np.maximum(
        np.interp(gaze_deg[:, 1], *DOWNWARD), np.interp(np.hypot(*gaze_deg.T), *NEAR_CAMERA)
    )
    for _ in range(ROUNDS):
        for column, (target, seen_deg, (mean_deg, doubt)) in enumerate(
            zip(targets, offsets_deg, learnt, strict=True)
        ):
            variance = target.spread_deg**2 + doubt + (SD_SHARE * sd_deg) ** 2
            variance[:, 1] += (target.slope_doubt * target.expected_deg[rows, 1]) ** 2
            density = np.exp(-((seen_deg - mean_deg) ** 2 / variance).sum(axis=1) / 2) / (
                2 * np.pi * np.sqrt(variance.prod(axis=1))
            )
            densities[:, column] = target.share * np.nan_to_num(density)
        probabilities = densities / densities.sum(axis=1, keepdims=True)
        for column, (target, seen_deg) in enumerate(zip(targets, offsets_deg, strict=True)):
            views, weights = target.views[rows], probabilities[:, column] * durations_s / INDEPENDENT_S
            totals = np.column_stack(
                [np.bincount(views, weights * values) for values in np.nan_to_num(seen_deg).T]
            )
            doubt = 1 / (
                1 / target.prior_deg**2 + np.bincount(views, weights)[:, None] / target.spread_deg**2
            )
            # However long someone stares at a lamp, it does not become their partner.
            mean_deg = (totals / target.spread_deg**2 * doubt).clip(*(FURTHEST_PRIORS * target.prior_deg))
            learnt[column] = mean_deg[views], doubt[views]
    return probabilities
