"""Puts together all the files of one result."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from gazeling.errors import OutputError
from gazeling.inputs.eaf import properties
from gazeling.inputs.links import is_linked, time_origin_ms
from gazeling.inputs.transcripts import read_transcript
from gazeling.labels.person import Person
from gazeling.output import series
from gazeling.output.destination import Destination, check_apart
from gazeling.output.eaf import Eaf
from gazeling.output.eaf_tiers import add_tiers, annotations_ms, can_add
from gazeling.output.eaf_vocabularies import TierType
from gazeling.output.files import Writer, check_writable, writing
from gazeling.output.preferences import preferences
from gazeling.output.tables import write_csv
from gazeling.output.textgrid import build_textgrid
from gazeling.output.tiers import person_tiers, vocabularies
from gazeling.output.xml import serialised
from gazeling.record import FORMAT, digest, person_record, property_name, spans_text
from gazeling.settings import Settings
from gazeling.version import VERSION


@dataclass
class Bundle:
    """Made before the long work, to fail early; and again after it, in case the transcript was edited."""

    destination: Destination
    video: Path
    name: str
    settings: Settings
    inputs: Sequence[Path | None] = ()
    warnings: list[str] = field(default_factory=list)
    merged: set[Path] = field(default_factory=set)  # files of the user's that are added to, not replaced

    def __post_init__(self) -> None:
        self._eaf = Eaf(self.destination.eaf, self.destination.base)
        self._origin_ms = self.destination.time_origin_ms or 0
        if self.destination.time_origin_ms is None:
            self._origin_ms = time_origin_ms(self._eaf.links, self.video, self.warnings)
        self.name = self._free_name()
        self.paths = self.destination.paths(self.name)
        check_apart(self.paths.values(), [self.video, self.destination.template, *self.inputs])

    def check_textgrid(self) -> None:
        """The user's own, of the same name as their transcript, is not what --force was given for."""
        if (grid := self.paths.get(".TextGrid")) and grid.is_file():
            ours = tuple(f"{kind}@" for kind in vocabularies(self.settings))
            if not all(tier.name.startswith(ours) for tier in read_transcript(grid).tiers):
                raise OutputError(
                    f"cannot write {grid}: it holds other tiers than ours; choose another --out"
                )

    def check(self, force: bool) -> None:
        check_writable(self.paths.values(), force)
        self.check_textgrid()
        if self.destination.time_series:
            self._companions([], [])

    def writers(self, person: Person, record: Mapping[str, str]) -> dict[Path, Writer]:
        """The ELAN file comes last, so that it never links to a file that is not there yet."""
        person, eaf = person.called(self.name), self._eaf
        tiers = person_tiers(person)
        if not is_linked(eaf.links, self.video):
            eaf.link_video(self.video, self._origin_ms)
        kinds = add_tiers(eaf, tiers, self._origin_ms)
        facts = {
            "version": VERSION,
            "format": str(FORMAT),
            "video": self.video.name,
            "time_origin_ms": str(self._origin_ms),
            **person.settings.as_record(),
            **{f"center_{axis}_deg": f"{deg:g}" for axis, deg in zip("xy", person.center_deg, strict=True)},
            "calibrated_on_s": spans_text(person.frames, person.frames["calibration"] == 1),
            **{
                f"digest.{t.name.partition('@')[0]}": digest(annotations_ms(t, self._origin_ms))
                for t in tiers[:2]
            },
            **record,
        }
        eaf.set_properties({property_name(self.name, name): text for name, text in facts.items() if text})

        writers: dict[Path, Writer] = {
            self.paths[".csv"]: partial(write_csv, person.frames),
            self.paths[".looks.csv"]: partial(write_csv, person.looks),
        }
        if self.destination.textgrid:
            writers[self.paths[".TextGrid"]] = writing(build_textgrid(tiers, person.frames["end_s"][-1]))
        if self.destination.time_series:
            panels = series.person_panels(person)
            tracks = [track for panel in panels for track in panel]
            writers[self.paths[".series.csv"]] = partial(series.write_series, person.frames["time_s"], tracks)
            writers |= self._companions(panels, kinds)
        return writers | {eaf.path: writing(serialised(eaf.root))}

    def _free_name(self) -> str:
        """A numbered name moves on past those that other videos have in the file."""
        numbered = re.fullmatch(r"P([0-9]{1,6})", self.name)
        names = (f"P{number}" for number in count(int(numbered[1]))) if numbered else iter([self.name])
        for name in names:
            kinds = vocabularies(self.settings).items()
            taken = [
                f"{kind}@{name}" for kind, words in kinds if not can_add(self._eaf, f"{kind}@{name}", words)
            ]
            if not taken:
                if name != self.name:
                    self.warnings.append(f"{self.name} is taken by another video, so this speaker is {name}")
                return name
            if (
                person_record(properties(self._eaf.root), name).get("video", self.video.name)
                == self.video.name
            ):
                break
        raise OutputError(
            f"{self.destination.base} already has a tier {taken[0]}, which is never replaced; "
            "give the new tiers another name with --name"
        )

    def _companions(self, panels: list[list[series.Track]], kinds: list[TierType]) -> dict[Path, Writer]:
        eaf, base = self._eaf, self.destination.base
        tracks = [track for panel in panels for track in panel]
        url = eaf.link_file(self.paths[".series.csv"], "unknown")
        # ELAN loads only one file of tracks, so ours go into the user's.
        start = tracks_file = series.linked_configuration(eaf, eaf.path.parent)
        if tracks_file is None:
            tracks_file = eaf.path.with_name(eaf.path.stem + series.SUFFIX)
            start = _first(tracks_file, base and series.linked_configuration(eaf, base.parent))
            eaf.link_file(tracks_file, "text/xml")
        layout_file = eaf.path.with_suffix(".pfsx")
        names = [[track.name for track in panel] for panel in panels]
        documents = {
            tracks_file: series.configuration(start, url, tracks, self._origin_ms),
            layout_file: preferences(_first(layout_file, base and base.with_suffix(".pfsx")), names, kinds),
        }
        self.merged |= documents.keys()
        return {path: writing(serialised(root)) for path, root in documents.items()}


def _first(*paths: Path | None) -> Path | None:
    return next((path for path in paths if path and path.is_file()), None)
