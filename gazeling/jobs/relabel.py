"""New labels from saved estimates, with no video and no model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gazeling.errors import SettingsError
from gazeling.inputs.beside import video_of
from gazeling.inputs.saved import MEASURED_COLUMNS, read_saved, saved_models, saved_settings
from gazeling.inputs.source import File
from gazeling.jobs.edits import edited
from gazeling.jobs.labelling import Labelling
from gazeling.labels.person import in_conversation
from gazeling.labels.points import POINT_COLUMNS
from gazeling.labels.published import PROBABILITY_COLUMNS
from gazeling.labels.targets import PLACE_COLUMNS
from gazeling.result import Result
from gazeling.settings import MEASURING, Settings

CARRIED = (
    *PROBABILITY_COLUMNS,
    *PLACE_COLUMNS,
    *POINT_COLUMNS,
    "eye_share",
    "calibration",
    "video",
    "model",
    "settings",
)


def relabel(
    path: File,
    *,
    name: str | None = None,
    rename: Mapping[str, str] | None = None,
    merge: Mapping[str, str] | None = None,
    drop: Sequence[str] = (),
    video: File | None = None,
    calibrate: File | None = None,
    labels: File | None = None,
    time_origin_ms: int | None = None,
    reset: bool = False,
    **settings: Any,
) -> Result:
    """Label the table of frames at `path` anew. Writes nothing: see `Result.save`.

    The settings that made the table, calibration included, are kept unless they are given, or `reset`.
    `rename` and `merge` go from a person's name in the table to their new one, or to whom they really are.
    """
    if fixed := settings.keys() & set(MEASURING):
        raise SettingsError(f"{min(fixed)} changes what is measured, so it needs annotate, not relabel")
    file = Path(path)
    saved = read_saved(file, MEASURED_COLUMNS, CARRIED)
    if name and len(saved) > 1:
        raise SettingsError("name is for one speaker; with several people, use rename")
    first, estimates = next(iter(saved.items()))
    people, names = edited(
        saved,
        merge or {},
        [drop] if isinstance(drop, str) else drop,
        {first: name} if name else rename or {},
        file,
    )
    kept = {}
    for person, frames in people.items():
        own = saved_settings(frames, file)
        if reset:
            own = Settings(f0_floor_hz=own.f0_floor_hz, f0_ceiling_hz=own.f0_ceiling_hz)
        # A shift is asked for in order to have the centre looked for again.
        if "center_shift_deg" in settings:
            own = replace(own, center_x_deg=None, center_y_deg=None)
        kept[person] = own.with_targets_renamed(dict.fromkeys(saved, "") | names)
        if not (own.center_is_set or own.targets):
            frames["calibration"] = np.zeros(len(frames["frame"]), int)
    found = Path(video).absolute() if video else video_of(file, estimates)
    labelling = Labelling(found, settings, calibrate, labels, time_origin_ms, in_conversation(estimates))
    return labelling.result(people, kept, saved_models(estimates), [])
