"""Video in, labelled frames and looks out."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gazeling.cores import CORES
from gazeling.inputs.source import File
from gazeling.measures.prosody import measuring_prosody
from gazeling.media.file import check_file
from gazeling.media.stretch import Stretch
from gazeling.output.destination import FIRST_NAME, check_name
from gazeling.settings import Settings

if TYPE_CHECKING:
    from gazeling.result import Result
    from gazeling.scan import Progress


def annotate(
    path: File,
    *,
    name: str = FIRST_NAME,
    start: float | None = None,
    end: float | None = None,
    calibrate: File | None = None,
    labels: File | None = None,
    time_origin_ms: int | None = None,
    model: File | None = None,
    landmarks: File | None = None,
    progress: "Progress | None" = None,
    cores: int = CORES,
    before_work: Callable[[], object] | None = None,
    sign_of_life: Callable[[], object] = lambda: None,
    **settings: Any,
) -> "Result":
    """Label the main speaker's gaze in every frame of a video. Writes nothing: see `Result.save`.

    `start` and `end` are seconds. `progress` is called with the seconds done and the seconds in all (or
    None). `cores` changes no result. `before_work` is called before the first frame is read, and may
    raise; `sign_of_life`, while one core measures the sound. The other keywords are the command's
    options. Bad input raises a `GazelingError`.
    """
    chosen, file, stretch = Settings(**settings), Path(path), Stretch.between(start, end)
    check_name(name)
    check_file(file)
    with measuring_prosody(file, stretch, chosen, cores) as prosody:
        # Loaded only now, while Praat is at work on another core; and `gazeling --help` never loads them.
        from gazeling.estimates import estimates_table
        from gazeling.jobs.labelling import Labelling
        from gazeling.media.video import Video
        from gazeling.scan import Models, scan

        labelling = Labelling(file.absolute(), chosen, settings, calibrate, labels, name, time_origin_ms)
        if before_work:
            before_work()
        with Video(file, stretch) as video:
            models = Models(Path(model) if model else None, Path(landmarks) if landmarks else None)
            seen = scan(video, models, progress, cores)
        estimates = estimates_table(seen, *prosody(sign_of_life))
    return labelling.result(estimates, models.descriptions, seen.warnings)
