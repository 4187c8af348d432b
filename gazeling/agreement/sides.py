"""What one argument of `agree` holds: a recording, a table of several, or a folder."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from gazeling.errors import InputError
from gazeling.inputs.annotations import loosely
from gazeling.inputs.coding import Coding
from gazeling.inputs.codings import read_codings
from gazeling.inputs.file import listed
from gazeling.inputs.saved import choose_person, peek_saved, saved_header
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
    person: str = ""
    kind: str = ""  # where the file itself, or the tier named, says which it is


@dataclass(frozen=True)
class Side:
    name: str
    short_name: str
    entries: list[Entry]
    files: list[Path]


def read_side(source: File, table: LabelTable, kind: str) -> Side:
    path, tier = split_source(source)
    short_name = path.resolve().name + f":{tier}" * bool(tier)
    if not path.is_dir():
        return Side(str(source), short_name, list(_entries(path, path.name, tier, table, kind)), [path])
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
                sorted(files, key=lambda f: SUFFIXES.index(f.suffix.lower())), name, tier, table, kind
            )
        except InputError as error:
            # It may be a stray file, which matters only if the other side has its name.
            entries.append(Entry(name, _names(_bare(name), ""), partial(_raise, error)))
    if not entries:
        raise InputError(f"{path} holds no EAF, TextGrid or table")
    return Side(str(source), short_name, entries, [file for files in by_name.values() for file in files])


def of_person(side: Side, person: str | None) -> Side:
    """A side that has only one person is taken to be of this one, whatever it calls them."""
    if not person or len({entry.person for entry in side.entries}) == 1:
        return side
    entries = [entry for entry in side.entries if loosely(entry.person) == loosely(person)]
    if not entries:
        raise InputError(
            f"{side.name} has no person {person!r}: it has {listed(sorted({e.person for e in side.entries}))}"
        )
    return replace(side, entries=entries)


def by_person(sides: Sequence[Side]) -> Sequence[Side]:
    """Where a recording has several people, each is paired as a recording of their own."""
    if all(len({(e.title, *e.names[0]) for e in side.entries}) == len(side.entries) for side in sides):
        return sides

    def personal(entry: Entry, side: Side) -> Entry:
        if not entry.person and entry.kind:
            raise InputError(f"{side.name} does not say whose gaze it codes; name the person with --person")
        names = [{f"{name}@{loosely(entry.person)}" for name in level} for level in entry.names]
        # Sides of one recording each go together, whatever their files are called.
        names.append(
            {loosely(entry.person)} if all(len({e.title for e in s.entries}) == 1 for s in sides) else set()
        )
        return replace(entry, title=f"{entry.title}, {entry.person}", names=names)

    return [replace(side, entries=[personal(entry, side) for entry in side.entries]) for side in sides]


def _best(files: list[Path], name: str, tier: str | None, table: LabelTable, kind: str) -> list[Entry]:
    """Of our own files the table, which has the raw labels too, unless somebody has corrected the tier."""
    entries = list(_entries(files[0], name, tier, table, kind))
    tables = [file for file in files[1:] if not tier and saved_header(file)]
    if tables and all(entry.load().author == "model" for entry in entries):
        return list(_entries(tables[0], name, tier, table, kind))
    return entries


def _entries(path: Path, name: str, tier: str | None, table: LabelTable, kind: str) -> Iterator[Entry]:
    if saved_header(path):
        video, people = peek_saved(path)
        named, _, whose = (tier or "").rpartition("@")
        for person in [choose_person(people, whose, path)] if whose else people:
            load = partial(_only, path, f"{named or kind}@{person}", table, tier)
            yield Entry(video or name, _names(_bare(name), video), load, person, named)
        return
    codings = read_codings(path, tier, table, [kind])
    several = len({coding.video for coding in codings}) > 1
    for coding in codings:
        own = coding.video if coding.video and (several or not coding.record) else _bare(name)
        yield Entry(
            coding.video or name,
            _names(own, coding.video),
            partial(replace, coding),
            coding.person,
            coding.kind,
        )


def _only(path: Path, source: str, table: LabelTable, tier: str | None) -> Coding:
    return replace(read_codings(path, source, table)[0], tier=tier)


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
