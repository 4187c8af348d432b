"""Steps 2 and 3 as the rest sees them: from frames to heads and their gaze. Each method is one source."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from gazeling.arrays import Floats, Integers
from gazeling.faces.landmarks import FIT_WIDTH, HEAD_DEG
from gazeling.media.frame import Frame

# A track is an array with a row for each of a run of frames. What GAZE holds is the source's affair.
FRAME, FIT, GAZE = 0, slice(1, 1 + FIT_WIDTH), slice(1 + FIT_WIDTH, None)


class Portrait(NamedTuple):
    time_s: float
    eyes_px: Floats
    jpeg: bytes


class Found(NamedTuple):
    track: int
    rows: Floats
    portrait: Portrait | None = None


# Is given the next few frames, and whether a cut may lie among them.
Follower = Callable[[Sequence[Frame], bool], Iterator[Found]]


class Source(Protocol):
    outputs: int  # columns under GAZE
    frames_at_once: int  # that its follower would like
    published: bool  # gives the paper's nine probabilities, and not angles to make labels from

    @property
    def descriptions(self) -> Mapping[str, str]:
        """The name and checksum of each model."""

    def follower(self) -> Follower:
        """A new one, for one unbroken reading of the video."""

    def cast(
        self, tracks: list[Floats], shots: Integers, edges_s: Floats, size_px: tuple[int, int]
    ) -> list[list[Floats]]:
        """For each person who gets tiers, their tracks, most certain first."""

    def columns(self, outputs: Floats, fits: Floats, size_px: tuple[int, int]) -> dict[str, Floats]:
        """Named estimates, from those parts of one person's rows."""


class Model(Protocol):
    description: str


def described(**models: Model | None) -> dict[str, str]:
    return {job: model.description for job, model in models.items() if model}


def rows_of(frames: Sequence[Frame], fits: Floats, outputs: Floats) -> Floats:
    return np.column_stack([[frame.index for frame in frames], fits, outputs]).astype(np.float32)


def box_columns(fits: Floats, boxes: Floats, size_px: tuple[int, int]) -> dict[str, Floats]:
    """The head's angles, and the part of each box that is in the picture."""
    first, last = boxes[:, :2].clip(0, size_px), (boxes[:, :2] + boxes[:, 2:]).clip(0, size_px)
    names = ("head_x_deg", "head_y_deg", "face_x", "face_y", "face_w", "face_h")
    return dict(zip(names, np.hstack([fits[:, HEAD_DEG], first, last - first]).T, strict=True))
