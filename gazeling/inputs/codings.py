"""Reads gaze labels from any file that may hold them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from gazeling.arrays import Table
from gazeling.errors import InputError
from gazeling.inputs.annotations import AnnotationTier, Transcript, loosely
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
from gazeling.record import VOCABULARY_PREFIX, digest, person_record, spans_text, viewpoint_of

FRAME_COLUMNS = ("raw_label", "eyes_closed", "calibration", "video", "model", "settings")


def read_codings(path: Path, tier: str | None, table: LabelTable, person: str | None = None) -> list[Coding]:
    """One for each recording in the file. `person` decides between several gaze tiers of ours."""
    if path.suffix.lower() in SUFFIXES:
        return [_of_transcript(read_transcript(path), tier, table, person)]
    if saved_header(path):
        people = read_saved(path, ["label"], FRAME_COLUMNS)
        wanted = tier.removeprefix("gaze@") if tier else person if len(people) > 1 else None
        return [of_saved(people[choose_person(people, wanted, path)], path, table)]
    return read_coded_sheet(path, tier, table)


def coding_for(codings: Sequence[Coding], video: Path) -> Coding:
    """The one for this video, out of a table that may cover many."""
    if len(codings) == 1 and not (codings[0].video and video.name):
        return codings[0]
    whole = loosely(video.absolute().as_posix())
    for fits in (
        lambda named: whole.endswith(f"/{named}"),
        lambda named: named.name == loosely(video.name),
        lambda named: loosely(video.stem) in (named.stem, named.name),
    ):
        found = [c for c in codings if fits(PurePosixPath(loosely(c.video)))]
        if len(found) == 1:
            return found[0]
    videos = listed([coding.video for coding in codings])
    raise InputError(f"{codings[0].name} has labels for {videos}, but not for {video.name or 'this video'}")


def of_saved(frames: Table, path: Path, table: LabelTable) -> Coding:
    settings = saved_settings(frames, path)
    record = settings.as_record() | {f"model.{job}": model for job, model in saved_models(frames).items()}
    if "calibration" in frames:
        record["calibrated_on_s"] = spans_text(frames, frames["calibration"] == 1)
    coding = coding_of_frames(path, frames, frames["label"]).relabelled(lambda t: respell(t, table))
    kept: Table = {
        name: frames[name]
        for name in ("frame", "time_s", "end_s", "raw_label", "eyes_closed")
        if name in frames
    }
    return replace(
        coding,
        video=saved_video(frames),
        viewpoint=settings.viewpoint,
        author="model",
        record=record,
        frames=kept,
    )


def _of_transcript(transcript: Transcript, name: str | None, table: LabelTable, person: str | None) -> Coding:
    tier = transcript.tier(name) if name else _gaze_tier(transcript, table, person)
    annotations = tier.annotations()
    # On a tier without any text, the tier's name says what is marked.
    spelled = {text: respell(text if any(tier.texts) else tier.name, table) for text in set(tier.texts)}
    coding = coding_of(transcript.path, tier.name, [a._replace(text=spelled[a.text]) for a in annotations])
    if not len(coding.labels):
        raise InputError(f"{coding.name} has no annotations")
    coding = replace(coding, links=transcript.links, viewpoint=viewpoint_of(tier.vocabulary))
    kind, _, whose = tier.name.partition("@")
    if not tier.vocabulary.startswith(VOCABULARY_PREFIX) or kind not in ("gaze", "contact"):
        return coding
    record = person_record(transcript.properties, whose)
    now = digest((int(np.rint(a.start_s * 1000)), int(np.rint(a.end_s * 1000)), a.text) for a in annotations)
    untouched = record.get(f"digest.{kind}", now) == now
    author = "model" if untouched else "corrected model"
    return replace(coding, video=record.get("video", ""), author=author, record=record)  # type: ignore[arg-type]


def _gaze_tier(transcript: Transcript, table: LabelTable, person: str | None) -> AnnotationTier:
    def holds_gaze(tier: AnnotationTier) -> bool:
        known = {text: respell(text, table) in KNOWN_LABELS for text in set(tier.texts) if text.strip()}
        mostly = (
            sum(known.get(text, False) for text in tier.texts) > sum(text in known for text in tier.texts) / 2
        )
        ours = tier.vocabulary.startswith(VOCABULARY_PREFIX) or tier.name.startswith(("contact@", "review@"))
        return bool(tier.texts) and (tier.name.startswith("gaze@") or (mostly and not ours))

    filled = [tier for tier in transcript.tiers if tier.texts]
    found = [tier for tier in filled if holds_gaze(tier)]
    found = found or [tier for tier in filled if "gaze" in loosely(tier.name)] or filled
    # With a coder's own tier beside ours, neither is the plain choice.
    if person and all(tier.name.startswith("gaze@") for tier in found):
        found = [tier for tier in found if tier.name == f"gaze@{person}"] or found
    if len(found) != 1:
        names = (
            f"name one of {listed([tier.name for tier in found])} as FILE:TIER" if found else "all are empty"
        )
        raise InputError(f"cannot tell which tier of {transcript.path} holds gaze; {names}")
    return found[0]
