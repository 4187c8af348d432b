"""Targets from a gaze point in the picture, as GazeDETR gives it."""

from collections.abc import Iterable

import numpy as np

from gazeling.arrays import Floats, Table

POINT_COLUMNS = ("gaze_point_x", "gaze_point_y", "inside_probability")
# How far from a face the point may fall: in its heights, and as a share of the way there.
SPREAD_FACES, SPREAD_SHARE = 0.5, 0.25
EVEN_SPREADS = 1.5  # at this distance, something else is as likely
CAMERA_DEG = 9  # a look out of the picture is at the camera if the eyes are within about this


def point_probabilities(frames: Table, others: Iterable[Table]) -> Floats:
    """A column for each of the others, then the camera, then anything else."""
    x, y, inside = (frames[name] for name in POINT_COLUMNS)
    here, nearness = _middles_px(frames), []
    for other in others:
        there = _middles_px(other)
        spread_px = SPREAD_FACES * other["face_h"] + SPREAD_SHARE * np.linalg.norm(there - here, axis=1)
        apart = np.linalg.norm(np.column_stack([x, y]) - there, axis=1) / np.maximum(spread_px, 1)
        nearness.append(np.nan_to_num(np.exp((EVEN_SPREADS**2 - apart**2) / 2)))
    partners = [inside * own / (1 + sum(nearness)) for own in nearness]
    from_camera = np.hypot(frames["gaze_x_deg"], frames["gaze_y_deg"]) / CAMERA_DEG
    camera = (1 - sum(partners)) * np.nan_to_num(0.5 ** (from_camera**2))
    return np.nan_to_num(np.column_stack([*partners, camera, 1 - sum(partners) - camera]))


def _middles_px(frames: Table) -> Floats:
    return np.column_stack([frames["face_x"] + frames["face_w"] / 2, frames["face_y"] + frames["face_h"] / 2])
