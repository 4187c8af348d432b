"""Reads every file that a task will need besides its video, so that no fault shows only after hours."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from gazeling.corpus.plan import Task
from gazeling.corpus.stamps import FILE_OPTIONS
from gazeling.errors import GazelingError, InputError
from gazeling.inputs.source import split_source
from gazeling.jobs.sources import Models
from gazeling.output.destination import FIRST_NAME, Destination
from gazeling.settings import Settings


def faults(tasks: Iterable[Task]) -> Iterator[str]:
    for task in tasks:
        if task.options.keys() & {*FILE_OPTIONS, "tier"}:
            try:
                _check(task)
            except GazelingError as error:
                if not task.item.options:  # then it is the run's own options that are at fault
                    raise
                yield f"{task.item.origin}: {error}"
    _check_transcript.cache_clear()


def _check(task: Task) -> None:
    # These bring NumPy and pandas, which a finished corpus does without.
    from gazeling.jobs.labelling import Labelling
    from gazeling.output.bundle import Bundle

    options, video = task.options, Path(task.item.video)
    settings, name = Settings.among(options), options.get("name", FIRST_NAME)
    calibration = options.get("calibrate"), options.get("labels")
    Labelling(video, {}, *calibration, options.get("time_origin_ms"), Models.among(options).conversation)
    Bundle(
        Destination.from_options(task.out / f"{task.item.place}.gaze.eaf", options)[0],
        video,
        [name],
        settings,
    )
    if "transcript" in options:
        _check_transcript(options["transcript"], options.get("tier"))
    elif "tier" in task.item.options:
        raise InputError("a tier is named, but no transcript")


@lru_cache(1)
def _check_transcript(source: str, name: str | None) -> None:
    from gazeling.inputs.transcripts import read_transcript
    from gazeling.speech.units import chosen_tiers

    path, own = split_source(source)
    for tier in chosen_tiers(read_transcript(path), [*filter(None, (own, name))]):
        tier.annotations()
