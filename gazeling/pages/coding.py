"""The page on which a person codes frames blind."""

import base64
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.faces.geometry import SPAN, X, Y
from gazeling.labels.scheme import GRID, mirrored
from gazeling.labels.targets import AWAY, CAMERA
from gazeling.output.cells import text_cell
from gazeling.output.overlay import caption
from gazeling.pages.render import render

FRAME_PX, FRAME_QUALITY = 854, 70
FACE_PX, FACE_QUALITY = 420, 85
FACE_SPANS = 2.6
YELLOW, NAME_PX = (0, 230, 255), 22
KEYS = (
    (("Q", "7"), ("W", "8"), ("E", "9")),
    (("A", "4"), ("S", "5"), ("D", "6")),
    (("Z", "1"), ("X", "2"), ("C", "3")),
)
ARROWS = ("↖↑↗", "←●→", "↙↓↘")


@dataclass(frozen=True)
class Item:
    video: str
    frame: int
    time_s: float
    picture: bytes  # JPEG
    face: bytes
    person: str = ""


def item_of(
    video: str,
    frame: int,
    time_s: float,
    picture: Picture,
    pose: Floats | None,
    person: str = "",
    boxes: Mapping[str, Floats] | None = None,
) -> Item:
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
    for name, box in (boxes or {}).items():
        left, top, wide, tall = (scale * box).round().astype(int).tolist()
        if name == person:
            cv2.rectangle(whole, (left - 6, top - 6), (left + wide + 6, top + tall + 6), YELLOW, 2)
        caption(whole, name, left, min(top + tall + 10, len(whole) - NAME_PX), NAME_PX)
    face = _jpeg(_resized(crop, (FACE_PX,) * 2), FACE_QUALITY)
    return Item(video, frame, time_s, _jpeg(whole, FRAME_QUALITY), face, person)


def coding_page(items: Sequence[Item], viewpoint: str, name: str, targets: Sequence[str]) -> Iterator[bytes]:
    """It asks for a direction or, if there are `targets`, for one of those."""
    people = any(item.person for item in items)
    rows = [
        f"{text_cell(i.video)},{i.frame},{i.time_s:.6f}" + f",{text_cell(i.person)}" * people for i in items
    ]
    keys = [
        (f"{arrow} {label}", label, letter, digit)
        for row in zip(GRID, KEYS, ARROWS, strict=True)
        for seen, (letter, digit), arrow in zip(*row, strict=True)
        for label in [mirrored(seen) if viewpoint == "speaker" else seen]
    ]
    if targets:
        keys = [(target, target, "", str(n) * (n < 10)) for n, target in enumerate(targets, 1)]
        keys += [(CAMERA, CAMERA, "C", ""), (AWAY, AWAY, "A", "")]
    answer = "target" if targets else "label"
    sample = {
        # Progress is kept under this, so it follows the page when that is moved, and no other.
        "id": hashlib.sha256(repr([rows, viewpoint, targets]).encode() + items[0].face).hexdigest()[:20],
        "name": name,
        "viewpoint": viewpoint,
        "rows": rows,
        "header": f"video,frame,time_s,{'person,' * people}{answer},viewpoint,coder,shown",
    }
    pictures = ((_url(item.picture), _url(item.face)) for item in items)
    return render(
        "coding.html", sample=sample, keys=keys, people=people, targets=bool(targets), pictures=pictures
    )


def _resized(picture: Picture, size_px: tuple[int, int]) -> Picture:
    return cv2.resize(
        picture, size_px, interpolation=cv2.INTER_AREA if size_px[0] < picture.shape[1] else cv2.INTER_CUBIC
    )


def _jpeg(picture: Picture, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
