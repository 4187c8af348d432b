"""What gazeling notes in an ELAN file about its own tiers, for the writer and the readers alike."""

import hashlib
from collections.abc import Iterable, Mapping

import numpy as np

from gazeling.arrays import Flags, Floats, Table
from gazeling.labels.runs import true_runs

FORMAT = 1  # of the ELAN file's record and of the tables
VOCABULARY_PREFIX = "gazeling-"
TIER_KINDS = ("gaze", "contact", "blinks", "review", "target", "mutual")


def property_name(person: str, name: str) -> str:
    return f"gazeling.{person}.{name}"


def person_record(properties: Mapping[str, str], person: str) -> dict[str, str]:
    prefix = property_name(person, "")
    return {name.removeprefix(prefix): text for name, text in properties.items() if name.startswith(prefix)}


def gaze_vocabulary_name(scheme: str, viewpoint: str) -> str:
    """The viewpoint is in the name, so that it goes with a tier that is copied to another file."""
    return f"{VOCABULARY_PREFIX}gaze-{scheme}-{viewpoint}"


def viewpoint_of(vocabulary: str) -> str | None:
    if not vocabulary.startswith(f"{VOCABULARY_PREFIX}gaze-"):
        return None
    return "speaker" if "-speaker" in vocabulary else "viewer"


def digest(annotations: Iterable[tuple[int, int, str]]) -> str:
    """Of a tier's times in milliseconds and its texts: it tells whether a person has corrected the tier."""
    return hashlib.sha256(repr(list(annotations)).encode()).hexdigest()[:16]


def spans_text(frames: Table, flags: Flags) -> str:
    spans = ((frames["time_s"][start], frames["end_s"][stop - 1]) for start, stop in true_runs(flags))
    return " ".join(f"{start_s:.4f}/{end_s:.4f}" for start_s, end_s in spans)


def spans_s(text: str) -> Floats:
    """Shape (spans, 2); none if the text has been tampered with."""
    try:
        return np.array(text.replace("/", " ").split(), float).reshape(-1, 2)
    except ValueError:
        return np.empty((0, 2))
