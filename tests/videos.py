"""Writes small videos with chosen awkwardness."""

from fractions import Fraction

import av
import numpy as np

SOUND_RATE_HZ = 16_000


def tone(hz, seconds, level=0.3):
    phase = 2 * np.pi * hz * np.arange(round(seconds * SOUND_RATE_HZ)) / SOUND_RATE_HZ
    return (level * (np.sin(phase) + np.sin(2 * phase) / 2)).astype(np.float32)


def grey(frames, level=128):
    return [np.full((48, 64, 3), level, np.uint8)] * frames


def write_video(
    path,
    pictures,
    times_ms=None,
    sounds=(),
    codec="libx264",
    sound_codec="pcm_s16le",
    pix_fmt="yuv420p",
    options=None,
    container_options=None,
    prepare=lambda stream: None,
):
    """`sounds` holds (start in seconds, samples). `prepare` may change the stream before it is written."""
    tick = Fraction(1, 1000) if times_ms else Fraction(1, 25)
    with av.open(f"file:{path}", "w", container_options=container_options) as container:
        height, width = pictures[0].shape[:2]
        if options is None:
            options = {"preset": "veryfast", "crf": "16"} if codec == "libx264" else {}
        video = container.add_stream(codec, 25, options, width=width, height=height, pix_fmt=pix_fmt)
        video.codec_context.time_base = tick
        prepare(video)
        audio = container.add_stream(sound_codec, SOUND_RATE_HZ, layout="mono") if sounds else None
        packets = []
        for index, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            frame.pts, frame.time_base = times_ms[index] if times_ms else index, tick
            packets += video.encode(frame)
        packets += video.encode()
        for start_s, samples in sounds:
            for first in range(0, len(samples), 1024):
                frame = av.AudioFrame.from_ndarray(samples[None, first : first + 1024], "flt", "mono")
                frame.sample_rate, frame.time_base = SOUND_RATE_HZ, Fraction(1, SOUND_RATE_HZ)
                frame.pts = round(start_s * SOUND_RATE_HZ) + first
                packets += audio.encode(frame)
        packets += audio.encode() if audio else []
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path
