"""A measure of the voice over time, and how it travels from Praat's process."""

import io
from dataclasses import dataclass

import numpy as np

from gazeling.arrays import Floats

STEP_S = 0.01


@dataclass(frozen=True)
class Contour:
    times_s: Floats
    values: Floats  # NaN where undefined

    def at(self, times_s: Floats) -> Floats:
        """As Praat's `Get value at time`: interpolated, or the nearest value where the other is undefined."""
        if len(self.times_s) < 2:
            return np.full(len(times_s), np.nan)
        after = np.searchsorted(self.times_s, times_s).clip(1, len(self.times_s) - 1)
        nearest = after - (times_s - self.times_s[after - 1] < self.times_s[after] - times_s)
        between = np.interp(times_s, self.times_s, self.values)
        values = np.where(np.isnan(between), self.values[nearest], between)
        return np.where(np.abs(times_s - self.times_s[nearest]) <= STEP_S, values, np.nan)


def pack(*contours: Contour) -> bytes:
    buffer = io.BytesIO()
    for contour in contours:
        np.save(buffer, [contour.times_s, contour.values])
    return buffer.getvalue()


def unpack(packed: bytes) -> list[Contour]:
    buffer, contours = io.BytesIO(packed), []
    while buffer.tell() < len(packed):
        contours.append(Contour(*np.load(buffer)))
    return contours
