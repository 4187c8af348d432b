"""From what was seen and heard to the table of estimates, a row per frame."""

import numpy as np

from gazeling.arrays import Floats, Integers, Table
from gazeling.faces.geometry import boxes_from
from gazeling.faces.landmarks import HEAD_DEG, POSE, points_of
from gazeling.faces.speaker import Track, main_speaker
from gazeling.gaze.estimate import OUTPUTS, gaze_columns
from gazeling.measures.contour import Contour
from gazeling.measures.movement import find_cuts, find_jumps
from gazeling.scan import FIT, FRAME, GAZE, Scan

DECIMALS = {"time_s": 6, "end_s": 6, "movement": 4, "shut_probability": 3}
OTHER_DECIMALS = 2


def estimates_table(seen: Scan, f0: Contour, intensity: Contour) -> Table:
    """Values are rounded as they are saved, so the saved table gives the same labels."""
    times_s = seen.edges_s[:-1]
    cuts = find_cuts(seen.movement, times_s)
    speaker, other_faces = _speaker_rows(seen, np.cumsum(cuts, dtype=np.int64))
    cuts |= find_jumps(speaker[:, FIT][:, POSE], times_s)
    measured = {
        "time_s": times_s,
        "end_s": seen.edges_s[1:],
        **_speaker_columns(speaker, seen.size_px),
        "movement": np.where(cuts, np.nan, seen.movement),  # an edit is not the body moving
        "f0_hz": f0.at(times_s),
        "intensity_db": intensity.at(times_s),
    }
    # Adding 0 turns -0.0 into 0.0.
    rounded = {
        name: v.astype(float).round(DECIMALS.get(name, OTHER_DECIMALS)) + 0 for name, v in measured.items()
    }
    return {
        "frame": seen.first_frame + np.arange(len(times_s)),
        **rounded,
        "shot": np.cumsum(cuts) + 1,
        "other_faces": other_faces,
    }


def _speaker_rows(seen: Scan, shots: Integers) -> tuple[Floats, Integers]:
    """For each frame, the speaker's row of a track, and how many other faces were followed."""
    tracks = [Track(rows[:, FRAME].astype(int), rows[:, FIT]) for rows in seen.tracks]
    speaker = np.full((len(shots), GAZE.start + OUTPUTS), np.nan, np.float32)
    for number in reversed(main_speaker(tracks, shots, np.diff(seen.edges_s), seen.size_px[0])):
        speaker[tracks[number].frames] = seen.tracks[number]
    faces = np.zeros(len(shots), int)
    for track in tracks:
        faces[track.frames] += 1
    return speaker, faces - ~np.isnan(speaker[:, FRAME])


def _speaker_columns(speaker: Floats, size_px: tuple[int, int]) -> dict[str, Floats]:
    fits = speaker[:, FIT]
    boxes = boxes_from(points_of(fits), fits[:, POSE])
    first, last = boxes[:, :2].clip(0, size_px), (boxes[:, :2] + boxes[:, 2:]).clip(0, size_px)
    return {
        **gaze_columns(speaker[:, GAZE], fits[:, POSE]),
        **dict(zip(("head_x_deg", "head_y_deg"), fits[:, HEAD_DEG].T, strict=True)),
        **dict(zip(("face_x", "face_y", "face_w", "face_h"), [*first.T, *(last - first).T], strict=True)),
    }
