"""Reads a picture file. OpenCV's own reader cannot open a path with letters of every script on Windows."""

import zipfile
from pathlib import Path

import cv2
import numpy as np

from gazeling.arrays import Picture
from gazeling.errors import DataError


def read_picture(path: Path | zipfile.Path, flags: int) -> Picture:
    try:
        picture = cv2.imdecode(np.frombuffer(path.read_bytes(), np.uint8), flags)
    except (OSError, KeyError, ValueError, zipfile.BadZipFile, cv2.error):
        picture = None
    if picture is None:
        raise DataError(f"cannot read the picture {path}")
    return picture
