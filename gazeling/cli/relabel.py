"""`gazeling relabel`."""

from pathlib import Path
from typing import Any

import click

import gazeling
from gazeling.cli import options
from gazeling.cli.options import FILE
from gazeling.cli.printing import report, result_lines
from gazeling.output.destination import Destination


@click.command(short_help="New labels from saved estimates, with no video or model.")
@click.argument("table", type=FILE, metavar="TIERS.csv")
@click.option("--out", type=FILE, required=True, metavar="FILE.eaf")
@options.together(options.force, options.name, options.exporting, options.labelling)
@click.option(
    "--reset", is_flag=True, help="Start from the defaults, without the table's settings and calibration."
)
@click.option(
    "--video", type=FILE, metavar="FILE", help="The video to link, if it has moved. It is not read."
)
@options.quiet
def relabel(table: Path, out: Path, force: bool, quiet: bool, **chosen: Any) -> None:
    """Label the table of frames anew, and write the same files as annotate does.

    The table remembers its settings, so give only those that are to change.

    \b
    Examples:
      gazeling relabel tiers.csv --out five.eaf --scheme five-way
      gazeling relabel tiers.csv --out partner.eaf --calibrate coded.csv
    """
    destination, rest = Destination.from_options(out, options.given(chosen))
    result = gazeling.relabel(table, **rest)
    written, doubts = result.write(destination, force)
    report(quiet, result_lines(result), written, [*result.warnings, *doubts])
