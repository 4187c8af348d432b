"""Decodes the pictures of a video, each with its time, from the start or from a key frame."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import av
from av.container import InputContainer

from gazeling.errors import MediaError
from gazeling.media.container import Clock, decode, open_container, packets

LARGEST_FRAME_PX = 8192 * 4320
FALLBACK_RATE_HZ = 25
# Each decoding thread holds frames of its own; this many pixels among them bounds the memory.
DECODING_PIXELS = 6 * 1920 * 1080
DECODING_THREADS = 6
# A format without an index lands anywhere near the time asked for, so earlier ones are tried in turn.
STEPS_BACK_S = (0, 1, 3, 10, 30)


class Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._open()
        self.damage_s: list[float] = []
        self.end_s = 0.0  # of the last picture read
        self.stopped_early = False

    def _open(self) -> None:
        self.container = open_container(self.path)
        try:
            self.stream = _moving_picture(self.container, self.path)
        except MediaError:
            self.container.close()
            raise
        self.clock = Clock(self.container, self.stream)
        self._awaits_key = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.container.close()

    @property
    def pixel_aspect(self) -> float:
        return float(self.stream.sample_aspect_ratio or 1)

    @property
    def usual_step_s(self) -> float:
        return 1 / float(self.stream.guessed_rate or FALLBACK_RATE_HZ)

    def key_near_s(self, time_s: float, backward: bool) -> float | None:
        """The time of the key frame that seeking there leads to. Seek again before reading."""
        with suppress(av.FFmpegError, StopIteration):
            self.seek(time_s, backward)
            ahead = filter(None, packets(self.container, self.stream, lambda: None))
            if (timestamp := next(packet for packet in ahead if packet.is_keyframe).pts) is not None:
                return self.clock.seconds(timestamp, 0)
        return None

    def seek(self, time_s: float, backward: bool = True) -> None:
        self.container.seek(self.clock.timestamp(time_s), stream=self.stream, backward=backward)
        self.end_s, self._awaits_key = 0.0, True

    def seek_before(self, time_s: float) -> None:
        """Make the next picture one at that time or earlier."""
        for back_s in STEPS_BACK_S:
            key_s = self.key_near_s(time_s - back_s, True)
            if key_s is not None and key_s <= time_s:
                return self.seek(time_s - back_s)
        self.container.close()
        self._open()
        self.end_s = 0.0

    def use_threads(self, threads: int) -> None:
        """Before the first picture. Beyond one, spare threads let decoding run ahead of its user."""
        most = max(DECODING_PIXELS // max(self.stream.width * self.stream.height, 1), 2)
        self.stream.thread_type = "AUTO"
        self.stream.thread_count = min(DECODING_THREADS, most) if threads > 1 else 1

    def pictures(
        self, until_s: float = float("inf"), prepare: Callable[[Any], object] = lambda packet: None
    ) -> Iterator[tuple[float, av.VideoFrame]]:
        """`prepare` is shown each packet before it is decoded."""

        def admit(packet: Any) -> bool:
            self._awaits_key &= not packet.is_keyframe
            prepare(packet)
            return not self._awaits_key

        usual_s = self.usual_step_s
        tick_s = float(self.stream.time_base or usual_s)
        last_s = -float("inf")
        for decoded in decode(self.container, self.stream, self._note_damage, admit):
            time_s = self.clock.seconds(self._timestamp(decoded, round(usual_s / tick_s)), self.end_s)
            if time_s <= last_s:
                time_s = last_s + 0.001  # a repeated timestamp: keep the order, and stay close
            if time_s >= until_s:
                self.stopped_early = True
                return
            last_s, self.end_s = time_s, time_s + (decoded.duration * tick_s or usual_s)
            if decoded.is_corrupt:
                self._note_damage()
            yield time_s, decoded

    def _timestamp(self, decoded: av.VideoFrame, frame_ticks: int) -> int | None:
        if self.container.format.name != "avi":
            return decoded.pts
        # AVI only numbers its packets, and a decoder that reorders gives each frame some packets late.
        late_ticks = self.stream.codec_context.reorder_depth * frame_ticks
        return None if decoded.dts is None else decoded.dts - late_ticks

    def _note_damage(self) -> None:
        self.damage_s.append(self.end_s)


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
