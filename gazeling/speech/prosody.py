"""The voice in each unit."""

import numpy as np

from gazeling.arrays import Flags, Floats, Integers, Table
from gazeling.labels.spans import Spans
from gazeling.media.stretch import ROUNDING_S


def unit_frames(frames: Table, start_s: Floats, end_s: Floats) -> tuple[Integers, Integers]:
    """The frames that start within each unit; for a unit between two of them, the nearer one."""
    times_s = frames["time_s"]
    starts, stops = (np.searchsorted(times_s, edges_s - ROUNDING_S) for edges_s in (start_s, end_s))
    middle_s = (start_s + end_s) / 2
    nearest = np.searchsorted((times_s[:-1] + times_s[1:]) / 2, middle_s)
    between = (starts == stops) & (middle_s >= times_s[0]) & (middle_s < frames["end_s"][-1])
    return np.where(between, nearest, starts), np.where(between, nearest + 1, stops)


def speaking(frames: Table, start_s: Floats, end_s: Floats) -> Flags:
    """The frames within units. Points mark moments and not speech, so then it is all of them."""
    count = len(frames["time_s"])
    if not (end_s > start_s).any():
        return np.ones(count, bool)
    starts, stops = unit_frames(frames, start_s, end_s)
    return (
        np.cumsum(np.bincount(starts, minlength=count + 1) - np.bincount(stops, minlength=count + 1))[:count]
        > 0
    )


def median_f0_hz(f0_hz: Floats) -> float:
    voiced_hz = f0_hz[~np.isnan(f0_hz)]
    return float(np.median(voiced_hz)) if len(voiced_hz) else np.nan


def semitones(f0_hz: Floats, median_hz: float) -> Floats:
    return 12 * np.log2(f0_hz / median_hz)


def prosody_columns(frames: Table, spans: Spans, median_hz: float) -> Table:
    columns = {"f0_samples": spans.count(frames["f0_hz"])}
    for unit, values in (("hz", frames["f0_hz"]), ("st", semitones(frames["f0_hz"], median_hz))):
        lowest, highest = spans.lowest(values), -spans.lowest(-values)
        columns |= {
            f"f0_{unit}": spans.mean(values),
            f"f0_sd_{unit}": spans.sd(values),
            f"f0_min_{unit}": lowest,
            f"f0_max_{unit}": highest,
            f"f0_range_{unit}": highest - lowest,
        }
    columns["f0_median_hz"] = np.full(len(spans.starts), median_hz)
    columns["intensity_db"] = spans.mean_db(frames["intensity_db"])
    return {name: values.round(2) + 0 for name, values in columns.items()}
