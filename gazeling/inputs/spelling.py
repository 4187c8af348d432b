"""From the labels that people write to ours."""

import re
import unicodedata
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from gazeling.errors import InputError
from gazeling.inputs.annotations import loosely
from gazeling.inputs.file import quoted
from gazeling.inputs.sheet import find_row, rows, sheet_text
from gazeling.labels.scheme import KNOWN_LABELS, UNSURE

LabelTable = Mapping[str, str]  # a lab's labels, loosely spelled, and what each means

# Applied in turn to a label's letters, run together.
SYNONYMS = (
    ("centre|middle", "center"),
    ("upper|top|upwards?", "up"),
    ("lower|bottom|downwards?", "down"),
    ("^(left|right)(up|down)$", r"\2\1"),
    ("^center(?=.)|(?<=.)center$", ""),
    ("^(eyes)?(closed|shut)(eyes)?$", "closed"),
    ("^averted$", "away"),
    ("^(unclear|uncodable|uncertain)$", UNSURE),
)
RUN_TOGETHER = {label.replace("-", ""): label for label in (*KNOWN_LABELS, UNSURE)}


def our_label(text: str) -> str | None:
    letters = re.sub(r"[\s_\-\u2010-\u2015/.]", "", unicodedata.normalize("NFKC", text).casefold())
    for pattern, word in SYNONYMS:
        letters = re.sub(pattern, word, letters)
    return RUN_TOGETHER.get(letters)


def respell(text: str, table: LabelTable) -> str:
    """An unknown label stays as it is."""
    return table.get(text.strip()) or table.get(loosely(text)) or our_label(text) or text.strip()


def read_label_table(path: Path | None) -> LabelTable:
    """Two columns, with or without a header: a lab's label, and ours."""
    if path is None:
        return {}
    text = sheet_text(path)
    for order in (1, -1):  # ours may come first, if theirs cannot be taken for ours
        if found := find_row(text, partial(_is_pair, order), path):
            break
    else:
        raise InputError(f"{path} needs two columns: your label, then ours (center, up-left, away, ...)")
    separator, (first_line, _) = found
    body = [(line, _pair(cells)[::order]) for line, cells in rows(text, separator, path)]
    # One row of two cells above the first pair is the header, and shorter ones are titles.
    above = [row for row in body if row[0] < first_line and len(row[1]) == 2]
    table: dict[str, str] = {}
    for line, cells in [*above[1:], *(row for row in body if row[0] >= first_line)]:
        if len(cells) < 2 or not (ours := our_label(cells[1])):
            raise InputError(
                f"{path}, line {line}: {quoted(cells[0])} needs one of these beside it: "
                f"{', '.join(RUN_TOGETHER.values())}"
            )
        if table.setdefault(cells[0], ours) != ours:
            raise InputError(f"{path}, line {line}: {quoted(cells[0])} is given a second meaning")
    # Letter case counts only where the lab tells labels apart by it.
    return {loosely(label): ours for label, ours in table.items()} | table


def _pair(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell][:2]


def _is_pair(order: int, cells: list[str]) -> bool:
    return len(pair := _pair(cells)) == 2 and our_label(pair[::order][1]) is not None
