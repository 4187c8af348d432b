"""Gaze and prosody for each word, turn or other unit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd

from gazeling.arrays import Table
from gazeling.errors import InputError, SettingsError
from gazeling.inputs.beside import video_of
from gazeling.inputs.coding import MOST_LABELS
from gazeling.inputs.codings import COLUMN_OF, codings_for, has_corrections, read_codings
from gazeling.inputs.file import listed, quoted
from gazeling.inputs.links import find_link
from gazeling.inputs.links import time_origin_ms as linked_origin_ms
from gazeling.inputs.saved import choose_person, read_saved, saved_settings
from gazeling.inputs.source import File, split_source
from gazeling.inputs.spelling import read_label_table
from gazeling.inputs.transcripts import read_transcript
from gazeling.labels.scheme import scheme_labels
from gazeling.labels.targets import AWAY, CAMERA
from gazeling.output.destination import check_apart, check_suffix
from gazeling.output.files import Writer, write_together, writing
from gazeling.output.tables import data_frame, write_csv
from gazeling.speech.aligned import Aligned
from gazeling.speech.looks import looks_of
from gazeling.speech.units import between_pauses, chosen_tiers

SHORTEST_PAUSE_MS = 200  # longer than the closure of a stop


@dataclass(frozen=True, eq=False)
class Alignment:
    parts: Sequence[Aligned] = field(repr=False)  # for each person and tier
    columns: Table = field(repr=False)
    inputs: tuple[Path, ...]
    warnings: tuple[str, ...]

    @cached_property
    def units(self) -> pd.DataFrame:
        """A row per unit and person; docs/speech.md lists the columns."""
        return data_frame(self.columns)

    def save(self, path: File, force: bool = False, *, report: File | None = None) -> list[Path]:
        """Write the table and, if asked, the page. Nothing is written if either exists, unless `force`."""
        check_suffix(Path(path), ".csv", "a table")
        writers: dict[Path, Writer] = {Path(path): partial(write_csv, self.columns)}
        if report:
            from gazeling.pages.alignment import alignment_page  # brings matplotlib

            check_suffix(Path(report), ".html", "a page")
            writers[Path(report)] = writing(alignment_page(self.parts, self.warnings))
        check_apart(writers, self.inputs)
        write_together(writers, force)
        return list(writers)


def align(
    path: File,
    *,
    transcript: File | None = None,
    tier: str | Sequence[str] = (),
    person: str | None = None,
    gaze: File | None = None,
    labels: File | None = None,
    time_origin_ms: int | None = None,
    shortest_pause_ms: float = SHORTEST_PAUSE_MS,
    sound: File | None = None,
    channel: int | None = None,
    video: File | None = None,
) -> Alignment:
    """Set the table of frames at `path` beside a transcript. Writes nothing: see `Alignment.save`.

    The keywords are the command's options.
    """
    names = [tier] if isinstance(tier, str) else list(tier)
    if names and not transcript:
        raise SettingsError("a tier is part of a transcript; give that too")
    if channel is not None and not (sound and channel > 0):
        raise SettingsError("a channel, counted from 1, is part of a sound; give that too")
    if not 0 <= shortest_pause_ms <= 60_000:
        raise SettingsError("shortest_pause_ms must be between 0 and 60000")
    file = Path(path)
    people = read_saved(
        file, ["label", "f0_hz", "intensity_db", "movement"], ["target", "shot", "video", "settings"]
    )
    chosen = [people[choose_person(people, person, file)]] if person else list(people.values())
    inputs, warnings = [file], list[str]()
    source = Path(video) if video else video_of(file, chosen[0])

    if len(people) > 1 and not (transcript or (sound and person)):
        raise InputError(
            f"the sound of {file} is everyone's; give a --transcript, or a --person and their own --sound"
        )
    speakers = {"speech": "" if transcript else chosen[0]["person"][0]}
    origin_ms, delay_ms, tiers = time_origin_ms or 0, 0, {}
    if transcript:
        named, own_tier = split_source(transcript)
        inputs.append(named)
        read = read_transcript(named)
        found = chosen_tiers(read, [*filter(None, [own_tier]), *names])
        tiers, speakers = {t.name: t.annotations() for t in found}, {t.name: t.participant for t in found}
        if not gaze and has_corrections(read):
            warnings.append(f"{named.name} has corrected gaze tiers, which are used only with --gaze")
        if time_origin_ms is None:
            origin_ms = linked_origin_ms(read.links, source, warnings)
        if sound and Path(sound).name != source.name and (link := find_link(read.links, Path(sound))):
            delay_ms = origin_ms - link.origin_ms
    voice = None
    if sound:
        from gazeling.speech.voice import measured_voice  # brings Praat and FFmpeg

        voice = measured_voice(Path(sound), channel, saved_settings(chosen[0], file), delay_ms / 1000)
        chosen = [frames | voice.at(frames["time_s"]) for frames in chosen]
    steps = voice.steps() if voice else None
    tiers = tiers or {"speech": between_pauses(steps or chosen[0], shortest_pause_ms / 1000, file)}
    warnings += [f"the tier {quoted(name)} has no units" for name, units in tiers.items() if not units]

    coded = []
    if gaze:
        inputs.append(split_source(gaze)[0])
        table = read_label_table(Path(labels) if labels else None)
        coded = codings_for(read_codings(*split_source(gaze), table, tuple(COLUMN_OF)), source)
        coded = [coding.on_clock_of(source, warnings, time_origin_ms) for coding in coded]
    looks = looks_of(people, [frames["person"][0] for frames in chosen], coded, file)
    parts = [
        Aligned(
            frames,
            steps or frames,
            own["gaze"],
            name,
            units,
            origin_ms / 1000,
            speakers[name],
            people.keys(),
            own.get("target"),
            own.get("mutual"),
        )
        for frames in chosen
        for own in [looks[frames["person"][0]]]
        for name, units in tiers.items()
    ]
    columns = _joined(parts, saved_settings(chosen[0], file).scheme, warnings)
    return Alignment(parts, columns, tuple(inputs), tuple(dict.fromkeys(warnings)))


def _joined(parts: Sequence[Aligned], scheme: str, warnings: list[str]) -> Table:
    """All parts get a column for every label, so that they make one table."""
    directions = dict.fromkeys(scheme_labels(scheme))
    targets = dict.fromkeys([*parts[0].partners, CAMERA, AWAY, "no-face"])
    for part in parts:
        if unknown := part.gaze.unknown_labels:
            warnings.append(
                f"{part.gaze.name} has the labels {listed(unknown)}; say what they mean with --labels"
            )
        directions |= dict.fromkeys(sorted(set(part.gaze.labels)))
        targets |= dict.fromkeys(sorted(set(part.target.labels)) if part.target else ())
        if max(len(directions), len(targets)) > MOST_LABELS:
            raise InputError(f"{part.gaze.path} has over {MOST_LABELS} different labels; is it a gaze tier?")
    tables = [part.table(list(directions), list(targets)) for part in parts]
    columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    if outside := int((columns["coverage"] == 0).sum()):
        warnings.append(
            f"{outside} of {len(columns['unit'])} units lie outside the time that has gaze labels"
        )
    return columns
