"""The units of speech: a transcript's annotations, or stretches between pauses."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gazeling.arrays import Table
from gazeling.errors import InputError
from gazeling.inputs.annotations import Annotation, AnnotationTier, Transcript
from gazeling.inputs.file import listed
from gazeling.inputs.subtitles import WHOLE
from gazeling.labels.runs import true_runs
from gazeling.record import VOCABULARY_PREFIX

# As Praat's `To TextGrid (silences)`, but from a percentile, since one knock would raise the maximum.
SILENCE_BELOW_PEAK_DB = 25
SHORTEST_SPEECH_S = 0.1
# In a noisy room nothing is that quiet, so the threshold rises with the noise, up to a limit.
ABOVE_NOISE_DB = 6
LEAST_BELOW_PEAK_DB = 12


def chosen_tiers(transcript: Transcript, names: Sequence[str]) -> list[AnnotationTier]:
    if names:
        return [transcript.tier(name) for name in dict.fromkeys(names)]
    if transcript.path.suffix.lower() in (".srt", ".vtt"):
        return [transcript.tier(WHOLE)]
    theirs = [
        tier for tier in transcript.tiers if tier.texts and not tier.vocabulary.startswith(VOCABULARY_PREFIX)
    ]
    if len(theirs) != 1:
        choice = (
            f"choose from {listed([tier.name for tier in theirs])} with --tier" if theirs else "all are empty"
        )
        raise InputError(f"cannot tell which tier of {transcript.path} holds the units; {choice}")
    return theirs


def between_pauses(frames: Table, shortest_pause_s: float, path: Path) -> list[Annotation]:
    intensity_db, voiced = frames["intensity_db"], ~np.isnan(frames["f0_hz"])
    if np.isnan(intensity_db).all():
        raise InputError(f"{path} is from a video without sound, so the units need a --transcript")
    noise_db, peak_db = (
        np.percentile(np.nan_to_num(intensity_db, nan=-100), 2),
        np.nanpercentile(intensity_db, 99),
    )
    threshold_db = np.clip(
        noise_db + ABOVE_NOISE_DB, peak_db - SILENCE_BELOW_PEAK_DB, peak_db - LEAST_BELOW_PEAK_DB
    )
    # Sound is measured at the start of each frame, so a boundary lies half a frame earlier.
    edges_s = np.append(frames["time_s"], frames["end_s"][-1])
    edges_s[1:-1] -= np.diff(edges_s)[:-1] / 2
    stretches: list[tuple[int, int]] = []
    for start, stop in true_runs(intensity_db > threshold_db):
        if stretches and edges_s[start] - edges_s[stretches[-1][1]] < shortest_pause_s:
            start = stretches.pop()[0]
        stretches.append((start, stop))
    return [
        Annotation(round(edges_s[start], 6), round(edges_s[stop], 6), "")
        for start, stop in stretches
        if edges_s[stop] - edges_s[start] >= SHORTEST_SPEECH_S and voiced[start:stop].any()
    ]
