"""Streams the frames of a video as brightness, and says what is wrong with the file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from gazeling.arrays import Floats, Picture
from gazeling.errors import MediaError
from gazeling.media.frame import Frame
from gazeling.media.layout import orientation, to_stored
from gazeling.media.reader import Reader
from gazeling.media.stretch import ROUNDING_S, WHOLE, Stretch

# A file may promise a little more than it holds without being damaged.
SHORTFALL_TOLERATED_S = 0.5
# These have an index of key frames, and one clock from start to end.
INDEXED_FORMATS = ("mov,mp4,m4a,3gp,3g2,mj2", "matroska,webm")
SHORTEST_SPLIT_S = 4
LARGEST_IMBALANCE = 0.12  # share of the length between the middle and the key frame
PLANAR = frozenset(
    ["gray", "yuv410p", "yuv411p"]
    + [f"yuv{kind}{sampling}p" for kind in ("", "j", "a") for sampling in (420, 422, 440, 444)]
)


class Video(Reader):
    """Open it, iterate over `frames()` once, then read `end_s` and `warnings()`."""

    def __init__(self, path: Path, stretch: Stretch = WHOLE) -> None:
        super().__init__(path)
        self.stretch = stretch
        self._reformatter = VideoReformatter()
        self._promised_s = self._promised_end_s()
        # Where the picture's own length is not stated, that of the whole file is a fair guess.
        self.length_s = self._promised_s or (self.container.duration or 0) / av.time_base or None
        self.size_px = (0, 0)
        self.skipped = 0  # frames that were decoded before the stretch

    @property
    def work_s(self) -> float | None:
        """The length of the stretch."""
        to_s = min(self.length_s or 0, self.stretch.end_s)
        return max(to_s - max(self.stretch.start_s, 0), 0) or None

    def seek_middle(self) -> float | None:
        """Go to the key frame nearest the middle and give its time, or None where that is of no use."""
        work_s = self.work_s or 0
        if self.container.format.name not in INDEXED_FORMATS or work_s < SHORTEST_SPLIT_S:
            return None
        middle_s = max(self.stretch.start_s, 0) + work_s / 2
        keys_s = {side: key_s for side in (True, False) if (key_s := self.key_near_s(middle_s, side))}
        backward = min(keys_s, key=lambda side: abs(keys_s[side] - middle_s), default=None)
        if backward is None or abs(keys_s[backward] - middle_s) > LARGEST_IMBALANCE * work_s:
            return None
        self.seek(middle_s, backward)
        return keys_s[backward]

    def continue_with(self, later: "Video") -> None:
        """Take as read what another reader of this file found beyond this one's last frame."""
        self.damage_s += [time_s for time_s in later.damage_s if time_s >= self.end_s]
        self.clock.joins += later.clock.joins
        self.end_s, self.stopped_early = later.end_s, later.stopped_early

    def frames(self, threads: int) -> Iterator[Frame]:
        self.use_threads(threads)
        layouts: dict[tuple[int, int, bool], Floats] = {}
        upright: Floats = np.eye(3)
        index = -1
        for time_s, decoded in self.pictures(self.stretch.end_s - ROUNDING_S):
            if time_s < self.stretch.start_s - ROUNDING_S:
                self.skipped += 1
                continue
            index += 1
            if index == 0:
                upright, self.size_px = orientation(decoded, self.pixel_aspect)
            layout = decoded.width, decoded.height, decoded.interlaced_frame
            if layout not in layouts:
                layouts[layout] = to_stored(upright, *layout)
            planar = (
                decoded
                if decoded.format.name in PLANAR
                else self._reformatter.reformat(decoded, format="yuv420p", threads=1)
            )
            white_range = (
                255 if planar.format.name == "gray" or planar.color_range == ColorRange.JPEG else 219
            )
            # The two fields of an interlaced frame are different moments: mixed, they comb the eyes.
            luma = _plane(planar, 0)[:: 2 if decoded.interlaced_frame else 1]
            yield Frame(
                index, time_s, luma, white_range, self.size_px, layouts[layout], partial(_chroma, planar)
            )
        if index < 0 and (self.skipped or self.stopped_early):
            cause = "no frame between start and end" if self.stopped_early else f"only {self.end_s:.2f} s"
            raise MediaError(f"{self.path} has {cause}")
        if index < 0:
            raise MediaError(f"{self.path} holds no frame that can be decoded")

    def warnings(self) -> list[str]:
        found = []
        if self.stopped_early:
            pass  # the end of the file was not needed
        elif self._promised_s and self.end_s < self._promised_s - SHORTFALL_TOLERATED_S:
            found.append(
                f"the file is truncated: reading stopped at {self.end_s:.2f} s of {self._promised_s:.2f} s"
            )
        elif (
            max(self.damage_s, default=-np.inf) > self.end_s - SHORTFALL_TOLERATED_S or self._index_overruns()
        ):
            found.append(
                f"the file is truncated or damaged at its end: reading stopped at {self.end_s:.2f} s"
            )
        if seconds := sorted({int(s) for s in self.damage_s if s <= self.end_s - SHORTFALL_TOLERATED_S}):
            places = ", ".join(map(str, seconds[:8])) + (" and more" if len(seconds) > 8 else "")
            found.append(f"the picture is damaged at second {places}; check the labels that follow each")
        if self.clock.joins:
            found.append("the file's clock jumps back, as in joined recordings; times here count straight on")
        return found

    def _index_overruns(self) -> bool:
        """A recording in fragments states no length, but its last fragment lists packets that are missing."""
        lasts = [stream.index_entries[-1] for stream in self.container.streams if len(stream.index_entries)]
        return any(0 < (self.container.size or 0) < entry.pos + entry.size for entry in lasts)

    def _promised_end_s(self) -> float | None:
        stream, container = self.stream, self.container
        tick_s = float(stream.time_base or 0)
        start_s = (stream.start_time or 0) * tick_s - self.clock.origin_s
        if container.format.name == "avi" and stream.frames:
            return stream.frames * tick_s  # its duration is scaled down to what the file holds
        if tagged := stream.metadata.get("DURATION"):  # Matroska's way
            try:
                hours, minutes, seconds = map(float, tagged.split(":"))
            except ValueError:
                return None
            return 3600 * hours + 60 * minutes + seconds - self.clock.origin_s
        if stream.duration:
            return start_s + stream.duration * tick_s
        return None


def _plane(decoded: av.VideoFrame, number: int) -> Picture:
    plane = decoded.planes[number]
    rows = np.frombuffer(plane, np.uint8).reshape(plane.height, -1)  # type: ignore[call-overload]
    return (rows[::-1] if plane.line_size < 0 else rows)[:, : plane.width]


def _chroma(decoded: av.VideoFrame) -> list[Picture]:
    return [] if decoded.format.name == "gray" else [_plane(decoded, 2), _plane(decoded, 1)]
