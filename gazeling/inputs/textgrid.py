"""Reads a TextGrid through Praat itself, which knows all its forms and encodings."""

import re
import warnings
from pathlib import Path

import parselmouth
from parselmouth.praat import call

from gazeling.errors import InputError
from gazeling.inputs.annotations import Annotation, AnnotationTier, Transcript, tier_of
from gazeling.inputs.file import reading

DECIMALS = 9
LONGEST_S = 1_000_000
# A text may run over several lines.
ROW = re.compile(r"^(-?[\d.]+)\t(.*?)\t(-?[\d.]+)$", re.MULTILINE | re.DOTALL)


def read_textgrid(path: Path) -> Transcript:
    try:
        with reading(path), warnings.catch_warnings(action="ignore"):
            grid = parselmouth.read(str(path))
        if not isinstance(grid, parselmouth.TextGrid):
            raise InputError(f"{path} is a Praat {grid.class_name}, not a TextGrid")
        if max(-grid.xmin, grid.xmax) > LONGEST_S:
            raise InputError(f"{path} is over {LONGEST_S:,} s long; are its times in seconds?")
        return Transcript(path, [_tier(grid, n + 1) for n in range(call(grid, "Get number of tiers"))])
    except (parselmouth.PraatError, parselmouth.PraatFatal, TypeError, MemoryError) as error:
        raise InputError(f"Praat cannot read {path}: {str(error).strip().splitlines()[0]}") from error


def _tier(grid: parselmouth.TextGrid, number: int) -> AnnotationTier:
    # One listing, since three questions for each word would take a hundred times as long.
    alone = call(grid, "Extract one tier", number)
    listing = call(call(alone, "Down to Table", False, DECIMALS, False, False), "List", False)
    rows = [Annotation(float(start), float(end), text) for start, text, end in ROW.findall(listing)]
    return tier_of(call(grid, "Get tier name", number), [row for row in rows if row.text.strip()])
