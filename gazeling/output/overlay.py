"""Draws one frame's result on its picture."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np

from gazeling.arrays import Picture
from gazeling.labels.scheme import GRID, mirrored
from gazeling.output.colours import rgb

FONT, SMOOTH = cv2.FONT_HERSHEY_SIMPLEX, cv2.LINE_AA
WHITE, BLACK, GREY = (255, 255, 255), (0, 0, 0), (70, 70, 70)
EYES_IN_BOX = 0.39  # of its height, from the top
ARROW_BOXES = 1.4  # the length of a look at right angles to the camera
CELLS_PER_SIDE = 22  # how many of the indicator's cells would span the picture's shorter side


def draw(picture: Picture, row: Mapping[str, Any], scale: float, viewpoint: str, place: int) -> None:
    """`row` is from the table of frames, whose pixels are `scale` of these. `place` counts the people."""
    cell = max(min(picture.shape[:2]) // CELLS_PER_SIDE, 10)
    # Colours and the indicator show the picture's own sides, whatever the label calls them.
    seen = mirrored(row["label"]) if viewpoint == "speaker" else row["label"]
    colour, line = rgb(seen)[::-1], max(cell // 12, 1)
    if not np.isnan(row["face_x"] + row["face_y"] + row["face_w"] + row["face_h"]):
        left, top, width, height = (scale * row[f"face_{part}"] for part in "xywh")
        cv2.rectangle(picture, _point(left, top), _point(left + width, top + height), colour, line)
        if row["eyes_closed"] == 0 and not np.isnan(row["gaze_x_deg"] + row["gaze_y_deg"]):
            x, y = left + width / 2, top + EYES_IN_BOX * height
            across, up = ARROW_BOXES * width * np.sin(np.radians([row["gaze_x_deg"], row["gaze_y_deg"]]))
            for shade, thickness in ((BLACK, 2 * line + 2), (colour, 2 * line)):
                cv2.arrowedLine(
                    picture, _point(x, y), _point(x + across, y - up), shade, thickness, SMOOTH, 0, 0.25
                )

    left, top = cell // 2, cell // 2 + place * 4 * cell
    cv2.rectangle(picture, (left - 2, top - 2), (left + 3 * cell + 1, top + 3 * cell + 1), BLACK, -1)
    for down, labels in enumerate(GRID):
        for across, label in enumerate(labels):
            lit = label == seen or seen == ("at" if label == "center" else "away")
            x, y = left + across * cell, top + down * cell
            cv2.rectangle(picture, (x + 1, y + 1), (x + cell - 2, y + cell - 2), colour if lit else GREY, -1)
    blink = " (blink)" if row["eyes_closed"] == 1 and seen != "closed" else ""
    _caption(picture, f"{row['person']}: {row['label']}{blink}", left + 3 * cell + cell // 3, top, cell)
    _caption(
        picture,
        f"{row['time_s']:.2f} s, frame {row['frame']}",
        left + 3 * cell + cell // 3,
        top + cell * 5 // 4,
        cell * 2 // 3,
    )


def _caption(picture: Picture, text: str, left: int, top: int, height: int) -> None:
    size, line = height / 38, max(height // 18, 1)
    (width, _), _ = cv2.getTextSize(text, FONT, size, line)
    cv2.rectangle(picture, (left, top), (left + width + 8, top + height), BLACK, -1)
    cv2.putText(picture, text, (left + 4, top + height * 3 // 4), FONT, size, WHITE, line, SMOOTH)


def _point(x: float, y: float) -> tuple[int, int]:
    return round(x), round(y)
