"""Agreement coefficients. Each takes tables of counts in its last two axes; NaN means undefined.

A table of events has a last row and column for unlinked ones, and counts each linked pair twice
(Holle and Rein 2015). The figures are those of ELAN 7.
"""

import numpy as np

from gazeling.arrays import Floats, Integers

FITTING_ROUNDS = 20
STAND_IN_FOR_ZERO = 0.001


def agreement(table: Floats) -> Floats:
    return ratio(np.trace(table, axis1=-2, axis2=-1), table.sum(axis=(-2, -1)))


def kappa(table: Floats) -> Floats:
    """Cohen's."""
    return _beyond_chance(agreement(table), _chance(table))


def alpha(table: Floats) -> Floats:
    """Krippendorff's, for two coders and nominal labels."""
    return alpha_of_coincidences(table + np.swapaxes(table, -2, -1))


def alpha_of_coincidences(pairs: Floats) -> Floats:
    uses, total = pairs.sum(axis=-1), pairs.sum(axis=(-2, -1))
    return _beyond_chance(agreement(pairs), ratio((uses * (uses - 1)).sum(axis=-1), total * (total - 1)))


def coincidences(codes: Integers, weights: Floats, labels: int) -> Floats:
    """From shape (coders, units), where -1 is a missing value."""
    shares = weights / np.maximum((codes >= 0).sum(axis=0) - 1, 1)
    pairs = np.zeros((labels, labels))
    for one, first in enumerate(codes):
        for second in codes[one + 1 :]:
            both = (first >= 0) & (second >= 0)
            np.add.at(pairs, (first[both], second[both]), shares[both])
    return pairs + pairs.T


def kappa_ipf(events: Floats) -> Floats:
    """Chance comes from iterative proportional fitting, since no event is unlinked on both sides."""
    rows, columns = (np.maximum(events.sum(axis=axis, keepdims=True), STAND_IN_FOR_ZERO) for axis in (-1, -2))
    fitted = np.ones(events.shape)
    fitted[..., -1, -1] = STAND_IN_FOR_ZERO
    for _ in range(FITTING_ROUNDS):
        fitted *= rows / fitted.sum(axis=-1, keepdims=True)
        fitted *= columns / fitted.sum(axis=-2, keepdims=True)
    chance = ratio(np.trace(fitted[..., :-1, :-1], axis1=-2, axis2=-1), events.sum(axis=(-2, -1)))
    # With one label and every event linked, the stand-ins alone would make a number of it.
    return np.where(_chance(events) < 1, np.maximum(_beyond_chance(agreement(events), chance), 0), np.nan)


def kappa_max(table: Floats) -> Floats:
    """The most that these totals allow."""
    most = np.minimum(table.sum(axis=-1), table.sum(axis=-2)).sum(axis=-1)
    return _beyond_chance(ratio(most, table.sum(axis=(-2, -1))), _chance(table))


def ratio(above: Floats, below: Floats) -> Floats:
    return above / np.where(below > 0, below, np.nan)


def _chance(table: Floats) -> Floats:
    return ratio((table.sum(axis=-1) * table.sum(axis=-2)).sum(axis=-1), table.sum(axis=(-2, -1)) ** 2)


def _beyond_chance(observed: Floats, chance: Floats) -> Floats:
    return ratio(observed - chance, np.where(chance < 1 - 1e-12, 1 - chance, 0))
