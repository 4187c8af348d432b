"""Both eyes, level and at a fixed size, in one picture."""

from collections.abc import Sequence

from gazeling.arrays import Floats, Picture
from gazeling.faces.geometry import View
from gazeling.media.frame import Frame

# The paper stretches each eye's lids to fixed points. That hides how far the eyes are open and how
# the head is turned, which both tell of gaze, so this view only moves, turns and scales.
EYE_VIEW = View(width_px=256, height_px=128, span_px=188, eye_line_px=66)


def rectify(frames: Sequence[Frame], poses: Floats) -> list[Picture]:
    size = EYE_VIEW.width_px, EYE_VIEW.height_px
    return [frame.cut(matrix, size) for frame, matrix in zip(frames, EYE_VIEW.transforms(poses), strict=True)]
