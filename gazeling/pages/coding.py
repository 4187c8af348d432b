"""The page on which a person codes frames blind."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.faces.geometry import SPAN, X, Y
from gazeling.labels.scheme import GRID, mirrored
from gazeling.output.cells import text_cell
from gazeling.pages.render import render

FRAME_PX, FRAME_QUALITY = 854, 70
FACE_PX, FACE_QUALITY = 420, 85
FACE_SPANS = 2.6
KEYS = (("Q7", "W8", "E9"), ("A4", "S5", "D6"), ("Z1", "X2", "C3"))
ARROWS = ("↖↑↗", "←●→", "↙↓↘")


@dataclass(frozen=True)
class Item:
    video: str
    frame: int
    time_s: float
    picture: bytes  # JPEG
    face: bytes


def item_of(video: str, frame: int, time_s: float, picture: Picture, pose: Floats | None) -> Item:
    """Without a face, the middle is enlarged, so that the page never shows whether the model found one."""
    height, width = picture.shape[:2]
    x, y, side = width / 2, 0.4 * height, 0.7 * min(width, height)
    if pose is not None:
        x, y, side = pose[X], pose[Y] + 0.3 * pose[SPAN], FACE_SPANS * pose[SPAN]
    # Not turned upright, since directions are those of the picture.
    crop = cv2.warpAffine(
        picture,
        np.array([[1, 0, round(side / 2 - x)], [0, 1, round(side / 2 - y)]], float),
        (round(side),) * 2,
    )
    scale = min(FRAME_PX / max(width, height), 1)
    whole = _resized(picture, (max(round(width * scale), 1), max(round(height * scale), 1)))
    return Item(
        video, frame, time_s, _jpeg(whole, FRAME_QUALITY), _jpeg(_resized(crop, (FACE_PX,) * 2), FACE_QUALITY)
    )


def coding_page(items: Sequence[Item], viewpoint: str, name: str) -> Iterator[bytes]:
    rows = [f"{text_cell(item.video)},{item.frame},{item.time_s:.6f}" for item in items]
    keys = [
        {"label": mirrored(label) if viewpoint == "speaker" else label, "keys": keys, "arrow": arrow}
        for row in zip(GRID, KEYS, ARROWS, strict=True)
        for label, keys, arrow in zip(*row, strict=True)
    ]
    sample = {
        # Progress is kept under this, so it follows the page when that is moved, and no other.
        "id": hashlib.sha256(repr([rows, viewpoint]).encode() + items[0].face).hexdigest()[:20],
        "name": name,
        "viewpoint": viewpoint,
        "rows": rows,
    }
    pictures = ((_url(item.picture), _url(item.face)) for item in items)
    return render("coding.html", sample=sample, keys=keys, pictures=pictures)


def _resized(picture: Picture, size_px: tuple[int, int]) -> Picture:
    return cv2.resize(
        picture, size_px, interpolation=cv2.INTER_AREA if size_px[0] < picture.shape[1] else cv2.INTER_CUBIC
    )


def _jpeg(picture: Picture, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
