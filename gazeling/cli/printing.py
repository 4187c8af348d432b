"""Progress and messages, which all go to standard error."""

import json
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from gazeling.result import Result
    from gazeling.scan import Progress


@contextmanager
def progress_bar(quiet: bool, unit: str | None = "s of video") -> Iterator["Progress | None"]:
    with ExitStack() as stack:
        bar = None

        def show(done: float, total: float | None) -> None:
            nonlocal bar
            if bar is None:  # not earlier, so that an error is the only line printed
                from tqdm import tqdm

                tqdm.set_lock(threading.RLock())  # its own would load multiprocessing
                count = f"{{n:.0f}}/{{total:.0f}} {unit}, " if unit else ""
                layout = f"{{percentage:3.0f}}%|{{bar}}| {count}{{remaining}} left"
                shown = tqdm(
                    total=total,
                    bar_format=layout if total else f"{{n:.0f}} {unit}",
                    mininterval=0.25,
                    smoothing=0.05,
                )
                bar = stack.enter_context(shown)
            bar.update(min(done, total or done) - bar.n)

        yield None if quiet else show
        if bar is not None and bar.total:
            bar.update(bar.total - bar.n)


def report(quiet: bool, lines: Iterable[str], written: Iterable[Path], warnings: Iterable[str]) -> None:
    said = [] if quiet else [*lines, *(f"Wrote {click.format_filename(path)}" for path in written)]
    for line in [*said, *(f"Warning: {warning}" for warning in dict.fromkeys(warnings))]:
        click.echo(line, err=True)


def result_lines(result: "Result") -> Iterator[str]:
    from gazeling.labels.intervals import column_shares

    looks = result.people[0].looks
    yield (
        f"{looks['frames'].sum()} frames, {looks['duration_s'].sum():.1f} s. "
        f"Face coverage {result.face_coverage:.0%}. Left and right are the {result.settings.viewpoint}'s."
    )
    yield from result.notes
    if "target" not in result.people[0].frames:
        yield from (f"  {label:<11}{share:6.1%}" for label, share in result.shares.items())
        return
    for person in result.people:
        shares = column_shares(person.frames, "target").items()
        yield f"  {person.name} looks at: {', '.join(f'{target} {share:.0%}' for target, share in shares)}"


def print_figures(figures: Mapping[str, float], as_json: bool) -> None:
    lines = (f"{name:<22}{round(value, 4)}" for name, value in figures.items())
    click.echo(json.dumps(figures, indent=2) if as_json else "\n".join(lines))
