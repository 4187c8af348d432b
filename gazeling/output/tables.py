"""Tables as CSV files and as pandas data frames."""

import csv
import io
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from gazeling.arrays import Table

if TYPE_CHECKING:
    import pandas as pd

ROWS_AT_ONCE = 2000  # a whole hour as Python objects would take 100 MB
WHOLE_NUMBERS = {"eyes_closed"}  # held as floats, to have room for a missing value


def write_csv(table: Table, file: BinaryIO) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(table)
    for start in range(0, len(next(iter(table.values()))), ROWS_AT_ONCE):
        columns = []
        for name, column in table.items():
            values = column[start : start + ROWS_AT_ONCE]
            cells = np.nan_to_num(values).astype(int) if name in WHOLE_NUMBERS else values
            columns.append(np.where(values == values, cells.astype(object), "").tolist())
        writer.writerows(zip(*columns, strict=True))
    text.detach()


def data_frame(table: Table) -> "pd.DataFrame":
    """As `pandas.read_csv` would give it from the saved file."""
    import pandas as pd  # here, because it takes as long to load as five seconds of video take to annotate

    return pd.DataFrame(table)
