"""Opens a media file, and puts its streams on the clock that a player shows."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from gazeling.errors import MediaError
from gazeling.media.file import check_file

# Sound encoders start a little before zero, to warm up; players still count from zero.
LONGEST_WARM_UP_S = 0.2
# A step back in time of more than this is a join between two recordings.
LONGEST_STEP_BACK_S = 1.0
MOST_READ_ERRORS_IN_A_ROW = 100


def open_container(path: Path) -> InputContainer:
    check_file(path)
    try:
        return av.open(
            # The prefix keeps a name such as `take:1.mp4` from being read as an address.
            f"file:{os.fspath(path.absolute())}",
            metadata_errors="replace",
            # A playlist could otherwise send the decoder to the network.
            container_options={"protocol_whitelist": "file"},
        )
    except (av.FFmpegError, OSError) as error:
        raise MediaError(f"{path} is not a video, or is cut off before its index") from error


def decode(
    container: InputContainer,
    stream: Any,
    on_damage: Callable[[], None],
    admit: Callable[[Any], bool] = lambda packet: True,
) -> Iterator[Any]:
    """The frames of the stream's admitted packets, carrying on past whatever cannot be read."""
    for packet in packets(container, stream, on_damage):
        if packet is not None and not admit(packet):
            continue
        try:
            frames = stream.codec_context.decode(packet)
        except av.FFmpegError:
            on_damage()
        else:
            yield from frames


def packets(container: InputContainer, stream: Any, on_damage: Callable[[], None]) -> Iterator[Any]:
    for other in container.streams:
        if other.index != stream.index:
            other.discard = av.stream.Discard.all
    errors = 0
    while errors < MOST_READ_ERRORS_IN_A_ROW:
        try:
            for packet in container.demux(stream):
                if packet.is_corrupt:
                    on_damage()
                if packet.size:  # an empty one would tell the decoder that the stream has ended
                    errors = 0
                    yield packet
            break
        except av.FFmpegError:
            on_damage()
            errors += 1
    yield None  # asks for the frames that the decoder still holds


class Clock:
    """Turns one stream's timestamps into seconds since the start of the file."""

    def __init__(self, container: InputContainer, stream: av.stream.Stream) -> None:
        start_s = (container.start_time or 0) / av.time_base
        self.origin_s = 0.0 if -LONGEST_WARM_UP_S < start_s < 0 else start_s
        self._tick_s = float(stream.time_base or 0)
        self.joins = 0

    def timestamp(self, time_s: float) -> int:
        return round((self.origin_s + time_s) / (self._tick_s or 1))

    def seconds(self, timestamp: int | None, expected_s: float) -> float:
        """`expected_s` is where the last frame ended, which stands in for a missing timestamp."""
        if timestamp is None:
            return expected_s
        time_s = timestamp * self._tick_s - self.origin_s
        if time_s < expected_s - LONGEST_STEP_BACK_S and expected_s > 0:
            self.origin_s -= expected_s - time_s
            self.joins += 1
            return expected_s
        return time_s
