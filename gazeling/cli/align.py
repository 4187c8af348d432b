"""`gazeling align`."""

from pathlib import Path
from typing import Any

import click

import gazeling
from gazeling.cli import options, printing
from gazeling.cli.options import FILE


@click.command(short_help="Gaze and prosody per word, turn or other unit.")
@click.argument("table", type=FILE, metavar="TIERS.csv")
@click.option("--transcript", type=FILE, metavar="FILE", help="An EAF, a TextGrid, or SRT or VTT subtitles.")
@click.option(
    "--tier", multiple=True, metavar="NAME", help="The transcript's tier of units. May be given again."
)
@click.option("--out", type=FILE, metavar="FILE.csv", help="[default: TIERS.units.csv]")
@click.option(
    "--report", type=FILE, metavar="FILE.html", help="Also write a page with a timeline and comparisons."
)
@click.option("--gaze", metavar="FILE[:TIER]", help="Take gaze from this corrected or hand-coded tier.")
@options.labels
@click.option(
    "--sound", type=FILE, metavar="FILE", help="Measure F0 and intensity every 10 ms from this video or WAV."
)
@click.option(
    "--channel", type=click.IntRange(1), metavar="N", help="Of that sound.  [default: the mean of all]"
)
@options.person
@click.option(
    "--shortest-pause-ms",
    type=float,
    metavar="N",
    help="Between units, without a transcript.  [default: 200]",
)
@options.together(options.time_origin, options.force, options.quiet)
def align(
    table: Path, out: Path | None, report: Path | None, force: bool, quiet: bool, **chosen: Any
) -> None:
    """Write a row for each unit of a transcript's tier, with the gaze, pitch, loudness and movement in it.

    Without a transcript, the units are stretches of speech between pauses.

    \b
    Example:
      gazeling align tiers.csv --transcript talk.eaf --tier words --out words.csv --report words.html
    """
    alignment = gazeling.align(table, **options.given(chosen))
    written = alignment.save(out or table.with_suffix(".units.csv"), force, report=report)
    lines = [
        f"{len(part.units)} units of {part.tier}, beside {part.frames['person'][0]}'s gaze."
        for part in alignment.parts
    ]
    printing.report(quiet, lines, written, alignment.warnings)
