"""From labelled frames to the intervals of the tiers."""

import numpy as np
import pandas as pd

from gazeling.arrays import Floats
from gazeling.labels.frames import frame_edges_s
from gazeling.labels.runs import true_runs
from gazeling.labels.scheme import contact

Interval = tuple[float, float, str]  # start and end in seconds, and the label


def looks_table(frames: pd.DataFrame) -> pd.DataFrame:
    """A row for each interval of one person's gaze tier, with the prosody and movement within it."""
    look = (frames["label"] != frames["label"].shift()).cumsum()
    measured = frames.assign(power=10 ** (frames["intensity_db"] / 10))
    looks = measured.groupby(look).agg(
        person=("person", "first"),
        label=("label", "first"),
        start_s=("time_s", "first"),
        end_s=("end_s", "last"),
        frames=("frame", "size"),
        confidence=("confidence", "mean"),
        f0_hz=("f0_hz", "mean"),
        f0_sd_hz=("f0_hz", "std"),
        intensity_db=("power", "mean"),  # Praat's default too averages energy, not decibels
        movement=("movement", "mean"),
    )
    looks.insert(4, "duration_s", (looks["end_s"] - looks["start_s"]).round(6))
    looks["intensity_db"] = 10 * np.log10(looks["intensity_db"])
    decimals = {"confidence": 3, "f0_hz": 2, "f0_sd_hz": 2, "intensity_db": 2, "movement": 4}
    return looks.round(decimals).reset_index(drop=True)


def gaze_intervals(looks: pd.DataFrame) -> list[Interval]:
    return list(zip(looks["start_s"], looks["end_s"], looks["label"], strict=True))


def contact_intervals(looks: pd.DataFrame) -> list[Interval]:
    intervals: list[Interval] = []
    for start_s, end_s, label in gaze_intervals(looks):
        if value := contact(label):
            if intervals and intervals[-1][1:] == (start_s, value):
                start_s = intervals.pop()[0]
            intervals.append((start_s, end_s, value))
    return intervals


def blink_intervals(frames: pd.DataFrame) -> list[Interval]:
    edges_s: Floats = frame_edges_s(frames)
    shut = frames["eyes_closed"].to_numpy(bool, na_value=False)
    blinking = shut & ~frames["label"].isin(["closed", "no-face"]).to_numpy()
    return [(edges_s[start], edges_s[stop], "blink") for start, stop in true_runs(blinking)]
