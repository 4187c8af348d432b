"""`--calibrate`: sets a person's coded frames beside the estimates, and fits the centre and the targets."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gazeling.arrays import Flags, Floats, Table, Texts
from gazeling.errors import InputError
from gazeling.inputs.annotations import loosely
from gazeling.inputs.coding import Coding
from gazeling.inputs.codings import codings_for, read_codings
from gazeling.inputs.file import listed
from gazeling.inputs.source import File, split_source
from gazeling.inputs.spelling import read_label_table
from gazeling.labels.calibration import calibrated, meanings, target_direction
from gazeling.labels.frames import angles_deg, label_frames, lids_of
from gazeling.labels.scheme import KNOWN_LABELS, contact
from gazeling.labels.targets import CAMERA
from gazeling.settings import MOST_TARGETS, Settings

LONGEST_WORTH_S = 4  # an interval counts as one frame, and one more for each second up to this


class Calibration:
    def __init__(
        self, source: File, labels: File | None, video: Path, origin_ms: int | None, conversation: bool
    ) -> None:
        self.file, tier = split_source(source)
        self.warnings: list[str] = []
        table = read_label_table(Path(labels) if labels else None)
        codings = codings_for(
            read_codings(self.file, tier, table, ("gaze", "target") if conversation else ("gaze",)), video
        )
        self._codings = [
            coding.without_unsure().on_clock_of(video, self.warnings, origin_ms) for coding in codings
        ]
        # In a conversation, any other label names something that is looked at.
        for coding in () if conversation else self._codings:
            if unknown := sorted(set(coding.labels) - set(KNOWN_LABELS)):
                raise InputError(
                    f"{coding.name} has the labels {listed(unknown)}; say what they mean with --labels"
                )

    def check_people(self, names: Sequence[str]) -> None:
        coded = {coding.person for coding in self._codings}
        if len(names) == len(coded) == 1:
            self._codings = [replace(coding, person=names[0]) for coding in self._codings]
        elif "" in coded:
            raise InputError(
                f"{self.file} does not say whose gaze it codes; give a column person or a tier target@P1"
            )
        elif not (known := {person for person in coded if loosely(person) in map(loosely, names)}):
            raise InputError(
                f"{self.file} codes {listed(sorted(coded))}, but the people here are {listed(list(names))}"
            )
        elif coded - known and len(names) > 1:
            self.warnings.append(
                f"{self.file.name} also codes {listed(sorted(coded - known))}, who are not here"
            )

    def fitted(
        self, estimates: Table, others: Sequence[str], settings: Settings, keep_width: bool
    ) -> tuple[Table, Settings, list[str]]:
        """The estimates with the used frames marked, the new settings, and what was done in words."""
        name = estimates["person"][0]
        own = [c.seen_from(settings.viewpoint) for c in self._codings if loosely(c.person) == loosely(name)]
        gaze_deg, sd_deg = angles_deg(estimates)
        clear = ~np.isnan((gaze_deg + sd_deg).sum(axis=1)) & ~lids_of(estimates, settings).moving
        used, notes = np.zeros(len(clear), bool), []
        for coding in own:
            coded, weights = _at_frames(coding, estimates)
            directed = clear & np.isin(coded, list(meanings(settings)))
            if directed.any() and coding.kind == "gaze" and (set(coded[directed]) != {"away"} or not others):
                before = replace(settings, center_x_deg=None, center_y_deg=None)
                settings = calibrated(
                    settings,
                    gaze_deg[directed],
                    sd_deg[directed],
                    coded[directed],
                    weights[directed],
                    keep_width,
                )
                used |= directed
                was, now = (_contact_agreement(estimates, one, coded, directed) for one in (before, settings))
                notes.append(
                    f"Calibrated on {directed.sum()} frames of {name}: "
                    f"centre at x {settings.center_x_deg:+.1f}, "
                    f"y {settings.center_y_deg:+.1f} degrees, {settings.center_width_deg:g} wide. "
                    f"On those frames, at/away agreement was {was:.0%} and is {now:.0%}."
                )
            known = {loosely(target): target for target in (*others, CAMERA)}
            for label in sorted(set(coded[clear]) - {"", *KNOWN_LABELS}):
                frames, target = clear & (coded == label), known.setdefault(loosely(label), label)
                direction = target_direction(gaze_deg[frames], weights[frames])
                kept = [entry for entry in settings.targets if entry[0] != target]
                if len(kept) == MOST_TARGETS:
                    raise InputError(
                        f"{coding.name} names over {MOST_TARGETS} targets; is it a tier of targets?"
                    )
                settings, used = replace(settings, targets=(*kept, (target, *direction))), used | frames
                notes.append(
                    f"Calibrated on {frames.sum()} frames of {name}: "
                    f"{target} is at x {direction[0]:+.1f}, y {direction[1]:+.1f} degrees."
                )
        if own and not used.any():
            fault = f"{own[0].name} gives no direction for any frame that shows {name}'s open eyes"
            if not others:
                raise InputError(fault)
            self.warnings.append(fault)
        return estimates | ({"calibration": used.astype(int)} if used.any() else {}), settings, notes


def _contact_agreement(estimates: Table, settings: Settings, coded: Texts, frames: Flags) -> float:
    labels = label_frames(estimates, settings)[0]["label"]
    return float(
        np.mean(
            [
                contact(ours) == contact(theirs)
                for ours, theirs in zip(labels[frames], coded[frames], strict=True)
            ]
        )
    )


def _at_frames(coding: Coding, frames: Table) -> tuple[Texts, Floats]:
    """Each frame's coded label, if any, and how many observations it is worth."""
    if coding.single_frames:
        index = np.full(len(frames["frame"]), -1)
        rows = coding.rows_in(frames)
        index[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
    else:
        index = coding.index_at((frames["time_s"] + frames["end_s"]) / 2)
    worth = np.append(1 + np.nan_to_num(coding.end_s - coding.start_s).clip(0, LONGEST_WORTH_S), 0)
    return np.append(coding.labels, "")[index], worth[index] / np.bincount(index + 1)[index + 1]
