"""What `annotate` returns."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gazeling.arrays import Table
from gazeling.labels.intervals import label_shares
from gazeling.output.eaf import build_eaf
from gazeling.output.files import write_together
from gazeling.output.paths import output_paths
from gazeling.output.tables import data_frame, write_csv
from gazeling.output.tiers import person_tiers
from gazeling.settings import Settings
from gazeling.version import VERSION

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1  # of the files that `save` writes


@dataclass(frozen=True, eq=False)
class Result:
    video: Path
    frame_columns: Table = field(repr=False)
    look_columns: Table = field(repr=False)
    settings: Settings
    center_deg: tuple[float, float]  # the speaker's own centre, from which labels are measured
    models: Mapping[str, str]  # name and checksum of each
    warnings: tuple[str, ...]

    @cached_property
    def frames(self) -> "pd.DataFrame":
        """A row per decoded frame; docs/outputs.md lists the columns. Yours to change: `save` ignores it."""
        return data_frame(self.frame_columns)

    @cached_property
    def looks(self) -> "pd.DataFrame":
        """A row per interval of the gaze tier. Yours to change: `save` ignores it."""
        return data_frame(self.look_columns)

    @property
    def shares(self) -> dict[str, float]:
        """Each label's share of the time, largest first."""
        return label_shares(self.look_columns)

    @property
    def face_coverage(self) -> float:
        return 1 - self.shares.get("no-face", 0)

    def save(self, path: str | os.PathLike[str], force: bool = False) -> list[Path]:
        """Write the EAF at `path` with both tables beside it, and return the three paths.

        Nothing is written if one of them exists, unless `force`.
        """
        eaf, frames_csv, looks_csv = paths = output_paths(Path(path), self.video)
        tiers = person_tiers(self.frame_columns, self.look_columns, self.settings.viewpoint)
        document = build_eaf(tiers, self.video, eaf, f"gazeling {VERSION}", self._record())
        write_together(
            {
                frames_csv: lambda file: write_csv(self.frame_columns, file),
                looks_csv: lambda file: write_csv(self.look_columns, file),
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
