"""Numbers and times as people and spreadsheets write them. None means that it is not one."""

import math
import re
import unicodedata

CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]?\d(?:[.,]\d+)?)")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
SPACING = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3})")  # between thousands
LARGEST = 1e12


def number(text: str, whole: bool = False) -> float | None:
    """`1,234` is over a thousand in a column of `whole` numbers, and otherwise has a decimal comma."""
    text = SPACING.sub("", unicodedata.normalize("NFKC", text).strip()).replace("\u2212", "-")
    if (whole and GROUPED.fullmatch(text)) or ("," in text and "." in text):
        grouping = min(",.", key=lambda mark: text.find(mark) if mark in text else len(text))
        text = text.replace(grouping, "")
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) and abs(value) < LARGEST else None


def clock_s(text: str) -> float | None:
    """From hh:mm:ss.ms or mm:ss.ms."""
    if not (parts := CLOCK.fullmatch(text.strip())):
        return None
    return round(3600 * int(parts[1] or 0) + 60 * int(parts[2]) + float(parts[3].replace(",", ".")), 6)


def seconds(text: str) -> float | None:
    return clock_s(text) if ":" in text else number(text.removesuffix("s"))
