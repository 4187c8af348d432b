"""Where a result goes, and what it is added to."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from gazeling.errors import OutputError, SettingsError

# A name is part of tiers' names and may be part of a file's.
NAME = re.compile(r'[^\s\x00-\x1f\\/:*?"<>|@.](?:[^\x00-\x1f\\/:*?"<>|@]{0,38}[^\s\x00-\x1f\\/:*?"<>|@])?')
FIRST_NAME = "P1"


@dataclass(frozen=True)
class Destination:
    eaf: Path
    into: Path | None = None  # a transcript to add the tiers to
    template: Path | None = None
    time_origin_ms: int | None = None  # of the video in that transcript, where its links do not tell
    textgrid: bool = False
    time_series: bool = False

    def __post_init__(self) -> None:
        if self.into and self.template:
            raise SettingsError("give a transcript to add to (into) or a template to start from, not both")
        check_suffix(self.eaf, ".eaf", "an ELAN file")

    @classmethod
    def from_options(cls, eaf: Path, options: Mapping[str, Any]) -> tuple[Self, dict[str, Any]]:
        """Also gives the other options. Calibration needs the time origin too, so it is among them."""
        own = {item.name: options[item.name] for item in fields(cls) if item.name in options}
        own |= {name: Path(own[name]) for name in ("into", "template") if name in own}
        return cls(eaf, **own), {
            n: value for n, value in options.items() if n not in own or n == "time_origin_ms"
        }

    @property
    def base(self) -> Path | None:
        return self.into or self.template

    def paths(self, name: str, with_sheet: bool) -> dict[str, Path]:
        """Each file that is written anew, by its ending."""
        stem = self.eaf.stem
        # A second camera that is added in place must not take the first one's tables.
        if self.into and same_file(self.into, self.eaf) and os.path.lexists(self.eaf.with_suffix(".csv")):
            stem = f"{stem}.{name}"
        endings = [".csv", ".looks.csv", *[".TextGrid"] * self.textgrid, *[".series.csv"] * self.time_series]
        endings += [".people.png"] * with_sheet
        return {".eaf": self.eaf} | {ending: self.eaf.with_name(stem + ending) for ending in endings}


def default_eaf(video: Path) -> Path:
    return video.parent / f"{video.stem}.gaze.eaf"


def check_name(name: str) -> str:
    if not NAME.fullmatch(name):
        raise SettingsError(f'a name has 1 to 40 characters, none of them \\ / : * ? " < > | @; not {name!r}')
    return name


def check_suffix(path: Path, suffix: str, kind: str) -> None:
    if path.suffix.lower() != suffix:
        raise OutputError(f"cannot write {path}: the output is {kind}, so its name must end in {suffix}")


def check_apart(outputs: Iterable[Path], inputs: Iterable[Path | None]) -> None:
    """Not even --force replaces what the result is made from."""
    sources = list(filter(None, inputs))
    for path in outputs:
        if any(same_file(path, source) for source in sources):
            raise OutputError(f"cannot write {path}: it is one of the inputs; choose another --out")


def same_file(first: Path, second: Path) -> bool:
    return os.path.exists(first) and os.path.exists(second) and first.samefile(second)  # noqa: PTH110 (never raises)
