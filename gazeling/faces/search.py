"""Decides when to run the detector, and on how large a picture: it costs as much as 5 to 30 frames."""

import math
from collections.abc import Sequence

from gazeling.arrays import Floats
from gazeling.faces.detect import SMALLEST_SPAN_PX
from gazeling.faces.geometry import SPAN, distance
from gazeling.media.frame import Frame

WAIT_S = 1.0
SHORTEST_WAIT_S = 0.2
# While nobody is followed: pixels to search, and the longest wait between searches in seconds.
# Larger copies show smaller faces, and are tried ever more rarely while nobody turns up.
LADDER = ((130_000, WAIT_S), (350_000, 3.0), (920_000, 8.0))
# While someone is followed, only a face of about that size or more could be the main speaker.
RIVAL_SIZE = 0.95
RIVAL_WAIT_S = 6.0
# The speaker may well be missing for this long after the start or a loss, or while all faces are still.
ALERT_S = 1.5
STILL_SPANS = 0.01
# In a conversation: a quick search this often, and now and then one in which a face of 24 pixels still shows.
STEADY_WAIT_S, STEADY_PIXELS = 0.4, 200_000
THOROUGH_WAIT_S, THOROUGH_SCALE, MOST_PIXELS = 2.0, 0.7, 1_100_000


class SearchPlan:
    def __init__(self) -> None:
        self.start_over()
        self._seen_s: float | None = None  # when a face was last followed, or reading began
        self._alert_until_s = -math.inf
        self._checked_poses: Sequence[Floats] = ()

    def raise_alert(self, time_s: float) -> None:
        self._alert_until_s = time_s + ALERT_S

    def start_over(self) -> None:
        """In a new shot anyone may be anywhere."""
        self._searched_s = [-math.inf] * len(LADDER)  # when each size was last tried
        self._checked_s = self._thorough_s = -math.inf

    def alert(self, time_s: float) -> bool:
        """Whether the speaker may well be missing from the faces being followed."""
        return time_s < self._alert_until_s

    def due(self, frame: Frame, followed: Sequence[Floats], history_s: float) -> list[float]:
        """Sizes in pixels to try now, in turn. A face found now can be followed back by `history_s`."""
        now_s, shortest_s = frame.time_s, min(WAIT_S, max(history_s, SHORTEST_WAIT_S))
        if not followed or self._alert_until_s == -math.inf:
            self.raise_alert(now_s)
        if self._seen_s is None or followed:
            self._seen_s = now_s
        if followed:
            return self._for_rivals(frame, followed) if now_s - self._checked_s >= shortest_s else []
        sizes = []
        for rung, (pixels, longest_s) in enumerate(LADDER):
            wait_s = min(max(WAIT_S, (now_s - self._seen_s) / 2), longest_s) if rung else shortest_s
            if now_s - self._searched_s[rung] >= wait_s:
                self._searched_s[rung] = now_s
                sizes.append(float(pixels))
        return sizes

    def _for_rivals(self, frame: Frame, followed: Sequence[Floats]) -> list[float]:
        now_s = frame.time_s
        still = all(any(distance(a, b) < STILL_SPANS for b in self._checked_poses) for a in followed)
        self._checked_s, self._checked_poses = now_s, followed
        if still:
            self.raise_alert(now_s)
        if thorough := now_s - self._thorough_s >= RIVAL_WAIT_S:
            self._thorough_s = now_s
        elif not self.alert(now_s):
            return []
        scale = SMALLEST_SPAN_PX / (RIVAL_SIZE * max(pose[SPAN] for pose in followed))
        return [min(math.prod(frame.size_px) * scale**2, LADDER[-1 if thorough else 0][0])]


class SteadyPlan:
    """For a conversation, in which anyone may turn round or walk in at any moment."""

    def __init__(self) -> None:
        self.start_over()

    def start_over(self) -> None:
        self._searched_s = self._thorough_s = -math.inf

    def raise_alert(self, time_s: float) -> None:
        pass

    def alert(self, time_s: float) -> bool:
        return True

    def due(self, frame: Frame, followed: Sequence[Floats], history_s: float) -> list[float]:
        if frame.time_s - self._searched_s < STEADY_WAIT_S:
            return []
        self._searched_s = frame.time_s
        if frame.time_s - self._thorough_s < THOROUGH_WAIT_S:
            return [STEADY_PIXELS]
        self._thorough_s = frame.time_s
        return [max(min(math.prod(frame.size_px) * THOROUGH_SCALE**2, MOST_PIXELS), STEADY_PIXELS)]
