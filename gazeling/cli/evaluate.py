"""`gazeling evaluate`."""

from functools import partial
from pathlib import Path

import click

from gazeling.cli import options
from gazeling.cli.gazedetr import evaluate_gazedetr
from gazeling.cli.options import FILE, as_json
from gazeling.cli.printing import print_figures
from gazeling.errors import DataError, need_extra
from gazeling.output.files import check_writable, write_together


@click.group(commands=[evaluate_gazedetr], short_help="Score a network on public data.")
def evaluate() -> None:
    """Score a network, or the paper's baselines.

    \b
    Example:
      gazeling evaluate columbia FOLDER --held-out --json
    """


@evaluate.command()
@click.argument("folder", type=FILE)
@options.together(options.model, options.method, options.landmarks, options.split("subjects"))
@click.option(
    "--held-out", is_flag=True, help="Only the test part of the split: the shipped networks saw the rest."
)
@click.option("--confusions", type=FILE, metavar="FILE.png", help="Also draw the confusion grids.")
@options.together(as_json, options.force)
def columbia(
    folder: Path,
    model: Path | None,
    method: str | None,
    landmarks: Path | None,
    split: str,
    held_out: bool,
    confusions: Path | None,
    as_json: bool,
    force: bool,
) -> None:
    """A gaze network on the Columbia Gaze Data Set in FOLDER: the official one, or strips.

    \b
    Example:
      gazeling evaluate columbia columbia --model mine.onnx --held-out --json
    """
    from gazeling.datasets.columbia import read_columbia
    from gazeling.evaluation.columbia import figures, said, true_classes, true_deg

    check_writable(filter(None, [confusions]), force)
    faces = read_columbia(folder, split, landmarks)
    if held_out and (faces := faces.only(faces.held_out())).table.empty:
        raise DataError(f"{folder} has no held-out subject: those are the ones whose number divides by 6")
    said_deg, classes = said(faces, model, method or "default")
    if confusions:
        from gazeling.evaluation.pictures import write_confusions

        write_together({confusions: partial(write_confusions, true_classes(faces), classes)}, force)
    print_figures(figures(true_deg(faces), said_deg, classes), as_json)


@evaluate.command()
@click.argument("folder", type=FILE)
@click.option("--model", type=FILE, metavar="FILE", help="A network from `gazeling train heads`.")
@click.option("--held-out", is_flag=True, help="Only the pictures that training leaves out.")
@as_json
def heads(folder: Path, model: Path | None, held_out: bool, as_json: bool) -> None:
    """The detector on the scene set in FOLDER.

    \b
    Example:
      gazeling evaluate heads stanford --held-out
    """
    from gazeling.datasets.scenes import read_scenes
    from gazeling.evaluation.heads import figures
    from gazeling.faces.heads import Heads

    print_figures(figures(Heads(model), read_scenes(folder, held_out or None)), as_json)


@evaluate.command()
@click.argument("folder", type=FILE)
@options.together(options.landmarks, options.split("paper"), as_json)
def baselines(folder: Path, landmarks: Path | None, split: str, as_json: bool) -> None:
    """Table 1 of Voigt's paper, on the Columbia Gaze Data Set in FOLDER (needs the `train` extra).

    \b
    Example:
      gazeling evaluate baselines columbia
    """
    need_extra("train", "this", "sklearn")
    from gazeling.datasets.columbia import read_columbia
    from gazeling.evaluation.baselines import baselines

    print_figures(baselines(read_columbia(folder, split, landmarks), split), as_json)
