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


def draw(picture: Picture, row: Mapping[str, Any], scale: float, viewpoint: str) -> None:
    """`row` is from the table of frames, whose pixels are `scale` of these."""
    cell = max(min(picture.shape[:2]) // CELLS_PER_SIDE, 10)
    if conversation := "target" in row:
        cell = cell * 3 // 5
    corner, height = (cell // 2, cell // 2), max(cell, 15)
    # Colours and the indicator show the picture's own sides, whatever the label calls them.
    seen = mirrored(row["label"]) if viewpoint == "speaker" else row["label"]
    colour, line = rgb(seen)[::-1], max(cell // 12, 1)
    if not np.isnan(row["face_x"] + row["face_y"] + row["face_w"] + row["face_h"]):
        left, top, width, tall = (scale * row[f"face_{part}"] for part in "xywh")
        cv2.rectangle(picture, _point(left, top), _point(left + width, top + tall), colour, line)
        if conversation:  # under their face, unless that would leave the picture
            corner = _point(
                min(left, picture.shape[1] - 10 * height), min(top + tall + 6, picture.shape[0] - 3.2 * cell)
            )
        if row.get("inside_probability", 0) >= 0.5:
            point = _point(scale * row["gaze_point_x"], scale * row["gaze_point_y"])
            cv2.line(picture, _point(left + width / 2, top + EYES_IN_BOX * tall), point, WHITE, 1, SMOOTH)
            cv2.circle(picture, point, cell // 3, WHITE, line, SMOOTH)
        if row["eyes_closed"] != 1 and not np.isnan(row["gaze_x_deg"] + row["gaze_y_deg"]):
            x, y = left + width / 2, top + EYES_IN_BOX * tall
            across, up = ARROW_BOXES * width * np.sin(np.radians([row["gaze_x_deg"], row["gaze_y_deg"]]))
            for shade, thickness in ((BLACK, 2 * line + 2), (colour, 2 * line)):
                cv2.arrowedLine(
                    picture, _point(x, y), _point(x + across, y - up), shade, thickness, SMOOTH, 0, 0.25
                )

    elif conversation:
        return

    left, top = corner
    cv2.rectangle(picture, (left - 2, top - 2), (left + 3 * cell + 1, top + 3 * cell + 1), BLACK, -1)
    for down, labels in enumerate(GRID):
        for across, label in enumerate(labels):
            lit = label == seen or seen == ("at" if label == "center" else "away")
            x, y = left + across * cell, top + down * cell
            cv2.rectangle(picture, (x + 1, y + 1), (x + cell - 2, y + cell - 2), colour if lit else GREY, -1)
    blink = " (blink)" if row["eyes_closed"] == 1 and seen != "closed" else ""
    lines = f"{row['person']}: {row['label']}{blink}", f"{row['time_s']:.2f} s, frame {row['frame']}"
    if conversation:
        lines = f"{row['person']} > {row['target']}", row["label"] + blink
    caption(picture, lines[0], left + 3 * cell + cell // 3, top, height)
    caption(picture, lines[1], left + 3 * cell + cell // 3, top + height * 9 // 8, max(height * 2 // 3, 13))


def caption(picture: Picture, text: str, left: int, top: int, height: int) -> None:
    size, line = height / 38, max(height // 18, 1)
    (width, _), _ = cv2.getTextSize(text, FONT, size, line)
    cv2.rectangle(picture, (left, top), (left + width + 8, top + height), BLACK, -1)
    cv2.putText(picture, text, (left + 4, top + height * 3 // 4), FONT, size, WHITE, line, SMOOTH)


def _point(x: float, y: float) -> tuple[int, int]:
    return round(x), round(y)
