"""Points from a dlib 68-point predictor, in place of the landmark network's."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import dlib
import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.errors import ModelError
from gazeling.faces.detect import EYE_LINE_IN_BOX, SPANS_PER_BOX
from gazeling.faces.geometry import SPAN, View, poses_from
from gazeling.faces.landmarks import POINTS_PX, POSE
from gazeling.media.frame import Frame
from gazeling.network import LARGEST_MODEL_BYTES

VIEW = View(width_px=256, height_px=256, span_px=96, eye_line_px=96)
OUR_POINTS = (36, 39, 42, 45, 30, 48, 54, 8)  # geometry.POINTS in dlib's numbering


DEBIAN_PREDICTOR = Path("/usr/share/dlib/shape_predictor_68_face_landmarks.dat")


def installed_predictor() -> Path:
    if not DEBIAN_PREDICTOR.is_file():
        raise ModelError(
            "this needs dlib's 68-point predictor: install Debian's libdlib-data, or unpack "
            "http://dlib.net/files/shape_predictor_68_face_landmarks.dat.bz2 and give it with --landmarks"
        )
    return DEBIAN_PREDICTOR


class Predictor:
    def __init__(self, path: Path) -> None:
        try:
            if path.stat().st_size > LARGEST_MODEL_BYTES:
                raise ModelError(f"{path} is over 1 GB, the limit for a model")
            # From its bytes, since on Windows dlib cannot open a path with letters of every script.
            self._predictor = dlib.shape_predictor.__new__(dlib.shape_predictor)
            self._predictor.__setstate__((packed := path.read_bytes(),))
        except OSError as error:
            raise ModelError(f"cannot read the landmark file {path}: {error.strerror}") from error
        except (RuntimeError, MemoryError, ValueError) as error:
            raise ModelError(f"{path} is not a dlib shape predictor (an unpacked .dat file)") from error
        self.description = f"{path.name} sha256:{hashlib.sha256(packed).hexdigest()}"
        if (count := len(self(np.zeros((8, 8), np.uint8), dlib.rectangle(0, 0, 8, 8)))) != 68:
            raise ModelError(f"{path} predicts {count} points; one of 68 points is needed")

    def __call__(self, picture: Picture, box: Any, enlarged: float = 1) -> Floats:
        """`box` is the detector's, in this picture before it was `enlarged`."""
        shape = self._predictor(picture, dlib.scale_rect(box, enlarged) if enlarged != 1 else box)
        return np.array([(point.x, point.y) for point in shape.parts()], float)


class DlibPoints:
    def __init__(self, path: Path) -> None:
        self._predictor = Predictor(path)
        self.description = self._predictor.description
        # The predictor learnt from the detector's boxes, so it gets the box that the detector would give.
        side = VIEW.span_px / SPANS_PER_BOX
        left, top = round((VIEW.width_px - side) / 2), round(VIEW.eye_line_px - EYE_LINE_IN_BOX * side)
        self._box = dlib.rectangle(left, top, left + round(side), top + round(side))

    def __call__(self, frames: Sequence[Frame], fits: Floats) -> Floats:
        """The fits with the predictor's points. It knows no head angles or 3D size, so those stay."""
        points = np.empty((len(frames), len(OUR_POINTS), 2))
        for frame, transform, placed in zip(frames, VIEW.transforms(fits[:, POSE]), points, strict=True):
            shape = self._predictor(frame.cut(transform, (VIEW.width_px, VIEW.height_px)), self._box)
            placed[:] = shape[list(OUR_POINTS)] @ transform[:2, :2].T + transform[:2, 2]
        fits = fits.copy()
        fits[:, POSE] = poses_from(points, fits[:, SPAN])
        fits[:, POINTS_PX] = points.reshape(len(frames), -1)
        return fits
