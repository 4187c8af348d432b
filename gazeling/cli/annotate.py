"""`gazeling annotate`."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gazeling import pipeline
from gazeling.media.file import check_file
from gazeling.output.files import check_writable
from gazeling.output.paths import default_eaf, output_paths
from gazeling.settings import VIEWPOINTS, Settings

if TYPE_CHECKING:
    from gazeling.result import Result
    from gazeling.scan import Progress

FILE = click.Path(path_type=Path, readable=False)  # the library checks files, and says more


def _setting(name: str, text: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    default = getattr(Settings, name.removeprefix("--").replace("-", "_"))
    return click.option(name, type=float, default=default, show_default=True, metavar="N", help=text)


@click.command(short_help="One video to ELAN tiers and tables.")
@click.argument("video", type=FILE)
@click.option("--out", type=FILE, metavar="FILE.eaf", help="[default: VIDEO-STEM.gaze.eaf, beside the video]")
@click.option("--force", is_flag=True, help="Replace outputs that exist, with any corrections in them.")
@click.option(
    "--viewpoint",
    type=click.Choice(VIEWPOINTS, case_sensitive=False),
    default=Settings.viewpoint,
    show_default=True,
    help="Whose left and right the labels name.",
)
@_setting("--center-width-deg", "Width of `center`, from edge to edge.")
@_setting("--center-shift-deg", "How far the speaker's own centre may lie from the camera; 0 for not at all.")
@_setting("--shortest-look-ms", "Shorter looks join a neighbour.")
@_setting("--longest-blink-ms", "Eyes shut for longer are `closed`.")
@_setting("--f0-floor-hz", "Praat's pitch floor.")
@_setting("--f0-ceiling-hz", "Praat's pitch ceiling.")
@click.option("--model", type=FILE, metavar="FILE", help="A gaze network from `gazeling train gaze`.")
@click.option("--landmarks", type=FILE, metavar="FILE", help="A dlib 68-point predictor to place the eyes.")
@click.option("--quiet", is_flag=True, help="Print only warnings and errors.")
def annotate(video: Path, out: Path | None, force: bool, quiet: bool, **options: Any) -> None:
    """Label the main speaker's gaze in VIDEO.

    Writes an ELAN file, and beside it a table of frames (.csv) and a table of looks (.looks.csv).

    \b
    Example:
      gazeling annotate video.mp4 --out tiers.eaf
    """
    check_file(video)
    out = out or default_eaf(video)
    check_writable(output_paths(out, video), force)
    with _progress_bar() as progress:
        result = pipeline.annotate(video, progress=None if quiet else progress, **options)
    written = result.save(out, force)
    if not quiet:
        click.echo(_summary(result, written), err=True)
    for warning in result.warnings:
        click.echo(f"Warning: {warning}", err=True)


@contextmanager
def _progress_bar() -> Iterator["Progress"]:
    with ExitStack() as stack:
        bar = None

        def show(done_s: float, total_s: float | None) -> None:
            nonlocal bar
            if bar is None:  # not earlier, so that an error is the only line printed
                from tqdm import tqdm

                tqdm.set_lock(threading.RLock())  # its own would load multiprocessing
                layout = "{percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} s of video, {remaining} left"
                shown = tqdm(
                    total=total_s, bar_format=layout if total_s else "{n:.0f} s of video", mininterval=0.25
                )
                bar = stack.enter_context(shown)
            bar.update(min(done_s, total_s or done_s) - bar.n)

        yield show


def _summary(result: "Result", written: Sequence[Path]) -> str:
    looks = result.look_columns
    lines = [
        f"{looks['frames'].sum()} frames, {looks['duration_s'].sum():.1f} s. "
        f"Face coverage {result.face_coverage:.0%}. Left and right are the {result.settings.viewpoint}'s.",
        *(f"  {label:<11}{share:6.1%}" for label, share in result.shares.items()),
        *(f"Wrote {click.format_filename(path)}" for path in written),
    ]
    return "\n".join(lines)
