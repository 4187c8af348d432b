"""Reads gaze-following data sets as they are distributed. corpora/README.md gives the layouts."""

import json
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pandas as pd

from gazeling.arrays import Floats, Picture
from gazeling.datasets.pictures import read_picture
from gazeling.errors import DataError

VIDEO_FRAME_STEP = 5  # in training, since neighbouring frames are nearly the same
BOX, POINT = ["left", "top", "right", "bottom"], ["gaze_x", "gaze_y"]
GAZEFOLLOW_COLUMNS = [
    "file",
    "id",
    "body_x",
    "body_y",
    "body_w",
    "body_h",
    "eye_x",
    "eye_y",
    *POINT,
    *BOX,
    "inside",
]
CHILDPLAY_CLASSES = {"inside_visible": 1, "outside_frame": 0}
NO_POINTS = np.empty((0, 2))


@dataclass(frozen=True)
class Looker:
    head_px: Floats  # left, top, right and bottom
    points: Floats  # a row for each annotator; none unless the target is in the picture
    inside: float  # 1, 0, or NaN for a head whose gaze is not known


@dataclass(frozen=True)
class Still:
    path: Path | zipfile.Path
    lookers: list[Looker]
    points_in_px: bool  # otherwise in fractions of the picture
    unsure_px: Floats | None = None  # what may be a head too; None if nobody has looked

    def read(self) -> tuple[Picture, list[Looker]]:
        """RGB, and the lookers with their points as fractions."""
        # Labels refer to the pixels as they are stored.
        picture = read_picture(self.path, cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION)
        scale = picture.shape[1::-1] if self.points_in_px else 1
        return picture, [replace(looker, points=looker.points / scale) for looker in self.lookers]


@dataclass(frozen=True)
class GazeSet:
    stills: list[Still]
    video: bool  # which decides how AUC is scored


def read_set(folder: Path, part: str) -> GazeSet:
    """`part` is train or test. The layout tells which data set it is."""
    step, annotations = VIDEO_FRAME_STEP if part == "train" else 1, folder / "annotations" / part
    try:
        if (table := folder / f"{part}_annotations_release.txt").exists():
            found = GazeSet(list(_gazefollow(table, part)), video=False)
        elif (folder / "labels.json").exists():
            found = GazeSet(list(_listed(folder, part)), video=False)
        elif files := sorted(annotations.glob("*.csv")):
            found = GazeSet(
                [still for file in files for still in list(_childplay(folder, file))[::step]], True
            )
        else:
            clips = sorted({file.parent for file in annotations.glob("*/*/*.txt")})
            found = GazeSet([still for clip in clips for still in list(_vat(folder, clip))[::step]], True)
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        IndexError,
        RecursionError,
        zipfile.BadZipFile,
    ) as error:
        raise DataError(f"cannot read the {part} labels in {folder}: {str(error).strip()}") from error
    if not found.stills:
        raise DataError(
            f"{folder} has no {part} labels laid out as in GazeFollow, VideoAttentionTarget or ChildPlay"
        )
    return found


def _looker(box: Any, points: Any, inside: float) -> Looker:
    corners = np.sort(np.array(box, float).reshape(2, 2), axis=0)  # some are swapped
    points = np.array(points, float).reshape(-1, 2) if float(inside) == 1 else NO_POINTS
    if inside == 1 and not (len(points) and np.isfinite(points).all()):
        raise ValueError(f"the head at {corners.ravel()} looks into the picture, but has no point")
    return Looker(corners.ravel(), points, float(inside))


def _gazefollow(path: Path, part: str) -> Iterator[Still]:
    names = GAZEFOLLOW_COLUMNS[: None if part == "train" else -1]
    table = pd.read_csv(path, names=names, usecols=range(len(names)), encoding="utf-8-sig")
    inside = table["inside"].to_numpy(float) if part == "train" else np.ones(len(table))
    boxes, points = table[BOX].to_numpy(float), table[POINT].to_numpy(float)
    lookers: dict[str, list[Looker]] = {}
    for rows in table.groupby(["file", "eye_x", "eye_y"]).indices.values():  # a row for each annotator
        if len(rows := rows[inside[rows] != -1]):
            looker = _looker(boxes[rows[0]], points[rows], inside[rows[0]])
            lookers.setdefault(table["file"].iat[rows[0]], []).append(looker)
    return (Still(path.parent / file, own, points_in_px=False) for file, own in lookers.items())


def _frames(table: pd.DataFrame, pictures: Path) -> Iterator[Still]:
    boxes, points, inside = (table[names].to_numpy(float) for names in (BOX, POINT, "inside"))
    for rows in sorted(table.groupby("file").indices.values(), key=lambda rows: table["order"].iat[rows[0]]):
        lookers = [_looker(boxes[row], points[row], inside[row]) for row in rows]
        yield Still(pictures / table["file"].iat[rows[0]], lookers, points_in_px=True)


def _vat(folder: Path, clip: Path) -> Iterator[Still]:
    files = sorted(clip.glob("*.txt"))
    table = pd.concat(pd.read_csv(file, names=["file", *BOX, *POINT], encoding="utf-8-sig") for file in files)
    table = table.assign(inside=(table[POINT] != -1).any(axis=1), order=table["file"])
    return _frames(table, folder / "images" / clip.parent.name / clip.name)


def _childplay(folder: Path, file: Path) -> Iterator[Still]:
    video, _, stretch = file.stem.removesuffix("-downsampled").rpartition("_")
    table = pd.read_csv(file, encoding="utf-8-sig").rename(columns={"bbox_x": "left", "bbox_y": "top"})
    numbers, inside = (
        int(stretch.split("-")[0]) + table["frame"] - 1,
        table["gaze_class"].map(CHILDPLAY_CLASSES),
    )
    table = table.assign(
        file=[f"{video}_{number}.jpg" for number in numbers],
        order=numbers,
        right=table["left"] + table["bbox_width"],
        bottom=table["top"] + table["bbox_height"],
        inside=inside.mask((inside == 1) & (table[POINT] == -1).any(axis=1)),
    )
    return _frames(table, folder / "images" / file.stem)


def _listed(folder: Path, part: str) -> Iterator[Still]:
    people: dict[str, list[dict[str, Any]]] = {}
    for person in json.loads((folder / "labels.json").read_text("utf-8-sig")):
        if (person["split"] == "test") == (part == "test"):
            people.setdefault(person["image"], []).append(person)
    pictures = zipfile.Path(zipped) if (zipped := folder / "images.zip").exists() else folder
    for name, own in people.items():
        lookers = [
            _looker(p["head_px"] or [np.nan] * 4, p["gaze"], p.get("inside", 1 if p["gaze"] else np.nan))
            for p in own
        ]
        unsure_px = np.array(own[0]["unsure_px"], float).reshape(-1, 4) if "unsure_px" in own[0] else None
        yield Still(pictures / name, lookers, False, unsure_px)
