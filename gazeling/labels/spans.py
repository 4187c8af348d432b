"""Summaries of a column over runs of frames, which may overlap or be empty. NaN is left out."""

from dataclasses import dataclass

import numpy as np

from gazeling.arrays import Floats, Integers


@dataclass(frozen=True)
class Spans:
    starts: Integers  # in order
    stops: Integers

    def count(self, values: Floats) -> Floats:
        return self._reduce(np.add, 1.0 - np.isnan(values), 0)

    def mean(self, values: Floats) -> Floats:
        counts = self.count(values)
        return self._reduce(np.add, np.nan_to_num(values), 0) / np.where(counts > 0, counts, np.nan)

    def sd(self, values: Floats) -> Floats:
        counts = self.count(values)
        variance = (self.mean(values**2) - self.mean(values) ** 2).clip(0)
        return np.sqrt(variance * counts / np.where(counts > 1, counts - 1, np.nan))

    def lowest(self, values: Floats) -> Floats:
        return self._reduce(np.fmin, values, np.nan)

    def mean_db(self, levels_db: Floats) -> Floats:
        """Praat too averages energy by default, not decibels."""
        return 10 * np.log10(self.mean(10 ** (levels_db / 10)))

    def _reduce(self, operation: np.ufunc, values: Floats, empty: float) -> Floats:
        edges = np.column_stack([self.starts, self.stops]).ravel()
        return np.where(
            self.stops > self.starts, operation.reduceat(np.append(values, empty), edges)[::2], empty
        )
