"""From a table of estimates to a result, with or without calibration. `annotate` and `relabel` share it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gazeling.arrays import Floats, Table, Texts
from gazeling.errors import InputError, SettingsError
from gazeling.inputs.file import listed
from gazeling.inputs.source import File
from gazeling.labels.calibration import calibrated, meanings
from gazeling.labels.frames import angles_deg, lids_of
from gazeling.labels.person import label_person, repeated
from gazeling.labels.scheme import contact
from gazeling.result import Result
from gazeling.settings import Settings

if TYPE_CHECKING:
    from gazeling.inputs.coding import Coding

MODEL_DIGITS = 12  # of the gaze network's checksum, in each row of the table
LONGEST_WORTH_S = 4  # an interval counts as one frame, and one more for each second up to this


class Labelling:
    """Reads the calibration file at once, so that a fault in it shows before the long work."""

    def __init__(
        self,
        video: Path,
        settings: Settings,
        given: Collection[str],
        calibrate: File | None,
        labels: File | None,
        name: str,
        time_origin_ms: int | None,
    ) -> None:
        self._video, self._settings, self._name = video, settings, name
        self._keep_width = "center_width_deg" in given
        self._file: Path | None = None
        self._coding: Coding | None = None
        self._warnings: list[str] = []
        if calibrate:
            if {"center_x_deg", "center_y_deg"} & set(given):
                raise SettingsError("give the centre's angles or a file to calibrate from, not both")
            # Loaded only for this, since they bring pandas.
            from gazeling.inputs.codings import coding_for, read_codings
            from gazeling.inputs.source import split_source
            from gazeling.inputs.spelling import read_label_table

            self._file, tier = split_source(calibrate)
            codings = read_codings(self._file, tier, read_label_table(Path(labels) if labels else None), name)
            coding = coding_for(codings, video).seen_from(settings.viewpoint).without_unsure()
            if unknown := coding.unknown_labels:
                raise InputError(
                    f"{coding.name} has the labels {listed(unknown)}; say what they mean with --labels"
                )
            self._coding = coding.on_clock_of(video, self._warnings, time_origin_ms)

    def result(self, estimates: Table, models: Mapping[str, str], warnings: Sequence[str]) -> Result:
        constants = {
            "person": self._name,
            "video": self._video.name,
            "model": models.get("gaze", "").rpartition("sha256:")[2][:MODEL_DIGITS],
        }
        estimates = estimates | {name: repeated(text, estimates) for name, text in constants.items()}
        if self._coding is None:
            return Result(self._video, label_person(estimates, self._settings), models, warnings)

        coded, weights = _at_frames(self._coding, estimates)
        gaze_deg, sd_deg = angles_deg(estimates)
        used = np.isin(coded, list(meanings(self._settings))) & ~np.isnan((gaze_deg + sd_deg).sum(axis=1))
        used &= ~lids_of(estimates, self._settings).moving
        if not used.any():
            raise InputError(f"{self._coding.name} gives no direction for any frame that shows open eyes")
        fitted = calibrated(
            self._settings, gaze_deg[used], sd_deg[used], coded[used], weights[used], self._keep_width
        )
        estimates = estimates | {"calibration": used.astype(int)}
        person = label_person(estimates, fitted)
        uncalibrated = label_person(estimates, replace(self._settings, center_x_deg=None, center_y_deg=None))
        before, after = (
            np.mean(
                [
                    contact(ours) == contact(theirs)
                    for ours, theirs in zip(one.frames["label"][used], coded[used], strict=True)
                ]
            )
            for one in (uncalibrated, person)
        )
        note = (
            f"Calibrated on {used.sum()} frames: centre at x {fitted.center_x_deg:+.1f}, "
            f"y {fitted.center_y_deg:+.1f} degrees, {fitted.center_width_deg:g} wide. "
            f"On those frames, at/away agreement was {before:.0%} and is {after:.0%}."
        )
        return Result(self._video, person, models, warnings, self._warnings, self._file, note)


def _at_frames(coding: "Coding", frames: Table) -> tuple[Texts, Floats]:
    """Each frame's coded label, if any, and how many observations it is worth."""
    if coding.single_frames:
        index = np.full(len(frames["frame"]), -1)
        rows = coding.rows_in(frames)
        index[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
    else:
        index = coding.index_at((frames["time_s"] + frames["end_s"]) / 2)
    worth = np.append(1 + np.nan_to_num(coding.end_s - coding.start_s).clip(0, LONGEST_WORTH_S), 0)
    return np.append(coding.labels, "")[index], worth[index] / np.bincount(index + 1)[index + 1]
