"""Streams the frames of a video."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorRange, VideoReformatter

from gazeling.arrays import Floats, Picture
from gazeling.errors import MediaError
from gazeling.media.container import Clock, decode, open_container
from gazeling.media.frame import Frame
from gazeling.media.layout import orientation, to_stored

LARGEST_FRAME_PX = 8192 * 4320
FALLBACK_RATE_HZ = 25
# A file may promise a little more than it holds without being damaged.
SHORTFALL_TOLERATED_S = 0.5
# Each decoding thread holds frames of its own; this many pixels among them bounds the memory.
DECODING_PIXELS = 6 * 1920 * 1080
DECODING_THREADS = 6
# These have an index of key frames, and one clock from start to end.
INDEXED_FORMATS = ("mov,mp4,m4a,3gp,3g2,mj2", "matroska,webm")
SHORTEST_SPLIT_S = 4
LARGEST_IMBALANCE = 0.12  # share of the length between the middle and the key frame
LUMA_FIRST = frozenset(
    ["gray", "nv12", "nv21", "yuv410p", "yuv411p"]
    + [f"yuv{kind}{sampling}p" for kind in ("", "j", "a") for sampling in (420, 422, 440, 444)]
)


class Video:
    """Open it, iterate over `frames()` once, then read `end_s` and `warnings()`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._container = open_container(path)
        try:
            self._stream = _moving_picture(self._container, path)
        except MediaError:
            self._container.close()
            raise
        self._clock = Clock(self._container, self._stream)
        self._reformatter = VideoReformatter()
        self._damage_s: list[float] = []
        self._promised_s = self._promised_end_s()
        # Where the picture's own length is not stated, that of the whole file is a fair guess.
        self.length_s = self._promised_s or (self._container.duration or 0) / av.time_base or None
        self.end_s = 0.0  # of the last frame read
        self.size_px = (0, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def seek_middle(self) -> float | None:
        """Go to the key frame nearest the middle and give its time, or None where that is of no use."""
        stream, length_s = self._stream, self.length_s or 0
        if (
            self._container.format.name not in INDEXED_FORMATS
            or length_s < SHORTEST_SPLIT_S
            or not stream.time_base
        ):
            return None
        middle = int((self._clock.origin_s + length_s / 2) / stream.time_base)
        keys_s = {}
        for backward in (True, False):
            with suppress(av.FFmpegError, StopIteration):
                self._container.seek(middle, stream=stream, backward=backward)
                if (timestamp := next(self._container.demux(stream)).pts) is not None:
                    keys_s[backward] = self._clock.seconds(timestamp, 0)
        backward = min(keys_s, key=lambda side: abs(keys_s[side] - length_s / 2), default=True)
        if abs(keys_s.get(backward, 0) / length_s - 0.5) > LARGEST_IMBALANCE:
            return None
        self._container.seek(middle, stream=stream, backward=backward)
        return keys_s[backward]

    def continue_with(self, later: "Video") -> None:
        """Take as read what another reader of this file found beyond this one's last frame."""
        self._damage_s += [time_s for time_s in later._damage_s if time_s >= self.end_s]
        self._clock.joins += later._clock.joins
        self.end_s = later.end_s

    def frames(self, threads: int) -> Iterator[Frame]:
        # Beyond one, spare threads let decoding run ahead while faces are analysed.
        most = max(DECODING_PIXELS // max(self._stream.width * self._stream.height, 1), 2)
        self._stream.thread_type = "AUTO"
        self._stream.thread_count = min(DECODING_THREADS, most) if threads > 1 else 1
        usual_s = 1 / float(self._stream.guessed_rate or FALLBACK_RATE_HZ)
        tick_s = float(self._stream.time_base or usual_s)
        layouts: dict[tuple[int, int, bool], Floats] = {}
        upright: Floats = np.eye(3)
        index, last_s = -1, -np.inf
        for index, decoded in enumerate(decode(self._container, self._stream, self._note_damage)):
            time_s = self._clock.seconds(self._timestamp(decoded, round(usual_s / tick_s)), self.end_s)
            if time_s <= last_s:
                time_s = last_s + 0.001  # a repeated timestamp: keep the order, and stay close
            last_s, self.end_s = time_s, time_s + (decoded.duration * tick_s or usual_s)
            if decoded.is_corrupt:
                self._note_damage()
            if index == 0:
                upright, self.size_px = orientation(decoded, float(self._stream.sample_aspect_ratio or 1))
            layout = decoded.width, decoded.height, decoded.interlaced_frame
            if layout not in layouts:
                layouts[layout] = to_stored(upright, *layout)
            luma, white_range = self._luma(decoded)
            # The two fields of an interlaced frame are different moments: mixed, they comb the eyes.
            luma = luma[::2] if decoded.interlaced_frame else luma
            yield Frame(index, time_s, luma, white_range, self.size_px, layouts[layout])
        if index < 0:
            raise MediaError(f"{self.path} holds no frame that can be decoded")

    def warnings(self) -> list[str]:
        found = []
        if self._promised_s and self.end_s < self._promised_s - SHORTFALL_TOLERATED_S:
            found.append(
                f"the file is truncated: reading stopped at {self.end_s:.2f} s of {self._promised_s:.2f} s"
            )
        elif (
            max(self._damage_s, default=-np.inf) > self.end_s - SHORTFALL_TOLERATED_S
            or self._index_overruns()
        ):
            found.append(
                f"the file is truncated or damaged at its end: reading stopped at {self.end_s:.2f} s"
            )
        if seconds := sorted({int(s) for s in self._damage_s if s <= self.end_s - SHORTFALL_TOLERATED_S}):
            places = ", ".join(map(str, seconds[:8])) + (" and more" if len(seconds) > 8 else "")
            found.append(f"the picture is damaged at second {places}; check the labels that follow each")
        if self._clock.joins:
            found.append("the file's clock jumps back, as in joined recordings; times here count straight on")
        return found

    def _index_overruns(self) -> bool:
        """A recording in fragments states no length, but its last fragment lists packets that are missing."""
        lasts = [stream.index_entries[-1] for stream in self._container.streams if len(stream.index_entries)]
        return any(0 < (self._container.size or 0) < entry.pos + entry.size for entry in lasts)

    def _timestamp(self, decoded: av.VideoFrame, frame_ticks: int) -> int | None:
        if self._container.format.name != "avi":
            return decoded.pts
        # AVI only numbers its packets, and a decoder that reorders gives each frame some packets late.
        late_ticks = self._stream.codec_context.reorder_depth * frame_ticks
        return None if decoded.dts is None else decoded.dts - late_ticks

    def _note_damage(self) -> None:
        self._damage_s.append(self.end_s)

    def _promised_end_s(self) -> float | None:
        stream, container = self._stream, self._container
        tick_s = float(stream.time_base or 0)
        start_s = (stream.start_time or 0) * tick_s - self._clock.origin_s
        if container.format.name == "avi" and stream.frames:
            return stream.frames * tick_s  # its duration is scaled down to what the file holds
        if tagged := stream.metadata.get("DURATION"):  # Matroska's way
            try:
                hours, minutes, seconds = map(float, tagged.split(":"))
            except ValueError:
                return None
            return 3600 * hours + 60 * minutes + seconds - self._clock.origin_s
        if stream.duration:
            return start_s + stream.duration * tick_s
        return None

    def _luma(self, decoded: av.VideoFrame) -> tuple[Picture, int]:
        name = decoded.format.name
        if name not in LUMA_FIRST:
            decoded, name = self._reformatter.reformat(decoded, format="gray"), "gray"
        plane = decoded.planes[0]
        rows = np.frombuffer(plane, np.uint8).reshape(plane.height, -1)  # type: ignore[call-overload]
        luma = (rows[::-1] if plane.line_size < 0 else rows)[:, : plane.width]
        return luma, 255 if name == "gray" or decoded.color_range == ColorRange.JPEG else 219


def _moving_picture(container: InputContainer, path: Path) -> av.VideoStream:
    name = container.format.name
    if name.startswith("image2") or name.endswith("_pipe"):
        raise MediaError(f"{path} is a still picture, not a video")
    streams = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
    if not streams and container.streams.audio:
        raise MediaError(f"{path} holds only sound, no video")
    if not streams or name in ("tty", "bin", "xbin", "adf", "idf"):  # FFmpeg would draw these as text
        raise MediaError(f"{path} is not a video")
    stream = streams[0]
    if stream.codec_context is None:
        raise MediaError(f"{path} uses a video codec that FFmpeg cannot decode")
    if stream.width * stream.height > LARGEST_FRAME_PX:
        raise MediaError(f"{path} is {stream.width}×{stream.height} pixels; the limit is 8192×4320")
    return stream
