"""Streams the sound of a video as one channel."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from gazeling.arrays import Floats
from gazeling.errors import MediaError
from gazeling.media.container import Clock, decode, open_container

BLOCK_S = 1.0
# Containers round their timestamps and browsers' recordings jitter, so a small slip between the
# samples and the timestamps is a gap in the sound only if it lasts.
SLIP_TOLERATED_S = 0.015
LARGEST_JITTER_S = 0.1
LONGEST_JITTER_S = 0.5


@dataclass(frozen=True)
class Block:
    start_s: float
    rate_hz: int
    samples: Floats  # full scale is 1
    continues: bool  # follows the last block with no gap

    @property
    def end_s(self) -> float:
        return self.start_s + len(self.samples) / self.rate_hz


def read_sound(path: Path, channel: int | None = None) -> Iterator[Block]:
    """The first sound track, one channel (from 1) or else their mean. Nothing where there is none."""
    with open_container(path) as container:
        stream = next((s for s in container.streams.audio if s.codec_context is not None), None)
        if stream is None:
            return
        if channel and channel > (count := stream.codec_context.layout.nb_channels):
            raise MediaError(f"{path} has {count} sound channel{'s' * (count > 1)}, so no channel {channel}")
        clock = Clock(container, stream)
        queue, kind = av.AudioFifo(), None
        start_s = end_s = in_step_s = 0.0
        continues = False
        for frame in decode(container, stream, lambda: None):
            time_s = clock.seconds(frame.pts, end_s)
            frame_kind = frame.sample_rate, frame.format.name, frame.layout.name
            if (slip_s := abs(time_s - end_s)) <= SLIP_TOLERATED_S:
                in_step_s = end_s
            if frame_kind != kind or slip_s > LARGEST_JITTER_S or end_s - in_step_s > LONGEST_JITTER_S:
                if rest := queue.read():
                    yield _block(rest, start_s, continues, channel)
                queue, kind, continues = av.AudioFifo(), frame_kind, False
                start_s = end_s = in_step_s = time_s
            end_s += frame.samples / frame.sample_rate
            frame.pts = None  # or the queue would refuse the slips tolerated here
            queue.write(frame)
            if end_s - start_s >= BLOCK_S and (whole := queue.read()):
                yield _block(whole, start_s, continues, channel)
                start_s, continues = end_s, True
        if rest := queue.read():
            yield _block(rest, start_s, continues, channel)


def _block(frame: av.AudioFrame, start_s: float, continues: bool, channel: int | None) -> Block:
    if frame.format.name != "fltp":
        # Interleaved, because PyAV mishandles frames of eight planes or more.
        frame = av.AudioResampler("flt").resample(frame)[0]
    values = frame.to_ndarray()
    channels = values if frame.format.is_planar else values.reshape(frame.samples, -1).T
    samples = channels[min(channel, len(channels)) - 1].copy() if channel else channels.mean(axis=0)
    samples[~np.isfinite(samples)] = 0
    return Block(start_s, frame.sample_rate, samples, continues)
