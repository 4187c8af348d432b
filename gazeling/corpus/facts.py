"""What the summary and the index say of one video."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gazeling.arrays import Table
from gazeling.inputs.coding import coding_of_frames
from gazeling.labels.intervals import blink_intervals
from gazeling.labels.review import review_intervals
from gazeling.labels.runs import runs
from gazeling.labels.targets import mutual_frames
from gazeling.result import Result
from gazeling.speech.gaze import cuts_s, shifts_s

STRIP_CELLS = 300
LARGEST_REVIEW_SHARE = 0.4


def facts_of(result: Result, more_warnings: Sequence[str]) -> dict[str, Any]:
    """With several people, shares and rates are over everyone's time."""
    everyone = [person.frames for person in result.people]
    duration_s = float(result.people[0].looks["duration_s"].sum())
    shifts = sum(len(shifts_s(coding_of_frames(result.video, f, f["label"]), cuts_s(f))) for f in everyone)
    # Per minute of face, since nothing can be counted without one.
    minutes = len(everyone) * duration_s * result.face_coverage / 60
    widths_px = np.concatenate([frames["face_w"][~np.isnan(frames["face_w"])] for frames in everyone])
    review_s = sum(end_s - start_s for frames in everyone for start_s, end_s, _ in review_intervals(frames))
    review_share = float(review_s / duration_s / len(everyone))
    flags = [*result.warnings, *more_warnings]
    if review_share > LARGEST_REVIEW_SHARE and not flags:
        flags.append(f"{review_share:.0%} of the time is on the review tier")
    return {
        "row": {
            "duration_s": round(duration_s, 3),
            "people": len(everyone),
            "face_coverage": round(result.face_coverage, 4),
            "face_width_px": round(float(np.median(widths_px))) if len(widths_px) else None,
            **{f"share_{label.replace('-', '_')}": round(share, 4) for label, share in result.shares.items()},
            **(_target_shares(result) if "target" in everyone[0] else {}),
            "shifts_per_min": round(shifts / minutes, 2) if minutes else None,
            "blinks_per_min": round(sum(len(blink_intervals(f)) for f in everyone) / minutes, 2)
            if minutes
            else None,
            "review_share": round(review_share, 4),
        },
        "flags": flags,
        "strips": [[person.name, _strip(person.frames)] for person in result.people],
        "models": dict(result.models),
        "media_warnings": result.media_warnings,
    }


def _target_shares(result: Result) -> dict[str, float]:
    targets = {person.name: person.frames["target"] for person in result.people}
    durations_s = result.people[0].frames["end_s"] - result.people[0].frames["time_s"]
    at_partner = np.mean([np.isin(own, list(targets)) for own in targets.values()], axis=0)
    mutual = np.any([mutual_frames(name, targets) for name in targets], axis=0)
    shares = {"share_at_partner": at_partner, "share_mutual": mutual}
    return {name: round(float(np.average(flags, weights=durations_s)), 4) for name, flags in shares.items()}


def _strip(frames: Table) -> list[tuple[str, float]]:
    """Each label or target, and the percentage of the time at which it ends."""
    times_s = np.linspace(frames["time_s"][0], frames["time_s"][-1], STRIP_CELLS)
    cells = frames.get("target", frames["label"])[frames["time_s"].searchsorted(times_s, "right") - 1]
    return [(cells[start], round(100 * stop / STRIP_CELLS, 1)) for start, stop in runs(cells)]
