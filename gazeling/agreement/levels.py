"""The levels at which labels are compared. A label that a level says nothing of stays as it is."""

from collections.abc import Callable, Sequence

import numpy as np

from gazeling.arrays import Floats
from gazeling.labels.scheme import DIRECTIONS, KNOWN_LABELS, contact


def _along(*words: str) -> Callable[[str], str]:
    return lambda label: next((w for w in words if w in label), "center") if label in DIRECTIONS else label


LEVELS: dict[str, Callable[[str], str]] = {
    "nine-way": lambda label: "center" if label == "at" else label,
    "horizontal": _along("left", "right"),
    "vertical": _along("up", "down"),
    "at-away": lambda label: contact(label) or label,
    "targets": lambda label: label,
    "any-target": lambda label: label if label in ("away", "no-face") else "at",
}
# For each level at which two sides may be compared, those that are reported.
REPORTED = {
    "nine-way": ("nine-way", "horizontal", "vertical", "at-away"),
    "at-away": ("at-away",),
    "targets": ("targets", "any-target"),
}


def in_order(labels: set[str]) -> list[str]:
    order = [*KNOWN_LABELS[-2:], *KNOWN_LABELS[:-2]]
    return [label for label in order if label in labels] + sorted(labels - set(order))


def recoded(tables: Floats, labels: Sequence[str], change: Callable[[str], str]) -> tuple[Floats, list[str]]:
    """The tables with their rows and columns merged as the labels are."""
    changed = in_order({change(label) for label in labels})
    merge = np.eye(len(changed))[[changed.index(change(label)) for label in labels]]
    return merge.T @ tables @ merge, changed
