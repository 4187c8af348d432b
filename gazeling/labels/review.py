"""The stretches on which a coder's time is best spent."""

import numpy as np

from gazeling.arrays import Table
from gazeling.labels.intervals import Interval
from gazeling.labels.runs import true_runs

REASONS = {
    "unsure": "The look lies near the border between two labels, or the eyes are hard to read",
    "turned": "The head is turned so far that one eye is hardly seen",
    "closed": "Shut eyes and a look far down are easily confused",
    "no-face": "The face was lost, though a person may still see where it looks",
}
SURE = 0.75  # confidence
LARGEST_TURN_DEG = 45
# Every shift of gaze has a doubtful frame or two, and nobody wants a list of crumbs.
SHORTEST_S = 0.15
LONGEST_GAP_S = 0.25


def review_intervals(frames: Table) -> list[Interval]:
    """Each named for its commonest reason."""
    # In a conversation it is the target that counts, and a turned head is the rule.
    conversation = "target" in frames
    doubts = np.array(
        [
            (frames["target_confidence" if conversation else "confidence"] < SURE)
            & (frames["label"] != "closed"),
            (np.abs(frames["head_x_deg"]) > LARGEST_TURN_DEG) & (not conversation),
            frames["label"] == "closed",
            frames["label"] == "no-face",
        ]
    )
    starts_s, ends_s = frames["time_s"], frames["end_s"]
    stretches: list[tuple[int, int]] = []
    for start, stop in true_runs(doubts.sum(axis=0) > 0):
        if ends_s[stop - 1] - starts_s[start] >= SHORTEST_S:
            if stretches and starts_s[start] - ends_s[stretches[-1][1] - 1] <= LONGEST_GAP_S:
                start = stretches.pop()[0]
            stretches.append((start, stop))
    return [
        (starts_s[start], ends_s[stop - 1], list(REASONS)[doubts[:, start:stop].sum(axis=1).argmax()])
        for start, stop in stretches
    ]
