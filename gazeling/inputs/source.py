"""`FILE:TIER`, the way to name one tier of a file."""

import os
from pathlib import Path

File = str | os.PathLike[str]


def split_source(source: File) -> tuple[Path, str | None]:
    """Both a path and a tier's name may hold colons, so the file is the longest start that exists."""
    text = os.fspath(source)
    for cut in reversed([*(index for index, letter in enumerate(text) if letter == ":"), len(text)]):
        if os.path.exists(text[:cut]) and not (cut == 1 and text[2:3] in ("\\", "/")):  # noqa: PTH110 (never raises)
            return Path(text[:cut]), text[cut + 1 :] or None
    return Path(text), None


def source_name(path: Path, tier: str | None) -> str:
    return f"{path}:{tier}" if tier else str(path)
