"""From labelled frames to the intervals of the tiers."""

from collections.abc import Sequence

import numpy as np

from gazeling.arrays import Table
from gazeling.labels.frames import frame_edges_s
from gazeling.labels.runs import runs, true_runs
from gazeling.labels.scheme import contact
from gazeling.labels.spans import Spans

Interval = tuple[float, float, str]  # start and end in seconds, and the label


def looks_table(frames: Table) -> Table:
    """A row for each interval of one person's gaze tier, with the prosody and movement within it."""
    starts, stops = np.array(runs(frames["label"])).T
    start_s, end_s = frames["time_s"][starts], frames["end_s"][stops - 1]
    spans = Spans(starts, stops)
    return {
        "person": frames["person"][starts],
        "label": frames["label"][starts],
        "start_s": start_s,
        "end_s": end_s,
        "duration_s": (end_s - start_s).round(6),
        "frames": stops - starts,
        "confidence": spans.mean(frames["confidence"]).round(3),
        "f0_hz": spans.mean(frames["f0_hz"]).round(2),
        "f0_sd_hz": spans.sd(frames["f0_hz"]).round(2),
        "intensity_db": spans.mean_db(frames["intensity_db"]).round(2),
        "movement": spans.mean(frames["movement"]).round(4),
    }


def label_shares(looks: Table) -> dict[str, float]:
    """Each label's share of the time, largest first."""
    labels, which = np.unique(looks["label"], return_inverse=True)
    shares = np.bincount(which, looks["duration_s"])
    return {labels[index]: float(shares[index] / shares.sum()) for index in np.argsort(-shares)}


def column_shares(frames: Table, column: str) -> dict[str, float]:
    starts, stops = np.array(runs(frames[column])).T
    return label_shares(
        {"label": frames[column][starts], "duration_s": frames["end_s"][stops - 1] - frames["time_s"][starts]}
    )


def gaze_intervals(looks: Table) -> list[Interval]:
    return list(zip(looks["start_s"], looks["end_s"], looks["label"], strict=True))


def contact_intervals(looks: Table) -> list[Interval]:
    intervals: list[Interval] = []
    for start_s, end_s, label in gaze_intervals(looks):
        if value := contact(label):
            if intervals and intervals[-1][1:] == (start_s, value):
                start_s = intervals.pop()[0]
            intervals.append((start_s, end_s, value))
    return intervals


def blink_intervals(frames: Table) -> list[Interval]:
    edges_s = frame_edges_s(frames)
    blinking = (frames["eyes_closed"] == 1) & ~np.isin(frames["label"], ["closed", "no-face"])
    return [(edges_s[start], edges_s[stop], "blink") for start, stop in true_runs(blinking)]


def column_intervals(frames: Table, column: str) -> list[Interval]:
    return [(frames["time_s"][a], frames["end_s"][b - 1], frames[column][a]) for a, b in runs(frames[column])]


def overlaps(first: Sequence[Interval], second: Sequence[Interval], label: str) -> list[Interval]:
    """The time that lies in an interval of each. Both are in order."""
    found: list[Interval] = []
    ones, others = list(reversed(first)), list(reversed(second))
    while ones and others:
        start_s, end_s = max(ones[-1][0], others[-1][0]), min(ones[-1][1], others[-1][1])
        if end_s > start_s:
            found.append((found.pop()[0] if found and found[-1][1] == start_s else start_s, end_s, label))
        (ones if ones[-1][1] == end_s else others).pop()
    return found
