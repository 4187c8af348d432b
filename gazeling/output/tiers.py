"""Which tiers a person and a pair get, and what their labels mean."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from gazeling.labels.intervals import (
    Interval,
    blink_intervals,
    column_intervals,
    contact_intervals,
    gaze_intervals,
    overlaps,
)
from gazeling.labels.person import Person
from gazeling.labels.review import REASONS, review_intervals
from gazeling.labels.scheme import scheme_labels
from gazeling.labels.targets import AWAY, CAMERA
from gazeling.record import VOCABULARY_PREFIX, gaze_vocabulary_name
from gazeling.settings import Settings

SIDES = {"viewer": "as the viewer sees the picture", "speaker": "as the speaker would name them"}
CENTRE = "the centre: the camera, or what it was calibrated to"
MEANINGS = {
    "center": f"Looking at or near {CENTRE}",
    "at": f"Looking at or near {CENTRE}",
    "away": "Looking in any other direction",
    "closed": "Eyes shut for longer than a blink",
    "no-face": "The face cannot be seen",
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


MUTUAL = Vocabulary(f"{VOCABULARY_PREFIX}mutual", "Mutual gaze", {"mutual": "Each looks at the other"})


def vocabularies(settings: Settings, targets: Iterable[str] | None = None) -> dict[str, Vocabulary]:
    """For each kind of tier that a person gets. A conversation has `targets`: all that can be looked at."""
    sides = SIDES[settings.viewpoint]
    found = {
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
            f"{VOCABULARY_PREFIX}review", "Why a coder should check the labels here", REASONS
        ),
    }
    if targets is None:
        return found
    entries = {name: f"Looking at {name}" for name in (*targets, CAMERA)}
    entries |= {AWAY: "Looking at none of these, or closed eyes", "no-face": MEANINGS["no-face"]}
    return {"target": Vocabulary(f"{VOCABULARY_PREFIX}target", "Who or what is looked at", entries), **found}


def all_tiers(people: Sequence[Person]) -> list[Tier]:
    conversation = "target" in people[0].frames
    named = [
        *(person.name for person in people),
        *(t[0] for person in people for t in person.settings.targets),
    ]
    targets = {person.name: column_intervals(person.frames, "target") for person in people if conversation}
    tiers = []
    for person in people:
        intervals = {
            "target": targets.get(person.name, []),
            "gaze": gaze_intervals(person.looks),
            "contact": contact_intervals(person.looks),
            "blinks": blink_intervals(person.frames),
            "review": review_intervals(person.frames),
        }
        for kind, vocabulary in vocabularies(person.settings, named if conversation else None).items():
            tiers.append(Tier(f"{kind}@{person.name}", person.name, vocabulary, intervals[kind]))
    for one, other in combinations(targets, 2):
        toward = ([look for look in targets[a] if look[2] == b] for a, b in ((one, other), (other, one)))
        tiers.append(mutual_tier(one, other, *toward))
    return tiers


def mutual_tier(one: str, other: str, first: Sequence[Interval], second: Sequence[Interval]) -> Tier:
    """From the intervals in which each looks at the other."""
    return Tier(f"mutual@{one}-{other}", f"{one}, {other}", MUTUAL, overlaps(first, second, "mutual"))
