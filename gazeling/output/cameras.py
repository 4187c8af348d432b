"""Mutual gaze where each person has a camera of their own, and both have tiers in one ELAN file."""

from collections.abc import Sequence
from pathlib import Path

from gazeling.inputs.eaf import read_eaf
from gazeling.labels.scheme import contact
from gazeling.output.tiers import Tier, mutual_tier
from gazeling.record import VOCABULARY_PREFIX, person_record


def across_cameras(transcript: Path, video: Path, tiers: Sequence[Tier], origin_ms: int) -> list[Tier]:
    """A look at the centre stands for a look at the partner, which holds only where there is one partner.

    The other's gaze tier is taken as it stands in the file, with any corrections.
    """
    read = read_eaf(transcript)
    if any(name.startswith("target@") for name in [*(t.name for t in tiers), *(t.name for t in read.tiers)]):
        return []
    theirs = [
        t
        for t in read.tiers
        if t.name.startswith("gaze@") and t.vocabulary.startswith(VOCABULARY_PREFIX) and t.texts
    ]
    if len(theirs) != 1:
        return []
    other = theirs[0].name.removeprefix("gaze@")
    record = person_record(read.properties, other)
    if (record.get("video"), record.get("time_origin_ms")) == (video.name, str(origin_ms)):
        return []  # the same speaker, labelled twice
    origin_s = origin_ms / 1000
    first = [
        (a.start_s + origin_s, a.end_s + origin_s, a.text)
        for a in theirs[0].annotations()
        if contact(a.text) == "at"
    ]
    own = next(tier for tier in tiers if tier.name.startswith("contact@"))
    mutual = mutual_tier(other, own.participant, first, [look for look in own.intervals if look[2] == "at"])
    return [] if any(tier.name == mutual.name for tier in read.tiers) else [mutual]
