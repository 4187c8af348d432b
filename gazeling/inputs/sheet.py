"""Tables as people type them and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from gazeling.errors import InputError
from gazeling.inputs.file import quoted, read_text

SEPARATORS = "\t;,|"
MOST_TITLE_ROWS = 30
# Spreadsheets run a cell that starts like this, so we write an apostrophe before it.
FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?![\d.]*$))")
Row = tuple[int, list[str]]  # the line that it ends on, and its cells


def key(heading: str) -> str:
    """`Start (s)` and `start_s` are one column."""
    return "_".join(re.findall(r"[^\W_]+", heading.casefold()))


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def sheet_text(path: Path) -> str:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path} is a workbook; save the sheet as CSV UTF-8")
    return read_text(path)


def rows(text: str, separator: str, path: Path) -> Iterator[Row]:
    """Every row that holds something."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(stripped := [unguarded(cell.strip()) for cell in cells]):
                yield reader.line_num, stripped
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: not a table ({error})") from error


def find_row(text: str, fits: Callable[[list[str]], bool], path: Path) -> tuple[str, Row] | None:
    """The separator and the first row that fits, which may come after a title."""
    found = [
        (separator, row)
        for separator in SEPARATORS
        for row in islice(rows(text[:65_536], separator, path), MOST_TITLE_ROWS)
        if fits(row[1])
    ]
    # A title can fit too, but the header is wider.
    return min(found, key=lambda item: (-min(sum(map(bool, item[1][1])), 2), item[1][0]), default=None)


@dataclass(frozen=True)
class Sheet:
    path: Path
    headings: Sequence[str]
    rows: Sequence[Row]

    def column(self, *names: str) -> int | None:
        """The first of these that the table has."""
        keys = [key(heading) for heading in self.headings]
        for name in names:
            if keys.count(name) > 1:
                raise InputError(f"{self.path} has two columns called {quoted(name)}")
            if name in keys:
                return keys.index(name)
        return None

    def texts(self, column: int | None) -> list[str]:
        return [cells[column] if column is not None and column < len(cells) else "" for _, cells in self.rows]

    def numbers(self, column: int, parse: Callable[[str], float | None], kind: str) -> list[float]:
        values = []
        for row, text in enumerate(self.texts(column)):
            if (value := parse(text)) is None or value < 0:
                raise self.fault(row, f"{quoted(text)} under {quoted(self.headings[column])} is not {kind}")
            values.append(value)
        return values

    def only(self, keep: Sequence[bool]) -> "Sheet":
        kept = [row for row, wanted in zip(self.rows, keep, strict=True) if wanted]
        return Sheet(self.path, self.headings, kept)

    def fault(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.rows[row][0]}: {cause}")


def headed_sheet(text: str, is_header: Callable[[set[str]], bool], path: Path) -> Sheet | None:
    """The rows under the first one whose cells, as keys, are a header."""
    if not (found := find_row(text, lambda cells: is_header(set(map(key, cells))), path)):
        return None
    separator, (first_line, headings) = found
    # Tables that were joined repeat their header.
    body = [row for row in rows(text, separator, path) if row[0] > first_line and row[1] != headings]
    for line, cells in body:
        if any(cells[len(headings) :]):
            raise InputError(
                f"{path}, line {line}: more cells than the header has; "
                f"put quotes around a cell that holds {quoted(separator)}"
            )
    return Sheet(path, headings, body)
