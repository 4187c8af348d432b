"""`gazeling agree`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import gazeling
from gazeling.cli import options
from gazeling.cli.options import FILE
from gazeling.cli.printing import report
from gazeling.output.files import check_writable
from gazeling.settings import VIEWPOINTS


@click.command(short_help="Agreement between the model and coders, or between coders.")
@click.argument("sources", nargs=-1, required=True, metavar="FIRST SECOND [MORE]...")
@click.option(
    "--out",
    type=FILE,
    default="report.html",
    show_default=True,
    metavar="FILE.html",
    help="The figures go beside it, as JSON.",
)
@options.labels
@click.option(
    "--viewpoint",
    type=click.Choice(VIEWPOINTS, case_sensitive=False),
    help="Whose left is meant in files that do not say.  [default: as in those that do]",
)
@options.person
@click.option("--targets", is_flag=True, help="Compare who is looked at, not directions.")
@click.option("--gaps", metavar="LABEL", help="What a gap in a coder's tier means.  [default: not coded]")
@click.option(
    "--bin-ms", type=float, metavar="N", help="The step at which two tiers are compared.  [default: 10]"
)
@options.together(options.time_origin, options.force, options.quiet)
def agree(sources: tuple[str, ...], out: Path, force: bool, quiet: bool, **chosen: Any) -> None:
    """Compare gaze labels, and write a report.

    Each side is gazeling's table of frames, an EAF or TextGrid (FILE or FILE:TIER), ELAN's tab-delimited
    export, a table of coded frames or intervals, or a folder of those.

    \b
    Examples:
      gazeling agree tiers.csv coding.csv --out report.html
      gazeling agree tiers.csv talk.eaf:gaze-1 talk.eaf:gaze-2 --labels labels.csv
    """
    check_writable([out, out.parent / f"{out.stem}.json"], force)
    agreement = gazeling.agree(*sources, **options.given(chosen))
    written = agreement.save(out, force)
    report(quiet, (line for pair in agreement.pairs for line in _lines(pair)), written, agreement.warnings)


def _lines(pair: dict[str, Any]) -> Iterator[str]:
    from gazeling.agreement.words import coefficient, extent

    yield f"{pair['first']} and {pair['second']}: {extent(pair)}"
    for level, found in pair["levels"].items():
        yield (
            f"  {level:<11}agreement {coefficient(found, 'agreement', '.1%')}, "
            f"kappa {coefficient(found, 'kappa')}, alpha {found['alpha']:z.2f}".replace("nan", "undefined")
        )
    if "event" in pair:
        yield f"  {'events':<11}modified kappa {coefficient(pair['event'], 'kappa_ipf')}"
    if note := pair["frame"].get("note"):
        yield f"  Here {note}."
