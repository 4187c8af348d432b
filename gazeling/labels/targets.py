"""Whom each person looks at: a partner, the camera, something that has been named, or nothing of these.

Geometry gives only a rough direction for each partner, since the lens is unknown and steep angles are
understated. But seated people look at a partner in a steady direction, so the recording refines it.
"""

from collections.abc import Mapping

import numpy as np

from gazeling.arrays import Flags, Floats, Table, Texts
from gazeling.labels.frames import angles_deg, frame_edges_s, lids_of, stretches_of
from gazeling.labels.looks import settled
from gazeling.labels.points import POINT_COLUMNS, point_probabilities
from gazeling.labels.steady import Target, steady_probabilities
from gazeling.settings import Settings

CAMERA, AWAY = "camera", "away"
PLACE_COLUMNS = ("place_x_m", "place_y_m", "place_z_m")
# Faces differ in size, which tells of distance too, so such a difference is not wholly believed.
DEPTH_TRUST = 0.8
# The networks understate angles: by these shares, and across ever more, up to the steepest that they give.
ACROSS_SHARE = 0.85
STEEPEST_DEG, VERTICAL_SHARE, VERTICAL_OFFSET_DEG = 60, 0.7, -2
# How far the steady direction may lie from the geometric one, and how widely looks scatter around it.
PARTNER_PRIOR_DEG, PARTNER_SPREAD_DEG = np.array([11.0, 3.5]), np.array([6.0, 5])
SLOPE_DOUBT = 0.35  # of the angle up or down to a partner, which rests on the guessed distance
CAMERA_PRIOR_DEG, CAMERA_SPREAD_DEG = np.array([2.5, 4]), np.array([4.5, 5])
PARTNERS_SHARE, CAMERA_SHARE = 0.6, 0.1  # of the time, before anything is seen
FACING_DEG, FACING_ODDS = 35, 5  # people look more at who faces them than at who sits beside them
FACING_S = 30  # of recording, with which that counts half, since the directions are then being learnt
SAME_VIEW_DEG = 25  # shots in which a partner is expected within this are learnt together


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
        raw[clear] = steady_probabilities(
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


def _targets(frames: Table, others: Mapping[str, Table], settings: Settings) -> dict[str, Target]:
    count = len(frames["frame"])
    one_view = np.zeros(count, int)
    targets = {}
    odds = {name: _facing_odds(frames, other) for name, other in others.items()}
    for name, other in others.items():
        expected_deg = _toward_deg(frames, other)
        known = ~np.isnan(expected_deg[:, 0])
        sums, counts = (np.bincount(frames["shot"], w) for w in (np.nan_to_num(expected_deg[:, 0]), known))
        views = np.rint(sums / np.maximum(counts, 1) / (2 * SAME_VIEW_DEG)).astype(int)[frames["shot"]]
        share = PARTNERS_SHARE * odds[name] / sum(odds.values())
        targets[name] = Target(
            expected_deg, views - views.min(), PARTNER_PRIOR_DEG, PARTNER_SPREAD_DEG, share, SLOPE_DOUBT
        )
    targets[CAMERA] = Target(
        np.zeros((count, 2)), one_view, CAMERA_PRIOR_DEG, CAMERA_SPREAD_DEG, CAMERA_SHARE
    )
    for name, x_deg, y_deg, *spread_deg in settings.targets:
        given_deg = np.broadcast_to([x_deg, y_deg], (count, 2))
        targets[name] = Target(
            given_deg, one_view, np.full(2, 0.01), np.array(spread_deg), PARTNERS_SHARE, measured=True
        )
    return targets


def _facing_odds(frames: Table, other: Table) -> float:
    """Over the whole recording, so that when one looks has no bearing on when the other is said to."""
    apart_deg = other["gaze_x_deg"] - _toward_deg(other, frames)[:, 0]
    facing = np.exp(-((apart_deg[~np.isnan(apart_deg)] / FACING_DEG) ** 2) / 2)
    odds = 1 + (FACING_ODDS - 1) * (facing.mean() if len(facing) else 0.5)
    return odds ** (FACING_S / (FACING_S + np.ptp(frames["time_s"])))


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
