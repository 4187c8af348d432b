"""Each person's gaze and targets for alignment: the model's, or a coder's where there are any."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from gazeling.arrays import Table
from gazeling.errors import InputError
from gazeling.inputs.annotations import loosely
from gazeling.inputs.coding import Coding, coding_of_frames
from gazeling.inputs.codings import COLUMN_OF, of_saved
from gazeling.inputs.file import listed
from gazeling.labels.targets import mutual_frames


def looks_of(
    people: Mapping[str, Table], wanted: Sequence[str], coded: Sequence[Coding], path: Path
) -> dict[str, dict[str, Coding]]:
    """For each person, by kind: gaze and, in a conversation, target and mutual."""
    looks = {
        name: {
            kind: of_saved(frames, path, {}, kind) for kind, column in COLUMN_OF.items() if column in frames
        }
        for name, frames in people.items()
    }
    names, used = {loosely(name): name for name in people}, False
    for coding in coded:
        if coding.single_frames:
            raise InputError(f"{coding.name} holds single frames, and alignment needs intervals")
        # One coding and one person go together, whatever each is called.
        alone = len(wanted) == 1 and len({other.person for other in coded}) == 1
        if (name := names.get(loosely(coding.person), wanted[0] if alone else None)) and coding.kind in looks[
            name
        ]:
            looks[name][coding.kind] = coding.seen_from(
                looks[name]["gaze"].viewpoint or "viewer"
            ).without_unsure()
            used = True
    if coded and not used:
        raise InputError(
            f"{coded[0].path} does not code any of {listed(list(people))}; say whose it is with --person"
        )
    for name, frames in people.items():
        if "target" in frames:
            middles_s = (frames["time_s"] + frames["end_s"]) / 2
            targets = {other: own["target"].labels_at(middles_s) for other, own in looks.items()}
            spelled = np.array(["not", "mutual"], object)[1 * mutual_frames(name, targets)]
            looks[name]["mutual"] = coding_of_frames(path, frames, np.where(targets[name] == "", "", spelled))
    return looks
