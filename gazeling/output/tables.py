"""Tables as CSV files and as pandas data frames."""

from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from gazeling.arrays import Table
from gazeling.output.cells import csv_lines, text_cell

if TYPE_CHECKING:
    import pandas as pd

ROWS_AT_ONCE = 10_000  # a whole hour as Python objects would take 100 MB
WHOLE_NUMBERS = {
    "eyes_closed",
    "shifts",
    "target_shifts",
    "f0_samples",
}  # held as floats, to have room for a missing value


def write_csv(table: Table, file: BinaryIO) -> None:
    file.write(csv_lines([list(map(text_cell, table))]))
    for start in range(0, len(next(iter(table.values()))), ROWS_AT_ONCE):
        columns = [_cells(column[start : start + ROWS_AT_ONCE], name) for name, column in table.items()]
        file.write(csv_lines(zip(*columns, strict=True)))


def _cells(values: NDArray[Any], name: str) -> list[str]:
    # Each value is spelled once. Most come many times, and this takes a third of the csv module's time.
    if values.dtype == object:
        texts = values.tolist()
        return list(map({text: text_cell(text) for text in set(texts)}.__getitem__, texts))
    distinct, which = np.unique(values, return_inverse=True)
    known = distinct[~np.isnan(distinct)]
    spelled = [*map(repr, (known.astype(int) if name in WHOLE_NUMBERS else known).tolist()), ""]
    cells: list[str] = np.array(spelled, object)[which].tolist()
    return cells


def data_frame(table: Table) -> "pd.DataFrame":
    """As `pandas.read_csv` would give it from the saved file."""
    import pandas as pd  # here, because it takes as long to load as five seconds of video take to annotate

    return pd.DataFrame(table)
