"""A measure of the voice over time, and how it travels from Praat's process."""

from dataclasses import dataclass
from typing import BinaryIO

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


def pack(contour: Contour, file: BinaryIO) -> None:
    for numbers in (np.array([len(contour.times_s)], float), contour.times_s, contour.values):
        file.write(numbers.data)


def unpack(packed: bytes) -> list[Contour]:
    numbers, contours = np.frombuffer(packed), []
    while len(numbers):
        count = int(numbers[0])
        times_s, values, numbers = np.split(numbers[1:], [count, 2 * count])
        contours.append(Contour(times_s, values))
    return contours
