"""The command line. It only parses and prints, and imports the work when there is some."""

import atexit
import gc
import os
import signal
import sys
from typing import Any

import click

from gazeling.cli.agree import agree
from gazeling.cli.align import align
from gazeling.cli.annotate import annotate
from gazeling.cli.batch import batch
from gazeling.cli.evaluate import evaluate
from gazeling.cli.preview import preview
from gazeling.cli.relabel import relabel
from gazeling.cli.sample import sample
from gazeling.cli.train import train
from gazeling.errors import GazelingError, SettingsError
from gazeling.processes import ONE_THREAD
from gazeling.version import VERSION


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of a study, not of the alphabet

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GazelingError as error:
            click.echo(f"Error: {' '.join(str(error).splitlines())}", err=True)
            ctx.exit(2 if isinstance(error, SettingsError) else 1)


@click.group(
    cls=_Commands,
    commands=[annotate, relabel, align, preview, sample, agree, batch, train, evaluate],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="gazeling")
def commands() -> None:
    """Gaze tiers for ELAN and tables aligned with prosody, from video. Nothing leaves this machine.

    \b
    Example:
      gazeling annotate video.mp4 --out tiers.eaf
    """


def main() -> None:
    os.environ.update(ONE_THREAD | dict(os.environ))
    # Leaving by an exception lets half-written drafts be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Modules are never garbage, yet the collector would search them again and again, and at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    commands(prog_name="gazeling")
