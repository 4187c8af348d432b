"""Points from a dlib 68-point predictor, in place of the landmark network's."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import dlib
import numpy as np

from gazeling.arrays import Floats
from gazeling.errors import ModelError
from gazeling.faces.detect import EYE_LINE_IN_BOX, SPANS_PER_BOX
from gazeling.faces.geometry import SPAN, View, poses_from
from gazeling.faces.landmarks import POINTS_PX, POSE
from gazeling.media.frame import Frame

VIEW = View(width_px=256, height_px=256, span_px=96, eye_line_px=96)
OUR_POINTS = (36, 39, 42, 45, 30, 48, 54, 8)  # geometry.POINTS in dlib's numbering


class DlibPoints:
    def __init__(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            self._predictor = dlib.shape_predictor(os.fsencode(path))
        except OSError as error:
            raise ModelError(f"cannot read the landmark file {path}: {error.strerror}") from error
        except (RuntimeError, MemoryError, ValueError) as error:
            raise ModelError(f"{path} is not a dlib shape predictor (an unpacked .dat file)") from error
        self.description = f"{path.name} sha256:{digest}"
        # The predictor learnt from the detector's boxes, so it gets the box that the detector would give.
        side = VIEW.span_px / SPANS_PER_BOX
        left, top = round((VIEW.width_px - side) / 2), round(VIEW.eye_line_px - EYE_LINE_IN_BOX * side)
        self._box = dlib.rectangle(left, top, left + round(side), top + round(side))
        count = self._predictor(np.zeros((VIEW.height_px, VIEW.width_px), np.uint8), self._box).num_parts
        if count != 68:
            raise ModelError(f"{path} predicts {count} points; one of 68 points is needed")

    def __call__(self, frames: Sequence[Frame], fits: Floats) -> Floats:
        """The fits with the predictor's points. It knows no head angles or 3D size, so those stay."""
        points = np.empty((len(frames), len(OUR_POINTS), 2))
        for frame, transform, placed in zip(frames, VIEW.transforms(fits[:, POSE]), points, strict=True):
            shape = self._predictor(frame.cut(transform, (VIEW.width_px, VIEW.height_px)), self._box)
            placed[:] = (
                np.array([(shape.part(n).x, shape.part(n).y, 1) for n in OUR_POINTS]) @ transform[:2].T
            )
        fits = fits.copy()
        fits[:, POSE] = poses_from(points, fits[:, SPAN])
        fits[:, POINTS_PX] = points.reshape(len(frames), -1)
        return fits
