"""Section 3.2 of the paper: both eyes, each by a perspective transformation, in 128×256 pixels."""

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture

HEIGHT_PX, WIDTH_PX, PADDING_PX = 128, 256, 16
# Figure 4's points, which it counts from 1: each eye's corners, and one point on each lid.
DLIB_POINTS = (36, 37, 39, 40, 42, 43, 45, 46)
NAMED_POINTS = ("l_outer", "l_up1", "l_inner", "l_low2", "r_inner", "r_up1", "r_outer", "r_low2")
# The paper says where the corners go. The lids' points keep their thirds of the way along.
PLACES_PX = np.array([(PADDING_PX, 64), (48, 40), (WIDTH_PX // 2 - PADDING_PX, 64), (80, 78)], np.float32)
# Shut lids put the four points on one line, which no transformation can undo.
LEAST_GAP = 0.04  # between a lid and the line of the corners, in widths of the eye


def rectify(picture: Picture, points: Floats) -> Picture:
    eyes = points.astype(np.float32).reshape(2, 4, 2)
    for first, upper, second, lower in eyes:
        slope = (second[1] - first[1]) / (width_px := max(second[0] - first[0], 1))
        upper[1] = min(upper[1], first[1] + slope * (upper[0] - first[0]) - LEAST_GAP * width_px)
        lower[1] = max(lower[1], first[1] + slope * (lower[0] - first[0]) + LEAST_GAP * width_px)
    size = WIDTH_PX // 2, HEIGHT_PX
    return np.hstack(
        [
            cv2.warpPerspective(
                picture, cv2.getPerspectiveTransform(eye, PLACES_PX), size, borderMode=cv2.BORDER_REPLICATE
            )
            for eye in eyes
        ]
    )
