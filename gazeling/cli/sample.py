"""`gazeling sample`."""

from pathlib import Path
from typing import Any

import click

import gazeling
from gazeling.cli import options
from gazeling.cli.options import FILE
from gazeling.cli.printing import progress_bar, report


@click.command(short_help="A page on which a person codes random frames blind.")
@click.argument("videos", type=FILE, nargs=-1, required=True, metavar="VIDEO...")
@click.option("--out", type=FILE, default="coding.html", show_default=True, metavar="FILE.html")
@click.option("--frames", type=int, metavar="N", help="Of each video.  [default: 100]")
@click.option("--seed", type=int, metavar="N", help="Another seed gives another sample.  [default: 0]")
@click.option(
    "--tiers",
    type=FILE,
    multiple=True,
    metavar="FILE.csv",
    help="For a conversation: each video's table of frames.",
)
@click.option("--targets", is_flag=True, help="Ask who is looked at, not in which direction.")
@options.together(options.viewpoint, options.force, options.quiet)
def sample(videos: tuple[Path, ...], out: Path, quiet: bool, **chosen: Any) -> None:
    """Draw random frames of each VIDEO, and write a page for coding them in any browser.

    The page saves a CSV for `agree` or `--calibrate`. It holds the pictures, so guard it like the videos.

    \b
    Example:
      gazeling sample video.mp4 --out coding.html
    """
    with progress_bar(quiet, "frames") as progress:
        count = gazeling.sample(videos, out, progress=progress, **options.given(chosen))
    report(quiet, [f"{count} frames to code."], [out], [])
