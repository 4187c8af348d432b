"""The cells and lines of a CSV file."""

import re
from collections.abc import Iterable

from gazeling.inputs.sheet import FORMULA

NEEDS_QUOTES = re.compile(r'[",\r\n]')


def csv_lines(rows: Iterable[Iterable[str]]) -> bytes:
    """From cells that are ready to be written."""
    return "\n".join([*map(",".join, rows), ""]).encode(errors="replace")


def text_cell(text: str) -> str:
    """A spreadsheet would take `=ka` or `-ing` for a formula, were it not for the apostrophe."""
    return quoted_cell("'" + text if FORMULA.match(text) else text)


def quoted_cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text
