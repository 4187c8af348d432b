"""`gazeling batch`."""

from pathlib import Path
from typing import Any

import click

import gazeling
from gazeling.cli import options
from gazeling.cli.config import config
from gazeling.cli.options import FILE
from gazeling.cli.printing import progress_bar, report

DONE = {"annotate": "annotated", "relabel": "relabelled", "align": "aligned anew"}


@click.command(short_help="A whole corpus: a folder or a manifest.")
@click.argument("source", type=FILE, metavar="FOLDER-OR-MANIFEST")
@click.option("--out", type=FILE, required=True, metavar="FOLDER")
@config
@click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Use this many cores.  [default: all]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster (needs the `cluster` extra).")
@click.option(
    "--stall-s",
    type=float,
    metavar="N",
    help="Give a video up after this long without progress.  [default: 60]",
)
@click.option(
    "--force", is_flag=True, help="Do every video again. Files that a person has edited are still kept."
)
@click.option("--tier", metavar="NAME", help="The tier of units, where the manifest names only a transcript.")
@options.together(options.name, options.exporting, options.labelling, options.measuring, options.quiet)
def batch(source: Path, out: Path, quiet: bool, **chosen: Any) -> None:
    """Annotate every video in a folder or a manifest, and write summary.csv, looks.csv and index.html.

    Stop it when you like: run again, it does only what is missing, failed or out of date.

    \b
    Examples:
      gazeling batch videos --out results
      gazeling batch manifest.csv --out results --config study.toml
    """
    with progress_bar(quiet, None) as progress:
        run = gazeling.batch(source, out, progress=progress, **options.given(chosen))
    counts = {DONE[step]: count for step, count in run.worked.items()}
    counts |= {
        "up to date": run.videos - sum(counts.values()) - len(run.failures),
        "failed": len(run.failures),
    }
    said = ", ".join(f"{count} {state}" for state, count in counts.items() if count)
    flagged = f" {run.flagged} flagged: see the index." * bool(run.flagged)
    report(quiet, [f"Videos: {said}.{flagged}"], run.written, run.warnings)
    for name, cause in run.failures.items():
        click.echo(f"Failed: {click.format_filename(name)}: {cause}", err=True)
    if run.failures:
        raise click.exceptions.Exit(1)
