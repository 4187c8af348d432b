"""What gaze does in each unit."""

from collections.abc import Sequence

import numpy as np

from gazeling.arrays import Floats, Table
from gazeling.inputs.coding import Coding
from gazeling.labels.scheme import contact

# ELAN's times are rounded up to milliseconds, so a unit that ends with a look may overhang it by one.
INSIDE_S = 0.001
LONGEST_GAP_S = 0.5  # two looks with less than this uncoded between them follow one another


def cuts_s(frames: Table) -> Floats:
    return frames["time_s"][1:][np.diff(frames["shot"]) != 0] if "shot" in frames else np.empty(0)


def shifts_s(gaze: Coding, cuts_s: Floats) -> Floats:
    """When the direction changes. Shut eyes may come between the two looks, but no lost face and no cut."""
    follows = np.append(False, gaze.start_s[1:] - gaze.end_s[:-1] < LONGEST_GAP_S)
    stretches = np.cumsum(~follows | (gaze.labels == "no-face"))
    looks = np.flatnonzero((gaze.labels != "closed") & (gaze.labels != "no-face"))
    before, after = looks[:-1], looks[1:]
    uncut = np.searchsorted(cuts_s, gaze.end_s[before] - 2 * INSIDE_S) == np.searchsorted(
        cuts_s, gaze.start_s[after] + 2 * INSIDE_S
    )
    changes = (gaze.labels[before] != gaze.labels[after]) & (stretches[before] == stretches[after]) & uncut
    return gaze.start_s[after[changes]]


def gaze_columns(
    gaze: Coding, labels: Sequence[str], shifts_s: Floats, start_s: Floats, end_s: Floats, kind: str = "label"
) -> Table:
    """A share for each of `labels`, of the unit's time that has one. A point takes the label at its time."""
    until_s = np.maximum(end_s, start_s + 1e-6)
    held_s = np.column_stack(
        [_held_s(gaze, label, until_s) - _held_s(gaze, label, start_s) for label in labels]
    )
    coded_s = held_s.sum(axis=1)
    coded = coded_s > 1e-7
    shares = held_s / np.where(coded, coded_s, np.nan)[:, None]
    inset_s = np.minimum(INSIDE_S, (end_s - start_s) / 2)
    own = "" if kind == "label" else f"{kind}_"
    columns = {
        f"share_{own}{label.replace('-', '_')}": shares[:, place] for place, label in enumerate(labels)
    }
    if kind == "label":
        for side in ("at", "away"):
            columns[f"share_{side}"] = np.where(
                coded, shares[:, [contact(n) == side for n in labels]].sum(axis=1), np.nan
            )
        columns = {"coverage": coded_s / (until_s - start_s), **columns}
    shifts = np.searchsorted(shifts_s, end_s - inset_s) - np.searchsorted(shifts_s, start_s - inset_s)
    return {
        f"main_{kind}": np.where(coded, np.array(labels, object)[held_s.round(6).argmax(axis=1)], ""),
        f"{kind}_at_start": gaze.labels_at(start_s + inset_s),
        f"{kind}_at_end": gaze.labels_at(end_s - inset_s),
        **{name: values.clip(0, 1).round(4) + 0 for name, values in columns.items()},
        f"{own}shifts": np.where(coded, shifts, np.nan),
        f"start_to_{own}shift_s": np.where(coded, _to_nearest_s(shifts_s, start_s), np.nan),
        f"end_to_{own}shift_s": np.where(coded, _to_nearest_s(shifts_s, end_s), np.nan),
    }


def _held_s(gaze: Coding, label: str, times_s: Floats) -> Floats:
    """For how long the label has been held, in all, by each time."""
    own = gaze.labels == label
    if not own.any():
        return np.zeros(len(times_s))
    lengths_s = (gaze.end_s - gaze.start_s)[own]
    last = (np.searchsorted(gaze.start_s[own], times_s, "right") - 1).clip(0)
    held_s: Floats = (np.cumsum(lengths_s) - lengths_s)[last] + (times_s - gaze.start_s[own][last]).clip(
        0, lengths_s[last]
    )
    return held_s


def _to_nearest_s(events_s: Floats, times_s: Floats) -> Floats:
    """Negative where the event comes first."""
    padded_s = np.concatenate([[-np.inf], events_s, [np.inf]])
    after = np.searchsorted(padded_s, times_s)
    back_s, on_s = padded_s[after - 1] - times_s, padded_s[after] - times_s
    nearest_s = np.where(-back_s < on_s, back_s, on_s)
    return np.where(np.isinf(nearest_s), np.nan, nearest_s.round(4) + 0)
