"""Draws training pictures for the head network."""

from collections.abc import Sequence

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.datasets.scenes import BOX, EYES, HEAD_DEG, SCORE, Scene
from gazeling.errors import DataError
from gazeling.faces.geometry import SPAN, unroll
from gazeling.faces.heads import (
    BOX_PX,
    CELL_PX,
    OUT_EYES,
    OUT_HEAD_DEG,
    OUT_LOG_SIZE,
    OUT_MIDDLE,
    OUT_SCORE,
    OUTPUTS,
    USUAL_HEIGHT_PX,
    Heads,
)
from gazeling.faces.landmarks import PRESENT
from gazeling.media.frame import Frame

SIDE_PX = 128
CELLS = SIDE_PX // CELL_PX
CENTRES_PX = np.stack(np.meshgrid(*[np.arange(CELLS) * CELL_PX + (CELL_PX - 1) / 2] * 2), axis=-1)
HEIGHTS_PX = (14, 80)  # of the face that a picture is cut around
LEARNT_HEIGHTS_PX = (11, 104)  # other faces are neither rewarded nor punished
LARGEST_ENLARGEMENT = 1.8
SURE_SCORE, DOUBTFUL_SCORE = 0.8, 0.35  # the labelling model's, which become 1 and 0
DECOY_SHARE, ANYWHERE_SHARE = 0.28, 0.15
DECOY_PIXELS, MOST_DECOYS, LARGEST_GROUP = 120_000, 4, 6
LEVELS = np.linspace(0, 1, 256)
# After the network's outputs come the weights of the score and of the rest.
SCORE_WEIGHT, FIT_WEIGHT = OUTPUTS, OUTPUTS + 1


class HeadSamples:
    def __init__(self, sets: Sequence[Sequence[Scene]]) -> None:
        self._scenes = [scene for scenes in sets for scene in scenes]
        self._decoys: list[tuple[Scene, Floats]] = []
        self._faces, weights = [], []
        for scene in self._scenes:
            plain = scene.faces[(scene.faces[:, SCORE] > 0.6) & (scene.faces[:, BOX][:, 3] >= HEIGHTS_PX[0])]
            self._faces += [(scene, face) for face in plain]
            # A crowd is one occasion, and a profile is what is hard and what conversations show.
            turned = 1 + np.nan_to_num(np.abs(plain[:, HEAD_DEG][:, 0]) / 40) ** 2
            weights += list(turned * scene.weight / max(len(plain), 1) ** 0.6)
        if not self._faces:
            raise DataError("the training data holds no face")
        self._cumulative = np.cumsum(weights)

    def find_decoys(self, heads: Heads) -> None:
        """Whatever this network takes for a face where the labels have none, not even a doubtful one."""
        for scene in self._scenes:
            if len(scene.faces) <= LARGEST_GROUP:  # in a crowd, the labels miss real faces
                frame, boxes = Frame.of_picture(scene.picture), scene.faces[:, BOX]
                for pose in heads(frame, DECOY_PIXELS)[: len(boxes) + MOST_DECOYS]:
                    if (
                        (np.abs(pose[:SPAN] - boxes[:, :2] - boxes[:, 2:] / 2) > 0.7 * boxes[:, 2:])
                        .any(axis=1)
                        .all()
                    ):
                        fit = heads.fit([frame], pose)[0]
                        self._decoys += [(scene, fit[BOX_PX])] * int(np.clip(fit[PRESENT] / 2, 0, 4))

    def draw(self, rng: np.random.Generator) -> tuple[Picture, Floats]:
        kind = rng.random()
        if kind < DECOY_SHARE and self._decoys:
            scene, box = self._decoys[rng.integers(len(self._decoys))]
            scale = rng.uniform(20, 44) / box[3]
            centre = box[:2] + box[2:] / 2 + (rng.choice([-32, 32], 2) + rng.normal(0, 6, 2)) / scale
        elif kind > 1 - ANYWHERE_SHARE:
            scene = self._scenes[rng.integers(len(self._scenes))]
            centre, scale = rng.random(2) * scene.picture.shape[1::-1], np.exp(rng.uniform(-1.3, 0.5))
        else:
            scene, face = self._faces[np.searchsorted(self._cumulative, rng.random() * self._cumulative[-1])]
            corner, size = face[BOX][:2], face[BOX][2:]
            highest_px = min(HEIGHTS_PX[1], LARGEST_ENLARGEMENT * size[1])
            scale = np.exp(rng.uniform(np.log(HEIGHTS_PX[0]), np.log(highest_px))) / size[1]
            centre = corner + size / 2 + rng.uniform(-50, 50, 2) / scale
        turn_deg, mirror = rng.normal(0, 9), rng.choice([-1, 1])
        matrix = cv2.getRotationMatrix2D(centre.tolist(), turn_deg, scale).astype(np.float64)
        matrix[:, 2] -= centre
        matrix[0] *= mirror * np.exp(stretch := rng.normal(0, 0.06))
        matrix[:, 2] += SIDE_PX / 2

        faces = scene.faces.copy()
        sizes = faces[:, BOX][:, 2:] * scale * (np.exp(stretch), 1)
        middles, eyes = (
            points @ matrix[:, :2].T + matrix[:, 2]
            for points in (faces[:, BOX][:, :2] + faces[:, BOX][:, 2:] / 2, faces[:, EYES])
        )
        head_deg = unroll(faces[:, HEAD_DEG], -np.radians(turn_deg)) * (mirror, 1)
        target = np.zeros((CELLS, CELLS, OUTPUTS + 2), np.float32)
        target[..., SCORE_WEIGHT] = 1
        in_view = np.flatnonzero((np.abs(middles - SIDE_PX / 2) < (SIDE_PX + sizes) / 2).all(axis=1))
        for n in in_view[np.argsort(faces[in_view, SCORE])]:
            _mark(target, faces[n, SCORE], middles[n], sizes[n], eyes[n], head_deg[n])
        return _degrade(_cut(scene.picture, matrix, scale, rng), rng), target


def _mark(target: Floats, score: float, middle: Floats, size: Floats, eyes: Floats, head_deg: Floats) -> None:
    height = size[1]
    apart = np.abs(middle - CENTRES_PX).max(axis=-1)
    own = apart < max(0.2 * height, 0.62 * CELL_PX)
    target[(apart < 0.3 * height + CELL_PX / 2) & (target[..., FIT_WEIGHT] == 0), SCORE_WEIGHT] = 0
    in_view = (np.abs(middle - SIDE_PX / 2) < SIDE_PX / 2).all()
    if not (in_view and LEARNT_HEIGHTS_PX[0] <= height <= LEARNT_HEIGHTS_PX[1]):
        return
    plainness = min(max((score - DOUBTFUL_SCORE) / (SURE_SCORE - DOUBTFUL_SCORE), 0), 1)
    marks = np.empty((own.sum(), OUTPUTS + 2))
    marks[:, OUT_SCORE], marks[:, OUT_HEAD_DEG] = plainness, head_deg
    marks[:, OUT_MIDDLE], marks[:, OUT_EYES] = (middle - CENTRES_PX[own]) / height, (eyes - middle) / height
    marks[:, OUT_LOG_SIZE] = np.log(size / USUAL_HEIGHT_PX)
    # A large face has more cells, but is no more of a face.
    marks[:, SCORE_WEIGHT], marks[:, FIT_WEIGHT] = 1.5 / len(marks) ** 0.5, plainness / len(marks)
    target[own] = marks


def _cut(picture: Picture, matrix: Floats, scale: float, rng: np.random.Generator) -> Picture:
    """Cut larger and then averaged where it shrinks much, as at annotation."""
    over = 2 if scale < 0.6 else 1
    larger = over * matrix + [[0, 0, (over - 1) / 2]] * 2
    border = cv2.BORDER_REPLICATE if rng.random() < 0.7 else cv2.BORDER_CONSTANT
    crop = cv2.warpAffine(
        picture, larger, (over * SIDE_PX,) * 2, borderMode=border, borderValue=(16, 128, 128)
    )
    return cv2.resize(crop, (SIDE_PX,) * 2, interpolation=cv2.INTER_AREA)


def _degrade(picture: Picture, rng: np.random.Generator) -> Picture:
    """Dim or harsh light, a colour cast or no colour, blur, and something in the way."""
    chance = rng.random(4)
    gain, lift = np.exp(rng.normal(-0.15, 0.3)), rng.uniform(0, 0.15)
    brightness = 255 * (lift + gain * LEVELS ** np.exp(rng.normal(0.1, 0.35)))
    saturation, cast = (
        (0, np.zeros(2)) if chance[0] < 0.15 else (gain * rng.uniform(0.4, 1.4), rng.normal(0, 6, 2))
    )
    colours = 128 + saturation * (255 * LEVELS[:, None] - 128) + cast
    picture = cv2.LUT(picture, np.column_stack([brightness, colours]).clip(0, 255).astype(np.uint8)[:, None])
    if chance[1] < 0.3:
        picture = cv2.GaussianBlur(picture, (3, 3), rng.uniform(0.4, 1), sigmaY=rng.uniform(0.4, 1))
    if chance[2] < 0.2:
        (x, y, from_x, from_y), (width, height) = rng.integers(0, SIDE_PX - 24, 4), rng.integers(4, 24, 2)
        picture[y : y + height, x : x + width] = picture[from_y : from_y + height, from_x : from_x + width]
    return picture
