"""One recording's codings, brought to one clock and one viewpoint."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gazeling.agreement.pairing import Group
from gazeling.arrays import Floats, Table
from gazeling.errors import InputError
from gazeling.inputs.annotations import Annotation, loosely
from gazeling.inputs.coding import INTO_FRAME_S, Coding, coding_of, coding_of_frames
from gazeling.inputs.file import listed
from gazeling.labels.scheme import UNSURE
from gazeling.labels.targets import AWAY, CAMERA


@dataclass(frozen=True)
class Recording:
    title: str
    codings: dict[int, Coding]  # by the number of the side
    raw: dict[int, Coding]  # the model's labels before smoothing
    middles_s: Floats | None  # of the frames, where a side is a table of them
    unsure: int  # answers that were left out
    warnings: list[str]


def load_recording(
    group: Group, viewpoint: str | None, targets: bool, gaps: str | None, origin_ms: int | None
) -> Recording:
    codings = {side: entry.load() for side, entry in group.items()}
    if targets:
        codings = {
            side: replace(coding.relabelled(_as_target), kind="target") for side, coding in codings.items()
        }
    videos = [coding.video for coding in codings.values() if coding.video]
    warnings = []
    if len({loosely(Path(video).stem) for video in videos}) > 1:
        warnings.append(
            f"the labels compared are of videos with different names: {listed(sorted(set(videos)))}"
        )
    stated = [coding.viewpoint for coding in codings.values() if coding.viewpoint]
    viewpoint = viewpoint or (stated[0] if stated else "viewer")
    frames = next((coding.frames for coding in codings.values() if coding.frames), None)
    # ELAN files that name no video of ours are compared on their own clock.
    video = Path(videos[0]) if videos else None
    if video or not all(coding.links for coding in codings.values()):
        codings = {
            side: coding.on_clock_of(video or Path(), warnings, origin_ms) for side, coding in codings.items()
        }
    if gaps:
        codings = _filled(codings, gaps)

    raw = {}
    for side, coding in codings.items():
        if (own := coding.frames) and "raw_label" in own:
            unsmoothed = coding_of_frames(coding.path, own, own["raw_label"])
            raw[side] = replace(unsmoothed, viewpoint=coding.viewpoint).seen_from(viewpoint)
    return Recording(
        next(
            (entry.title for side, entry in group.items() if codings[side].video),
            next(iter(group.values())).title,
        ),
        {
            side: _timed(c.seen_from(viewpoint).without_unsure(), frames, codings)
            for side, c in codings.items()
        },
        raw,
        None if frames is None else (frames["time_s"] + frames["end_s"]) / 2,
        sum(int((coding.labels == UNSURE).sum()) for coding in codings.values()),
        warnings,
    )


def _as_target(label: str) -> str:
    """Shut eyes look at nothing; and a coder may type `p2` or `Camera`."""
    if re.fullmatch(r"p\d+", label):
        return label.upper()
    return {"closed": AWAY, CAMERA: CAMERA}.get(loosely(label), label)


def _timed(coding: Coding, frames: Table | None, all_codings: dict[int, Coding]) -> Coding:
    """Each single frame gets a time that is surely within it, and the same on every side."""
    if not coding.single_frames:
        return replace(coding, frames=None)
    times_s: Floats = coding.start_s + INTO_FRAME_S
    if frames:
        rows = coding.rows_in(frames)
        times_s = np.where(rows >= 0, (frames["time_s"] + frames["end_s"])[rows] / 2, times_s)
    elif any(np.isnan(other.start_s).any() for other in all_codings.values()):
        if not all(other.numbers is not None for other in all_codings.values()):
            raise InputError(
                f"{coding.name} cannot be set beside the others, since frame numbers say nothing of time; "
                "give every table time_s, or add gazeling's table of frames"
            )
        times_s = np.array(coding.numbers, float)  # only to match the frames by
    order = np.argsort(times_s)[: np.count_nonzero(~np.isnan(times_s))]
    return replace(
        coding, start_s=times_s[order], end_s=times_s[order], labels=coding.labels[order], numbers=None
    )


def _filled(codings: dict[int, Coding], label: str) -> dict[int, Coding]:
    """For tiers that mark only one kind of look: the rest of the time that any side spans gets `label`."""
    tiers = {side: coding for side, coding in codings.items() if not coding.single_frames}
    first_s = min((coding.start_s[0] for coding in tiers.values()), default=0)
    last_s = max((coding.end_s[-1] for coding in tiers.values()), default=0)
    for side, coding in tiers.items():
        if coding.author == "coder":
            marked = list(map(Annotation, coding.start_s, coding.end_s, coding.labels))
            gaps = zip([first_s, *coding.end_s], [*coding.start_s, last_s], strict=True)
            whole = coding_of(coding.path, coding.tier, marked + [Annotation(*gap, label) for gap in gaps])
            codings = codings | {
                side: replace(coding, start_s=whole.start_s, end_s=whole.end_s, labels=whole.labels)
            }
    return codings
