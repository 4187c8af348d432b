"""Follows every face in view from frame to frame."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product
from typing import Protocol

import numpy as np

from gazeling.arrays import Floats
from gazeling.faces.geometry import ROLL, SPAN, X, Y, distance
from gazeling.faces.landmarks import FIT_WIDTH, POSE, PRESENT
from gazeling.faces.search import SearchPlan, SteadyPlan
from gazeling.media.frame import Frame

# Frames cut at one pose and fitted in one call, which costs far less than a call for each.
BATCH = 8
# A face that has moved further than this from where it was cut is fitted again, in eye spans.
LARGEST_DRIFT = 0.25
SETTLING_FITS = 4
# Log odds. A face is taken up on strong evidence and kept on less.
PRESENT_TO_START = 5.0
PRESENT_TO_KEEP = -0.5
PRESENT_TO_GIVE_UP = -3.0  # on fitting again
SAME_FACE = 0.6  # eye spans
SMALLEST_FOLLOWED_SPAN_PX = 9
LARGEST_ROLL = np.radians(75)
CANDIDATES_PER_FACE = 3
# Recent frames are kept, so that a face found late is followed back to where it appeared.
HISTORY_S = 1.2
HISTORY_PIXELS = 12_000_000


@dataclass(frozen=True)
class Sighting:
    """A face in some frames. One track is one unbroken stretch of sightings."""

    track: int
    frames: Sequence[Frame]
    fits: Floats


class Fitter(Protocol):
    def fit(self, frames: Sequence[Frame], near: Floats) -> Floats: ...


Advance = Callable[[Sequence[Frame], bool], Iterator[Sighting]]
Detect = Callable[[Frame, float], list[Floats]]  # poses, from a copy of the frame with that many pixels


class Tracker:
    def __init__(
        self, fitter: Fitter, detectors: Sequence[Detect], plan: SearchPlan | SteadyPlan, most_faces: int
    ) -> None:
        """Each detector is asked only while those before it have left nobody to follow."""
        self._fitter, self._detectors, self._plan, self._most_faces = fitter, detectors, plan, most_faces
        self._numbers = count()
        self._followed: dict[int, Floats] = {}  # the latest pose of each track
        self._lost: deque[Floats] = deque(maxlen=most_faces // 2)
        self._history: deque[Frame] = deque()
        self._poses_by_frame: dict[int, list[Floats]] = {}

    def advance(self, frames: Sequence[Frame], new_shot: bool) -> Iterator[Sighting]:
        """Sightings in these next frames, and in earlier ones for a face that has just been found."""
        if new_shot:
            self._plan.start_over()
        self._history.extend(frames)
        self._poses_by_frame |= {frame.index: [] for frame in frames}
        for track, pose in list(self._followed.items()):
            fits = self._follow(frames, pose)
            if len(fits):
                yield self._record(track, frames[: len(fits)], fits)
            if len(fits) == len(frames):
                self._followed[track] = fits[-1, POSE]
            else:
                del self._followed[track]
                self._plan.raise_alert(frames[len(fits)].time_s)
                self._lost.append(fits[-1, POSE] if len(fits) else pose)
        yield from self._search(frames[-1])
        self._forget(frames[-1])

    def _search(self, frame: Frame) -> Iterator[Sighting]:
        step_s = (frame.time_s - self._history[0].time_s) / max(len(self._history) - 1, 1)
        history_s = HISTORY_PIXELS // frame.luma.size * step_s
        sizes = self._plan.due(frame, list(self._followed.values()), history_s)
        # Where a face was lost is the likeliest place for it, even if it is too far turned to be detected.
        for pose in list(self._lost) if sizes or not self._followed else ():
            if sighting := self._take_up(frame, pose * (1, 1, 1, 0)):
                self._lost = deque((other for other in self._lost if other is not pose), self._lost.maxlen)
                yield sighting
        for pixels, detect in product(sizes, self._detectors):
            candidates = detect(frame, pixels)[: CANDIDATES_PER_FACE * self._most_faces]
            for pose in sorted(candidates, key=lambda pose: -pose[SPAN]):
                if sighting := self._take_up(frame, pose):
                    yield sighting
            if self._followed:
                break

    def _take_up(self, frame: Frame, near: Floats) -> Sighting | None:
        if self._taken(frame, near):
            return None
        fit = self._settle(frame, near)
        if fit is None or fit[PRESENT] < PRESENT_TO_START or not self._usable(frame, fit):
            return None
        if len(self._followed) == self._most_faces:
            smallest = min(self._followed, key=lambda track: self._followed[track][SPAN])
            if fit[SPAN] < 1.2 * self._followed[smallest][SPAN]:
                return None
            del self._followed[smallest]
        track = next(self._numbers)
        self._followed[track] = fit[POSE]
        backward = list(reversed(self._history))
        fits = np.vstack([fit, self._follow(backward[1:], fit[POSE])])
        return self._record(track, backward[: len(fits)][::-1], fits[::-1])

    def _follow(self, frames: Sequence[Frame], pose: Floats) -> Floats:
        """Fits for as many of the frames, from the first on, as show the face."""
        fits: list[Floats] = []
        while len(fits) < len(frames):
            batch = frames[len(fits) : len(fits) + BATCH]
            for frame, fit in zip(batch, self._fitter.fit(batch, pose), strict=True):
                steady = distance(fit, pose) < LARGEST_DRIFT and fit[PRESENT] > PRESENT_TO_KEEP
                settled = fit if steady else self._settle(frame, fit[POSE] if fit[PRESENT] > 0 else pose)
                if settled is None or not self._usable(frame, settled):
                    return np.reshape(fits, (-1, FIT_WIDTH))
                fits.append(settled)
                if not steady:
                    break
            pose = fits[-1][POSE]
        return np.reshape(fits, (-1, FIT_WIDTH))

    def _settle(self, frame: Frame, pose: Floats) -> Floats | None:
        """Fit again from each result, until it stays put."""
        for _ in range(SETTLING_FITS):
            fit: Floats = self._fitter.fit([frame], pose)[0]
            if fit[PRESENT] < PRESENT_TO_GIVE_UP:
                return None
            if (moved := distance(fit, pose)) < LARGEST_DRIFT / 2:
                return fit if fit[PRESENT] > PRESENT_TO_KEEP else None
            pose = fit[POSE]
        # A face in profile has no exact size, and its fits may go back and forth between two.
        return fit if fit[PRESENT] > PRESENT_TO_START and moved < SAME_FACE else None

    def _usable(self, frame: Frame, fit: Floats) -> bool:
        width, height = frame.size_px
        inside = 0 <= fit[X] < width and 0 <= fit[Y] < height
        plausible = fit[SPAN] >= SMALLEST_FOLLOWED_SPAN_PX and abs(fit[ROLL]) < LARGEST_ROLL
        return bool(inside and plausible) and not self._taken(frame, fit)

    def _taken(self, frame: Frame, pose: Floats) -> bool:
        return any(distance(pose, other) < SAME_FACE for other in self._poses_by_frame[frame.index])

    def _record(self, track: int, frames: Sequence[Frame], fits: Floats) -> Sighting:
        for frame, fit in zip(frames, fits, strict=True):
            self._poses_by_frame[frame.index].append(fit)
        return Sighting(track, frames, fits)

    def _forget(self, latest: Frame) -> None:
        # Frames are held only while they may be needed: the decoder is faster when it reuses cached memory.
        most = HISTORY_PIXELS // latest.luma.size if self._plan.alert(latest.time_s) else 0
        while self._history and (
            len(self._history) > most or latest.time_s - self._history[0].time_s > HISTORY_S
        ):
            del self._poses_by_frame[self._history.popleft().index]
