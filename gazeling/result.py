"""What `annotate` returns."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from gazeling.output.eaf import build_eaf
from gazeling.output.files import write_together
from gazeling.output.paths import output_paths
from gazeling.output.tiers import person_tiers
from gazeling.settings import Settings
from gazeling.version import VERSION

FORMAT = 1  # of the files that `save` writes


@dataclass(frozen=True)
class Result:
    video: Path
    frames: pd.DataFrame  # a row per decoded frame; docs/outputs.md lists the columns
    looks: pd.DataFrame  # a row per interval of the gaze tier
    settings: Settings
    center_deg: tuple[float, float]  # the speaker's own centre, from which labels are measured
    models: Mapping[str, str]  # name and checksum of each
    warnings: tuple[str, ...]

    @property
    def shares(self) -> dict[str, float]:
        """Each label's share of the time, largest first."""
        durations_s = self.looks.groupby("label")["duration_s"].sum().sort_values(ascending=False)
        return {str(label): share for label, share in (durations_s / durations_s.sum()).items()}

    @property
    def face_coverage(self) -> float:
        return 1 - self.shares.get("no-face", 0)

    def save(self, path: str | os.PathLike[str], force: bool = False) -> list[Path]:
        """Write the EAF at `path` with both tables beside it, and return the three paths.

        Nothing is written if one of them exists, unless `force`.
        """
        eaf, frames_csv, looks_csv = paths = output_paths(Path(path), self.video)
        tiers = [
            tier
            for person, frames in self.frames.groupby("person")
            for tier in person_tiers(
                str(person), frames, self.looks[self.looks["person"] == person], self.settings.viewpoint
            )
        ]
        document = build_eaf(tiers, self.video, eaf, f"gazeling {VERSION}", self._record())
        write_together(
            {
                frames_csv: lambda file: _write_table(self.frames, file),
                looks_csv: lambda file: _write_table(self.looks, file),
                eaf: lambda file: file.write(document),
            },
            force,
        )
        return list(paths)

    def _record(self) -> dict[str, str]:
        record = {
            "version": VERSION,
            "format": FORMAT,
            **{f"model.{job}": model for job, model in self.models.items()},
            **asdict(self.settings),
            "center_x_deg": self.center_deg[0],
            "center_y_deg": self.center_deg[1],
            **{f"warning.{number}": warning for number, warning in enumerate(self.warnings, 1)},
        }
        return {
            f"gazeling.{name}": f"{v:g}" if isinstance(v, float) else str(v) for name, v in record.items()
        }


def _write_table(table: pd.DataFrame, file: BinaryIO) -> None:
    table.to_csv(file, index=False, lineterminator="\n")
