"""Which tiers a person gets, and what their labels mean."""

from gazeling.arrays import Table
from gazeling.labels.intervals import blink_intervals, contact_intervals, gaze_intervals
from gazeling.labels.scheme import DIRECTIONS
from gazeling.output.eaf import Tier, Vocabulary

SIDES = {"viewer": "as the viewer sees the picture", "speaker": "as the speaker would name them"}
CONTACT = Vocabulary(
    "gazeling-contact",
    "Whether gaze is at the camera",
    {"at": "The gaze tier says center", "away": "Any other direction, or closed eyes"},
)
BLINKS = Vocabulary("gazeling-blinks", "Blinks", {"blink": "Both eyes shut briefly"})


def person_tiers(frames: Table, looks: Table, viewpoint: str) -> list[Tier]:
    person, sides = frames["person"][0], SIDES[viewpoint]
    gaze = Vocabulary(
        "gazeling-gaze",
        f"Gaze relative to the camera, whatever the head does. Left and right are {sides}.",
        {name: f"Looking {name}; sides are {sides}" for name in DIRECTIONS}
        | {
            "center": "Looking at or near the camera",
            "closed": "Eyes shut for longer than a blink",
            "no-face": "The speaker's eyes cannot be seen",
        },
    )
    return [
        Tier(f"gaze@{person}", person, gaze, gaze_intervals(looks)),
        Tier(f"contact@{person}", person, CONTACT, contact_intervals(looks)),
        Tier(f"blinks@{person}", person, BLINKS, blink_intervals(frames)),
    ]
