"""Reads training data: face sets. corpora/README.md gives the format."""

import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from gazeling.arrays import Flags, Floats, Integers, Picture
from gazeling.datasets.pictures import read_picture
from gazeling.errors import DataError
from gazeling.faces.geometry import POINTS, poses_from
from gazeling.inputs.file import quoted
from gazeling.inputs.numbers import number
from gazeling.inputs.sheet import headed_sheet, key, sheet_text

LIDS = tuple(f"{eye}_{point}" for eye in "lr" for point in ("up1", "up2", "low1", "low2"))
COLUMBIA_NAME = re.compile(r"(?P<subject>\d+)_2m_(?P<head>-?\d+)P_(?P<y>-?\d+)V_(?P<x>-?\d+)H")
POINTING_NAME = re.compile(r"personn?e?(\d\d)\d{3}[+-]")
EYE_COLUMNS = ["eye_span_3d", *(f"{name}_{axis}" for name in LIDS for axis in "xy")]
OPTIONAL = ["gaze_known", "mirror_gap_deg", "eyes_shut"]
HELD_OUT_ONE_IN = 10
TRAINING, VALIDATION, TEST = range(3)


@dataclass(frozen=True)
class FaceSet:
    name: str
    table: pd.DataFrame  # a row per face that has landmarks
    boxes: pd.DataFrame  # every face, with landmarks or not
    pictures: dict[str, Picture]

    def points(self, names: tuple[str, ...]) -> Floats:
        """Shape (faces, names, 2); NaN where the set lacks a point."""
        return self.columns(*axes(names)).reshape(len(self.table), len(names), 2)

    def columns(self, *names: str) -> Floats:
        return self.table.reindex(columns=list(names)).to_numpy(np.float64, copy=True)

    def poses(self) -> Floats:
        return poses_from(self.points(POINTS), self.columns("eye_span_3d")[:, 0])

    def parts(self) -> Integers:
        """Of the split, for each face."""
        if "part" in self.table:
            return self.table["part"].to_numpy()
        return np.array([TEST if is_held_out(file) else TRAINING for file in self.table["file"]], int)

    def held_out(self) -> Flags:
        return self.parts() == TEST

    def only(self, keep: Flags) -> "FaceSet":
        return FaceSet(self.name, self.table[keep], self.boxes, self.pictures)


def is_held_out(file: str) -> bool:
    """Whole people are held out where file names tell who is who, and otherwise whole pictures."""
    if person := COLUMBIA_NAME.search(file) or POINTING_NAME.search(file):
        return int(person[1]) % 6 == 0
    return zlib.crc32(file.encode()) % HELD_OUT_ONE_IN == 0


def read_face_set(folder: Path) -> FaceSet:
    needed = ["head_x_deg", "head_y_deg", "gaze_x_deg", "gaze_y_deg", "box_x", "box_y", "box_w", "box_h"]
    boxes = read_table(folder / "labels.csv", [*EYE_COLUMNS, *needed, *axes(POINTS)])
    pictures = read_pictures(boxes, folder)
    return FaceSet(folder.name, boxes.dropna(subset="eye_span_3d"), boxes, pictures)


def axes(names: tuple[str, ...]) -> list[str]:
    return [f"{name}_{axis}" for name in names for axis in "xy"]


def read_table(path: Path, numbers: list[str]) -> pd.DataFrame:
    text = sheet_text(path)
    if not (sheet := headed_sheet(text, lambda keys: "file" in keys, path)):
        raise DataError(f"{path} has no header with the column `file`")
    table = pd.DataFrame({key(heading): sheet.texts(column) for column, heading in enumerate(sheet.headings)})
    if missing := [name for name in numbers if name not in table]:
        raise DataError(f"{path} has no column `{missing[0]}`")
    for name in table.columns.intersection([*numbers, *OPTIONAL]):
        table[name] = (texts := table[name]).map(number).astype(float)
        if (bad := table[name].isna() & (texts != "")).any():
            raise sheet.fault(int(bad.argmax()), f"{quoted(texts[bad].iloc[0])} under {name} is not a number")
    return table


def read_pictures(table: pd.DataFrame, folder: Path | zipfile.Path) -> dict[str, Picture]:
    return {file: read_picture(folder / file, cv2.IMREAD_GRAYSCALE) for file in table["file"].unique()}
