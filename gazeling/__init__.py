"""Gaze tiers for ELAN and tables aligned with prosody, from video."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gazeling.errors import GazelingError
from gazeling.settings import Settings
from gazeling.version import VERSION as __version__

if TYPE_CHECKING:
    from gazeling.corpus.batch import batch
    from gazeling.jobs.agree import agree
    from gazeling.jobs.align import align
    from gazeling.jobs.annotate import annotate
    from gazeling.jobs.preview import preview
    from gazeling.jobs.relabel import relabel
    from gazeling.jobs.sample import sample

__all__ = [
    "GazelingError",
    "Settings",
    "__version__",
    "agree",
    "align",
    "annotate",
    "batch",
    "preview",
    "relabel",
    "sample",
]


def __getattr__(name: str) -> Any:
    """Each job is loaded when it is first used, since their libraries take seconds in all."""
    if name not in __all__:
        raise AttributeError(f"module 'gazeling' has no attribute {name!r}")
    return getattr(import_module(f"gazeling.{'corpus' if name == 'batch' else 'jobs'}.{name}"), name)


def __dir__() -> list[str]:
    return __all__
