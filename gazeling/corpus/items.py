"""The videos of a corpus."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gazeling.errors import InputError
from gazeling.media.file import VIDEO_SUFFIXES


@dataclass(frozen=True, slots=True)
class Item:
    video: str  # absolute
    name: str  # in the tables
    place: str  # its outputs' folder and first name, within the output folder
    options: Mapping[str, Any] = field(default_factory=dict)  # its own, over those of the run
    cells: tuple[str, ...] = ()  # of the columns that carry through
    origin: str = ""  # its line in the manifest


@dataclass(frozen=True)
class Corpus:
    items: list[Item]
    columns: tuple[str, ...] = ()


def search_folder(folder: Path, out: Path) -> Corpus:
    """In depth and through links, less what is hidden, our previews, and an output folder within."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot search {error.filename}: {error.strerror}") from error

    top, items = folder.absolute(), []
    seen = {top.resolve(), out.resolve()}
    for parent, folders, files in os.walk(top, onerror=refuse, followlinks=True):
        # A folder goes by its own name before that of a link to it.
        ordered = sorted(folders, key=lambda name: (Path(parent, name).is_symlink(), name))
        folders.clear()
        for name in ordered:
            if not name.startswith(".") and (real := Path(parent, name).resolve()) not in seen:
                seen.add(real)
                folders.append(name)
        within = Path(parent).relative_to(top)
        for name in files:
            lower = name.lower()
            if lower.endswith(VIDEO_SUFFIXES) and not (
                name.startswith(".") or lower.endswith(".preview.mp4")
            ):
                place = (within / name).as_posix()
                items.append(Item(f"{parent}{os.sep}{name}", place, place))
    if not items:
        raise InputError(
            f"{folder} holds no video ({' '.join(VIDEO_SUFFIXES)}); list other kinds in a manifest"
        )
    return Corpus(sorted(items, key=lambda item: item.name))
