"""Gaze tiers for ELAN and tables aligned with prosody, from video."""

from gazeling.errors import GazelingError
from gazeling.pipeline import annotate
from gazeling.settings import Settings
from gazeling.version import VERSION as __version__

__all__ = ["GazelingError", "Settings", "__version__", "annotate"]
