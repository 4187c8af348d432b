"""The one pass over a video: from its frames and sound to a table of estimates."""

import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from gazeling.arrays import Floats, Integers
from gazeling.faces.detect import Detector
from gazeling.faces.dlib_points import DlibPoints
from gazeling.faces.geometry import boxes_from
from gazeling.faces.landmarks import FIT_WIDTH, HEAD_DEG, POSE, Landmarks, points_of
from gazeling.faces.speaker import Track, main_speaker
from gazeling.faces.track import BATCH, Tracker
from gazeling.gaze.estimate import OUTPUTS, GazeEstimator, gaze_columns
from gazeling.measures.movement import find_cuts, movement_percent
from gazeling.measures.prosody import measure_prosody
from gazeling.media.video import Video
from gazeling.settings import Settings

Progress = Callable[[float, float | None], object]  # seconds done, and seconds in all where known

DECIMALS = {"time_s": 6, "end_s": 6, "movement": 4, "shut_probability": 3}
OTHER_DECIMALS = 2


class Models:
    def __init__(self, gaze: Path | None, landmarks: Path | None) -> None:
        self.gaze = GazeEstimator(gaze)
        self.landmarks = Landmarks()
        self.points = DlibPoints(landmarks) if landmarks else None
        self.descriptions = {"gaze": self.gaze.description, "landmarks": self.landmarks.description}
        if self.points:
            self.descriptions["dlib_points"] = self.points.description


def measure(video: Video, models: Models, settings: Settings, progress: Progress | None) -> pd.DataFrame:
    """A row per frame. Values are rounded as they are saved, so the saved table gives the same labels."""
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        prosody = pool.submit(measure_prosody, video.path, settings.f0_floor_hz, settings.f0_ceiling_hz, stop)
        try:
            table = _measure_pictures(video, models, progress)
            f0, intensity = prosody.result()
        finally:
            stop.set()
    times_s = table["time_s"].to_numpy()
    table = table.assign(f0_hz=f0.at(times_s), intensity_db=intensity.at(times_s))
    return table.round(dict.fromkeys(table.columns, OTHER_DECIMALS) | DECIMALS)


def _measure_pictures(video: Video, models: Models, progress: Progress | None) -> pd.DataFrame:
    tracker = Tracker(models.landmarks, Detector())
    sightings: dict[int, list[Floats]] = defaultdict(list)  # rows of frame number, fit and gaze
    times, changes, before = [], [], None
    frames = video.frames()
    while batch := list(islice(frames, BATCH)):
        for frame in batch:
            times.append(frame.time_s)
            changes.append(movement_percent(before, frame))
            before = frame
        for seen in tracker.advance(batch):
            fits = models.points(seen.frames, seen.fits) if models.points else seen.fits
            gaze = models.gaze(seen.frames, fits[:, POSE])
            sightings[seen.track].append(
                np.column_stack([[frame.index for frame in seen.frames], fits, gaze])
            )
        if progress:
            progress(video.end_s, video.promised_end_s)

    times_s, movement = np.array(times), np.array(changes)
    cuts = find_cuts(movement, times_s)
    shots, ends_s = np.cumsum(cuts), np.append(times_s[1:], video.end_s)
    return pd.DataFrame(
        {
            "frame": np.arange(len(times_s)),
            "time_s": times_s,
            "end_s": ends_s,
            "shot": shots + 1,
            **_speaker_columns(sightings, shots, ends_s - times_s, video.size_px),
            "movement": np.where(cuts, np.nan, movement),  # an edit is not the body moving
        }
    )


def _speaker_columns(
    sightings: dict[int, list[Floats]], shots: Integers, durations_s: Floats, size_px: tuple[int, int]
) -> dict[str, Floats]:
    rows = {number: np.concatenate(sightings.pop(number)) for number in list(sightings)}
    tracks = {number: Track(r[:, 0].astype(int), r[:, 1 : 1 + FIT_WIDTH]) for number, r in rows.items()}
    speaker = np.full((len(shots), FIT_WIDTH + OUTPUTS), np.nan)
    for number in reversed(main_speaker(tracks, shots, durations_s, size_px[0])):
        speaker[tracks[number].frames] = rows[number][:, 1:]
    fits, gaze = np.hsplit(speaker, [FIT_WIDTH])
    boxes = boxes_from(points_of(fits), fits[:, POSE])
    first, last = boxes[:, :2].clip(0, size_px), (boxes[:, :2] + boxes[:, 2:]).clip(0, size_px)
    return {
        **gaze_columns(gaze, fits[:, POSE]),
        **dict(zip(("head_x_deg", "head_y_deg"), fits[:, HEAD_DEG].T, strict=True)),
        **dict(
            zip(("face_x", "face_y", "face_w", "face_h"), np.hstack([first, last - first]).T, strict=True)
        ),
    }
