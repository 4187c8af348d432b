"""Movement as frame difference (Voigt, Podesva and Jurafsky 2014), and the cuts that it reveals."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gazeling.arrays import Flags, Floats
from gazeling.faces.geometry import SPAN
from gazeling.media.frame import Frame

ROWS_COMPARED = 90  # a mean needs no more, and every row would cost a read of the whole frame
SMALLEST_CUT_PERCENT = 1.5
SMALLEST_JUMP_SPANS = 0.3
CUT_OVER_NEIGHBOURS = 2.0
NEIGHBOURHOOD_S = 0.2


def movement_percent(before: Frame | None, frame: Frame) -> float:
    """Mean change in brightness, in percent of the range from black to white."""
    if before is None or before.luma.shape != frame.luma.shape:
        return math.nan
    rows = slice(None, None, max(len(frame.luma) // ROWS_COMPARED, 1))
    now = frame.luma[rows]
    return 100 * cv2.norm(now, before.luma[rows], cv2.NORM_L1) / (now.size * frame.white_range)


def may_hold_cut(movement: Sequence[float], latest: int) -> bool:
    """Whether one of the latest frames changes far more than those before; for use while reading."""
    known = [0.0, *(0 if math.isnan(value) else value for value in movement[-3 * latest :])]
    return max(known[-latest:]) > max(SMALLEST_CUT_PERCENT, CUT_OVER_NEIGHBOURS * max(known[:-latest]))


def find_cuts(movement: Floats, times_s: Floats) -> Flags:
    """The first frame of each new shot: one that changes far more than those around it."""
    return _stands_out(movement, times_s, SMALLEST_CUT_PERCENT)


def find_jumps(poses: Floats, times_s: Floats) -> Flags:
    """Jump cuts, which leave the room as it was and move the face."""
    steps_spans = np.hypot(*np.diff(poses[:, :SPAN], axis=0).T) / poses[1:, SPAN]
    return _stands_out(np.concatenate([[0.0], steps_spans]), times_s, SMALLEST_JUMP_SPANS)


def _stands_out(changes: Floats, times_s: Floats, smallest: float) -> Flags:
    if len(changes) < 2:
        return np.zeros(len(changes), bool)
    reach = int(np.clip(round(NEIGHBOURHOOD_S / np.median(np.diff(times_s))), 2, 50))
    known = np.nan_to_num(changes)
    highest = sliding_window_view(np.pad(known, reach), reach).max(axis=1)
    around = np.maximum(highest[: len(known)], highest[reach + 1 :])
    flags: Flags = (known > smallest) & (known > CUT_OVER_NEIGHBOURS * around)
    return flags
