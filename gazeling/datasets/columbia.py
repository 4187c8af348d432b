"""Reads the Columbia Gaze Data Set: the official folder of whole faces, or strips with their eye points."""

import hashlib
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pandas as pd
from tqdm import tqdm

from gazeling.arrays import Picture
from gazeling.datasets.faces import (
    COLUMBIA_NAME,
    EYE_COLUMNS,
    TEST,
    TRAINING,
    VALIDATION,
    FaceSet,
    axes,
    read_pictures,
    read_table,
)
from gazeling.datasets.pictures import read_picture
from gazeling.errors import DataError
from gazeling.faces.detect import Detector
from gazeling.faces.dlib_points import Predictor, installed_predictor
from gazeling.faces.geometry import POINTS

DLIB_EYES = (
    *("l_outer", "l_up1", "l_up2", "l_inner", "l_low2", "l_low1"),
    *("r_inner", "r_up1", "r_up2", "r_outer", "r_low2", "r_low1"),
)
FIRST_EYE_POINT = 36
SEARCHED_SIDE_PX = 640  # the photographs have 5184
STRIP_SPAN_PX = 190


def read_columbia(folder: Path, split: str = "subjects", landmarks: Path | None = None) -> FaceSet:
    """`subjects` holds whole people out. `paper` splits the pictures 80/10/10, whoever is in them."""
    table, pictures = _strips(folder) if (folder / "eyes.csv").exists() else _whole_faces(folder, landmarks)
    named = table["file"].str.extract(COLUMBIA_NAME).astype(float)
    if unnamed := list(table["file"][named["x"].isna()]):
        raise DataError(
            f"{unnamed[0]} in {folder} is not named as Columbia's pictures are (0001_2m_-15P_-10V_5H.jpg)"
        )
    table = table.assign(
        subject=named["subject"],
        gaze_x_deg=named["x"],
        gaze_y_deg=named["y"],
        head_x_deg=named["head"],
        gaze_known=1,
    )
    table = table.sort_values("file", ignore_index=True)
    if split == "paper":
        shares = np.random.default_rng(0).permutation(len(table)) / len(table)
        table["part"] = np.select([shares < 0.8, shares < 0.9], [TRAINING, VALIDATION], TEST)
    return FaceSet("columbia", table, table, pictures)


def _strips(folder: Path) -> tuple[pd.DataFrame, dict[str, Picture]]:
    table = read_table(folder / "eyes.csv", [*EYE_COLUMNS, "reliable", *axes(POINTS[:4])])
    if (table := table[table["reliable"] == 1].dropna(subset=EYE_COLUMNS)).empty:
        raise DataError(f"{folder / 'eyes.csv'} has no reliable row")
    try:
        with zipfile.ZipFile(folder / "strips.zip") as strips:
            return table, read_pictures(table, zipfile.Path(strips))
    except (OSError, zipfile.BadZipFile) as error:
        raise DataError(f"cannot read {folder / 'strips.zip'}: {error}") from error


def _whole_faces(folder: Path, landmarks: Path | None) -> tuple[pd.DataFrame, dict[str, Picture]]:
    files = sorted(
        p
        for p in folder.rglob("*")
        if COLUMBIA_NAME.match(p.name) and p.suffix.lower() in (".jpg", ".jpeg", ".png")
    )
    if not files:
        raise DataError(f"{folder} holds neither Columbia's pictures (0001_2m_-15P_-10V_5H.jpg) nor eyes.csv")
    found = list(_faces(files, Predictor(landmarks or installed_predictor())))
    # The set has one picture twice, under different labels, and nothing tells which is right.
    copies = Counter(checksum for checksum, _, _ in found)
    kept = [(row, strip) for checksum, row, strip in found if copies[checksum] == 1]
    if not kept:
        raise DataError(f"dlib finds no face in the pictures of {folder}")
    return pd.DataFrame([row for row, _ in kept]), {row["file"]: strip for row, strip in kept}


def _faces(files: list[Path], predictor: Predictor) -> Iterator[tuple[bytes, dict[str, Any], Picture]]:
    """As in the paper, a picture in which the detector finds no face is left out."""
    detector = Detector()
    for file in tqdm(files, unit="picture", delay=5):
        picture = read_picture(file, cv2.IMREAD_GRAYSCALE)
        scale = min(SEARCHED_SIDE_PX / max(picture.shape), 1)
        if not (
            boxes := detector.boxes(
                cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), 0
            )
        ):
            continue
        eyes = predictor(picture, max(boxes, key=lambda box: box.area()), 1 / scale)[FIRST_EYE_POINT:][
            : len(DLIB_EYES)
        ]
        head_deg = int(COLUMBIA_NAME.findall(file.name)[0][1])
        span_px = np.linalg.norm(eyes[9] - eyes[0]) / np.cos(np.radians(head_deg))
        corner = (eyes.mean(axis=0) - span_px * np.array([0.8, 0.36])).clip(0).astype(int)
        strip = picture[corner[1] :, corner[0] :][: round(0.72 * span_px), : round(1.6 * span_px)]
        scale = min(STRIP_SPAN_PX / span_px, 1)
        points = (eyes - corner + 0.5) * scale - 0.5
        row = {
            "file": file.name,
            "eye_span_3d": span_px * scale,
            **dict(zip(axes(DLIB_EYES), points.ravel(), strict=True)),
        }
        yield (
            hashlib.sha256(picture.data).digest(),
            row,
            cv2.resize(strip, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA),
        )
