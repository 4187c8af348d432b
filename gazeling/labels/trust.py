"""Says when a recording's labels should not be trusted."""

import numpy as np

from gazeling.arrays import Table
from gazeling.labels.intervals import label_shares

SMALLEST_TRUSTED_FACE_PX = 60
LARGEST_TRUSTED_SHARE = 0.2  # of frames in which the face is lost, too small or not alone


def face_warnings(frames: Table, looks: Table) -> list[str]:
    if (lost := label_shares(looks).get("no-face", 0)) == 1:
        return ["no face was found; it must be turned roughly to the camera and at least 30 pixels wide"]
    found = []
    if lost > LARGEST_TRUSTED_SHARE:
        found.append(f"the face is lost {lost:.0%} of the time, too often to trust shares of labels")
    widths_px = frames["face_w"][~np.isnan(frames["face_w"])]
    if (small := np.mean(widths_px < SMALLEST_TRUSTED_FACE_PX)) > LARGEST_TRUSTED_SHARE:
        found.append(
            f"the face is too small to trust (under {SMALLEST_TRUSTED_FACE_PX} pixels wide) "
            f"in {small:.0%} of its frames"
        )
    if "target" in frames:  # others are expected, and a small face is judged by its head
        return found[: int(lost > LARGEST_TRUSTED_SHARE)]
    if (shared := np.mean(frames["other_faces"] > 0)) > LARGEST_TRUSTED_SHARE:
        found.append(f"other faces are in view in {shared:.0%} of the frames; check whose gaze was labelled")
    return found
