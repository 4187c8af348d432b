"""Video in, labelled frames and looks out."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gazeling.cores import CORES
from gazeling.errors import SettingsError
from gazeling.inputs.source import File
from gazeling.jobs.sources import Models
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
    people: int | str | None = None,
    name: str = FIRST_NAME,
    start: float | None = None,
    end: float | None = None,
    calibrate: File | None = None,
    labels: File | None = None,
    time_origin_ms: int | None = None,
    method: str = "default",
    engine: str = "default",
    device: str = "auto",
    samples_per_s: float | None = None,
    model: File | None = None,
    landmarks: File | None = None,
    progress: "Progress | None" = None,
    cores: int = CORES,
    before_work: Callable[[], object] | None = None,
    sign_of_life: Callable[[], object] | None = None,
    **settings: Any,
) -> "Result":
    """Label the gaze of the main speaker, or of `people`, in every frame. Writes nothing: see `Result.save`.

    `start` and `end` are seconds. `progress` is called with the seconds done and the seconds in all (or
    None). `cores` changes no result. `before_work` is called before the first frame is read, and may
    raise; `sign_of_life`, while the sound is measured. The other keywords are the command's
    options. Bad input raises a `GazelingError`.
    """
    chosen, file, stretch = Settings(**settings), Path(path), Stretch.between(start, end)
    running = {"method": method, "engine": engine, "device": device, "samples_per_s": samples_per_s}
    models = Models.among(running | {"people": people, "model": model, "landmarks": landmarks})
    conversation, count = models.conversation, models.people
    if check_name(name) != FIRST_NAME and conversation:
        raise SettingsError("name is for one speaker; name several people afterwards, with relabel --rename")
    check_file(file)
    with measuring_prosody(file, stretch, chosen, cores, sign_of_life) as prosody:
        # Loaded only now, while Praat is at work on another core; and `gazeling --help` never loads them.
        from gazeling.estimates import estimates_tables
        from gazeling.jobs.labelling import Labelling
        from gazeling.media.video import Video
        from gazeling.scan import scan

        labelling = Labelling(file.absolute(), settings, calibrate, labels, time_origin_ms, conversation)
        if before_work:
            before_work()
        with Video(file, stretch) as video:
            source = models.source()
            labelling.check(source.published)
            seen = scan(video, source, progress, cores)
        tables = estimates_tables(seen, source, conversation, *prosody())
    found = {f"P{number}" if conversation else name: own for number, own in enumerate(tables, 1)}
    warnings = seen.warnings
    if isinstance(count, int) and len(found) < count:
        warnings = [*warnings, f"{count} people were asked for, and {len(found)} found"]
    result = labelling.result(
        {n: table for n, (table, _) in found.items()}, {}, source.descriptions, warnings
    )
    return replace(result, portraits={n: portraits for n, (_, portraits) in found.items() if conversation})
