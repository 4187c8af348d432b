"""Names, merges and drops people in a saved table."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from gazeling.arrays import Table
from gazeling.errors import InputError, SettingsError
from gazeling.inputs.saved import choose_person
from gazeling.labels.targets import AWAY, CAMERA, PLACE_COLUMNS
from gazeling.output.destination import check_name

LONGEST_TOGETHER_S = 0.5  # one person may have been followed twice for a moment


def edited(
    people: Mapping[str, Table],
    merge: Mapping[str, str],
    drop: Sequence[str],
    rename: Mapping[str, str],
    path: Path,
) -> tuple[dict[str, Table], dict[str, str]]:
    """The people by their new names, and the new name for each old one. All are named as in the table."""
    if len({tuple(frames["frame"][[0, -1]]) + frames["frame"].shape for frames in people.values()}) > 1:
        raise InputError(
            f"{path} does not have the same frames for each person; give it as annotate wrote it"
        )
    kept, becomes = dict(people), {name: name for name in people}
    for extra, main in merge.items():
        extra, main = (becomes[choose_person(people, name, path)] for name in (extra, main))
        if extra != main:
            kept[main] = _merged(kept[main], kept.pop(extra), f"{extra} and {main}")
            becomes = {old: main if new == extra else new for old, new in becomes.items()}
    for name in drop:
        kept.pop(becomes[choose_person(people, name, path)], None)
    names = {name: name for name in kept} | {
        becomes[choose_person(people, old, path)]: check_name(new) for old, new in rename.items()
    }
    spelled = [names[name].casefold() for name in kept]
    if not kept or len({*spelled, AWAY, CAMERA}) < len(spelled) + 2:
        raise SettingsError(
            f"someone must be left, each with a name of their own that is not {AWAY} or {CAMERA}"
        )
    return {names[name]: frames for name, frames in kept.items()}, {
        old: names[new] for old, new in becomes.items() if new in kept
    }


def _merged(main: Table, extra: Table, who: str) -> Table:
    own, other = (~np.isnan(frames["face_x"]) for frames in (main, extra))
    if (together_s := (main["end_s"] - main["time_s"])[own & other].sum()) > LONGEST_TOGETHER_S:
        raise InputError(f"{who} are in view together for {together_s:.1f} s, so they are two people")
    taken = ~own & (other | np.isnan(main.get(PLACE_COLUMNS[0], main["face_x"])))
    return {
        name: column if column.dtype == object else np.where(taken, extra[name], column)
        for name, column in main.items()
    }
