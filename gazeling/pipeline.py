"""Video in, labelled frames and looks out."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gazeling.measures.prosody import measuring_prosody
from gazeling.media.file import check_file
from gazeling.settings import Settings

if TYPE_CHECKING:
    from gazeling.result import Result
    from gazeling.scan import Progress

FIRST_COLUMNS = ["frame", "time_s", "person", "label", "raw_label", "confidence", "gaze_x_deg", "gaze_y_deg"]


def annotate(
    path: str | os.PathLike[str],
    *,
    model: str | os.PathLike[str] | None = None,
    landmarks: str | os.PathLike[str] | None = None,
    progress: "Progress | None" = None,
    **settings: Any,
) -> "Result":
    """Label the main speaker's gaze in every frame of a video. Writes nothing: see `Result.save`.

    `model` is a gaze network from `gazeling train gaze`, and `landmarks` a dlib 68-point predictor.
    `progress` is called with the seconds done and the seconds in all (or None). Other keywords are
    the fields of `Settings`. Bad input raises a `GazelingError`.
    """
    chosen, file = Settings(**settings), Path(path)
    check_file(file)
    with measuring_prosody(file, chosen.f0_floor_hz, chosen.f0_ceiling_hz) as prosody:
        # Loaded only now, while Praat is at work on another core; and `gazeling --help` never loads them.
        from gazeling.estimates import estimates_table
        from gazeling.labels.frames import label_frames
        from gazeling.labels.intervals import looks_table
        from gazeling.labels.trust import face_warnings
        from gazeling.measures.contour import unpack
        from gazeling.media.video import Video
        from gazeling.result import Result
        from gazeling.scan import Models, scan

        with Video(file) as video:
            models = Models(Path(model) if model else None, Path(landmarks) if landmarks else None)
            seen = scan(video, models, progress)
        estimates = estimates_table(seen, *unpack(prosody()))
    frames, centre_deg = label_frames(estimates, chosen)
    frames = {name: frames[name] for name in (*FIRST_COLUMNS, *frames)}
    looks = looks_table(frames)
    return Result(
        video=file.absolute(),
        frame_columns=frames,
        look_columns=looks,
        settings=chosen,
        center_deg=(round(float(centre_deg[0]), 2), round(float(centre_deg[1]), 2)),
        models=models.descriptions,
        warnings=(*seen.warnings, *face_warnings(frames, looks)),
    )
