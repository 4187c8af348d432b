"""The time of every frame, read from the file's packets without decoding them."""

import math
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from gazeling.arrays import Floats
from gazeling.media.container import packets
from gazeling.media.reader import Reader
from gazeling.media.stretch import ROUNDING_S
from gazeling.media.video import Video

CHECKED_FRAMES = 24
READ_AHEAD_S = 2  # packets come out of order by less than this


@dataclass(frozen=True)
class Index:
    times_s: Floats  # frame n starts at the nth
    keys_s: Floats  # of the frames from which decoding can start


def frame_index(path: Path, until_s: float = math.inf) -> Index | None:
    """None where packets and frames do not match one to one."""
    with Reader(path) as reader:
        if not (decoded_s := [time_s for time_s, _ in islice(reader.pictures(), CHECKED_FRAMES)]):
            return None
    times_s: list[float] = []
    keys_s: list[float] = []
    damage: list[bool] = []
    with Reader(path) as reader:
        latest_s = 0.0
        for packet in filter(None, packets(reader.container, reader.stream, lambda: damage.append(True))):
            if damage or packet.pts is None:
                return None
            if not packet.is_discard:
                times_s.append(reader.clock.seconds(packet.pts, latest_s))
                keys_s += times_s[-1:] * packet.is_keyframe
                if (latest_s := max(latest_s, times_s[-1])) > max(until_s, decoded_s[-1]) + READ_AHEAD_S:
                    break
    ordered_s = np.sort(times_s)
    ordered_s = ordered_s[ordered_s >= decoded_s[0]]  # a recording may start on frames that cannot be decoded
    matched = np.array_equal(ordered_s[: len(decoded_s)], decoded_s)
    return (
        Index(ordered_s, np.sort(keys_s))
        if matched and np.diff(ordered_s).all() and not reader.clock.joins
        else None
    )


def seek_start(video: Video) -> int | None:
    """Go to the start of the video's stretch and give that frame's number, if it can be known undecoded."""
    start_s = video.stretch.start_s - ROUNDING_S
    if start_s <= 0 or (index := frame_index(video.path, start_s)) is None:
        return None
    times_s = index.times_s
    number = int(np.searchsorted(times_s, start_s))
    video.seek_before(times_s[min(number, len(times_s) - 1)])
    return number
