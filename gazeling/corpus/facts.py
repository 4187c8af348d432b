"""What the summary and the index say of one video."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gazeling.inputs.coding import coding_of_frames
from gazeling.labels.intervals import blink_intervals
from gazeling.labels.review import review_intervals
from gazeling.labels.runs import runs
from gazeling.result import Result
from gazeling.speech.gaze import cuts_s, shifts_s

STRIP_CELLS = 300
LARGEST_REVIEW_SHARE = 0.4


def facts_of(result: Result, more_warnings: Sequence[str]) -> dict[str, Any]:
    frames = result.person.frames
    duration_s = float(result.person.looks["duration_s"].sum())
    gaze = coding_of_frames(result.video, frames, frames["label"])
    # Per minute of face, since nothing can be counted without one.
    minutes = duration_s * result.face_coverage / 60
    widths_px = frames["face_w"][~np.isnan(frames["face_w"])]
    review_share = sum(end_s - start_s for start_s, end_s, _ in review_intervals(frames)) / duration_s
    flags = [*result.warnings, *more_warnings]
    if review_share > LARGEST_REVIEW_SHARE and not flags:
        flags.append(f"{review_share:.0%} of the time is on the review tier")
    cells = gaze.labels_at(frames["time_s"][0] + (np.arange(STRIP_CELLS) + 0.5) * duration_s / STRIP_CELLS)
    return {
        "row": {
            "duration_s": round(duration_s, 3),
            "face_coverage": round(result.face_coverage, 4),
            "face_width_px": round(float(np.median(widths_px))) if len(widths_px) else None,
            **{f"share_{label.replace('-', '_')}": round(share, 4) for label, share in result.shares.items()},
            "shifts_per_min": round(len(shifts_s(gaze, cuts_s(frames))) / minutes, 2) if minutes else None,
            "blinks_per_min": round(len(blink_intervals(frames)) / minutes, 2) if minutes else None,
            "review_share": round(float(review_share), 4),
        },
        "flags": flags,
        "strip": [[cells[start], round(100 * stop / STRIP_CELLS, 1)] for start, stop in runs(cells)],
        "models": dict(result.models),
        "media_warnings": result.media_warnings,
    }
