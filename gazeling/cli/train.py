"""`gazeling train`."""

import json
from importlib.util import find_spec
from pathlib import Path

import click

from gazeling.cli.options import FILE
from gazeling.errors import GazelingError
from gazeling.output.files import check_writable

DEFAULT_STEPS = {"landmarks": 30_000, "gaze": 36_000}


@click.command(short_help="Train a network (needs the `train` extra).")
@click.argument("name", type=click.Choice(list(DEFAULT_STEPS)))
@click.option(
    "--faces", type=FILE, multiple=True, metavar="FOLDER", help="A face set; give one option for each."
)
@click.option("--columbia", type=FILE, metavar="FOLDER", help="Columbia's strips, for `gaze`.")
@click.option("--out", type=FILE, required=True, metavar="FILE.onnx")
@click.option("--steps", type=click.IntRange(1), help="Batches of 128.  [default: as the shipped network]")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--force", is_flag=True, help="Replace the output if it exists.")
def train(
    name: str,
    faces: tuple[Path, ...],
    columbia: Path | None,
    out: Path,
    steps: int | None,
    seed: int,
    force: bool,
) -> None:
    """Train the network NAME, and print its figures on held-out faces as JSON.

    An interrupted run goes on from FILE.checkpoint when started again.

    \b
    Example:
      gazeling train gaze --columbia columbia --faces fairface --out gaze.onnx
    """
    if not faces and not columbia:
        raise click.UsageError("give the training data with --faces or --columbia")
    if columbia and name == "landmarks":
        raise click.UsageError("Columbia's strips show no whole face; train landmarks on --faces alone")
    if not all(map(find_spec, ("torch", "onnx", "onnxscript", "safetensors"))):
        raise GazelingError(
            'training needs the train extra: in the project\'s folder, run pip install ".[train]"'
        )
    check_writable([out], force)

    from gazeling.training import datasets, gaze, landmarks, loop

    sets = [datasets.read_columbia(columbia)] if columbia else []
    sets += [datasets.read_face_set(folder) for folder in faces]
    run = loop.Run(out, steps or DEFAULT_STEPS[name], seed)
    figures = (gaze.train if name == "gaze" else landmarks.train)(sets, run, force)
    run.checkpoint.unlink(missing_ok=True)
    click.echo(json.dumps(figures, indent=2, default=float))
