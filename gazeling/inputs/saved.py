"""Reads back the table of frames that `annotate` wrote, also after a trip through a spreadsheet."""

import warnings
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazeling.arrays import Table
from gazeling.errors import InputError, SettingsError
from gazeling.inputs.file import listed, quoted, reading
from gazeling.inputs.numbers import number
from gazeling.inputs.sheet import MOST_TITLE_ROWS, Row, find_row, headed_sheet, key, unguarded
from gazeling.settings import Settings

LARGEST_TABLE_MB = 2000  # about a hundred hours
TEXTS = ("person", "label", "raw_label", "target", "video", "model", "settings")
WHOLE_NUMBERS = ("frame", "shot", "other_faces", "calibration")
ALWAYS = ("frame", "time_s", "person")
# What labels are made from, and is carried from one table to the next.
MEASURED_COLUMNS = (
    *(
        "end_s",
        "gaze_x_deg",
        "gaze_y_deg",
        "gaze_x_sd_deg",
        "gaze_y_sd_deg",
        "shut_probability",
        "eye_openness",
    ),
    *("head_x_deg", "head_y_deg", "face_x", "face_y", "face_w", "face_h"),
    *("movement", "f0_hz", "intensity_db", "shot", "other_faces"),
)
RANGES = {"f0_hz": (1, 1e5), "intensity_db": (-300, 300), "shot": (0, 1e7), "place_z_m": (1e-3, 1e8)}
MISSING = ["", "NA", "NaN", "nan", "#N/A"]


def saved_header(path: Path) -> tuple[str, Row] | None:
    """The separator and the header, if this is such a table."""
    if path.suffix.lower() not in (".csv", ".tsv", ".txt"):
        return None
    with reading(path, LARGEST_TABLE_MB), path.open(encoding="utf-8-sig") as file:
        start = file.read(16_384)
    return find_row(start, lambda cells: _is_header(set(map(key, cells))), path)


def peek_saved(path: Path) -> tuple[str, list[str]]:
    """The video and the people, from the first rows."""
    with reading(path, LARGEST_TABLE_MB), path.open(encoding="utf-8-sig") as file:
        sheet = headed_sheet("".join(islice(file, 2 * MOST_TITLE_ROWS)), _is_header, path)
    if not sheet or not sheet.rows:
        raise InputError(f"{path} has no rows")
    return sheet.texts(sheet.column("video"))[0], list(dict.fromkeys(sheet.texts(sheet.column("person"))))


def _is_header(keys: set[str]) -> bool:
    return {*ALWAYS, "raw_label"} <= keys


def read_saved(path: Path, needed: Sequence[str], optional: Collection[str] = ()) -> dict[str, Table]:
    """Each person's rows, in order of time, with those columns."""
    if not (found := saved_header(path)):
        with reading(path, LARGEST_TABLE_MB):
            raise InputError(f"{path} is not a table of frames; give the .csv beside annotate's .eaf")
    separator, (line, headings) = found
    keys = [key(heading) for heading in headings]
    if missing := [name for name in needed if name not in keys]:
        raise InputError(f"{path} lacks the columns {listed(missing)}; give the table as annotate wrote it")
    places = {name: str(keys.index(name)) for name in keys if name in (*ALWAYS, "end_s", *needed, *optional)}
    try:
        with reading(path, LARGEST_TABLE_MB), warnings.catch_warnings(action="ignore"):
            cells = pd.read_csv(
                path,
                sep=separator,
                encoding="utf-8-sig",
                header=None,
                names=[str(place) for place in range(len(keys))],
                index_col=False,
                skiprows=line,
                usecols=list(places.values()),
                dtype={place: "category" for name, place in places.items() if name in TEXTS},
                keep_default_na=False,
                na_values={place: MISSING for name, place in places.items() if name not in TEXTS},
                skip_blank_lines=False,
                skipinitialspace=True,
            )
    except ValueError as error:
        raise InputError(f"{path} is not a whole table: {str(error).strip().splitlines()[-1]}") from error
    cells.index += line + 1
    cells = cells[cells[places["time_s"]].notna() | cells[places["frame"]].notna()]
    if cells.empty:
        raise InputError(f"{path} has no rows")
    table = {name: _column(cells[place], name, path) for name, place in places.items()}
    codes, names = pd.factorize(table["person"])
    return {name: _in_order(table, np.flatnonzero(codes == n), path) for n, name in enumerate(names)}


def saved_settings(frames: Table, path: Path) -> Settings:
    try:
        return Settings.from_text(frames["settings"][0] if "settings" in frames else "")
    except SettingsError as error:
        raise InputError(f"{path}, column settings: {error}") from error


def saved_video(frames: Table) -> str:
    return str(frames["video"][0]) if "video" in frames else ""


def saved_models(frames: Table) -> dict[str, str]:
    checksum = frames.get("model", [""])[0].rpartition("+")[2]
    return {"gaze": f"sha256:{checksum}"} if checksum else {}


def choose_person(people: Collection[str], name: str | None, path: Path) -> str:
    found = [person for person in people if name is None or person.casefold() == name.casefold()]
    if len(found) != 1:
        problem = f"has no person {quoted(name)}" if name else "holds several people; name one"
        raise InputError(f"{path} {problem}: it has {listed(list(people))}")
    return found[0]


def _column(cells: "pd.Series[Any]", name: str, path: Path) -> NDArray[Any]:
    if name in TEXTS:
        spelled = [unguarded(text.strip()) for text in cells.cat.categories]
        return np.array([*spelled, ""], object)[cells.cat.codes]
    if not pd.api.types.is_numeric_dtype(cells):
        texts = cells.dropna().astype(str)
        cells = texts.map({text: number(text, name in WHOLE_NUMBERS) for text in set(texts)}).reindex(
            cells.index
        )
        if len(bad := texts[cells[texts.index].isna()]):
            raise InputError(
                f"{path}, line {bad.index[0]}: {quoted(bad.iloc[0])} under {name} is not a number"
            )
    values = cells.to_numpy(float)
    always = name in (*WHOLE_NUMBERS, "time_s", "end_s")
    lowest, highest = RANGES.get(name, (-1e8, 1e8))
    if (faulty := (values < lowest) | (values > highest) | (always & np.isnan(values))).any():
        raise InputError(f"{path}, line {cells.index[faulty][0]}: {name} is missing or out of range")
    return values.astype(int) if name in WHOLE_NUMBERS else values


def _in_order(table: Table, rows: NDArray[Any], path: Path) -> Table:
    rows = rows[np.argsort(table["time_s"][rows], kind="stable")]
    frames = {name: column[rows] for name, column in table.items()}
    times_s = frames["time_s"]
    if not (steps_s := np.diff(times_s)).all():
        raise InputError(
            f"{path} has two rows for {frames['person'][0]} at {times_s[steps_s.argmin()]:g} s; give one "
            "video's table, with its times unrounded"
        )
    next_s = np.append(times_s[1:], np.inf)
    ends_s = frames.get("end_s", times_s + (np.median(steps_s) * 1.5 if len(steps_s) else 0.04))
    if (ends_s <= times_s).any():
        raise InputError(
            f"{path}: frame {frames['frame'][(ends_s <= times_s).argmax()]} ends before it starts"
        )
    return frames | {"end_s": np.minimum(ends_s, next_s)}
