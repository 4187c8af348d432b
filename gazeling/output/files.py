"""Writes files whole or not at all, and never over another unasked."""

import os
import secrets
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import BinaryIO

from gazeling.errors import OutputError


def check_writable(paths: Iterable[Path], force: bool) -> None:
    """Raise what `write_together` would raise, before the long work."""
    for path in paths:
        try:
            _check_free(path, force)
            # Only trying tells the truth on network drives and on Windows.
            draft = _draft(path)
            draft.touch(exist_ok=False)
            draft.unlink()
        except OSError as error:
            raise OutputError(f"cannot write {path}: {error.strerror}") from error


def write_together(writers: Mapping[Path, Callable[[BinaryIO], object]], force: bool) -> None:
    """Draft every file, and give them their names, in order, only when all are on the disk."""
    drafts = {path: _draft(path) for path in writers}
    try:
        for path, write in writers.items():
            with drafts[path].open("xb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
        for path in writers:
            _check_free(path, force)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        for draft in drafts.values():
            if os.path.lexists(draft):
                draft.unlink()


def _check_free(path: Path, force: bool) -> None:
    if not path.parent.is_dir():
        raise OutputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise OutputError(f"cannot write {path}: it is a folder")
    if os.path.lexists(path) and not force:
        raise OutputError(f"{path} already exists; choose another --out, or add --force to replace it")


def _draft(path: Path) -> Path:
    return path.with_name(f".gazeling-{secrets.token_hex(6)}.part")
