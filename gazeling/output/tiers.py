"""Which tiers a person gets, and what their labels mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gazeling.labels.intervals import Interval, blink_intervals, contact_intervals, gaze_intervals
from gazeling.labels.person import Person
from gazeling.labels.review import REASONS, review_intervals
from gazeling.labels.scheme import scheme_labels
from gazeling.record import VOCABULARY_PREFIX, gaze_vocabulary_name
from gazeling.settings import Settings

SIDES = {"viewer": "as the viewer sees the picture", "speaker": "as the speaker would name them"}
CENTRE = "the centre: the camera, or what it was calibrated to"
MEANINGS = {
    "center": f"Looking at or near {CENTRE}",
    "at": f"Looking at or near {CENTRE}",
    "away": "Looking in any other direction",
    "closed": "Eyes shut for longer than a blink",
    "no-face": "The speaker's eyes cannot be seen",
}


@dataclass(frozen=True)
class Vocabulary:
    name: str
    description: str
    entries: Mapping[str, str]  # each value's meaning


@dataclass(frozen=True)
class Tier:
    name: str
    participant: str
    vocabulary: Vocabulary
    intervals: Sequence[Interval]  # in order, without overlap


def vocabularies(settings: Settings) -> dict[str, Vocabulary]:
    """For each kind of tier."""
    sides = SIDES[settings.viewpoint]
    return {
        "gaze": Vocabulary(
            gaze_vocabulary_name(settings.scheme, settings.viewpoint),
            f"Gaze, whatever the head does, relative to {CENTRE}. Left and right are {sides}.",
            {n: MEANINGS.get(n, f"Looking {n}; sides are {sides}") for n in scheme_labels(settings.scheme)},
        ),
        "contact": Vocabulary(
            f"{VOCABULARY_PREFIX}contact",
            f"Whether gaze is at {CENTRE}",
            {"at": MEANINGS["at"], "away": "Any other direction, or closed eyes"},
        ),
        "blinks": Vocabulary(f"{VOCABULARY_PREFIX}blinks", "Blinks", {"blink": "Both eyes shut briefly"}),
        "review": Vocabulary(
            f"{VOCABULARY_PREFIX}review", "Why a coder should check the gaze tier here", REASONS
        ),
    }


def person_tiers(person: Person) -> list[Tier]:
    intervals = {
        "gaze": gaze_intervals(person.looks),
        "contact": contact_intervals(person.looks),
        "blinks": blink_intervals(person.frames),
        "review": review_intervals(person.frames),
    }
    return [
        Tier(f"{kind}@{person.name}", person.name, vocabulary, intervals[kind])
        for kind, vocabulary in vocabularies(person.settings).items()
    ]
