"""`gazeling preview`."""

from pathlib import Path
from typing import Any

import click

import gazeling
from gazeling.cli import options
from gazeling.cli.options import FILE
from gazeling.cli.printing import progress_bar, report


@click.command(short_help="The video with the result drawn on it.")
@click.argument("video", type=FILE)
@click.argument("table", type=FILE, metavar="TIERS.csv")
@click.option("--out", type=FILE, metavar="FILE.mp4", help="[default: TIERS.preview.mp4]")
@options.together(options.stretch, options.force, options.quiet)
def preview(video: Path, table: Path, out: Path | None, quiet: bool, **chosen: Any) -> None:
    """Write VIDEO with its sound, showing the face, a gaze arrow, the label and a 3x3 indicator.

    \b
    Example:
      gazeling preview video.mp4 tiers.csv --out preview.mp4
    """
    out = out or table.with_suffix(".preview.mp4")
    with progress_bar(quiet) as progress:
        warnings = gazeling.preview(video, table, out, progress=progress, **chosen)
    report(quiet, [], [out], warnings)
