"""Each speaker's own centre: the network is a few degrees off for every face, mostly up or down."""

import numpy as np

from gazeling.arrays import Floats

CLUSTER_DEG = 3.0  # how widely the estimates of one steady look scatter
# The network's offsets are smaller sideways, and sideways is where an interviewer sits.
SIDEWAYS_SHARE = 0.6
# With this much steady looking, half of the shift is applied: a glance is not a centre.
HALF_TRUST_S = 0.5
MOST_STEPS = 50


def own_centre_deg(gaze_deg: Floats, durations_s: Floats, largest_shift_deg: float) -> Floats:
    """The cluster of looks nearest the camera, or the camera itself where that cluster is too far off.

    Shifting part of the way toward a far cluster could pull a look at an interviewer into `center`.
    """
    centre = np.zeros(2)
    if not len(gaze_deg) or not largest_shift_deg:
        return centre
    for _ in range(MOST_STEPS):  # mean shift climbs to the nearest peak
        weights = durations_s * np.exp(-((gaze_deg - centre) ** 2).sum(axis=1) / (2 * CLUSTER_DEG**2))
        if not (support_s := weights.sum()):
            return np.zeros(2)
        centre, last = weights @ gaze_deg / support_s, centre
        if np.abs(centre - last).max() < 0.01:
            break
    if np.hypot(centre[0] / SIDEWAYS_SHARE, centre[1]) > largest_shift_deg:
        return np.zeros(2)
    shift: Floats = centre * support_s / (support_s + HALF_TRUST_S)
    return shift
