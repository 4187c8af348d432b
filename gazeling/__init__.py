"""Gaze tiers for ELAN and tables aligned with prosody, from video."""

from typing import TYPE_CHECKING

from gazeling.errors import GazelingError
from gazeling.settings import Settings
from gazeling.version import VERSION as __version__

if TYPE_CHECKING:
    from gazeling.pipeline import annotate
    from gazeling.result import Result

__all__ = ["GazelingError", "Result", "Settings", "__version__", "annotate"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `gazeling --help` loads no numerical library.
    if name in ("annotate", "Result"):
        from gazeling import pipeline

        return getattr(pipeline, name)
    raise AttributeError(f"module 'gazeling' has no attribute {name!r}")
