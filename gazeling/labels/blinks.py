"""When the eyes are shut, and whether that is a blink."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gazeling.arrays import Flags, Floats
from gazeling.labels.runs import true_runs

# Eyes that look far down seem nearly shut, so one frame's probability must be high to count alone.
SURELY_SHUT = 0.85
PROBABLY_SHUT = 0.4
# A quick blink, or one behind glasses, may never look shut. It shows as a brief dip in openness.
LONGEST_DIP_S = 0.65
DIP_TO_SHUT = 0.55  # share of the openness on both sides
POSSIBLY_SHUT = 0.01  # a quick glance down dips too, but with eyes that are plainly open
NARROWEST_OPEN = 3  # below this openness, a dip is noise
# Falling and rising lids look like a glance down. They rise more slowly than they fall.
FALLING_S = 0.05
RISING_S = 0.1
DIP_TO_RECOVER = 0.8


@dataclass(frozen=True)
class Lids:
    shut: Flags
    closed: Flags  # shut for longer than a blink
    moving: Flags  # shut, or falling or rising


def read_lids(shut_probability: Floats, openness: Floats, edges_s: Floats, longest_blink_s: float) -> Lids:
    """`edges_s` holds the start of each frame and the end of the last. NaN means no face."""
    dip = _dip(openness, int(np.clip(LONGEST_DIP_S / 2 / np.median(np.diff(edges_s)), 1, 100)))
    dipped = (dip < DIP_TO_SHUT) & (shut_probability > POSSIBLY_SHUT)
    sure = shut_probability > SURELY_SHUT
    shut, closed, moving = np.zeros((3, len(openness)), bool)
    low = (shut_probability > PROBABLY_SHUT) | (dip < DIP_TO_SHUT)
    low[1:-1] |= low[:-2] & low[2:] & (dip[1:-1] < DIP_TO_RECOVER)  # one wavering frame splits no blink
    for start, stop in true_runs(low):
        # A single frame counts only with open eyes on both sides of it.
        if dipped[start:stop].any() or (stop - start > 1 and sure[start:stop].any()):
            shut[start:stop] = True
            closed[start:stop] = round(edges_s[stop] - edges_s[start], 6) > longest_blink_s
        elif not sure[start:stop].any():
            continue
        first, last = np.searchsorted(edges_s, [edges_s[start] - FALLING_S, edges_s[stop] + RISING_S])
        moving[first : max(last - 1, stop)] = True
    for start, stop in true_runs(dip < DIP_TO_RECOVER):
        moving[start:stop] |= shut[start:stop].any()
    return Lids(shut, closed, moving)


def _dip(openness: Floats, reach: int) -> Floats:
    """Openness as a share of what it would be with every dip of up to twice `reach` frames filled in."""
    widest = sliding_window_view(np.pad(np.nan_to_num(openness), 2 * reach), 2 * reach + 1).max(axis=1)
    filled = sliding_window_view(widest, 2 * reach + 1).min(axis=1)
    dip: Floats = np.where(filled > NARROWEST_OPEN, openness / np.maximum(filled, NARROWEST_OPEN), 1)
    return dip
