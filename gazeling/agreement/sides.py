"""What one argument of `agree` holds: a recording, a table of several, or a folder."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from gazeling.errors import InputError
from gazeling.inputs.annotations import loosely
from gazeling.inputs.coding import Coding
from gazeling.inputs.codings import read_codings
from gazeling.inputs.saved import peek_saved, saved_header
from gazeling.inputs.source import File, split_source
from gazeling.inputs.spelling import LabelTable
from gazeling.media.file import VIDEO_SUFFIXES

# In order of preference, where several files have one name.
SUFFIXES = (".eaf", ".textgrid", ".csv", ".tsv", ".txt")
NOT_CODINGS = re.compile(r"(^|\.)(summary|looks|units|series|new)\.\w+$", re.IGNORECASE)
NameSets = list[set[str]]  # what a recording may be called, from the most exact to the loosest


@dataclass(frozen=True)
class Entry:
    """One recording. A table of frames is large, and is read only when its turn comes."""

    title: str
    names: NameSets
    load: Callable[[], Coding]


@dataclass(frozen=True)
class Side:
    name: str
    short_name: str
    entries: list[Entry]
    files: list[Path]


def read_side(source: File, table: LabelTable, person: str | None) -> Side:
    path, tier = split_source(source)
    short_name = path.resolve().name + f":{tier}" * bool(tier)
    if not path.is_dir():
        return Side(str(source), short_name, list(_entries(path, path.name, tier, table, person)), [path])
    by_name = defaultdict(list)
    for file in sorted(path.rglob("*"), key=lambda file: file.as_posix()):
        hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
        if (
            file.suffix.lower() in SUFFIXES
            and not hidden
            and not NOT_CODINGS.search(file.name)
            and file.is_file()
        ):
            by_name[file.with_suffix("")].append(file)
    entries: list[Entry] = []
    for files in by_name.values():
        name = files[0].relative_to(path).as_posix()
        try:
            entries += _best(
                sorted(files, key=lambda f: SUFFIXES.index(f.suffix.lower())), name, tier, table, person
            )
        except (
            InputError
        ) as error:  # it may be a stray file, which matters only if the other side has its name
            entries.append(Entry(name, _names(_bare(name), ""), partial(_raise, error)))
    if not entries:
        raise InputError(f"{path} holds no EAF, TextGrid or table")
    return Side(str(source), short_name, entries, [file for files in by_name.values() for file in files])


def _best(
    files: list[Path], name: str, tier: str | None, table: LabelTable, person: str | None
) -> list[Entry]:
    """Of our own files the table, which has the raw labels too, unless somebody has corrected the tier."""
    entries = list(_entries(files[0], name, tier, table, person))
    tables = [file for file in files[1:] if not tier and saved_header(file)]
    if tables and entries[0].load().author == "model":
        return list(_entries(tables[0], name, tier, table, person))
    return entries


def _entries(
    path: Path, name: str, tier: str | None, table: LabelTable, person: str | None
) -> Iterator[Entry]:
    if saved_header(path):
        video = peek_saved(path, "video")
        yield Entry(
            video or name, _names(_bare(name), video), lambda: read_codings(path, tier, table, person)[0]
        )
        return
    codings = read_codings(path, tier, table, person)
    for coding in codings:
        own = coding.video if coding.video and (len(codings) > 1 or not coding.record) else _bare(name)
        yield Entry(coding.video or name, _names(own, coding.video), partial(lambda found: found, coding))


def _bare(name: str) -> str:
    return re.sub(r"(\.gaze)?\.\w+$", "", name, flags=re.IGNORECASE)


def _names(own: str, video: str) -> NameSets:
    def stem(name: str) -> str:
        return name.rpartition(".")[0] if PurePosixPath(name).suffix in VIDEO_SUFFIXES else name

    own = loosely(own)
    lasts = {PurePosixPath(name).name for name in (own, loosely(video)) if name}
    return [{own}, {stem(own)}, lasts, set(map(stem, lasts))]


def _raise(error: InputError) -> Coding:
    raise error
