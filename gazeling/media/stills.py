"""Single frames of a video, by their number, in colour."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.errors import MediaError
from gazeling.media.colour import Colouring
from gazeling.media.index import Index, frame_index
from gazeling.media.reader import Reader

LONGEST_SIDE_PX = 1920


def whole_index(path: Path, threads: int) -> Index:
    """From the packets where they tell, and otherwise by decoding all, which leaves nothing to seek by."""
    if index := frame_index(path):
        return index
    with Reader(path) as reader:
        reader.use_threads(threads)
        times_s = np.array([time_s for time_s, _ in reader.pictures()])
    if not len(times_s):
        raise MediaError(f"{path} holds no frame that can be decoded")
    return Index(times_s, np.empty(0))


def stills(path: Path, index: Index, numbers: Sequence[int]) -> Iterator[tuple[int, Picture, float]]:
    """In rising order, with each one's number and scale. One that turns out not to decode is passed over."""
    wanted_s: Floats = index.times_s[list(numbers)]
    with Reader(path) as reader:
        context, targets_s = reader.stream.codec_context, set(wanted_s.tolist())

        def prepare(packet: Any) -> None:
            # Nothing is predicted from most B-frames, so only a wanted one need be decoded.
            if context.name == "h264" and len(index.keys_s) and packet.pts is not None:
                context.skip_frame = (
                    "DEFAULT" if reader.clock.seconds(packet.pts, 0) in targets_s else "NONREF"
                )

        pictures, colouring = reader.pictures(prepare=prepare), None
        reached_s, decoded = -np.inf, None
        for number, time_s in zip(numbers, wanted_s.tolist(), strict=True):
            keys_between = np.diff(
                index.keys_s.searchsorted([max(reached_s, index.times_s[0]), time_s], "right")
            )
            if keys_between:
                reader.seek_before(time_s)
                context, pictures = reader.stream.codec_context, reader.pictures(prepare=prepare)
                reached_s = -np.inf
            while reached_s < time_s:
                reached_s, decoded = next(pictures, (np.inf, None))
            if decoded is not None and reached_s == time_s:
                colouring = colouring or Colouring(decoded, reader.pixel_aspect, LONGEST_SIDE_PX)
                yield number, colouring(decoded), colouring.scale
