"""The names of the files that a video gives."""

import os
from pathlib import Path

from gazeling.errors import OutputError


def default_eaf(video: Path) -> Path:
    return video.parent / f"{video.stem}.gaze.eaf"


def output_paths(eaf: Path, video: Path) -> tuple[Path, Path, Path]:
    """The EAF, the table of frames and the table of looks."""
    if eaf.suffix.lower() != ".eaf":
        raise OutputError(f"cannot write {eaf}: the output is an ELAN file, so its name must end in .eaf")
    paths = eaf, eaf.with_suffix(".csv"), eaf.with_suffix(".looks.csv")
    for path in paths:
        if os.path.exists(path) and os.path.exists(video) and path.samefile(video):  # noqa: PTH110 (never raises)
            raise OutputError(f"cannot write {path}: it is the video itself")
    return paths
