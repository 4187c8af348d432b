"""Video in, labelled frames and looks out."""

import os
from pathlib import Path
from typing import Any

import pandas as pd

from gazeling.labels.frames import label_frames
from gazeling.labels.intervals import looks_table
from gazeling.measure import Models, Progress, measure
from gazeling.media.video import Video
from gazeling.result import Result
from gazeling.settings import Settings

PERSON = "P1"
FIRST_COLUMNS = ["frame", "time_s", "person", "label", "raw_label", "confidence", "gaze_x_deg", "gaze_y_deg"]
SMALLEST_TRUSTED_FACE_PX = 70
LEAST_TRUSTED_COVERAGE = 0.8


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
        estimates = measure(video, models, chosen, progress)
    frames, centre_deg = label_frames(estimates.assign(person=PERSON), chosen)
    frames = frames[[*FIRST_COLUMNS, *frames.columns.drop(FIRST_COLUMNS)]]
    looks = looks_table(frames)
    return Result(
        video=Path(path).absolute(),
        frames=frames,
        looks=looks,
        settings=chosen,
        center_deg=(round(float(centre_deg[0]), 2), round(float(centre_deg[1]), 2)),
        models=models.descriptions,
        warnings=(*video.warnings(), *_face_warnings(frames, looks)),
    )


def _face_warnings(frames: pd.DataFrame, looks: pd.DataFrame) -> list[str]:
    seen = looks["label"] != "no-face"
    if not seen.any():
        return ["no face was found; it must be turned roughly to the camera and at least 30 pixels wide"]
    found = []
    if (coverage := looks["duration_s"][seen].sum() / looks["duration_s"].sum()) < LEAST_TRUSTED_COVERAGE:
        found.append(f"the face is lost {1 - coverage:.0%} of the time, too often to trust shares of labels")
    if (small := (frames["face_w"].dropna() < SMALLEST_TRUSTED_FACE_PX).mean()) > 1 - LEAST_TRUSTED_COVERAGE:
        found.append(
            f"the face is too small to trust (under {SMALLEST_TRUSTED_FACE_PX} pixels wide) "
            f"in {small:.0%} of its frames"
        )
    return found
