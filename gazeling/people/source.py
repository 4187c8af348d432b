"""The source for conversations: follows each face from any side, and reads the eyes where they show."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from gazeling.arrays import Floats, Integers
from gazeling.faces.any_side import FRONTAL, AnySide
from gazeling.faces.dlib_points import DlibPoints
from gazeling.faces.geometry import SPAN
from gazeling.faces.heads import BOX_PX, Heads
from gazeling.faces.landmarks import HEAD_DEG, POSE, PRESENT, Landmarks
from gazeling.faces.search import SteadyPlan
from gazeling.faces.track import BATCH, Advance, Sighting, Tracker
from gazeling.gaze.estimate import OUTPUTS, GazeEstimator, gaze_columns
from gazeling.media.frame import Frame
from gazeling.people import appearance
from gazeling.people.cast import cast
from gazeling.source import GAZE, Follower, Found, Portrait, box_columns, described, rows_of

MOST_FACES = 16  # followed at once, bystanders included
# What follows a fit in a row: the gaze network's outputs, and in some rows the appearance.
EYES, LOOKS = slice(0, OUTPUTS), slice(OUTPUTS, OUTPUTS + appearance.WIDTH)
# The eyes count fully up to the first of these turns, and not at all from the second.
EYES_FADE_DEG = (45, 60)
EYES_FADE_SPAN_PX = (18, 26)
# People turn their eyes further than their heads.
GAZE_PER_HEAD = np.array([1.25, 1.0])
HEAD_ONLY_SD_DEG = 11
FACING_PRESENT, VOTERS = 5.5, 9  # log odds, in most of this many frames
PORTRAIT_EVERY_S = 1.0


class ConversationSource:
    outputs, published = LOOKS.stop, False
    frames_at_once = BATCH

    def __init__(self, people: int | None, gaze: Path | None, landmarks: Path | None) -> None:
        self._people = people
        self._heads, self._landmarks, self._gaze = Heads(), Landmarks(), GazeEstimator(gaze)
        self._fitter = AnySide(self._landmarks, self._heads)
        self._points = DlibPoints(landmarks) if landmarks else None
        self.descriptions = described(
            gaze=self._gaze, landmarks=self._landmarks, heads=self._heads, dlib_points=self._points
        )

    def _tracker(self) -> Advance:
        return Tracker(self._fitter, [self._heads], SteadyPlan(), MOST_FACES).advance

    def follower(self) -> Follower:
        advance = self._tracker()
        portrayed_s: dict[int, float] = {}

        def follow(frames: Sequence[Frame], new_shot: bool) -> Iterator[Found]:
            for seen in advance(frames, new_shot):
                outputs = self._eyes(seen)
                # Clothes change slowly, but a cut may lie among these frames.
                for row in {0, len(outputs) - 1} if new_shot else {0}:
                    outputs[row, LOOKS] = appearance.appearance(seen.frames[row], seen.fits[row])
                frame, fit, portrait = seen.frames[-1], seen.fits[-1], None
                if frame.time_s - portrayed_s.get(seen.track, -math.inf) >= PORTRAIT_EVERY_S:
                    portrayed_s[seen.track] = frame.time_s
                    portrait = Portrait(frame.time_s, fit[:SPAN].copy(), appearance.portrait(frame, fit))
                yield Found(seen.track, rows_of(seen.frames, seen.fits, outputs), portrait)

        return follow

    def _eyes(self, seen: Sighting) -> Floats:
        outputs = np.full((len(seen.frames), self.outputs), np.nan)
        if rows := np.flatnonzero(_eye_share(seen.fits) > 0).tolist():
            frames, fits = [seen.frames[row] for row in rows], seen.fits[rows]
            poses = (self._points(frames, fits) if self._points else fits)[:, POSE]
            outputs[rows, EYES] = self._gaze(frames, poses, fits[:, HEAD_DEG])
        return outputs

    def cast(
        self, tracks: list[Floats], shots: Integers, edges_s: Floats, size_px: tuple[int, int]
    ) -> list[list[Floats]]:
        return cast(tracks, slice(GAZE.start + LOOKS.start, None), shots, edges_s, self._people)

    def columns(self, outputs: Floats, fits: Floats, size_px: tuple[int, int]) -> dict[str, Floats]:
        """Gaze is the eyes' where they can be seen, the head's where not, and a blend between."""
        columns = gaze_columns(outputs[:, EYES], fits[:, POSE])
        share = _eye_share(fits) * ~np.isnan(columns["gaze_x_deg"])
        for axis, head_deg in zip("xy", (fits[:, HEAD_DEG] * GAZE_PER_HEAD).clip(-90, 90).T, strict=True):
            for name, of_head in ((f"gaze_{axis}_deg", head_deg), (f"gaze_{axis}_sd_deg", HEAD_ONLY_SD_DEG)):
                columns[name] = share * np.nan_to_num(columns[name]) + (1 - share) * of_head
        # The back of a head can be followed, which keeps its place, but where it looks would be a guess.
        doubtful = (fits[:, FRONTAL] == 0) & (fits[:, PRESENT] < FACING_PRESENT)
        turned_away = (
            np.convolve(np.pad(doubtful, VOTERS // 2, "edge"), np.ones(VOTERS), "valid") > VOTERS / 2
        )
        for name in ("gaze_x_deg", "gaze_y_deg", "gaze_x_sd_deg", "gaze_y_sd_deg"):
            columns[name][turned_away] = np.nan
        # Lids that are hardly seen would give blinks that are not there.
        for name in ("shut_probability", "eye_openness"):
            columns[name] = np.where((share > 0.5) & ~turned_away, columns[name], np.nan)
        return columns | box_columns(fits, fits[:, BOX_PX], size_px) | {"eye_share": share}


def _eye_share(fits: Floats) -> Floats:
    facing = np.interp(np.abs(fits[:, HEAD_DEG][:, 0]), EYES_FADE_DEG, (1, 0))
    return fits[:, FRONTAL] * facing * np.interp(fits[:, SPAN], EYES_FADE_SPAN_PX, (0, 1))
