"""What `annotate` and `relabel` return."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gazeling.inputs.source import File
from gazeling.labels.intervals import label_shares
from gazeling.labels.person import Person, interleaved
from gazeling.labels.trust import face_warnings
from gazeling.output.bundle import Bundle
from gazeling.output.destination import Destination
from gazeling.output.files import Writer, write_together
from gazeling.output.tables import data_frame
from gazeling.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from gazeling.source import Portrait


@dataclass(frozen=True, eq=False)
class Result:
    video: Path
    people: Sequence[Person] = field(repr=False)
    models: Mapping[str, str]  # name and checksum of each
    media_warnings: Sequence[str] = ()
    calibration_warnings: Sequence[str] = ()
    calibration: Path | None = None  # the file of coded frames that was fitted to
    notes: Sequence[str] = ()  # what that did
    portraits: Mapping[str, Sequence["Portrait"]] = field(default_factory=dict, repr=False)

    @cached_property
    def frames(self) -> "pd.DataFrame":
        """A row per frame and person; see docs/outputs.md. Yours to change: `save` ignores it."""
        return data_frame(interleaved([person.frames for person in self.people], "frame"))

    @cached_property
    def looks(self) -> "pd.DataFrame":
        """A row per interval of a gaze tier. Yours to change: `save` ignores it."""
        return data_frame(interleaved([person.looks for person in self.people], "start_s"))

    @property
    def settings(self) -> Settings:
        """The first person's."""
        return self.people[0].settings

    @property
    def center_deg(self) -> tuple[float, float]:
        """The first person's own centre, from which their labels are measured."""
        return self.people[0].center_deg

    @property
    def shares(self) -> dict[str, float]:
        """Each label's share of everyone's time, largest first."""
        return label_shares(interleaved([person.looks for person in self.people], "start_s"))

    @property
    def face_coverage(self) -> float:
        return 1 - self.shares.get("no-face", 0)

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        faces = (
            f"{person.name}: " * (len(self.people) > 1) + warning
            for person in self.people
            for warning in face_warnings(person.frames, person.looks)
        )
        return (*self.media_warnings, *self.calibration_warnings, *faces)

    def save(
        self,
        path: File,
        force: bool = False,
        *,
        into: File | None = None,
        template: File | None = None,
        time_origin_ms: int | None = None,
        textgrid: bool = False,
        time_series: bool = False,
    ) -> list[Path]:
        """Write the EAF at `path` with the tables beside it, and return the paths, the EAF's first.

        Nothing is written if one of them exists, unless `force`. The keywords are the command's options.
        """
        into, template = (Path(base) if base else None for base in (into, template))
        written, doubts = self.write(
            Destination(Path(path), into, template, time_origin_ms, textgrid, time_series), force
        )
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=2)
        return written

    def write(self, destination: Destination, force: bool) -> tuple[list[Path], list[str]]:
        bundle, writers = self.bundled(destination)
        bundle.check_textgrid()
        write_together(writers, force, bundle.merged)
        return list(dict.fromkeys([destination.eaf, *writers])), bundle.warnings

    def bundled(self, destination: Destination) -> tuple[Bundle, dict[Path, Writer]]:
        bundle = Bundle(
            destination,
            self.video,
            [person.name for person in self.people],
            self.settings,
            [self.calibration],
            bool(self.portraits),
        )
        record = {
            **{f"model.{job}": model for job, model in self.models.items()},
            **{f"warning.{number}": warning for number, warning in enumerate(self.warnings, 1)},
        }
        return bundle, bundle.writers(self.people, record, self.portraits)
