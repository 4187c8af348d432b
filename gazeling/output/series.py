"""Gaze angles and F0 as ELAN time series: a table of numbers, and the file that describes its tracks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from gazeling.arrays import Floats
from gazeling.inputs.links import linked_places
from gazeling.inputs.xml import Element, read_xml
from gazeling.labels.person import Person
from gazeling.output.eaf import Eaf, now
from gazeling.output.xml import child, element, place

PROVIDER = "mpi.eudico.client.annotator.timeseries.csv.CSVServiceProvider"
SUFFIX = "_tsconf.xml"
AXES = (("x", "to the picture's right", "43,140,214"), ("y", "upward", "160,68,155"))


@dataclass(frozen=True)
class Track:
    name: str
    values: Floats
    units: str
    description: str
    limits: tuple[float, float]
    colour: str


def panels(people: Sequence[Person]) -> list[list[Track]]:
    """One for each person's gaze, and one for the sound that they share."""
    frames, settings = people[0].frames, people[0].settings
    voiced_hz = frames["f0_hz"][~np.isnan(frames["f0_hz"])]
    highest_hz = min(settings.f0_ceiling_hz, round(2 * np.median(voiced_hz)) if len(voiced_hz) else np.inf)
    name = "F0@" + "-".join(person.name for person in people)
    voice = Track(
        name, frames["f0_hz"], "Hz", "Of the video's sound", (settings.f0_floor_hz, highest_hz), "0,0,0"
    )
    return [*map(_gaze_tracks, people), [voice]]


def _gaze_tracks(person: Person) -> list[Track]:
    frames, widest_deg = person.frames, 90 if "target" in person.frames else 45
    return [
        Track(
            f"gaze {axis}@{person.name}",
            np.where(frames["eyes_closed"] == 1, np.nan, frames[f"gaze_{axis}_deg"] - centre_deg),
            "deg",
            f"From the centre, {way}",
            (-widest_deg, widest_deg),
            colour,
        )
        for (axis, way, colour), centre_deg in zip(AXES, person.center_deg, strict=True)
    ]


def write_series(times_s: Floats, tracks: Sequence[Track], file: BinaryIO) -> None:
    # To ELAN, only a time with a decimal point is seconds, and an empty last cell is 0.
    line = ",".join(["%.3f", *["%.2f"] * len(tracks)]) + "\n"
    rows = np.column_stack([np.ceil((times_s * 1000).round(4)) / 1000, *(track.values for track in tracks)])
    file.write(",".join(["time_s", *(track.name.replace(",", " ") for track in tracks)]).encode() + b"\n")
    file.writelines((line % tuple(row)).replace("nan", "NaN").encode() for row in rows[times_s >= 0].tolist())


def linked_configuration(eaf: Eaf, folder: Path) -> Path | None:
    """The one that ELAN would load for this file in that folder: the first that it finds."""
    for link in eaf.header.iterchildren("LINKED_FILE_DESCRIPTOR"):
        if link.get("LINK_URL", "").endswith(SUFFIX):
            places = linked_places(folder, link.get("RELATIVE_LINK_URL"), link.get("LINK_URL"))
            # The nearby ones first: in a copied corpus, the absolute link leads to the original.
            if found := next(filter(Path.is_file, (folder / places[-1].name, *places)), None):
                return found
    return None


def configuration(base: Path | None, url: str, tracks: Sequence[Track], origin_ms: int) -> Element:
    """`base` with these tracks added."""
    root = (
        read_xml(base, "timeseries", "ELAN's track file")
        if base
        else element("timeseries", date=now(), version="1.0")
    )
    for earlier in root.findall("tracksource"):
        if earlier.get("source-url") == url:  # its table is being replaced
            root.remove(earlier)
    # At a "continuous" rate, ELAN would round 29.97 frames a second to 30.
    source = element(
        "tracksource", None, {"sample-type": "Discontinuous Rate", "source-url": url, "time-column": "0"}
    )
    if origin_ms:
        source.set("time-origin", str(origin_ms))
    child(source, "property", key="provider", value=PROVIDER)
    for column, track in enumerate(tracks, 1):
        made = child(source, "track", derivative="0", name=track.name)
        child(child(made, "sample-position"), "pos", col=str(column), row="0")
        child(made, "description", track.description)
        child(made, "units", track.units)
        child(made, "range", max=f"{track.limits[1]:g}", min=f"{track.limits[0]:g}")
        child(made, "color", track.colour)
    place(root, source)
    return root
