"""New labels from saved estimates, with no video and no model."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gazeling.errors import SettingsError
from gazeling.inputs.beside import video_of
from gazeling.inputs.saved import MEASURED_COLUMNS, choose_person, read_saved, saved_models, saved_settings
from gazeling.inputs.source import File
from gazeling.jobs.labelling import Labelling
from gazeling.output.destination import check_name
from gazeling.result import Result
from gazeling.settings import MEASURING, Settings


def relabel(
    path: File,
    *,
    name: str | None = None,
    video: File | None = None,
    calibrate: File | None = None,
    labels: File | None = None,
    time_origin_ms: int | None = None,
    reset: bool = False,
    **settings: Any,
) -> Result:
    """Label the table of frames at `path` anew. Writes nothing: see `Result.save`.

    The settings that made the table, calibration included, are kept unless they are given, or `reset`.
    """
    if fixed := settings.keys() & set(MEASURING):
        raise SettingsError(f"{min(fixed)} changes what is measured, so it needs annotate, not relabel")
    file = Path(path)
    people = read_saved(file, MEASURED_COLUMNS, ["calibration", "video", "model", "settings"])
    person = choose_person(people, None, file)
    estimates = people[person]
    kept = saved_settings(estimates, file)
    if reset:
        kept = Settings(f0_floor_hz=kept.f0_floor_hz, f0_ceiling_hz=kept.f0_ceiling_hz)
    # A shift is asked for in order to have the centre looked for again.
    if "center_shift_deg" in settings:
        kept = replace(kept, center_x_deg=None, center_y_deg=None)
    if not kept.center_is_set:
        estimates["calibration"] = np.zeros(len(estimates["frame"]), int)
    found = Path(video).absolute() if video else video_of(file, estimates)
    labelling = Labelling(
        found,
        replace(kept, **settings),
        settings,
        calibrate,
        labels,
        check_name(name or person),
        time_origin_ms,
    )
    return labelling.result(estimates, saved_models(estimates), [])
