"""One person's labelled frames and looks."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gazeling.arrays import Table
from gazeling.labels.frames import label_frames
from gazeling.labels.intervals import looks_table
from gazeling.settings import Settings

FIRST_COLUMNS = ("frame", "time_s", "person", "label", "raw_label", "confidence", "gaze_x_deg", "gaze_y_deg")
LAST_COLUMNS = ("eyes_closed", "calibration", "video", "model", "settings")


@dataclass(frozen=True)
class Person:
    frames: Table
    looks: Table
    settings: Settings
    center_deg: tuple[float, float]  # from which the labels are measured

    @property
    def name(self) -> str:
        return str(self.frames["person"][0])

    def called(self, name: str) -> Self:
        frames, looks = (table | {"person": repeated(name, table)} for table in (self.frames, self.looks))
        return replace(self, frames=frames, looks=looks)


def repeated(text: str, table: Table) -> np.ndarray:
    """A column that holds one string, and takes no memory."""
    return np.broadcast_to(np.array(text, object), len(next(iter(table.values()))))


def label_person(estimates: Table, settings: Settings) -> Person:
    frames, centre_deg = label_frames(estimates, settings)
    frames.setdefault("calibration", np.zeros(len(frames["frame"]), int))
    frames["settings"] = repeated(settings.as_text(), frames)
    order = [*FIRST_COLUMNS, *(name for name in frames if name not in LAST_COLUMNS), *LAST_COLUMNS]
    frames = {name: frames[name] for name in order}
    x_deg, y_deg = centre_deg.round(2).tolist()
    return Person(frames, looks_table(frames), settings, (x_deg, y_deg))
