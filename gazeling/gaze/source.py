"""The default source: one speaker, followed by the landmark network and read by the gaze network."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from gazeling.arrays import Floats, Integers
from gazeling.faces.detect import Detector
from gazeling.faces.dlib_points import DlibPoints
from gazeling.faces.geometry import boxes_from
from gazeling.faces.heads import Heads
from gazeling.faces.landmarks import HEAD_DEG, POSE, Landmarks, points_of
from gazeling.faces.search import SearchPlan
from gazeling.faces.speaker import Track, main_speaker
from gazeling.faces.track import BATCH, Detect, Tracker
from gazeling.gaze.estimate import OUTPUTS, GazeEstimator, gaze_columns
from gazeling.media.frame import Frame
from gazeling.source import FIT, FRAME, Follower, Found, box_columns, described, rows_of

MOST_FACES = 4  # followed at once
LARGEST_HOG_PIXELS = 200_000


class SpeakerSource:
    outputs, published = OUTPUTS, False
    frames_at_once = BATCH

    def __init__(self, gaze: Path | None, landmarks: Path | None) -> None:
        self._gaze, self._landmarks = GazeEstimator(gaze), Landmarks()
        self._points = DlibPoints(landmarks) if landmarks else None
        self._detectors = speaker_detectors()
        self.descriptions = described(gaze=self._gaze, landmarks=self._landmarks, dlib_points=self._points)

    def follower(self) -> Follower:
        tracker = Tracker(self._landmarks, self._detectors, SearchPlan(), MOST_FACES)

        def follow(frames: Sequence[Frame], new_shot: bool) -> Iterator[Found]:
            for seen in tracker.advance(frames, new_shot):
                fits = self._points(seen.frames, seen.fits) if self._points else seen.fits
                yield Found(
                    seen.track,
                    rows_of(seen.frames, fits, self._gaze(seen.frames, fits[:, POSE], fits[:, HEAD_DEG])),
                )

        return follow

    def cast(
        self, tracks: list[Floats], shots: Integers, edges_s: Floats, size_px: tuple[int, int]
    ) -> list[list[Floats]]:
        named = [Track(rows[:, FRAME].astype(int), rows[:, FIT]) for rows in tracks]
        return [[tracks[number] for number in main_speaker(named, shots, np.diff(edges_s), size_px[0])]]

    def columns(self, outputs: Floats, fits: Floats, size_px: tuple[int, int]) -> dict[str, Floats]:
        return gaze_columns(outputs, fits[:, POSE]) | box_columns(
            fits, boxes_from(points_of(fits), fits[:, POSE]), size_px
        )


def speaker_detectors() -> list[Detect]:
    """dlib's, and ours for when that finds nobody. In a large copy of the frame, ours alone is faster."""
    hog, heads = Detector(), cache(Heads)  # ours is loaded only when needed
    return [
        lambda frame, pixels: (hog if pixels <= LARGEST_HOG_PIXELS else heads())(frame, pixels),
        lambda frame, pixels: heads()(frame, pixels) if pixels <= LARGEST_HOG_PIXELS else [],
    ]
