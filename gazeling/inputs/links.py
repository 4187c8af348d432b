"""Finds a video among the media that an ELAN file links, and so its offset.

An annotation's time is the time in a linked file less that file's origin.
"""

import os
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from gazeling.errors import InputError


@dataclass(frozen=True)
class MediaLink:
    places: tuple[Path, ...]  # where the file may be: by its relative link, and by its absolute one
    origin_ms: int = 0


def linked_places(folder: Path, relative_url: str | None, url: str | None) -> tuple[Path, ...]:
    places = []
    for link in filter(None, (relative_url, url)):
        path = link.replace("\\", "/").removeprefix("file:").removeprefix("//" * link.startswith("file:///"))
        places.append(folder / (path[1:] if path[2:3] == ":" else path))  # /C:/… is a Windows path
    return tuple(places)


def find_link(links: Sequence[MediaLink], video: Path) -> MediaLink | None:
    """The link to this video or, failing that, to a copy in another format or to its sound."""
    scores = [max((_likeness(place, video) for place in link.places), default=0) for link in links]
    best = [link for link, score in zip(links, scores, strict=True) if score == max(scores) > 0]
    if len({link.origin_ms for link in best}) > 1:
        raise InputError(
            f"the ELAN file links several files called {video.stem}, with different offsets; "
            "give this one's with --time-origin-ms"
        )
    return best[0] if best else None


def is_linked(links: Sequence[MediaLink], video: Path) -> bool:
    return any(_likeness(place, video) >= 1 for link in links for place in link.places)


def time_origin_ms(links: Sequence[MediaLink], video: Path, warnings: list[str]) -> int:
    if link := find_link(links, video):
        return link.origin_ms
    if any(link.origin_ms for link in links):
        warnings.append(
            f"the ELAN file's media have offsets, but {video.name or 'the video'} is not among them, so it "
            "was taken to start at 0; if it does not, give --time-origin-ms"
        )
    return 0


def _likeness(place: Path, video: Path) -> float:
    """How many parts of the two paths agree from the end; a half if only the extension differs."""
    if os.path.normpath(place.absolute()) == os.path.normpath(video.absolute()):
        return float("inf")
    ours, theirs = _parts(video.absolute()), _parts(place.absolute())
    shared = sum(1 for _ in takewhile(bool, map(eq, reversed(ours), reversed(theirs))))
    return shared or 0.5 * (PurePosixPath(ours[-1]).stem == PurePosixPath(theirs[-1]).stem)


def _parts(path: Path) -> list[str]:
    # ELAN does not percent-encode, but other programs do; and macOS stores accents apart from letters.
    return [unicodedata.normalize("NFC", unquote(part)).casefold() for part in path.parts]
