"""Finds faces with dlib's HOG detector."""

import threading
from contextlib import suppress
from typing import Any

import cv2
import dlib
import numpy as np
import platformdirs

from gazeling.arrays import Floats, Picture
from gazeling.media.frame import Frame

SMALLEST_SPAN_PX = 44  # the detector's window of 80 pixels holds eyes this far apart
LARGEST_ENLARGEMENT = 3
# Below dlib's own threshold of 0, which misses turned faces. The landmark network weeds out the rest.
THRESHOLD = -0.5
# A detector's box, in terms of the eyes.
SPANS_PER_BOX = 0.6
EYE_LINE_IN_BOX = 0.28


def _load_hog() -> Any:
    """dlib takes 0.15 s to unpack its detector and 1 ms to read an unpacked copy, so one is kept."""
    kept = platformdirs.user_cache_path("gazeling") / f"hog-{dlib.__version__}.svm"
    with suppress(RuntimeError, TypeError, MemoryError):
        return dlib.fhog_object_detector(str(kept))
    hog = dlib.get_frontal_face_detector()
    with suppress(OSError, RuntimeError, TypeError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        hog.save(str(kept))  # a copy that is cut short fails to load, and is written again
    return hog


class Detector:
    def __init__(self) -> None:
        self._hog = _load_hog()
        self._lock = threading.Lock()  # the detector keeps the picture in itself while it works

    def boxes(self, picture: Picture, threshold: float) -> list[Any]:
        with self._lock:
            return list(self._hog.run(picture, 0, threshold)[0])

    def __call__(self, frame: Frame, pixels: float, threshold: float = THRESHOLD) -> list[Floats]:
        """Rough poses of the faces in a copy of the frame with about that many pixels, likeliest first."""
        width, height = frame.size_px
        scale = min((pixels / (width * height)) ** 0.5, LARGEST_ENLARGEMENT)
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        # Cut larger and then averaged, since skipping over pixels adds noise to the gradients.
        over = 2 if scale < 0.5 else 1
        picture = frame.cut(
            np.diag([1 / scale / over, 1 / scale / over, 1]), (size[0] * over, size[1] * over)
        )
        boxes = self.boxes(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), threshold)
        return [
            np.array(
                [box.center().x, box.top() + EYE_LINE_IN_BOX * box.height(), SPANS_PER_BOX * box.width(), 0]
            )
            / scale
            for box in boxes
        ]
