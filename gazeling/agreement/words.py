"""What a report says in words: its warnings, and a paragraph for a paper's methods."""

import math
from collections.abc import Iterator, Mapping, Sequence

from gazeling.agreement.events import LEAST_OVERLAP
from gazeling.agreement.figures import Figures
from gazeling.bootstrap import RESAMPLES

LEVEL_NAMES = {"nine-way": "all labels", "at-away": "at versus away", "targets": "who or what is looked at"}
# Of the record of how the model's labels were made.
STATED = ("version", "model.gaze", "scheme", "center_width_deg", "shortest_look_ms", "longest_blink_ms")


def pair_warnings(pair: Figures) -> Iterator[str]:
    frame, (first, second) = pair["frame"], pair["short_names"]
    if (swapped := pair["agreement_with_sides_swapped"]) > frame["agreement"] + 1e-9:
        yield (
            f"swapping left and right would raise the agreement of {first} and {second} from "
            f"{frame['agreement']:.1%} to {swapped:.1%}; check whose left each means (--viewpoint)"
        )
    if reused := pair["calibration"]["frames"]:
        without = pair["calibration"]["agreement_without"]
        advice = "code a new sample" if math.isnan(without) else f"without them, agreement is {without:.1%}"
        yield (
            f"{reused} of the {frame['frames']} frames on which {first} and {second} are compared "
            f"were also used for calibration, which flatters the model; {advice}"
        )
    if "corrected model" in " ".join(pair["authors"]) and "model" in pair["authors"]:
        yield f"{first} or {second} is a corrected copy of the model's tier, which is no blind coding"


def extent(pair: Figures) -> str:
    compared = pair["compared"]
    seconds = "" if compared["seconds"] is None else f" ({duration(compared['seconds'])})"
    recordings = counted(compared["recordings"], "recording")
    return f"{pair['frame']['frames']:,} {compared['unit']}{seconds} of {recordings}"


def duration(seconds: float) -> str:
    return (
        f"{seconds:.1f} s"
        if seconds < 600
        else f"{seconds / 60:.1f} min"
        if seconds < 7200
        else f"{seconds / 3600:.1f} h"
    )


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def coefficient(figures: Figures, name: str, layout: str = "z.2f") -> str:
    """With its interval, where it has one."""
    if math.isnan(figures[name]):
        return "undefined"
    limits = figures.get(f"{name}_interval")
    return f"{figures[name]:{layout}}" + (f" [{limits[0]:{layout}}, {limits[1]:{layout}}]" if limits else "")


def methods(pairs: Sequence[Figures], records: Sequence[Mapping[str, str]], viewpoint: str) -> str:
    """Only what the files show. Who coded, and whether blind, is the author's to add."""
    sentences = []
    if records:
        said = {name: " or ".join(sorted({r[name] for r in records if name in r})) for name in STATED}
        checksums = sorted({r.get("model.gaze", "").rpartition("sha256:")[2][:12] for r in records} - {""})
        sentences.append(
            f"Gaze was labelled automatically with gazeling{' ' * bool(said['version'])}{said['version']}"
            + (f" (gaze network {', '.join(checksums)})." if checksums else ".")
        )
        if said["center_width_deg"] and pairs[0]["level"] != "targets":
            fitted = sum(bool(record.get("calibrated_on_s")) for record in records)
            sentences.append(
                f"Labels were {said['scheme']}, with a centre {said['center_width_deg']}° wide"
                + (
                    f" that was calibrated on coded frames in {counted(fitted, 'recording')}"
                    if fitted
                    else ""
                )
                + f"; looks under {said['shortest_look_ms']} ms joined a neighbour, and eye closures "
                f"of up to {said['longest_blink_ms']} ms counted as blinks."
            )
    sentences.append(f"Left and right are the {viewpoint}'s.")
    for pair in pairs:
        frame = pair["frame"]
        first, second = (
            "gazeling" if author == "model" and pair["authors"] != ["model"] * 2 else f"the coding {name}"
            for author, name in zip(pair["authors"], pair["short_names"], strict=True)
        )
        sentences.append(
            f"Over {extent(pair)}, {first} and {second} agreed on {coefficient(frame, 'agreement', '.1%')} "
            f"({LEVEL_NAMES[pair['level']]}; Cohen's κ {coefficient(frame, 'kappa')}, "
            f"Krippendorff's α {coefficient(frame, 'alpha')})."
        )
        if pair["level"] == "nine-way" and {"center"} < set(pair["confusion"]["labels"]):
            sentences.append(f"For at versus away, κ was {coefficient(pair['levels']['at-away'], 'kappa')}.")
        if event := pair.get("event"):
            sentences.append(
                f"On {event['annotations']:,} annotations, linked at {LEAST_OVERLAP:.0%} overlap, "
                f"the modified κ of Holle and Rein (2015) was {coefficient(event, 'kappa_ipf')}."
            )
        if reused := pair["calibration"]["frames"]:
            sentences.append(f"Of these frames, {reused} had also been used for calibration.")
    if resampled := [pair["bootstrap"]["block_s"] for pair in pairs if pair["frame"]["agreement_interval"]]:
        blocks = sorted(
            {f"blocks of {block_s:.0f} s" if block_s else "whole recordings" for block_s in resampled}
        )
        sentences.append(
            f"Brackets give 95% bootstrap intervals ({RESAMPLES} resamples of {' or '.join(blocks)})."
        )
    return " ".join(sentences)
