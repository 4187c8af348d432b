"""`gazeling train`."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gazeling.cli import options
from gazeling.cli.gazedetr import train_gazedetr
from gazeling.cli.options import FILE
from gazeling.errors import need_extra
from gazeling.output.files import check_writable, write_together

if TYPE_CHECKING:
    from gazeling.training.checkpoint import Run

# Steps, pictures in each, and the peak learning rate.
PAPER_RUNS = {"three-layer": (1200, 64, 1e-3), "five-layer": (1500, 64, 2e-3), "alexnet": (600, 32, 1e-4)}
faces = click.option(
    "--faces", type=FILE, multiple=True, metavar="FOLDER", help="A face set; give one option for each."
)
columbia = partial(
    click.option, "--columbia", type=FILE, metavar="FOLDER", help="The official folder, or strips."
)
running = options.running("FILE.onnx")


@click.group(commands=[train_gazedetr], short_help="Train a network (needs the `train` extra).")
def train() -> None:
    """Train a network, and print its figures on held-out pictures as JSON.

    An interrupted run goes on from FILE.checkpoint when started again.

    \b
    Example:
      gazeling train gaze --columbia columbia --faces fairface --out gaze.onnx
    """


def _run(
    work: Callable[["Run", bool], object],
    usual: tuple[int, int, float],
    out: Path,
    steps: int | None,
    seed: int,
    force: bool,
) -> None:
    need_extra("train", "training", "torch", "onnx", "onnxscript", "safetensors")
    check_writable([out], force)
    from gazeling.training.checkpoint import Run

    run = Run(out, steps or usual[0], seed, *usual[1:])
    figures = work(run, force)
    run.checkpoint.unlink(missing_ok=True)
    click.echo(json.dumps(figures, indent=2, default=float))


@train.command()
@options.together(faces, columbia(), options.split("subjects"), options.landmarks, running)
def gaze(
    faces: tuple[Path, ...], columbia: Path | None, split: str, landmarks: Path | None, **rest: Any
) -> None:
    """The default network: gaze angles and lids.

    \b
    Example:
      gazeling train gaze --columbia columbia --faces fairface --out gaze.onnx
    """
    if not faces and not columbia:
        raise click.UsageError("give the training data with --faces or --columbia")

    def work(run: "Run", force: bool) -> object:
        from gazeling.datasets.columbia import read_columbia
        from gazeling.datasets.faces import read_face_set
        from gazeling.training import gaze

        sets = [read_columbia(columbia, split, landmarks)] if columbia else []
        return gaze.train([*sets, *map(read_face_set, faces)], run, force)

    _run(work, (36_000, 64, 3e-3), **rest)


@train.command()
@options.together(faces, running)
def landmarks(faces: tuple[Path, ...], **rest: Any) -> None:
    """The network that follows a face and places its eyes.

    \b
    Example:
      gazeling train landmarks --faces fairface --faces stanford --out landmarks.onnx
    """

    def work(run: "Run", force: bool) -> object:
        from gazeling.datasets.faces import read_face_set
        from gazeling.training import landmarks

        return landmarks.train(list(map(read_face_set, faces)), run, force)

    _run(work, (30_000, 128, 3e-3), **rest)


@train.command()
@click.option(
    "--scenes",
    type=FILE,
    multiple=True,
    required=True,
    metavar="FOLDER",
    help="A scene set; give one option for each.",
)
@running
def heads(scenes: tuple[Path, ...], **rest: Any) -> None:
    """The detector for conversations, which also says which way each head is turned.

    \b
    Example:
      gazeling train heads --scenes stanford --scenes scut --out heads.onnx
    """

    def work(run: "Run", force: bool) -> object:
        from gazeling.training import heads

        return heads.train(scenes, run, force)

    _run(work, (40_000, 48, 3e-3), **rest)


@train.command()
@click.option("--network", type=click.Choice(list(PAPER_RUNS)), default="five-layer", show_default=True)
@options.together(columbia(required=True), options.split("paper"), options.landmarks)
@click.option(
    "--augment/--no-augment", default=True, help="Random crops, tints and contrast.  [default: augment]"
)
@click.option(
    "--center-weight",
    type=click.FloatRange(0.01, 100),
    default=1.0,
    help="Above 1, the loss favours `center`.",
)
@click.option(
    "--weights",
    metavar="imagenet|FILE",
    help="For AlexNet: torchvision's download, or a copy.  [default: none]",
)
@click.option(
    "--depth",
    type=click.Choice(["softmax", "dense", "last-conv", "all"]),
    default="all",
    show_default=True,
    help="How far back AlexNet learns.",
)
@click.option("--pictures", is_flag=True, help="Also draw the confusion grids and the first layer's filters.")
@running
def paper(
    network: str,
    columbia: Path,
    split: str,
    landmarks: Path | None,
    augment: bool,
    center_weight: float,
    weights: str | None,
    depth: str,
    pictures: bool,
    **rest: Any,
) -> None:
    """A nine-way network of Voigt's paper, for `annotate --model`.

    \b
    Example:
      gazeling train paper --network five-layer --columbia columbia --out five.onnx --pictures
    """
    if network != "alexnet" and (weights or depth != "all"):
        raise click.UsageError("--weights and --depth are for --network alexnet")
    if network == "alexnet":
        need_extra("train", "AlexNet", "torchvision")

    def work(run: "Run", force: bool) -> object:
        from gazeling.datasets.columbia import read_columbia
        from gazeling.evaluation.pictures import write_confusions, write_filters
        from gazeling.training import paper

        paths = [run.out.with_suffix(f".{name}.png") for name in ("confusions", "filters")]
        check_writable(paths * pictures, force)
        recipe = paper.Recipe(network, augment, center_weight, depth, weights)
        trained = paper.train(read_columbia(columbia, split, landmarks), recipe, run, force)
        if pictures:
            writers = (
                partial(write_confusions, trained.wanted, trained.said),
                partial(write_filters, trained.filters),
            )
            write_together(dict(zip(paths, writers, strict=True)), force)
        return trained.figures

    _run(work, PAPER_RUNS[network], **rest)
