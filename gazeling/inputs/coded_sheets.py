"""Reads tables of coded frames or intervals, and ELAN's tab-delimited export."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from gazeling.errors import InputError
from gazeling.inputs.annotations import Annotation, loosely
from gazeling.inputs.coding import Coding, coding_of
from gazeling.inputs.file import listed, quoted
from gazeling.inputs.numbers import number, seconds
from gazeling.inputs.sheet import Sheet, find_row, headed_sheet, key, rows, sheet_text
from gazeling.inputs.spelling import LabelTable, respell
from gazeling.settings import VIEWPOINTS

SECONDS = ("_s", "_sec", "_seconds", "_ss_msec", "_hh_mm_ss_ms")
MILLISECONDS = ("_ms", "_msec", "_milliseconds")


def _with_units(*names: str) -> tuple[str, ...]:
    return tuple(name + unit for unit in (*SECONDS, *MILLISECONDS, "") for name in names)


STARTS = _with_units("start", "start_time", "begin", "begin_time", "onset", "tmin", "from")
ENDS = _with_units("end", "end_time", "offset", "stop", "tmax", "to")
DURATIONS = _with_units("duration")
TIMES = _with_units("time", "timestamp")
FRAMES = ("frame", "frame_number")
LABELS = ("label", "gaze", "code", "annotation", "value", "direction", "text", "target")
VIDEOS = ("video", "file", "filename", "file_name", "recording")
TIERS = ("tier", "coder")
PEOPLE = ("person", "participant")
OTHERS = {
    *STARTS,
    *ENDS,
    *DURATIONS,
    *TIMES,
    *FRAMES,
    *VIDEOS,
    *TIERS,
    *PEOPLE,
    "viewpoint",
    "shown",
    "file_path",
    "",
}


def read_coded_sheet(path: Path, tier: str | None, table: LabelTable) -> list[Coding]:
    """A coding for each video and person. `tier` picks a column, a tier, a coder or a person."""
    text = sheet_text(path)
    sheet = headed_sheet(text, _is_header, path) or _export(text, path)
    named, column = tier, sheet.column(key(tier)) if tier else None
    if column is None:
        column = _label_column(sheet)
    else:
        tier = None
    if not any(sheet.texts(column)) and sheet.column("tier") is not None:
        # Coders often leave annotations empty and let the tier's name say what they mark.
        column = sheet.column("tier") or 0
    sheet = _one_tier(sheet.only([bool(label) for label in sheet.texts(column)]), tier, column)
    if not sheet.rows:
        raise InputError(f"{path} has no row with a label")
    videos = [video.replace("\\", "/") for video in sheet.texts(sheet.column(*VIDEOS))]
    people = sheet.texts(sheet.column(*PEOPLE))
    for names, what in ((videos, "video"), (people, "person")):
        if any(names) and "" in names:
            raise sheet.fault(names.index(""), f"this row names no {what}, though others do")
    groups = defaultdict(list)
    for row, group in zip(sheet.rows, zip(videos, people, strict=True), strict=True):
        groups[group].append(row)
    kind = (
        "target" if "target" in key(sheet.headings[column]) or (named or "").startswith("target") else "gaze"
    )
    return [
        replace(
            _coding(replace(sheet, rows=own), named, column, table), video=video, person=person, kind=kind
        )
        for (video, person), own in groups.items()
    ]


def _is_header(keys: set[str]) -> bool:
    timed = keys & {*TIMES, *FRAMES} or (keys & set(STARTS) and keys & {*ENDS, *DURATIONS})
    return bool(timed) and len(keys - {""}) > 1


def _label_column(sheet: Sheet) -> int:
    if (column := sheet.column(*LABELS)) is not None:
        return column
    others = [heading for heading in sheet.headings if key(heading) not in OTHERS]
    if len(others) != 1:
        choice = f"; name one of {listed(others)} as FILE:COLUMN" if others else ""
        raise InputError(f"{sheet.path} has no column called label{choice}")
    return sheet.headings.index(others[0])


def _one_tier(sheet: Sheet, tier: str | None, label_column: int) -> Sheet:
    groups = {column: sheet.texts(column) for name in TIERS if (column := sheet.column(name)) is not None}
    if tier:
        for names in (*groups.values(), sheet.texts(sheet.column(*PEOPLE))):
            if any(keep := [loosely(name) == loosely(tier) for name in names]):
                return _one_tier(sheet.only(keep), None, label_column)
        present = listed(sorted({name for names in groups.values() for name in names})) or "none"
        raise InputError(f"{sheet.path} has no tier, coder or column {quoted(tier)}; its tiers: {present}")
    for column, names in groups.items():
        if column != label_column and len(set(map(loosely, names))) > 1:
            if len(gaze := {name for name in names if loosely(name).startswith("gaze")}) == 1:
                return _one_tier(sheet, gaze.pop(), label_column)
            raise InputError(f"{sheet.path} holds {listed(sorted(set(names)))}; name one as FILE:NAME")
    return sheet


def _coding(sheet: Sheet, tier: str | None, column: int, table: LabelTable) -> Coding:
    spelled = {text: respell(text, table) for text in set(sheet.texts(column))}
    labels = [spelled[text] for text in sheet.texts(column)]
    start, end, duration = sheet.column(*STARTS), sheet.column(*ENDS), sheet.column(*DURATIONS)
    if start is not None and (last := end if end is not None else duration) is not None:
        starts_s, ends_s = _times_s(sheet, start, last)
        ends_s = ends_s if end is not None else starts_s + ends_s
        if (ends_s < starts_s).any():
            raise sheet.fault(int((ends_s < starts_s).argmax()), "this interval ends before it starts")
        coding = coding_of(
            sheet.path, tier, list(map(Annotation, starts_s.tolist(), ends_s.tolist(), labels))
        )
    else:
        coding = _single_frames(sheet, tier, labels)
    viewpoints = set(map(loosely, sheet.texts(sheet.column("viewpoint")))) - {""}
    if len(viewpoints) > 1 or viewpoints - set(VIEWPOINTS):
        raise InputError(f"{sheet.path}: the column viewpoint must be all viewer or all speaker")
    stills = "still" in sheet.texts(sheet.column("shown"))
    return replace(coding, viewpoint=viewpoints.pop() if viewpoints else None, from_stills=stills)


def _single_frames(sheet: Sheet, tier: str | None, labels: list[str]) -> Coding:
    time, frame = sheet.column(*TIMES), sheet.column(*FRAMES)
    if time is not None and (frame is None or all(sheet.texts(time))):
        (times_s,) = _times_s(sheet, time)
    else:
        times_s = np.full(len(labels), np.nan)
    numbers = None
    if frame is not None and (np.isnan(times_s).any() or all(sheet.texts(frame))):
        numbers = np.array(sheet.numbers(frame, _frame_number, "a frame's number"), int)
    _, firsts, same = np.unique(times_s if numbers is None else numbers, True, True)
    spelled = np.array(labels, object)
    if (differs := spelled != spelled[firsts[same]]).any():
        raise sheet.fault(int(differs.argmax()), "this frame already has another label")
    kept = None if numbers is None else numbers[firsts]
    return Coding(sheet.path, tier, times_s[firsts], times_s[firsts], spelled[firsts], kept)


def _frame_number(text: str) -> float | None:
    value = number(text, whole=True)
    return value if value is not None and value.is_integer() else None


def _times_s(sheet: Sheet, *columns: int) -> list[np.ndarray]:
    times = []
    for column in columns:
        in_ms = key(sheet.headings[column]).endswith(MILLISECONDS) and not _is_clock(sheet, column)
        parse = partial(number, whole=True) if in_ms else seconds
        times.append(np.array(sheet.numbers(column, parse, "a time")) / (1000 if in_ms else 1))
    headings = [sheet.headings[column] for column in columns]
    stated = any(key(heading).endswith((*SECONDS, *MILLISECONDS)) for heading in headings)
    if stated or not all(text.isdecimal() for column in columns for text in sheet.texts(column)):
        return times
    # Whole numbers under a heading without a unit. Looks last for tenths of a second to tens of seconds.
    typical = np.median(times[-1] - times[0] * (key(headings[-1]) in ENDS))
    if len(columns) == 2 and typical >= 200:
        return [values / 1000 for values in times]
    if len(columns) == 2 and typical <= 10:
        return times
    raise InputError(
        f"{sheet.path}: the times are whole numbers that could be seconds or milliseconds; head the column "
        f"{key(headings[0])}_s or {key(headings[0])}_ms"
    )


def _is_clock(sheet: Sheet, column: int) -> bool:
    return ":" in sheet.texts(column)[0]


def _export(text: str, path: Path) -> Sheet:
    """ELAN writes no header: the tier, perhaps its participant, times in up to three forms, the text."""
    if not (found := find_row(text, lambda cells: len(_time_columns(cells)) >= 2, path)):
        raise InputError(f"{path} needs a header with label and either start_s and end_s, time_s or frame")
    separator, (first_line, first) = found
    body = [row for row in rows(text, separator, path) if row[0] >= first_line and row[1][0][:6] != "#file:"]
    times = _time_columns(first)
    # Each form is given for the start, the end and perhaps the duration.
    forms = [
        (":" in first[c], all(cells[c].isdecimal() for _, cells in body if c < len(cells))) for c in times
    ]
    step = next((n for n in (2, 3) if forms[n:] and forms == forms[:n] * (len(forms) // n)), 1)
    step = 1 if len(set(forms)) == 1 or len(forms) <= 3 else step
    headings = [""] * max(len(cells) for _, cells in body)
    headings[0] = "tier"
    headings[times[0]], headings[times[step]], headings[times[-1] + 1] = "start", "end", "label"
    return Sheet(path, headings, body)


def _time_columns(cells: list[str]) -> list[int]:
    """The last unbroken run of times, before the last cell, since a tier or a label may be a number."""
    timed = [column for column, cell in enumerate(cells[:-1]) if seconds(cell) is not None]
    return [column for place, column in enumerate(timed) if timed[-1] - column == len(timed) - 1 - place]
