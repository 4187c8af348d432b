"""Puts together all the files of one result."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from gazeling.errors import OutputError
from gazeling.inputs.eaf import properties
from gazeling.inputs.links import is_linked, time_origin_ms
from gazeling.inputs.transcripts import read_transcript
from gazeling.labels.person import Person, interleaved
from gazeling.output import series
from gazeling.output.cameras import across_cameras
from gazeling.output.destination import Destination, check_apart
from gazeling.output.eaf import Eaf
from gazeling.output.eaf_tiers import add_tiers, annotations_ms, can_add
from gazeling.output.eaf_vocabularies import TierType
from gazeling.output.files import Writer, check_writable, writing
from gazeling.output.preferences import preferences
from gazeling.output.tables import write_csv
from gazeling.output.textgrid import build_textgrid
from gazeling.output.tiers import Tier, all_tiers, vocabularies
from gazeling.output.xml import serialised
from gazeling.record import FORMAT, TIER_KINDS, digest, person_record, property_name, spans_text
from gazeling.settings import Settings
from gazeling.version import VERSION

if TYPE_CHECKING:
    from gazeling.source import Portrait


@dataclass
class Bundle:
    """Made before the long work, to fail early; and again after it, in case the transcript was edited."""

    destination: Destination
    video: Path
    names: Sequence[str]
    settings: Settings
    inputs: Sequence[Path | None] = ()
    with_sheet: bool = False
    warnings: list[str] = field(default_factory=list)
    merged: set[Path] = field(default_factory=set)  # files of the user's that are added to, not replaced

    def __post_init__(self) -> None:
        self._eaf = Eaf(self.destination.eaf, self.destination.base)
        self._origin_ms = self.destination.time_origin_ms or 0
        if self.destination.time_origin_ms is None:
            self._origin_ms = time_origin_ms(self._eaf.links, self.video, self.warnings)
        self._names: dict[str, str] = {}
        for name in self.names:
            self._names[name] = self._free_name(name)
        self.paths = self.destination.paths(self._names[self.names[0]], self.with_sheet)
        check_apart(self.paths.values(), [self.video, self.destination.template, *self.inputs])

    def check_textgrid(self) -> None:
        """The user's own, of the same name as their transcript, is not what --force was given for."""
        if (grid := self.paths.get(".TextGrid")) and grid.is_file():
            ours = tuple(f"{kind}@" for kind in TIER_KINDS)
            if not all(tier.name.startswith(ours) for tier in read_transcript(grid).tiers):
                raise OutputError(
                    f"cannot write {grid}: it holds other tiers than ours; choose another --out"
                )

    def check(self, force: bool) -> None:
        check_writable(self.paths.values(), force)
        self.check_textgrid()
        if self.destination.time_series:
            self._companions([], [])

    def writers(
        self,
        people: Sequence[Person],
        record: Mapping[str, str],
        portraits: Mapping[str, Sequence["Portrait"]],
    ) -> dict[Path, Writer]:
        """The ELAN file comes last, so that it never links to a file that is not there yet."""
        if any(old != new for old, new in self._names.items()):
            people = [person.renamed(self._names) for person in people]
        eaf, tiers = self._eaf, all_tiers(people)
        if self.destination.into and any(name.startswith("gaze@") for name in eaf.named("TIER", "TIER_ID")):
            tiers += across_cameras(self.destination.into, self.video, tiers, self._origin_ms)
        if taken := [tier.name for tier in tiers if not can_add(eaf, tier.name, tier.vocabulary)]:
            raise self._taken(taken[0])
        if not is_linked(eaf.links, self.video):
            eaf.link_video(self.video, self._origin_ms)
        kinds = add_tiers(eaf, tiers, self._origin_ms)
        for person in people:
            facts = self._facts(person, tiers) | dict(record)
            eaf.set_properties(
                {property_name(person.name, name): text for name, text in facts.items() if text}
            )

        frames = people[0].frames
        writers: dict[Path, Writer] = {
            self.paths[".csv"]: partial(
                write_csv, interleaved([person.frames for person in people], "frame")
            ),
            self.paths[".looks.csv"]: partial(
                write_csv, interleaved([person.looks for person in people], "start_s")
            ),
        }
        if self.with_sheet:
            from gazeling.output.contact_sheet import (
                contact_sheet,  # brings OpenCV, which relabel does without
            )

            writers[self.paths[".people.png"]] = writing(
                contact_sheet({self._names[n]: own for n, own in portraits.items()})
            )
        if self.destination.textgrid:
            writers[self.paths[".TextGrid"]] = writing(build_textgrid(tiers, frames["end_s"][-1]))
        if self.destination.time_series:
            panels = series.panels(people)
            tracks = [track for panel in panels for track in panel]
            writers[self.paths[".series.csv"]] = partial(series.write_series, frames["time_s"], tracks)
            writers |= self._companions(panels, kinds)
        return writers | {eaf.path: writing(serialised(eaf.root))}

    def _facts(self, person: Person, tiers: Sequence[Tier]) -> dict[str, str]:
        own = {t.name.partition("@")[0]: t for t in tiers if t.participant == person.name}
        return {
            "version": VERSION,
            "format": str(FORMAT),
            "video": self.video.name,
            "time_origin_ms": str(self._origin_ms),
            **person.settings.as_record(),
            **{f"center_{axis}_deg": f"{deg:g}" for axis, deg in zip("xy", person.center_deg, strict=True)},
            "calibrated_on_s": spans_text(person.frames, person.frames["calibration"] == 1),
            **{f"digest.{kind}": digest(annotations_ms(tier, self._origin_ms)) for kind, tier in own.items()},
        }

    def _free_name(self, wanted: str) -> str:
        """A numbered name moves on past those that other videos have in the file."""
        numbered = re.fullmatch(r"P([0-9]{1,6})", wanted)
        names = (f"P{number}" for number in count(int(numbered[1]))) if numbered else iter([wanted])
        for name in names:
            if name in self._names.values():
                continue
            kinds = vocabularies(self.settings, [] if self.with_sheet else None).items()
            taken = [
                f"{kind}@{name}" for kind, words in kinds if not can_add(self._eaf, f"{kind}@{name}", words)
            ]
            if not taken:
                if name != wanted:
                    self.warnings.append(
                        f"another video has that name in the file, so this one's {wanted} is {name}"
                    )
                return name
            record = person_record(properties(self._eaf.root), name)
            own = self.video.name, str(self._origin_ms)
            if not record or (record.get("video"), record.get("time_origin_ms")) == own:
                break
        raise self._taken(taken[0])

    def _taken(self, tier: str) -> OutputError:
        return OutputError(
            f"{self.destination.base} already has a tier {tier}, which is never replaced; "
            "give the new tiers another name with --name, or with relabel --rename"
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
