"""Faults that the user can mend. Each message is one line and names the cause."""

from importlib.util import find_spec


class GazelingError(Exception):
    """Base of every error that gazeling raises on purpose."""


class MediaError(GazelingError):
    """The video cannot be read."""


class InputError(GazelingError):
    """A transcript or a table cannot be used."""


class ModelError(GazelingError):
    """A model file cannot be used."""


class OutputError(GazelingError):
    """A result cannot be written, or would replace a file."""


class SettingsError(GazelingError, ValueError):
    """A setting is out of range."""


class DataError(GazelingError):
    """A folder of training data cannot be used."""


def need_extra(extra: str, purpose: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise GazelingError(
            f'{purpose} needs the {extra} extra: in the project\'s folder, run pip install ".[{extra}]"'
        )
