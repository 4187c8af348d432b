"""Reads a manifest: a table with a row per video. corpora/README.md gives the format."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gazeling.corpus.items import Corpus, Item
from gazeling.errors import GazelingError, InputError
from gazeling.inputs.file import quoted
from gazeling.inputs.sheet import headed_sheet, key, sheet_text
from gazeling.inputs.source import source_name, split_source
from gazeling.media.file import VIDEO_SUFFIXES, check_file
from gazeling.settings import people_count

HEADINGS = {
    "video": ("video", "video_file", "video_path"),
    "transcript": ("transcript", "transcript_file"),
    "tier": ("tier",),
    "calibrate": ("calibration", "calibration_file", "calibrate"),
    "into": ("into",),
    "people": ("people", "number_of_people"),
}
FILES = ("transcript", "calibrate", "into")
LISTED_FAULTS = 10


def read_manifest(path: Path) -> Corpus:
    if path.suffix.lower() in VIDEO_SUFFIXES:
        raise InputError(f"{path} is one video; give its folder, or use annotate")
    sheet = headed_sheet(sheet_text(path), lambda keys: bool(keys & set(HEADINGS["video"])), path)
    if sheet is None or not sheet.rows:
        raise InputError(f"{path} needs a header with the column video, and a row for each video")
    ours = {
        name: column for name, headings in HEADINGS.items() if (column := sheet.column(*headings)) is not None
    }
    # A column that has no heading is carried too, unless it is empty.
    own = [
        n
        for n, heading in enumerate(sheet.headings)
        if n not in ours.values() and (heading or any(sheet.texts(n)))
    ]
    folder, items, faults = path.parent.absolute(), [], []
    lines: dict[str, int] = {}
    for line, cells in sheet.rows:
        cells += [""] * (len(sheet.headings) - len(cells))
        given = {name: cells[column] for name, column in ours.items() if cells[column]}
        try:
            item = _item(folder, given, tuple(cells[column] for column in own), f"line {line}")
            if (first := lines.setdefault(item.place, line)) != line:
                raise InputError(f"{quoted(item.name)} is already on line {first}")
            items.append(item)
        except GazelingError as error:
            faults.append(f"line {line}: {error}")
    refuse_faults(path, faults)
    headings = [sheet.headings[column] or f"column_{column + 1}" for column in own]
    return Corpus(items, tuple("speaker" if key(heading) == "speaker" else heading for heading in headings))


def refuse_faults(path: Path, faults: Sequence[str]) -> None:
    """All at once, so that mending a long manifest does not take a run for each."""
    if faults:
        more = f"; and {len(faults) - LISTED_FAULTS} more" if len(faults) > LISTED_FAULTS else ""
        raise InputError(f"{path}, {'; '.join(faults[:LISTED_FAULTS])}{more}")


def _item(folder: Path, given: dict[str, str], cells: tuple[str, ...], origin: str) -> Item:
    if "video" not in given:
        raise InputError("no video is named")
    if "\0" in "".join(given.values()):
        raise InputError("a name holds a NUL character")
    name = given.pop("video").replace("\\", "/")
    video = Path(os.path.normpath(folder / name))
    check_file(video)
    options: dict[str, Any] = dict(given)
    for column in FILES:
        if column in given:
            file, tier = split_source(
                f"{folder}/" * (not Path(given[column]).is_absolute()) + given[column].replace("\\", "/")
            )
            options[column] = source_name(file, tier)
    if "people" in given:
        options["people"] = people_count(given["people"])
    if video.is_relative_to(folder):
        place = video.relative_to(folder).as_posix()
    else:  # named so that no row that is added later can change it
        place = (
            f"{video.parent.name}-{hashlib.sha256(os.fsencode(video.parent)).hexdigest()[:6]}/{video.name}"
        )
    return Item(str(video), name, place, options, cells, origin)
