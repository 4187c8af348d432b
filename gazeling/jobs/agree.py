"""Agreement between two or more codings."""

import json
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from gazeling.agreement import words
from gazeling.agreement.coefficients import alpha_of_coincidences, coincidences
from gazeling.agreement.figures import Figures
from gazeling.agreement.frames import common_units
from gazeling.agreement.levels import LEVELS, in_order
from gazeling.agreement.pair import Pair
from gazeling.agreement.pairing import paired
from gazeling.agreement.recording import Recording, load_recording
from gazeling.agreement.sides import Side, by_person, of_person, read_side
from gazeling.arrays import Floats
from gazeling.cores import CORES
from gazeling.errors import InputError, SettingsError
from gazeling.inputs.coding import MOST_LABELS
from gazeling.inputs.file import listed
from gazeling.inputs.source import File
from gazeling.inputs.spelling import read_label_table, respell
from gazeling.output.destination import check_apart, check_suffix
from gazeling.output.files import write_together, writing
from gazeling.record import FORMAT
from gazeling.settings import VIEWPOINTS, check_choice
from gazeling.version import VERSION

BIN_MS = 10  # finer than any coder, so that the figures are shares of time
MOST_SIDES = 12
MOST_READERS = 4


@dataclass(frozen=True, eq=False)
class Agreement:
    figures: Figures = field(repr=False)  # docs/agreement.md lists them; NaN is an undefined one
    errors_s: Sequence[tuple[Floats, Floats]] = field(repr=False)  # each pair's, of onsets and of offsets
    inputs: Sequence[Path] = field(repr=False)

    @property
    def pairs(self) -> list[Figures]:
        return self.figures["pairs"]

    @property
    def warnings(self) -> list[str]:
        return self.figures["warnings"]

    def save(self, path: File, force: bool = False) -> list[Path]:
        """Write the page, and the figures beside it as JSON. Neither replaces a file, unless `force`."""
        from gazeling.pages.agreement import agreement_page  # brings matplotlib

        page = Path(path)
        check_suffix(page, ".html", "a page")
        text = json.dumps(_plain(self.figures), indent=1, ensure_ascii=False)
        writers = {
            page: writing(agreement_page(self.figures, self.errors_s)),
            page.with_suffix(".json"): writing(f"{text}\n".encode(errors="replace")),
        }
        check_apart(writers, self.inputs)
        write_together(writers, force)
        return list(writers)


def agree(
    *sources: File,
    labels: File | None = None,
    viewpoint: str | None = None,
    person: str | None = None,
    targets: bool = False,
    gaps: str | None = None,
    time_origin_ms: int | None = None,
    bin_ms: float = BIN_MS,
) -> Agreement:
    """Compare each source with each other one. Writes nothing: see `Agreement.save`.

    A source is a file, `FILE:TIER` or a folder. The keywords are the command's options.
    """
    if not 2 <= len(sources) <= MOST_SIDES:
        raise SettingsError(f"give 2 to {MOST_SIDES} files or folders to compare")
    if not 1 <= bin_ms <= 10_000:
        raise SettingsError("bin_ms must be between 1 and 10000")
    check_choice("viewpoint", viewpoint or "viewer", VIEWPOINTS)
    table = read_label_table(Path(labels) if labels else None)
    sides = [read_side(source, table, "target" if targets else "gaze") for source in sources]
    # A side that can only be of targets says what the others are to give.
    if not targets and any(entry.kind == "target" for side in sides for entry in side.entries):
        targets, sides = True, [read_side(source, table, "target") for source in sources]
    sides = list(by_person([of_person(side, person) for side in sides]))
    warnings: list[str] = []
    groups = paired(sides, warnings)
    load = partial(
        load_recording, targets=targets, origin_ms=time_origin_ms, gaps=gaps and respell(gaps, table)
    )
    # The first recording settles the viewpoint, so that all are pooled under one.
    first = load(groups[0], viewpoint)
    viewpoint = next(iter(first.codings.values())).viewpoint or "viewer"
    with ThreadPoolExecutor(min(CORES, MOST_READERS)) as pool:
        recordings = [first, *pool.map(partial(load, viewpoint=viewpoint), groups[1:])]
    warnings += [warning for recording in recordings for warning in recording.warnings]
    warnings += _label_warnings(sides, recordings)

    names = [side.short_name for side in sides]
    names = [f"{name} ({n + 1})" if names.count(name) > 1 else name for n, name in enumerate(names)]
    pairs, found = [], []
    for one, other in combinations(range(len(sides)), 2):
        pair = Pair(recordings, (one, other), bin_ms / 1000)
        if not pair.parts:
            warnings.append(f"{sides[one].name} and {sides[other].name} have coded no time in common")
            continue
        pairs.append(pair)
        named = {
            "first": sides[one].name,
            "second": sides[other].name,
            "short_names": [names[one], names[other]],
        }
        found.append(named | pair.figures())
        warnings += words.pair_warnings(found[-1])
    if not pairs:
        raise InputError(warnings[-1])
    records = [c.record for r in recordings for c in r.codings.values() if c.author != "coder" and c.record]
    figures = {
        "gazeling": VERSION,
        "format": FORMAT,
        "viewpoint": viewpoint,
        "unsure_left_out": sum(recording.unsure for recording in recordings),
        "alpha": _alpha_of_all(recordings, pairs, bin_ms / 1000),
        "pairs": found,
        "warnings": list(dict.fromkeys(warnings)),
        "methods": words.methods(found, records, viewpoint),
    }
    return Agreement(
        figures, [pair.errors_s() for pair in pairs], [file for side in sides for file in side.files]
    )


def _label_warnings(sides: Sequence[Side], recordings: Sequence[Recording]) -> list[str]:
    warnings = []
    for number, side in enumerate(sides):
        codings = [recording.codings[number] for recording in recordings if number in recording.codings]
        unknown = sorted({label for coding in codings for label in coding.unknown_labels})
        if len(unknown) > MOST_LABELS:
            raise InputError(f"{side.name} has over {MOST_LABELS} different labels; is it a gaze tier?")
        if unknown:
            warnings.append(
                f"{side.short_name} has labels that gazeling does not know: {listed(unknown, MOST_LABELS)}. "
                "They are compared as they stand; --labels maps them to ours"
            )
    return warnings


def _alpha_of_all(recordings: Sequence[Recording], pairs: Sequence[Pair], bin_s: float) -> float:
    """Krippendorff's, over all sides at once and at the level that all share."""
    level = LEVELS[min(pair.level for pair in pairs)]  # at-away comes first
    codings = [
        [coding.relabelled(level) for coding in recording.codings.values()] for recording in recordings
    ]
    labels = in_order({label for own in codings for coding in own for label in set(coding.labels)})
    units = (
        common_units(own, labels, r.middles_s, bin_s, np.empty(0))
        for own, r in zip(codings, recordings, strict=True)
    )
    return float(
        alpha_of_coincidences(np.sum([coincidences(u.codes, u.frames, len(labels)) for u in units], axis=0))
    )


def _plain(value: Any) -> Any:
    """JSON has null where we have NaN."""
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return None if isinstance(value, float) and math.isnan(value) else value
