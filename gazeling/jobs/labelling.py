"""From tables of estimates to a result, with or without calibration. `annotate` and `relabel` share it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gazeling.arrays import Table
from gazeling.errors import SettingsError
from gazeling.inputs.source import File
from gazeling.labels.person import label_person, repeated
from gazeling.labels.published import UNUSED_SETTINGS, is_published
from gazeling.result import Result
from gazeling.settings import Settings
from gazeling.version import VERSION

if TYPE_CHECKING:
    from gazeling.jobs.calibrating import Calibration

MODEL_DIGITS = 12  # of the gaze network's checksum, in each row of the table


class Labelling:
    """Reads the calibration file at once, so that a fault in it shows before the long work."""

    def __init__(
        self,
        video: Path,
        given: Mapping[str, Any],
        calibrate: File | None,
        labels: File | None,
        time_origin_ms: int | None,
        conversation: bool,
    ) -> None:
        """`given` holds the settings that were asked for, which win over any that a table remembers."""
        self._video, self._given = video, given
        self._calibration: Calibration | None = None
        if calibrate:
            if given.keys() & {"center_x_deg", "center_y_deg"}:
                raise SettingsError("give the centre's angles or a file to calibrate from, not both")
            from gazeling.jobs import calibrating  # brings pandas

            self._calibration = calibrating.Calibration(
                calibrate, labels, video, time_origin_ms, conversation
            )

    def check(self, published: bool) -> None:
        unused = {*self._given, *["calibrate"] * bool(self._calibration)} & {*UNUSED_SETTINGS, "calibrate"}
        if published and unused:
            raise SettingsError(
                f"the paper's method takes its network's classes as they are, so it has no {min(unused)}"
            )

    def result(
        self,
        people: Mapping[str, Table],
        kept: Mapping[str, Settings],
        models: Mapping[str, str],
        warnings: Sequence[str],
    ) -> Result:
        model = models.get("gaze", "").rpartition("sha256:")[2][:MODEL_DIGITS]
        labelled, notes = [], []
        if self._calibration:
            self._calibration.check_people(list(people))
        for name, estimates in people.items():
            self.check(is_published(estimates))
            constants = {"person": name, "video": self._video.name, "model": f"{VERSION}+{model}"}
            estimates = estimates | {column: repeated(text, estimates) for column, text in constants.items()}
            others = {other: table for other, table in people.items() if other != name}
            settings = replace(kept.get(name, Settings()), **self._given)
            if self._calibration:
                keep_width = "center_width_deg" in self._given
                estimates, settings, said = self._calibration.fitted(
                    estimates, list(others), settings, keep_width
                )
                notes += said
            labelled.append(label_person(estimates, others, settings))
        result = Result(self._video, tuple(labelled), models, warnings)
        if not self._calibration:
            return result
        return replace(
            result,
            calibration=self._calibration.file,
            notes=notes,
            calibration_warnings=self._calibration.warnings,
        )
