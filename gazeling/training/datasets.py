"""Reads training data: face sets and Columbia's strips. corpora/README.md gives the formats."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from gazeling.arrays import Flags, Floats, Picture
from gazeling.errors import DataError
from gazeling.faces.geometry import POINTS, poses_from

LIDS = tuple(f"{eye}_{point}" for eye in "lr" for point in ("up1", "up2", "low1", "low2"))
COLUMBIA_NAME = re.compile(r"(?P<subject>\d+)_2m_(?P<head>-?\d+)P_(?P<y>-?\d+)V_(?P<x>-?\d+)H")
POINTING_NAME = re.compile(r"personn?e?(\d\d)\d{3}[+-]")
HEADER = re.compile(
    r"^(?=.*eye_span_3d).*?([,;\t])", re.IGNORECASE | re.MULTILINE
)  # and the separator after it
HELD_OUT_ONE_IN = 10


@dataclass(frozen=True)
class FaceSet:
    name: str
    table: pd.DataFrame  # a row per face that has landmarks
    boxes: pd.DataFrame  # every face, with landmarks or not
    pictures: dict[str, Picture]

    def points(self, names: tuple[str, ...]) -> Floats:
        """Shape (faces, names, 2); NaN where the set lacks a point."""
        return self.columns(*_axes(names)).reshape(len(self.table), len(names), 2)

    def columns(self, *names: str) -> Floats:
        return self.table.reindex(columns=list(names)).to_numpy(np.float64, copy=True)

    def poses(self) -> Floats:
        return poses_from(self.points(POINTS), self.columns("eye_span_3d")[:, 0])

    def held_out(self) -> Flags:
        return np.array([is_held_out(file) for file in self.table["file"]], dtype=bool)


def is_held_out(file: str) -> bool:
    """Whole people are held out where file names tell who is who, and otherwise whole pictures."""
    if person := COLUMBIA_NAME.search(file) or POINTING_NAME.search(file):
        return int(person[1]) % 6 == 0
    return zlib.crc32(file.encode()) % HELD_OUT_ONE_IN == 0


def read_face_set(folder: Path) -> FaceSet:
    needed = ["head_x_deg", "head_y_deg", "gaze_x_deg", "gaze_y_deg", "box_x", "box_y", "box_w", "box_h"]
    boxes = _read_table(folder / "labels.csv", [*needed, *_axes(POINTS)])
    pictures = _read_pictures(boxes, lambda file: (folder / file).read_bytes(), folder)
    return FaceSet(folder.name, boxes.dropna(subset="eye_span_3d"), boxes, pictures)


def read_columbia(folder: Path) -> FaceSet:
    table = _read_table(folder / "eyes.csv", ["reliable", *_axes(POINTS[:4])])
    named = table["file"].str.extract(COLUMBIA_NAME).astype(float)
    table = table.assign(gaze_x_deg=named["x"], gaze_y_deg=named["y"], head_x_deg=named["head"], gaze_known=1)
    table = table[table["reliable"] == 1]
    try:
        with zipfile.ZipFile(folder / "strips.zip") as strips:
            return FaceSet("columbia", table, table, _read_pictures(table, strips.read, folder))
    except (OSError, zipfile.BadZipFile) as error:
        raise DataError(f"cannot read {folder / 'strips.zip'}: {error}") from error


def _axes(names: tuple[str, ...]) -> list[str]:
    return [f"{name}_{axis}" for name in names for axis in "xy"]


def _read_table(path: Path, numbers: list[str]) -> pd.DataFrame:
    numbers = ["eye_span_3d", *_axes(LIDS), *numbers]
    try:
        text = path.read_text(encoding="utf-8-sig")
        if not (header := HEADER.search(text)):
            raise DataError(f"{path} has no header with the column `eye_span_3d`")
        table = pd.read_csv(io.StringIO(text[header.start() :]), sep=header[1], skipinitialspace=True)
        table = table.rename(columns=lambda name: name.strip().lower()).dropna(how="all")
        if missing := [name for name in ("file", *numbers) if name not in table]:
            raise DataError(f"{path} has no column `{missing[0]}`")
        return table.astype(dict.fromkeys(numbers, float))
    except (OSError, ValueError) as error:
        raise DataError(f"cannot read {path}: {str(error).strip()}") from error


def _read_pictures(table: pd.DataFrame, read: Callable[[str], bytes], folder: Path) -> dict[str, Picture]:
    pictures = {}
    for file in table["file"].unique():
        try:
            picture = cv2.imdecode(np.frombuffer(read(file), np.uint8), cv2.IMREAD_GRAYSCALE)
        except (OSError, KeyError, cv2.error):
            picture = None
        if picture is None:
            raise DataError(f"cannot read the picture {file} in {folder}")
        pictures[file] = picture
    return pictures
