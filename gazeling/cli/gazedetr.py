"""`gazeling train gazedetr` and `gazeling evaluate gazedetr`."""

import json
import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from gazeling.cli import options
from gazeling.cli.options import FILE
from gazeling.cli.printing import print_figures
from gazeling.cores import CORES
from gazeling.errors import need_extra
from gazeling.gazedetr.design import BACKBONES, DESIGNS, PACKAGES, VARIANTS
from gazeling.output.files import check_writable, write_together
from gazeling.training.gazedetr.recipes import RECIPES

PICTURES = 8
COUNT = click.IntRange(1)


@click.command("gazedetr")
@click.option(
    "--data",
    type=FILE,
    multiple=True,
    required=True,
    metavar="FOLDER",
    help="GazeFollow, VideoAttentionTarget, ChildPlay, or a list; one option for each.",
)
@click.option(
    "--weights",
    "start",
    metavar="FILE|hf:NAME",
    help="Weights to start from: DETR's, a ResNet's or a GazeDETR's. hf: downloads them.",
)
@click.option("--design", type=click.Choice(list(DESIGNS)), help="[default: full]")
@click.option(
    "--variant",
    "variants",
    type=click.Choice(list(VARIANTS)),
    multiple=True,
    help="Of Tables 3 and 4.  [default: D and BM1]",
)
@click.option("--backbone", type=click.Choice(BACKBONES), help="[default: the design's]")
@click.option("--queries", type=int, help="[default: the design's]")
@click.option("--decoder-layers", type=int, help="[default: the design's]")
@click.option("--short-side-px", type=int, help="Of the pictures.  [default: the design's]")
@click.option(
    "--recipe",
    type=click.Choice(list(RECIPES)),
    help="[default: fine-tune from a GazeDETR, brief for compact, else paper]",
)
@click.option("--batch", type=COUNT, help="Pictures in a step, over all processes.  [default: 16]")
@click.option("--bf16", is_flag=True, help="Mixed precision: faster on recent cards and processors.")
@click.option("--loaders", type=click.IntRange(0), default=0, help="Processes that prepare pictures.")
@options.together(options.device, options.running("FILE.safetensors"))
def train_gazedetr(
    data: tuple[Path, ...],
    start: str | None,
    design: str | None,
    variants: tuple[str, ...],
    recipe: str | None,
    batch: int | None,
    out: Path,
    device: str | None,
    **rest: Any,
) -> None:
    """GazeDETR, for `annotate --engine gazedetr --model`. Prints its last losses.

    \b
    Example:
      gazeling train gazedetr --data gazefollow --weights hf:facebook/detr-resnet-50 --out full.safetensors
    """
    need_extra("scenes", "GazeDETR", *PACKAGES, "huggingface_hub")
    check_writable([out], rest["force"])
    import torch

    from gazeling.datasets.following import read_set
    from gazeling.gazedetr.model import GazeDetr
    from gazeling.gazedetr.predictor import device_of
    from gazeling.training.gazedetr import run
    from gazeling.training.gazedetr.start import read_start, take_over

    device_of(device := device or "auto")
    stills = [still for folder in data for still in read_set(folder, "train").stills]
    tensors, earlier = read_start(start) if start else ({}, None)
    if earlier and design:
        raise click.UsageError("a GazeDETR to start from brings its own design")
    changes = {name: rest.pop(name) for name in ("backbone", "queries", "decoder_layers", "short_side_px")}
    torch.set_num_threads(max(CORES // int(os.environ.get("LOCAL_WORLD_SIZE", 1)), 1))
    torch.manual_seed(rest["seed"])
    model = GazeDetr(
        replace((earlier or DESIGNS[design or "full"]).varied(*variants), **options.given(changes))
    )
    if start:
        take_over(model, tensors, start)
    chosen = RECIPES[recipe or ("fine-tune" if earlier else "brief" if design == "compact" else "paper")]
    chosen = replace(chosen, batch=batch or chosen.batch)
    if last := run.train(model, stills, chosen, out, pretrained=bool(start), device=device, **rest):
        click.echo(json.dumps(last, indent=2))


@click.command("gazedetr")
@click.argument("folder", type=FILE)
@click.option(
    "--model", type=FILE, metavar="FILE", help="From `gazeling train gazedetr`.  [default: the compact one]"
)
@click.option(
    "--attention",
    "pictures",
    type=FILE,
    metavar="FILE.png",
    help="Also draw some predictions, and both decoders' attention.",
)
@options.together(options.device, options.as_json, options.force)
def evaluate_gazedetr(
    folder: Path, model: Path | None, pictures: Path | None, device: str | None, as_json: bool, force: bool
) -> None:
    """GazeDETR on the test part of GazeFollow, VideoAttentionTarget, ChildPlay or a list, in FOLDER.

    \b
    Example:
      gazeling evaluate gazedetr gazefollow --attention attention.png --json
    """
    need_extra("scenes", "GazeDETR", *PACKAGES, "sklearn")
    check_writable(filter(None, [pictures]), force)
    import torch
    from tqdm import tqdm

    from gazeling.datasets.following import read_set
    from gazeling.evaluation.attention import write_attention
    from gazeling.evaluation.gaze_following import figures
    from gazeling.gazedetr.predictor import Predictor

    torch.set_num_threads(CORES)
    predictor, test = Predictor(model, device or "auto"), read_set(folder, "test")
    read = (still.read() for still in tqdm(test.stills, unit="picture", disable=None))
    scored = figures(
        ((predictor([p])[0], lookers, (p.shape[1], p.shape[0])) for p, lookers in read), test.video
    )
    if pictures:
        some = test.stills[:: max(len(test.stills) // PICTURES, 1)][:PICTURES]
        write_together({pictures: partial(write_attention, predictor, some)}, force)
    print_figures(scored, as_json)
