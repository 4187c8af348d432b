"""The page of `align --report`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gazeling import bootstrap
from gazeling.arrays import Floats
from gazeling.inputs.coding import Coding
from gazeling.inputs.saved import saved_video
from gazeling.labels.intervals import label_shares
from gazeling.labels.scheme import contact
from gazeling.output.colours import colour
from gazeling.pages.charts import INK, PALE, as_url, chart
from gazeling.pages.render import render
from gazeling.speech.aligned import Aligned
from gazeling.speech.contrasts import QUESTIONS, contrasts
from gazeling.speech.edges import OFFSETS_S, away_around
from gazeling.speech.prosody import semitones


def alignment_page(parts: Sequence[Aligned], warnings: Sequence[str]) -> bytes:
    sections = [_section(part) for part in parts]
    video = saved_video(parts[0].frames)
    return b"".join(
        render("alignment.html", video=video, sections=sections, warnings=warnings, bootstrap=bootstrap)
    )


def _section(part: Aligned) -> dict[str, Any]:
    frames, gaze = part.frames, part.target or part.gaze
    times_s = frames["time_s"]
    measures = {
        "Pitch (semitones)": semitones(frames["f0_hz"], part.median_hz),
        "Intensity (dB)": frames["intensity_db"],
        "Movement (%)": frames["movement"],
    }
    shares = _shares(gaze)
    return {
        "person": frames["person"][0],
        "tier": part.tier,
        "conversation": bool(part.target),
        "units": len(part.units),
        "gaze": gaze,
        "shares": shares,
        "median_hz": part.median_hz,
        "block_s": bootstrap.block_length_s(times_s[-1] - times_s[0]),
        "contrasts": [
            row
            for sides, coding in zip(QUESTIONS, (part.contact, part.gaze), strict=True)
            for row in contrasts(
                measures, coding.labels_at((times_s + frames["end_s"]) / 2), times_s, part.speaking
            )
            if row.sides == sides
        ],
        "edges": _edges_chart(part) if part.units else None,
        "timeline": {
            "first_s": times_s[0],
            "last_s": frames["end_s"][-1],
            "steps_ms": np.diff(np.rint(times_s * 1000).astype(int), prepend=0).tolist(),
            "f0_hz": _whole(frames["f0_hz"]),
            "intensity_db": _whole(frames["intensity_db"]),
            "colours": {label: colour(label) for label in shares},
            "looks": list(
                zip(gaze.start_s.round(3).tolist(), gaze.end_s.round(3).tolist(), gaze.labels, strict=True)
            ),
            "units": list(
                zip(*part.edges_s.round(3).tolist(), (unit.text for unit in part.units), strict=True)
            ),
        },
    }


def _whole(values: Floats) -> list[int]:
    """0 stands for none, which keeps the page small."""
    whole: list[int] = np.nan_to_num(values).round().astype(int).tolist()
    return whole


def _shares(gaze: Coding) -> dict[str, float]:
    return label_shares({"label": gaze.labels, "duration_s": gaze.end_s - gaze.start_s})


def _edges_chart(part: Aligned) -> str:
    shares = _shares(part.contact)
    at, away = (
        sum(share for label, share in shares.items() if contact(label) == kind) for kind in ("at", "away")
    )
    figure, axes = chart(2, 3)
    for panel, edge, edges_s in zip(axes, ("start", "end"), part.edges_s, strict=True):
        curve = away_around(part.contact, edges_s)
        panel.fill_between(OFFSETS_S, *(100 * curve.limits.T), color=PALE, linewidth=0)
        panel.plot(OFFSETS_S, 100 * curve.shares, color=INK, clip_on=False)
        if at + away:
            panel.axhline(100 * away / (at + away), color="grey", linestyle="--", linewidth=1)
        panel.axvline(0, color="black", linewidth=0.7)
        panel.set(xlabel=f"Seconds from the unit's {edge}", xlim=OFFSETS_S[[0, -1]])
    axes[0].set(ylabel="Units with gaze away (%)", ylim=(0, min(max(axes[0].get_ylim()[1], 10), 100)))
    return as_url(figure)
