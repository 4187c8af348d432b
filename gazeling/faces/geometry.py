"""Where a face is, and how to cut an upright picture of it out of a frame.

Pixels count from the top left of the picture as a player shows it. Angles are degrees, with x
toward the picture's right and y upward.
"""

import math
from dataclasses import dataclass

import numpy as np

from gazeling.arrays import Floats

# A pose is an array whose last axis holds these. X and Y lie midway between the eyes. SPAN is the
# distance in pixels between the outer eye corners in 3D, so it stays the same when the head turns.
# ROLL is the slope of the eye line in radians, clockwise.
X, Y, SPAN, ROLL = range(4)

# `l_` is on the picture's left.
POINTS = ("l_outer", "l_inner", "r_inner", "r_outer", "nose", "mouth_l", "mouth_r", "chin")

FACE_WIDTH_SPANS = 1.55
FACE_HEIGHT_SPANS = 2.0
HEAD_WIDTH_SPANS, HEAD_HEIGHT_SPANS, HEAD_BELOW_EYES_SPANS = 2.4, 2.95, -0.15  # as GazeFollow boxes them


@dataclass(frozen=True)
class View:
    """A picture of a face in which the eyes are level and always in the same place."""

    width_px: int
    height_px: int
    span_px: float
    eye_line_px: float  # from the top

    def transforms(self, poses: Floats) -> Floats:
        """For each pose, the 3×3 matrix from this view's pixels to the frame's."""
        scale = poses[..., SPAN] / self.span_px
        cos, sin = scale * np.cos(poses[..., ROLL]), scale * np.sin(poses[..., ROLL])
        x, y = (self.width_px - 1) / 2, self.eye_line_px - 0.5
        matrices = np.zeros((*poses.shape[:-1], 3, 3))
        matrices[..., 0, 0] = matrices[..., 1, 1] = cos
        matrices[..., 0, 1], matrices[..., 1, 0] = -sin, sin
        matrices[..., 0, 2] = poses[..., X] - cos * x + sin * y
        matrices[..., 1, 2] = poses[..., Y] - sin * x - cos * y
        matrices[..., 2, 2] = 1
        return matrices

    def halved(self) -> "View":
        return View(self.width_px // 2, self.height_px // 2, self.span_px / 2, self.eye_line_px / 2)


def poses_from(points: Floats, spans_px: Floats) -> Floats:
    """Poses from points of shape (..., points, 2), of which the first four are the eye corners."""
    left, right = points[..., 0, :] + points[..., 1, :], points[..., 2, :] + points[..., 3, :]
    poses = np.empty((*left.shape[:-1], 4))
    poses[..., :SPAN] = (left + right) / 4
    poses[..., SPAN] = spans_px
    poses[..., ROLL] = np.arctan2(right[..., 1] - left[..., 1], right[..., 0] - left[..., 0])
    return poses


def unroll(angles_deg: Floats, roll: Floats | float) -> Floats:
    """Turn (x, y) directions seen in an upright view back to the frame's axes."""
    cos, sin = np.cos(roll), np.sin(roll)
    x, y = angles_deg[..., 0], angles_deg[..., 1]
    return np.stack([cos * x + sin * y, cos * y - sin * x], axis=-1)


def distance(first: Floats, second: Floats) -> float:
    """How far apart two poses are in place and size, in eye spans."""
    (x1, y1, span1), (x2, y2, span2) = first[:ROLL].tolist(), second[:ROLL].tolist()
    return math.hypot(math.hypot(x1 - x2, y1 - y2) / max(span1, span2), math.log(span1 / span2))


def boxes_from(points: Floats, poses: Floats) -> Floats:
    """Left, top, width and height of each face, from forehead to chin."""
    eyes, nose = poses[:, :SPAN], points[:, POINTS.index("nose")]
    mouth = (points[:, POINTS.index("mouth_l")] + points[:, POINTS.index("mouth_r")]) / 2
    centre = 0.7 * eyes + 0.3 * mouth
    # A turned head lies behind its features, on the side away from the nose.
    centre[:, 0] -= nose[:, 0] - (eyes[:, 0] + mouth[:, 0]) / 2
    size = poses[:, SPAN, None] * (FACE_WIDTH_SPANS, FACE_HEIGHT_SPANS)
    return np.hstack([centre - size / 2, size])


def head_boxes(poses: Floats) -> Floats:
    """Left, top, right and bottom of each whole head, roughly."""
    middles = poses[:, :SPAN] + poses[:, SPAN, None] * (0, HEAD_BELOW_EYES_SPANS)
    halves = poses[:, SPAN, None] * (HEAD_WIDTH_SPANS, HEAD_HEIGHT_SPANS) / 2
    return np.hstack([middles - halves, middles + halves])


def poses_of_heads(boxes: Floats) -> Floats:
    """The reverse, and as rough."""
    spans_px = (boxes[:, 3] - boxes[:, 1]) / HEAD_HEIGHT_SPANS
    eyes = (boxes[:, :2] + boxes[:, 2:]) / 2 - spans_px[:, None] * (0, HEAD_BELOW_EYES_SPANS)
    return np.column_stack([eyes, spans_px, np.zeros(len(boxes))])
