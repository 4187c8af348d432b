"""Both eyes, level and at a fixed size, in one picture."""

from collections.abc import Sequence

from gazeling.arrays import Floats, Picture
from gazeling.faces.geometry import View
from gazeling.media.frame import Frame

# The paper stretches each eye's lids to fixed points. That hides how far the eyes are open and how
# the head is turned, which both tell of gaze, so this view only moves, turns and scales.
# It is tight: brows and nose tell who someone is, and a network that sees them learns each face's habits.
EYE_VIEW = View(width_px=448, height_px=96, span_px=380, eye_line_px=50)


def rectify(frames: Sequence[Frame], poses: Floats) -> list[Picture]:
    size = EYE_VIEW.width_px, EYE_VIEW.height_px
    return [frame.cut(matrix, size) for frame, matrix in zip(frames, EYE_VIEW.transforms(poses), strict=True)]
