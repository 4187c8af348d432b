"""Somebody's gaze labels for one person in one recording: intervals, or single frames."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

import numpy as np

from gazeling.arrays import Floats, Integers, Table, Texts
from gazeling.errors import InputError
from gazeling.inputs.annotations import Annotation
from gazeling.inputs.file import quoted
from gazeling.inputs.links import MediaLink, time_origin_ms
from gazeling.inputs.source import source_name
from gazeling.labels.scheme import KNOWN_LABELS, UNSURE, mirrored

# A frame's time may have been rounded down when it was noted, and is rounded up in ELAN.
INTO_FRAME_S = 0.0016
MOST_LABELS = 50  # that are not ours; a tier with more is a transcript
OVERLAP_TOLERATED_S = 0.011  # times typed in hundredths of a second


@dataclass(frozen=True)
class Coding:
    path: Path
    tier: str | None
    start_s: Floats  # in order. NaN for frames that have only a number
    end_s: Floats  # equal to the start for single frames
    labels: Texts
    numbers: Integers | None = None  # of single frames
    video: str = ""
    person: str = ""
    kind: str = "gaze"  # or "target"
    viewpoint: str | None = None  # None where the file does not say
    author: Literal["coder", "model", "corrected model"] = "coder"
    links: Sequence[MediaLink] = ()  # while the times are an ELAN file's, not the video's
    record: Mapping[str, str] = field(default_factory=dict)  # how gazeling made it
    from_stills: bool = False  # coded on pictures, in which a blink looks like closed eyes
    blinks: "Coding | None" = None  # the model's, which its gaze tier passes over
    frames: Table | None = None  # from a table of frames: frame, time_s, end_s and more

    @property
    def name(self) -> str:
        return source_name(self.path, self.tier)

    @property
    def short_name(self) -> str:
        """For what may be published, which should not show the user's folders."""
        return source_name(Path(self.path.name), self.tier)

    @property
    def single_frames(self) -> bool:
        return not (self.end_s > self.start_s).any()

    @property
    def unknown_labels(self) -> list[str]:
        """Targets have whatever names they were given."""
        return sorted(set(self.labels) - {*KNOWN_LABELS, UNSURE}) if self.kind == "gaze" else []

    def relabelled(self, change: Callable[[str], str]) -> Self:
        changed = {label: change(label) for label in set(self.labels)}
        return replace(self, labels=np.array([changed[label] for label in self.labels], object))

    def seen_from(self, viewpoint: str) -> Self:
        """One that states no viewpoint is taken to have this one."""
        coding = self.relabelled(mirrored) if self.viewpoint not in (None, viewpoint) else self
        return replace(coding, viewpoint=viewpoint)

    def without_unsure(self) -> Self:
        keep = self.labels != UNSURE
        numbers = None if self.numbers is None else self.numbers[keep]
        return replace(
            self,
            start_s=self.start_s[keep],
            end_s=self.end_s[keep],
            labels=self.labels[keep],
            numbers=numbers,
        )

    def on_clock_of(self, video: Path, warnings: list[str], origin_ms: int | None = None) -> Self:
        if not self.links:
            return self
        origin_s = (time_origin_ms(self.links, video, warnings) if origin_ms is None else origin_ms) / 1000
        blinks = self.blinks and replace(self.blinks, links=self.links).on_clock_of(video, [], origin_ms)
        return replace(
            self, start_s=self.start_s + origin_s, end_s=self.end_s + origin_s, links=(), blinks=blinks
        )

    def index_at(self, times_s: Floats) -> Integers:
        """The interval that holds each time, or -1."""
        return interval_at(self.start_s, self.end_s, times_s)

    def labels_at(self, times_s: Floats) -> Texts:
        """Empty where nothing was coded."""
        labels: Texts = np.append(self.labels, "")[self.index_at(times_s)]
        return labels

    def rows_in(self, frames: Table) -> Integers:
        """For each of its single frames, the row in a table of frames, or -1."""
        if self.numbers is None:
            return interval_at(frames["time_s"], frames["end_s"], self.start_s + INTO_FRAME_S)
        by_number = interval_at(frames["frame"], frames["frame"] + 1, self.numbers.astype(float))
        if np.isnan(self.start_s).any():
            return by_number
        # Other programs may count frames differently, so a number must agree with its time.
        steps_s = (frames["end_s"] - frames["time_s"])[by_number]
        agrees = (by_number >= 0) & (np.abs(frames["time_s"][by_number] - self.start_s) < 0.75 * steps_s)
        return np.where(agrees, by_number, replace(self, numbers=None).rows_in(frames))


def interval_at(start_s: Floats, end_s: Floats, times_s: Floats) -> Integers:
    index = np.searchsorted(start_s, times_s, "right") - 1
    return np.where(times_s < np.append(end_s, -np.inf)[index], index, -1)


def coding_of(path: Path, tier: str | None, annotations: Sequence[Annotation]) -> Coding:
    """From labelled intervals or points in any order. Those without a label count as not coded."""
    labelled = sorted({annotation[:3] for annotation in annotations if annotation.text})
    if any(end_s > start_s for start_s, end_s, _ in labelled):
        labelled = [item for item in labelled if item[1] > item[0]]
    kept: list[tuple[float, float, str]] = []
    for start_s, end_s, label in labelled:
        if kept and (start_s < kept[-1][1] or start_s == kept[-1][0]):
            before = kept.pop()
            if label == before[2]:
                start_s, end_s = before[0], max(end_s, before[1])
            elif start_s > before[0] and before[1] - start_s < OVERLAP_TOLERATED_S:
                kept.append((before[0], start_s, before[2]))
            else:
                name = source_name(path, tier)
                raise InputError(f"{name} has both {quoted(before[2])} and {quoted(label)} at {start_s:g} s")
        kept.append((start_s, end_s, label))
    starts_s, ends_s = np.array([item[:2] for item in kept], float).reshape(-1, 2).T
    return Coding(path, tier, starts_s, ends_s, np.array([item[2] for item in kept], object))


def coding_of_frames(path: Path, frames: Table, labels: Texts) -> Coding:
    """Frames with equal labels and no gap between them form one interval."""
    starts_s, ends_s = frames["time_s"], frames["end_s"]
    firsts = np.flatnonzero(
        np.append(True, (labels[1:] != labels[:-1]) | (starts_s[1:] - ends_s[:-1] > 1e-3))
    )
    lasts = np.append(firsts[1:], len(labels)) - 1
    coded = labels[firsts] != ""
    return Coding(path, None, starts_s[firsts[coded]], ends_s[lasts[coded]], labels[firsts[coded]])
