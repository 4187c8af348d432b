"""Reads gaze labels or targets from any file that may hold them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from gazeling.arrays import Table
from gazeling.errors import InputError
from gazeling.inputs.annotations import Annotation, AnnotationTier, Transcript, loosely
from gazeling.inputs.coded_sheets import read_coded_sheet
from gazeling.inputs.coding import Coding, coding_of, coding_of_frames
from gazeling.inputs.file import listed
from gazeling.inputs.saved import (
    choose_person,
    read_saved,
    saved_header,
    saved_models,
    saved_settings,
    saved_video,
)
from gazeling.inputs.spelling import LabelTable, respell
from gazeling.inputs.transcripts import SUFFIXES, read_transcript
from gazeling.labels.scheme import KNOWN_LABELS
from gazeling.record import TIER_KINDS, VOCABULARY_PREFIX, digest, person_record, spans_text, viewpoint_of

COLUMN_OF = {"gaze": "label", "target": "target"}
OWN_COLUMNS = ("frame", "time_s", "end_s")


def read_codings(
    path: Path, tier: str | None, table: LabelTable, kinds: Sequence[str] = ("gaze",)
) -> list[Coding]:
    """One for each recording and person in the file. Unless a tier is named, those of these kinds."""
    if path.suffix.lower() in SUFFIXES:
        transcript = read_transcript(path)
        return [
            _of_tier(transcript, one, table)
            for one in ([transcript.tier(tier)] if tier else _tiers(transcript, table, kinds))
        ]
    if not saved_header(path):
        return read_coded_sheet(path, tier, table)
    kind, _, person = tier.rpartition("@") if tier else ("", "", "")
    kind = kind if kind in COLUMN_OF else kinds[0]
    people = read_saved(
        path, [COLUMN_OF[kind]], ["raw_label", "eyes_closed", "calibration", "video", "model", "settings"]
    )
    names = [choose_person(people, person, path)] if person else people
    return [replace(of_saved(people[name], path, table, kind), tier=tier) for name in names]


def codings_for(codings: Sequence[Coding], video: Path) -> list[Coding]:
    """Those for this video, out of a table that may cover many."""
    videos = list(dict.fromkeys(coding.video for coding in codings))
    # An ELAN file's tiers are on one clock, whichever camera each came from, and go by their person.
    if not all(videos) or not video.name:
        return list(codings)
    whole = loosely(video.absolute().as_posix())
    for fits in (
        lambda named: whole.endswith(f"/{named}"),
        lambda named: named.name == loosely(video.name),
        lambda named: loosely(video.stem) in (named.stem, named.name),
    ):
        if len(found := [name for name in videos if fits(PurePosixPath(loosely(name)))]) == 1:
            return [coding for coding in codings if coding.video == found[0]]
    raise InputError(f"{codings[0].path} has labels for {listed(videos)}, but not for {video.name}")


def has_corrections(transcript: Transcript) -> bool:
    ours = (
        t
        for t in transcript.tiers
        if t.texts and t.name.partition("@")[0] in COLUMN_OF and t.vocabulary.startswith(VOCABULARY_PREFIX)
    )
    return any(_is_corrected(transcript, tier.name, tier.annotations()) for tier in ours)


def _is_corrected(transcript: Transcript, tier: str, annotations: Sequence[Annotation]) -> bool:
    kind, _, whose = tier.partition("@")
    now = digest((round(a.start_s * 1000), round(a.end_s * 1000), a.text) for a in annotations)
    return person_record(transcript.properties, whose).get(f"digest.{kind}", now) != now


def of_saved(frames: Table, path: Path, table: LabelTable, kind: str = "gaze") -> Coding:
    settings = saved_settings(frames, path)
    record = settings.as_record() | {f"model.{job}": model for job, model in saved_models(frames).items()}
    if version := frames.get("model", [""])[0].rpartition("+")[0]:
        record["version"] = version
    if "calibration" in frames:
        record["calibrated_on_s"] = spans_text(frames, frames["calibration"] == 1)
    coding = coding_of_frames(path, frames, frames[COLUMN_OF[kind]]).relabelled(
        lambda text: respell(text, table)
    )
    shut = frames.get("eyes_closed", np.zeros(len(frames["frame"]))) == 1
    kept: Table = {
        name: frames[name] for name in (*OWN_COLUMNS, *["raw_label"] * (kind == "gaze")) if name in frames
    }
    return replace(
        coding,
        video=saved_video(frames),
        person=frames["person"][0],
        kind=kind,
        viewpoint=settings.viewpoint,
        author="model",
        record=record,
        frames=kept,
        blinks=coding_of_frames(path, frames, np.array(["", "blink"], object)[1 * shut]),
    )


def _of_tier(transcript: Transcript, tier: AnnotationTier, table: LabelTable) -> Coding:
    annotations = tier.annotations()
    # On a tier without any text, the tier's name says what is marked.
    spelled = {text: respell(text if any(tier.texts) else tier.name, table) for text in set(tier.texts)}
    coding = coding_of(transcript.path, tier.name, [a._replace(text=spelled[a.text]) for a in annotations])
    if not len(coding.labels):
        raise InputError(f"{coding.name} has no annotations")
    kind, _, whose = tier.name.partition("@")
    coding = replace(
        coding,
        person=whose or tier.participant,
        kind="target" if "target" in loosely(kind) else "gaze",
        links=transcript.links,
        viewpoint=viewpoint_of(tier.vocabulary),
    )
    if not tier.vocabulary.startswith(VOCABULARY_PREFIX):
        return coding
    record = person_record(transcript.properties, whose)
    blinks = [a for other in transcript.tiers if other.name == f"blinks@{whose}" for a in other.annotations()]
    coding = replace(
        coding,
        video=record.get("video", ""),
        record=record,
        blinks=coding_of(transcript.path, None, [a._replace(text="blink") for a in blinks]),
    )
    return replace(
        coding, author="corrected model" if _is_corrected(transcript, tier.name, annotations) else "model"
    )


def _tiers(transcript: Transcript, table: LabelTable, kinds: Sequence[str]) -> list[AnnotationTier]:
    """The only tier of gaze, or one for each person."""

    def named(tier: AnnotationTier, kinds: Sequence[str]) -> bool:
        return loosely(tier.name).startswith(tuple(f"{kind}@" for kind in kinds))

    def holds_gaze(tier: AnnotationTier) -> bool:
        known = {text: respell(text, table) in KNOWN_LABELS for text in set(tier.texts) if text.strip()}
        return (
            sum(known.get(text, False) for text in tier.texts) > sum(text in known for text in tier.texts) / 2
        )

    filled = [tier for tier in transcript.tiers if tier.texts]
    free = [tier for tier in filled if not named(tier, TIER_KINDS)]
    found = [tier for tier in filled if named(tier, kinds)] + [
        tier for tier in free if "gaze" in kinds and holds_gaze(tier)
    ]
    found = found or [tier for tier in free if any(kind in loosely(tier.name) for kind in kinds)] or free
    # With a coder's own tier beside ours, neither is the plain choice.
    if not found or (len(found) > 1 and not all(named(tier, kinds) for tier in found)):
        choice = (
            f"name one of {listed([tier.name for tier in found])} as FILE:TIER" if found else "none has any"
        )
        raise InputError(f"cannot tell which tier of {transcript.path} holds the {kinds[0]} labels; {choice}")
    return found
