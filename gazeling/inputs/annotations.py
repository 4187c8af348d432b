"""A transcript's tiers, whatever file they came from."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gazeling.errors import InputError
from gazeling.inputs.file import listed, quoted
from gazeling.inputs.links import MediaLink


class Annotation(NamedTuple):
    start_s: float
    end_s: float  # equal to the start for a point
    text: str
    timed: bool = True  # false where a boundary was spread evenly between known ones


@dataclass(frozen=True)
class AnnotationTier:
    name: str
    texts: Sequence[str]
    # Times are worked out on request, so that a fault in another tier is no obstacle.
    annotations: Callable[[], list[Annotation]]
    participant: str = ""
    vocabulary: str = ""


@dataclass(frozen=True)
class Transcript:
    path: Path
    tiers: Sequence[AnnotationTier]
    links: Sequence[MediaLink] = ()
    properties: Mapping[str, str] = field(default_factory=dict)

    def tier(self, name: str) -> AnnotationTier:
        found = [tier for tier in self.tiers if tier.name == name]
        found = found or [tier for tier in self.tiers if loosely(tier.name) == loosely(name)]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{self.path} has {len(found)} tiers called {quoted(name)}; rename one")
        names = listed([tier.name for tier in self.tiers]) or "none"
        raise InputError(f"{self.path} has no tier {quoted(name)}; it has {names}")


def tier_of(name: str, annotations: list[Annotation]) -> AnnotationTier:
    return AnnotationTier(name, [annotation.text for annotation in annotations], lambda: annotations)


def loosely(name: str) -> str:
    """What stays of a name whoever types it."""
    return unicodedata.normalize("NFC", name).strip().casefold()
