"""Writes files whole or not at all, and never over another unasked."""

import os
import secrets
import stat
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from gazeling.errors import OutputError

Writer = Callable[[BinaryIO], object]


def writing(content: bytes) -> Writer:
    return lambda file: file.write(content)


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


def write_together(writers: Mapping[Path, Writer], force: bool, merged: Collection[Path] = ()) -> None:
    """Draft every file, and give them their names, in order, only when all are on the disk.

    The new content of a `merged` file holds the old, so that one needs no `force`.
    """
    drafts = {path: _draft(path) for path in writers}
    try:
        for path, write in writers.items():
            write_draft(drafts[path], write)
        for path in writers:
            _check_free(path, force or path in merged)
        for path, draft in drafts.items():
            put_in_place(draft, path)
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        for draft in drafts.values():
            if os.path.lexists(draft):
                draft.unlink()


def write_draft(path: Path, write: Writer) -> None:
    with path.open("w+b") as file:
        write(file)
        file.flush()
        os.fsync(file.fileno())


def put_in_place(draft: Path, path: Path) -> None:
    # A transcript that only its owner or their group may read stays so.
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(path.stat().st_mode))
    draft.replace(path)


def _check_free(path: Path, force: bool) -> None:
    if not path.parent.is_dir():
        raise OutputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise OutputError(f"cannot write {path}: it is a folder")
    if os.path.lexists(path) and not force:
        raise OutputError(f"{path} already exists; choose another --out, or add --force to replace it")


def _draft(path: Path) -> Path:
    return path.with_name(f".gazeling-{secrets.token_hex(6)}.part")
