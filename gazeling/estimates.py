"""From what was seen and heard to each person's table of estimates, a row per frame."""

import numpy as np

from gazeling.arrays import Floats, Table
from gazeling.faces.geometry import SPAN
from gazeling.faces.landmarks import POSE
from gazeling.labels.published import PROBABILITY_COLUMNS
from gazeling.measures.contour import Contour
from gazeling.measures.movement import find_cuts, find_jumps
from gazeling.people.places import place_columns
from gazeling.scan import Scan
from gazeling.source import FIT, FRAME, GAZE, Portrait, Source

DECIMALS = {
    "time_s": 6,
    "end_s": 6,
    "movement": 4,
    "shut_probability": 3,
    "inside_probability": 3,
} | dict.fromkeys(PROBABILITY_COLUMNS, 4)
OTHER_DECIMALS = 2


def estimates_tables(
    seen: Scan, source: Source, conversation: bool, f0: Contour, intensity: Contour
) -> list[tuple[Table, list[Portrait]]]:
    """Values are rounded as they are saved, so the saved table gives the same labels."""
    times_s = seen.edges_s[:-1]
    cuts = find_cuts(seen.movement, times_s)
    cast = source.cast(seen.tracks, np.cumsum(cuts, dtype=np.int64), seen.edges_s, seen.size_px)
    people = [_rows(tracks, len(times_s), source.outputs) for tracks in cast or [[]]]
    if not conversation:
        cuts |= find_jumps(people[0][:, FIT][:, POSE], times_s)
    faces = np.zeros(len(times_s), int)
    for track in seen.tracks:
        faces[track[:, FRAME].astype(int)] += 1
    shared = {
        "movement": np.where(cuts, np.nan, seen.movement),  # an edit is not the body moving
        "f0_hz": f0.at(times_s),
        "intensity_db": intensity.at(times_s),
    }
    tables = []
    for rows in people:
        own = source.columns(rows[:, GAZE], rows[:, FIT], seen.size_px)
        measured = {"time_s": times_s, "end_s": seen.edges_s[1:], **own, **shared}
        table: Table = {
            "frame": seen.first_frame + np.arange(len(times_s)),
            # Adding 0 turns -0.0 into 0.0.
            **{
                name: v.astype(float).round(DECIMALS.get(name, OTHER_DECIMALS)) + 0
                for name, v in measured.items()
            },
            "shot": np.cumsum(cuts) + 1,
            "other_faces": faces - ~np.isnan(rows[:, FRAME]),
        }
        tables.append(
            (table | (place_columns(table, seen.size_px) if conversation else {}), _portraits(seen, rows))
        )
    return tables


def _rows(tracks: list[Floats], frames: int, outputs: int) -> Floats:
    rows = np.full((frames, GAZE.start + outputs), np.nan, np.float32)
    for track in reversed(tracks):
        rows[track[:, FRAME].astype(int)] = track
    return rows


def _portraits(seen: Scan, rows: Floats) -> list[Portrait]:
    poses = rows[np.searchsorted(seen.edges_s[:-2], [portrait.time_s for portrait in seen.portraits]), FIT][
        :, POSE
    ]
    own = (
        p
        for p, pose in zip(seen.portraits, poses, strict=True)
        if np.abs(p.eyes_px - pose[:SPAN]).max() < pose[SPAN] / 4
    )
    return sorted(own, key=lambda portrait: portrait.time_s)
