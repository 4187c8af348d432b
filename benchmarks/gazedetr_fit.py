"""Fit the full-size GazeDETR to 16 real pictures: a check that it can learn, not of its quality."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import torch

from gazeling.datasets.following import read_set
from gazeling.evaluation.gaze_following import figures
from gazeling.gazedetr.design import DESIGNS
from gazeling.gazedetr.model import GazeDetr
from gazeling.gazedetr.predictor import Predictor, fitted_size
from gazeling.training.gazedetr import run
from gazeling.training.gazedetr.recipes import RECIPES
from gazeling.training.gazedetr.start import read_start, take_over

PICTURES = 16
SIZE_PX = (256, 192)  # small pictures and no dropout, so that a processor takes minutes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="as for `gazeling train gazedetr --data`")
    parser.add_argument("--weights", default="hf:facebook/detr-resnet-50")
    parser.add_argument("--steps", type=int, default=500)
    args = parser.parse_args()
    design = replace(DESIGNS["full"], short_side_px=SIZE_PX[1], dropout=0)
    stills = [
        still
        for still in read_set(args.folder, "train").stills[:200]
        if fitted_size(still.read()[0].shape[1::-1], design.short_side_px, design.cell_px) == SIZE_PX
    ][:PICTURES]
    torch.manual_seed(0)
    filled = take_over(model := GazeDetr(design), read_start(args.weights)[0], args.weights)
    left = {name.split(".")[0] for name, _ in model.named_parameters() if name not in filled}
    print(f"{sum(p.numel() for p in model.parameters()):,} weights; not from {args.weights}: {sorted(left)}")
    with tempfile.TemporaryDirectory() as folder:
        out, recipe = Path(folder, "fit.safetensors"), replace(RECIPES["paper"], batch=4, augment="none")
        run.train(model, stills, recipe, out, pretrained=True, steps=args.steps, bf16=True)
        predictor, read = Predictor(out), [still.read() for still in stills]
        print(figures([(predictor([p])[0], lookers, p.shape[1::-1]) for p, lookers in read], video=False))


if __name__ == "__main__":
    main()
