"""One person's labelled frames and looks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gazeling.arrays import Table
from gazeling.labels.frames import label_frames
from gazeling.labels.intervals import looks_table
from gazeling.labels.targets import PLACE_COLUMNS, target_columns
from gazeling.settings import Settings

FIRST_COLUMNS = (
    "frame",
    "time_s",
    "person",
    "label",
    "raw_label",
    "confidence",
    "target",
    "target_confidence",
    "gaze_x_deg",
    "gaze_y_deg",
)
LAST_COLUMNS = ("eyes_closed", "calibration", "video", "model", "settings")
VOICE_COLUMNS = ("f0_hz", "f0_sd_hz", "intensity_db")


@dataclass(frozen=True)
class Person:
    frames: Table
    looks: Table
    settings: Settings
    center_deg: tuple[float, float]  # from which the labels are measured

    @property
    def name(self) -> str:
        return str(self.frames["person"][0])

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With everyone's new name, as a looker and as a target."""
        frames, looks = (
            table | {"person": repeated(names[self.name], table)} for table in (self.frames, self.looks)
        )
        settings = self.settings.with_targets_renamed(names)
        frames["settings"] = repeated(settings.as_text(), frames)
        if "target" in frames:
            frames["target"] = np.array([names.get(target, target) for target in frames["target"]], object)
        return replace(self, frames=frames, looks=looks, settings=settings)


def repeated(text: str, table: Table) -> np.ndarray:
    """A column that holds one string, and takes no memory."""
    return np.broadcast_to(np.array(text, object), len(next(iter(table.values()))))


def in_conversation(estimates: Table) -> bool:
    return estimates.keys() >= set(PLACE_COLUMNS)


def label_person(estimates: Table, others: Mapping[str, Table], settings: Settings) -> Person:
    frames, centre_deg = label_frames(estimates, settings)
    if in_conversation(estimates):
        frames |= target_columns(estimates, others, settings)
    frames.setdefault("calibration", np.zeros(len(frames["frame"]), int))
    frames["settings"] = repeated(settings.as_text(), frames)
    order = [*FIRST_COLUMNS, *(name for name in frames if name not in LAST_COLUMNS), *LAST_COLUMNS]
    frames = {name: frames[name] for name in order if name in frames}
    looks = looks_table(frames)
    if others:  # the sound is everyone's, and nothing here says whose voice it is
        looks |= dict.fromkeys(VOICE_COLUMNS, np.full(len(looks["label"]), np.nan))
    x_deg, y_deg = centre_deg.round(2).tolist()
    return Person(frames, looks, settings, (x_deg, y_deg))


def interleaved(tables: list[Table], by: str) -> Table:
    """Everyone's rows in one table, in order of that column."""
    if len(tables) == 1:
        return tables[0]
    order = np.argsort(np.concatenate([table[by] for table in tables]), kind="stable")
    return {name: np.concatenate([table[name] for table in tables])[order] for name in tables[0]}
