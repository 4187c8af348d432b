"""Augmented batches. Each depends on the seed and its number alone, so a resumed run draws the same."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.utils.data import Dataset

from gazeling.arrays import Floats, Integers, Picture
from gazeling.datasets.following import Still
from gazeling.errors import DataError
from gazeling.faces.geometry import head_boxes
from gazeling.faces.heads import Heads
from gazeling.gazedetr.design import Design
from gazeling.gazedetr.predictor import fitted_size, resized
from gazeling.media.frame import Frame

SHORTEST_SIDE_SHARE = 480 / 800
SMALLEST_CROP = 0.6  # of each side
POOL_BATCHES = 16  # are sorted by shape, so that little of a batch is padding
SEARCHED_PIXELS = 400 * 300
LARGEST_TINT = 0.25


class Targets(NamedTuple):
    """Of one picture, in its fractions. Boxes are left, top, right and bottom; NaN is unknown."""

    boxes: Tensor
    points: Tensor
    inside: Tensor
    unsure: Tensor  # boxes that are neither heads nor background


class Batch(NamedTuple):
    pictures: Tensor
    sizes_px: Tensor
    targets: list[Targets]


class Batches(Dataset[Batch]):
    def __init__(self, stills: Sequence[Still], design: Design, size: int, seed: int, augment: str) -> None:
        """`augment` is none, paper (sizes, flips and crops), or tints (those and colours)."""
        self._stills, self._design, self._size, self._seed, self._augment = (
            stills,
            design,
            size,
            seed,
            augment,
        )
        self._shapes = np.array([_shape(still) for still in stills])

    def __getitem__(self, number: int) -> Batch:
        rng = np.random.default_rng([self._seed, number])
        epoch, place = divmod(number, math.ceil(len(self._stills) / self._size))
        share = 1 if self._augment == "none" else rng.uniform(SHORTEST_SIDE_SHARE, 1)
        rows = _epoch(self, epoch)[place]
        pictures, targets = zip(*(self._sample(self._stills[row], share, rng) for row in rows), strict=True)
        sizes_px = np.array([picture.shape[1::-1] for picture in pictures])
        padded = np.zeros((len(rows), *sizes_px.max(axis=0)[::-1], 3), np.uint8)
        for picture, slot in zip(pictures, padded, strict=True):
            slot[: picture.shape[0], : picture.shape[1]] = picture
        return Batch(torch.from_numpy(padded), torch.from_numpy(sizes_px).float(), list(targets))

    def shuffled(self, epoch: int) -> list[Integers]:
        rng = np.random.default_rng([self._seed, epoch, 0, 1])
        order, pool = rng.permutation(len(self._stills)), POOL_BATCHES * self._size
        order = order[np.lexsort([self._shapes[order], np.arange(len(order)) // pool])]
        return [
            order[start : start + self._size]
            for start in rng.permutation(np.arange(0, len(order), self._size))
        ]

    def _sample(self, still: Still, share: float, rng: np.random.Generator) -> tuple[Picture, Targets]:
        picture, lookers = still.read()
        size_px = np.array(picture.shape[1::-1])
        unsure_px = _faces_in(picture) if still.unsure_px is None else still.unsure_px
        heads_px = np.array([looker.head_px for looker in still.lookers])
        boxes, unsure = ((px.reshape(-1, 2, 2) / size_px).clip(0, 1) for px in (heads_px, unsure_px))
        points = np.array(
            [own.points.mean(axis=0).clip(0, 1) if own.inside == 1 else (np.nan, np.nan) for own in lookers]
        )
        inside = np.array([looker.inside for looker in still.lookers], float)
        if self._augment != "none":
            if rng.random() < 0.5:
                first, last = (_crop(np.vstack([*boxes, points]), rng) * size_px).round().astype(int)
                picture = picture[first[1] : last[1], first[0] : last[0]]
                boxes, unsure, points = (
                    (p * size_px - first) / (last - first) for p in (boxes, unsure, points)
                )
            if rng.random() < 0.5:
                picture = cv2.flip(picture, 1)
                boxes, unsure, points = (p * (-1, 1) + (1, 0) for p in (boxes, unsure, points))
        side_px = round(share * self._design.short_side_px)
        picture = resized(picture, fitted_size(size_px.tolist(), side_px, self._design.cell_px))
        if self._augment == "tints":
            picture = _tinted(picture, rng)
        boxes, unsure = (np.sort(corners, axis=1).reshape(-1, 4) for corners in (boxes, unsure))
        whole = (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
        parts = boxes[whole], points[whole], inside[whole], unsure
        return picture, Targets(*(torch.from_numpy(part).float() for part in parts))


@lru_cache(1)
def _epoch(batches: Batches, epoch: int) -> list[Integers]:
    return batches.shuffled(epoch)


def _shape(still: Still) -> float:
    """Width over height. Reading each header also shows a missing picture before the work starts."""
    try:
        with still.path.open("rb") as file, Image.open(file) as picture:
            return picture.width / picture.height
    except (OSError, ValueError) as error:
        raise DataError(f"cannot read the picture {still.path}") from error


def _crop(kept: Floats, rng: np.random.Generator) -> Floats:
    """The corners of a part of the picture's own shape that holds all these points."""
    first, last = np.fmin.reduce(kept, initial=1), np.fmax.reduce(kept, initial=0)
    side = rng.uniform(max(*(last - first), SMALLEST_CROP), 1)
    earliest = np.maximum(last - side, 0)
    corner = earliest + rng.random(2) * (np.minimum(first, 1 - side) - earliest)
    return np.array([corner, corner + side])


def _tinted(picture: Picture, rng: np.random.Generator) -> Picture:
    colourful = rng.uniform(0.4, 1.3)
    gains = 1 + LARGEST_TINT * (rng.uniform(-1.5, 1) + rng.uniform(-0.4, 0.4, (3, 1)))
    mixed = gains * (colourful * np.eye(3) + (1 - colourful) / 3)
    return cv2.transform(picture, np.column_stack([mixed, np.full(3, rng.uniform(-20, 20))]))


def _faces_in(picture: Picture) -> Floats:
    """The public sets label only some people. Our detector finds others, which are then not background."""
    frame = Frame.of_picture(cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb))
    return head_boxes(np.reshape(_detector()(frame, SEARCHED_PIXELS), (-1, 4)))


@cache
def _detector() -> Heads:
    return Heads()
