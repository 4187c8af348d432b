"""dlib's detector and 68 points on every frame, the paper's rectification, and its nine-way softmax."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from gazeling.arrays import Floats, Integers
from gazeling.faces.detect import Detector
from gazeling.faces.dlib_points import OUR_POINTS, Predictor, installed_predictor
from gazeling.faces.geometry import boxes_from, poses_from
from gazeling.faces.landmarks import FIT_WIDTH, POINTS_PX, POSE, PRESENT, points_of
from gazeling.faces.track import BATCH
from gazeling.labels.published import PROBABILITY_COLUMNS
from gazeling.media.frame import Frame
from gazeling.paper.network import CLASS_DEG, Classifier
from gazeling.paper.rectify import DLIB_POINTS, rectify
from gazeling.source import Follower, Found, box_columns, rows_of

SURELY_PRESENT = 20  # log odds; the paper has no test of the face beyond the detector's


class PaperSource:
    outputs, published = len(PROBABILITY_COLUMNS), True
    frames_at_once = BATCH

    def __init__(self, model: Path | None, landmarks: Path | None) -> None:
        self._classifier = Classifier(model)
        self._predictor = Predictor(landmarks or installed_predictor())
        self._detector = Detector()
        self.descriptions = {"gaze": self._classifier.description, "dlib_points": self._predictor.description}

    def follower(self) -> Follower:
        return self._follow

    def _follow(self, frames: Sequence[Frame], new_shot: bool) -> Iterator[Found]:
        """The largest face of each frame is the speaker's, so there is one track."""
        for frame in frames:
            picture = frame.cut(np.eye(3), frame.size_px)
            if boxes := self._detector.boxes(picture, 0):
                points = self._predictor(picture, max(boxes, key=lambda box: box.area()))
                ours = points[list(OUR_POINTS)]
                fit = np.full(FIT_WIDTH, np.nan)
                fit[POSE] = poses_from(ours, np.linalg.norm(ours[3] - ours[0], axis=-1))
                fit[PRESENT], fit[POINTS_PX] = SURELY_PRESENT, ours.ravel()
                yield Found(
                    0,
                    rows_of(
                        [frame], fit[None], self._classifier([rectify(picture, points[list(DLIB_POINTS)])])
                    ),
                )

    def cast(
        self, tracks: list[Floats], shots: Integers, edges_s: Floats, size_px: tuple[int, int]
    ) -> list[list[Floats]]:
        return [tracks]

    def columns(self, outputs: Floats, fits: Floats, size_px: tuple[int, int]) -> dict[str, Floats]:
        """The angles are those that the probabilities lead one to expect. The paper knows no shut eyes."""
        x_deg, y_deg = (outputs @ CLASS_DEG).T
        unknown = ("gaze_x_sd_deg", "gaze_y_sd_deg", "shut_probability", "eye_openness")
        return {
            "gaze_x_deg": x_deg,
            "gaze_y_deg": y_deg,
            **dict.fromkeys(unknown, np.full(len(outputs), np.nan)),
            **box_columns(fits, boxes_from(points_of(fits), fits[:, POSE]), size_px),
            **dict(zip(PROBABILITY_COLUMNS, outputs.T, strict=True)),
        }
