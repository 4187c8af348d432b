"""Video in, labelled frames and looks out."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from gazeling.estimates import estimate
from gazeling.labels.frames import label_frames
from gazeling.labels.intervals import looks_table
from gazeling.labels.trust import face_warnings
from gazeling.media.video import Video
from gazeling.result import Result
from gazeling.scan import Models, Progress
from gazeling.settings import Settings

PERSON = "P1"
FIRST_COLUMNS = ["frame", "time_s", "person", "label", "raw_label", "confidence", "gaze_x_deg", "gaze_y_deg"]


def annotate(
    path: str | os.PathLike[str],
    *,
    model: str | os.PathLike[str] | None = None,
    landmarks: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Result:
    """Label the main speaker's gaze in every frame of a video. Writes nothing: see `Result.save`.

    `model` is a gaze network from `gazeling train gaze`, and `landmarks` a dlib 68-point predictor.
    `progress` is called with the seconds done and the seconds in all (or None). Other keywords are
    the fields of `Settings`. Bad input raises a `GazelingError`.
    """
    chosen = Settings(**settings)
    with Video(Path(path)) as video:
        models = Models(Path(model) if model else None, Path(landmarks) if landmarks else None)
        estimates, warnings = estimate(video, models, chosen, progress)
    frames, centre_deg = label_frames(estimates, chosen)
    frames["person"] = np.array([PERSON] * len(frames["frame"]), object)
    frames = {name: frames[name] for name in (*FIRST_COLUMNS, *frames)}
    looks = looks_table(frames)
    return Result(
        video=Path(path).absolute(),
        frame_columns=frames,
        look_columns=looks,
        settings=chosen,
        center_deg=(round(float(centre_deg[0]), 2), round(float(centre_deg[1]), 2)),
        models=models.descriptions,
        warnings=(*warnings, *face_warnings(frames, looks)),
    )
