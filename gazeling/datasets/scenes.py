"""Reads scene sets: colour pictures with every face in them. corpora/README.md gives the format."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.datasets.faces import POINTING_NAME, is_held_out, read_table
from gazeling.datasets.pictures import read_picture

COLUMNS = ["score", "box_x", "box_y", "box_w", "box_h", "eyes_x", "eyes_y", "head_x_deg", "head_y_deg"]
SCORE, BOX, EYES, HEAD_DEG = 0, slice(1, 5), slice(5, 7), slice(7, 9)
PIXELS = slice(BOX.start, EYES.stop)
# Larger pictures and faces are shrunk once, which halves the memory.
STORED_SIDE_PX, STORED_FACE_PX = 720, 96
# Studio sets show a few people many times, which file names give away.
STUDIO_WEIGHT = 0.25


@dataclass(frozen=True)
class Scene:
    picture: Picture  # Y, Cr and Cb
    faces: Floats
    weight: float


def read_scenes(folder: Path, held_out: bool | None) -> Iterator[Scene]:
    """The held-out pictures, those for training, or for None, all."""
    table = read_table(folder / "heads.csv", COLUMNS)
    values = table[COLUMNS].to_numpy(float)
    for file, rows in table.groupby("file").indices.items():
        if held_out not in (None, is_held_out(str(file))):
            continue
        picture = read_picture(folder / str(file), cv2.IMREAD_COLOR)
        faces = values[rows][~np.isnan(values[rows, SCORE])]
        smallest_px = faces[:, BOX][:, 3].min() if len(faces) else 1
        scale = (
            1
            if held_out is not False
            else min(STORED_SIDE_PX / max(picture.shape), STORED_FACE_PX / smallest_px, 1)
        )
        faces[:, PIXELS] *= scale
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        weight = STUDIO_WEIGHT if POINTING_NAME.search(str(file)) else 1
        yield Scene(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb), faces, weight)
