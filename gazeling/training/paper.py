"""Trains a network of Voigt's paper on Columbia."""

from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gazeling.arrays import Floats, Integers, Picture
from gazeling.datasets.faces import TEST, TRAINING, VALIDATION, FaceSet
from gazeling.errors import DataError
from gazeling.evaluation.columbia import paper_eyes, true_classes
from gazeling.labels.scheme import DIRECTIONS
from gazeling.paper.network import JOB, Classifier
from gazeling.paper.rectify import PADDING_PX
from gazeling.training.checkpoint import Run
from gazeling.training.export import export
from gazeling.training.loop import fit
from gazeling.training.paper_nets import FILTERS, AlexNet, SmallNet


@dataclass(frozen=True)
class Recipe:
    network: str
    augment: bool
    center_weight: float  # of a `center` picture in the loss, which section 7 proposes to raise
    depth: str
    weights: str | None

    def build(self) -> nn.Module:
        return (
            AlexNet(self.depth, self.weights)
            if self.network == "alexnet"
            else SmallNet(FILTERS[self.network])
        )

    @property
    def shape_px(self) -> tuple[int, int]:
        return (AlexNet if self.network == "alexnet" else SmallNet).shape_px


def loss(center_weight: float, odds: Tensor, classes: Tensor) -> Tensor:
    weights = torch.ones(len(DIRECTIONS))
    weights[DIRECTIONS.index("center")] = center_weight
    return functional.cross_entropy(odds, classes.long(), weights)


def augmented(eyes: Picture, rng: np.random.Generator) -> Picture:
    """A random crop, tint and contrast, and never a flip. In grey, a tint is a change of brightness."""
    top, bottom, left, right = rng.integers(0, PADDING_PX * 3 // 4, 4)
    cropped = eyes[top : len(eyes) - bottom, left : eyes.shape[1] - right]
    contrast, tint = np.exp(rng.normal(0, 0.25)), rng.normal(0, 20)
    return cv2.addWeighted(cropped, contrast, cropped, 0, tint + cv2.mean(cropped)[0] * (1 - contrast))


@dataclass(frozen=True)
class Trained:
    figures: dict[str, float]  # the accuracy on each part
    wanted: Integers  # the test part's true classes, and what the network said
    said: Integers
    filters: Floats  # of the first layer


def train(faces: FaceSet, recipe: Recipe, run: Run, force: bool) -> Trained:
    eyes, classes, parts = paper_eyes(faces), true_classes(faces), faces.parts()
    if not len(training := np.flatnonzero(parts == TRAINING)):
        raise DataError("every subject here is held out, which leaves nothing to train on")

    def draw(rng: np.random.Generator) -> tuple[Picture, Integers]:
        # The paper doubles its data by augmentation, so half of the pictures stay as they are.
        picture = eyes[row := rng.choice(training)]
        picture = augmented(picture, rng) if recipe.augment and rng.random() < 0.5 else picture
        return cv2.resize(picture, recipe.shape_px[::-1], interpolation=cv2.INTER_AREA), classes[row]

    network = fit(recipe.build, draw, partial(loss, recipe.center_weight), run)
    export(network, JOB, draw, run, force)
    said = Classifier(run.out)(eyes).argmax(axis=1)
    names = {TRAINING: "training", VALIDATION: "validation", TEST: "test"}
    figures = {
        f"{names[part]}_accuracy": float(np.mean((said == classes)[parts == part]))
        for part in np.unique(parts)
    }
    return Trained(
        figures, classes[parts == TEST], said[parts == TEST], next(network.parameters()).detach().numpy()
    )
