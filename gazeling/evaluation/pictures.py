"""The paper's figures 5 to 7: where each class goes, and the filters of a network's first layer."""

import math
from typing import BinaryIO

import numpy as np
from matplotlib.figure import Figure

from gazeling.arrays import Floats, Integers
from gazeling.labels.scheme import DIRECTIONS, GRID

PLACES = np.array([[DIRECTIONS.index(label) for label in row] for row in GRID])


def write_confusions(wanted: Integers, said: Integers, file: BinaryIO) -> None:
    """A 3×3 grid for each true class, itself laid out by its direction."""
    figure = Figure((6, 6.4), layout="constrained")
    for panel, true in zip(figure.subplots(3, 3).flat, PLACES.flat, strict=True):
        counts = np.bincount(said[wanted == true], minlength=len(DIRECTIONS))[PLACES]
        panel.imshow(shares := counts / max(counts.sum(), 1), cmap="Purples", vmin=0, vmax=1)
        for (row, column), share in np.ndenumerate(shares):
            if share:
                panel.text(
                    column, row, f"{share:.0%}", ha="center", va="center", color="w" if share > 0.5 else "k"
                )
        panel.set(title=f"{DIRECTIONS[true]} ({counts.sum()})", xticks=[], yticks=[])
    figure.savefig(file, format="png", dpi=90)


def write_filters(weights: Floats, file: BinaryIO) -> None:
    """From shape (filters, channels, height, width). The channels all see the same grey picture."""
    rows = math.ceil(len(weights) / 8)
    figure = Figure((6, 0.75 * rows), layout="constrained")
    for panel, values in zip(figure.subplots(rows, 8).flat, weights.sum(axis=1), strict=False):
        panel.imshow(values, cmap="gray")
        panel.set_axis_off()
    figure.savefig(file, format="png", dpi=90)
