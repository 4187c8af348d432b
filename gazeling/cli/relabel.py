"""`gazeling relabel`."""

from pathlib import Path
from typing import Any

import click

import gazeling
from gazeling.cli import options
from gazeling.cli.options import FILE
from gazeling.cli.printing import report, result_lines
from gazeling.output.destination import Destination


def _pairs(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    pairs = {old.strip(): new.strip() for old, _, new in (text.partition("=") for text in texts)}
    if not all([*pairs, *pairs.values()]):
        raise click.BadParameter(f"write it as {param.metavar}")
    return pairs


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
@click.option("--rename", multiple=True, callback=_pairs, metavar="P1=NAME", help="Name a person.")
@click.option(
    "--merge", multiple=True, callback=_pairs, metavar="P3=P1", help="The first is really the second."
)
@click.option("--drop", multiple=True, metavar="P4", help="Leave a person out.")
@options.quiet
def relabel(table: Path, out: Path, force: bool, quiet: bool, **chosen: Any) -> None:
    """Label the table of frames anew, and write the same files as annotate does.

    The table remembers its settings, so give only those that are to change.

    \b
    Examples:
      gazeling relabel tiers.csv --out five.eaf --scheme five-way
      gazeling relabel tiers.csv --out partner.eaf --calibrate coded.csv
      gazeling relabel talk.csv --out named.eaf --rename P1=Ann --rename P2=Bo --merge P3=P1
    """
    destination, rest = Destination.from_options(out, options.given(chosen))
    result = gazeling.relabel(table, **rest)
    written, doubts = result.write(destination, force)
    report(quiet, result_lines(result), written, [*result.warnings, *doubts])
