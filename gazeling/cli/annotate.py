"""`gazeling annotate`."""

from pathlib import Path
from typing import Any

import click

from gazeling.cli import options
from gazeling.cli.options import FILE
from gazeling.cli.printing import progress_bar, report, result_lines
from gazeling.inputs.source import split_source
from gazeling.jobs import annotate as job
from gazeling.jobs.sources import Models
from gazeling.media.file import check_file
from gazeling.output.destination import Destination, default_eaf
from gazeling.settings import MOST_PEOPLE, Settings


@click.command(short_help="One video to ELAN tiers and tables.")
@click.argument("video", type=FILE)
@click.option("--out", type=FILE, metavar="FILE.eaf", help="[default: VIDEO-STEM.gaze.eaf, beside the video]")
@options.together(
    options.force, options.name, options.exporting, options.labelling, options.measuring, options.quiet
)
def annotate(video: Path, out: Path | None, force: bool, quiet: bool, **chosen: Any) -> None:
    """Label the main speaker's gaze in VIDEO or, with --people, who looks at whom.

    Writes an ELAN file, and beside it a table of frames (.csv) and a table of looks (.looks.csv).

    \b
    Examples:
      gazeling annotate video.mp4 --out tiers.eaf
      gazeling annotate video.mp4 --into transcript.eaf --out new.eaf
      gazeling annotate talk.mp4 --people all
    """
    check_file(video)
    destination, rest = Destination.from_options(out or default_eaf(video), options.given(chosen))

    def check_outputs() -> None:
        from gazeling.output.bundle import Bundle

        coded = [split_source(rest["calibrate"])[0]] if "calibrate" in rest else []
        models = Models.among(rest)
        names = [
            f"P{number + 1}" for number in range(MOST_PEOPLE if models.people == "all" else models.people)
        ]
        names = [rest["name"]] if "name" in rest else names
        Bundle(destination, video.absolute(), names, Settings.among(rest), coded, models.conversation).check(
            force
        )

    with progress_bar(quiet) as progress:
        result = job.annotate(video, progress=progress, before_work=check_outputs, **rest)
    written, doubts = result.write(destination, force)
    report(quiet, result_lines(result), written, [*result.warnings, *doubts])
