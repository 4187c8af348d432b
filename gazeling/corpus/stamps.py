"""What each step's result depends on, boiled down so that a change shows."""

import hashlib
import os
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any

from gazeling.errors import ModelError
from gazeling.inputs.source import split_source
from gazeling.settings import MEASURING, Settings
from gazeling.version import VERSION

STEPS = ("annotate", "relabel", "align")  # each needs those before it
MEASURING_OPTIONS = (
    *MEASURING,
    "start",
    "end",
    "people",
    "method",
    "engine",
    "device",
    "samples_per_s",
    "model",
    "landmarks",
)
ALIGNING_OPTIONS = ("transcript", "tier")
MODEL_OPTIONS = ("model", "landmarks")
FILE_OPTIONS = ("calibrate", "labels", "into", "template", "transcript")


def installation_stamp() -> str:
    files = Path(str(resources.files("gazeling_models"))).iterdir()
    shipped = sorted(file for file in files if file.suffix in (".onnx", ".safetensors"))
    return digest([VERSION, *map(content_stamp, shipped)])


def content_stamp(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_stamp(path: str | Path) -> list[int] | None:
    """Size and time of change: reading a corpus's videos to compare them would take hours."""
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path costs more than the call)
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]


class Stamper:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self.installation = installation_stamp()
        try:
            models = {name: content_stamp(Path(options[name])) for name in MODEL_OPTIONS if name in options}
        except OSError as error:
            raise ModelError(f"cannot read the model {error.filename}: {error.strerror}") from error
        # Naming a default is no change.
        self._shared = (
            {name: v for name, v in options.items() if v is not False}
            | Settings.among(options).as_record()
            | models
        )
        self._width_is_given = "center_width_deg" in options

    def __call__(self, video: str, own: Mapping[str, Any]) -> list[str]:
        """One for each of `STEPS`."""
        options = self._shared | dict(own)
        if "calibrate" in options:
            options["width_is_given"] = self._width_is_given
        steps: list[list[object]] = [[self.installation, file_stamp(video)], [], []]
        for name, value in sorted(options.items()):
            if name in FILE_OPTIONS:
                file, tier = split_source(value)
                value = file.name, tier, file_stamp(file)
            steps[0 if name in MEASURING_OPTIONS else 2 if name in ALIGNING_OPTIONS else 1].append(
                (name, value)
            )
        return list(map(digest, steps))
