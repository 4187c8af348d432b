"""Movement as frame difference (Voigt, Podesva and Jurafsky 2014), and the cuts that it reveals."""

import math

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gazeling.arrays import Flags, Floats
from gazeling.media.frame import Frame

ROWS_COMPARED = 90  # a mean needs no more, and every row would cost a read of the whole frame
SMALLEST_CUT_PERCENT = 1.5
CUT_OVER_NEIGHBOURS = 2.0
NEIGHBOURHOOD_S = 0.2


def movement_percent(before: Frame | None, frame: Frame) -> float:
    """Mean change in brightness, in percent of the range from black to white."""
    if before is None or before.luma.shape != frame.luma.shape:
        return math.nan
    rows = slice(None, None, max(len(frame.luma) // ROWS_COMPARED, 1))
    now = frame.luma[rows]
    return 100 * cv2.norm(now, before.luma[rows], cv2.NORM_L1) / (now.size * frame.white_range)


def find_cuts(movement: Floats, times_s: Floats) -> Flags:
    """The first frame of each new shot: one that changes far more than those around it."""
    if len(movement) < 2:
        return np.zeros(len(movement), bool)
    reach = int(np.clip(round(NEIGHBOURHOOD_S / np.median(np.diff(times_s))), 2, 50))
    known = np.nan_to_num(movement)
    highest = sliding_window_view(np.pad(known, reach), reach).max(axis=1)
    around = np.maximum(highest[: len(known)], highest[reach + 1 :])
    return (known > SMALLEST_CUT_PERCENT) & (known > CUT_OVER_NEIGHBOURS * around)
