"""The tiers as a Praat TextGrid, in its long text form and on the video's clock."""

from collections.abc import Sequence

from gazeling.labels.intervals import Interval
from gazeling.output.tiers import Tier


def build_textgrid(tiers: Sequence[Tier], end_s: float) -> bytes:
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", f"xmax = {end_s:.6f}"]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, tier in enumerate(tiers, 1):
        intervals = _without_gaps(tier.intervals, end_s)
        lines.append(f"    item [{number}]:")
        lines += [
            f"        {line}"
            for line in (
                'class = "IntervalTier"',
                f"name = {_quoted(tier.name)}",
                "xmin = 0",
                f"xmax = {end_s:.6f}",
            )
        ]
        lines.append(f"        intervals: size = {len(intervals)}")
        for place, (from_s, to_s, text) in enumerate(intervals, 1):
            lines.append(f"        intervals [{place}]:")
            lines += [f"            xmin = {from_s:.6f}", f"            xmax = {to_s:.6f}"]
            lines.append(f"            text = {_quoted(text)}")
    return "\n".join([*lines, ""]).encode()


def _without_gaps(intervals: Sequence[Interval], end_s: float) -> list[Interval]:
    filled: list[Interval] = []
    reached_s = 0.0
    for start_s, stop_s, text in [*intervals, (end_s, end_s, "")]:
        for to_s, value in ((start_s, ""), (stop_s, text)):
            if round(to_s, 6) > reached_s:
                filled.append((reached_s, reached_s := round(to_s, 6), value))
    return filled


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
