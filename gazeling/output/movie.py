"""Writes pictures and sound as an MP4 file, each at its own time."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from typing import BinaryIO

import av
import cv2
import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.media.sound import Block

TICK_S = Fraction(1, 90_000)
SOUND_RATE_HZ = 32_000  # all of speech, and a third less to encode
SHORTEST_GAP_S = 0.005
BT601 = 6  # FFmpeg's number for the colours that OpenCV converts to


def write_movie(
    file: BinaryIO,
    pictures: Iterable[tuple[float, Picture]],
    rate_hz: float,
    sound: Iterator[Block],
    start_s: float,
) -> None:
    """The movie's clock starts at `start_s`. There is at least one picture."""
    with av.open(file, "w", "mp4") as movie:
        options = {"preset": "superfast", "crf": "25", "bf": "0"}
        video = movie.add_stream("libx264", Fraction(rate_hz).limit_denominator(1001), options)
        video.codec_context.time_base, video.codec_context.colorspace = TICK_S, BT601
        video.thread_type = "FRAME"
        first = next(sound, None)
        audio = (
            movie.add_stream("aac", SOUND_RATE_HZ, {"aac_coder": "fast"}, layout="mono") if first else None
        )
        pieces = _sound_pieces(chain([first], sound), start_s) if first else iter(())
        samples, last_tick = 0, -1
        for time_s, picture in pictures:
            if last_tick < 0:
                video.height, video.width = picture.shape[:2]
            planes: Picture = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
            frame = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
            last_tick = max(round((time_s - start_s) / TICK_S), last_tick + 1)
            frame.pts, frame.time_base = last_tick, TICK_S
            movie.mux(video.encode(frame))
            while (
                audio
                and samples < (time_s - start_s + 1 / rate_hz) * SOUND_RATE_HZ
                and (piece := next(pieces, None))
            ):
                piece.pts, piece.time_base = samples, Fraction(1, SOUND_RATE_HZ)
                samples += piece.samples
                movie.mux(audio.encode(piece))
        movie.mux(video.encode() + (audio.encode() if audio else []))


def _sound_pieces(blocks: Iterable[Block], start_s: float) -> Iterator[av.AudioFrame]:
    """Short pieces of unbroken sound from `start_s` on, with silence where the recording has gaps."""
    reached_s, rate_hz = start_s, 0
    for block in blocks:
        if block.end_s <= reached_s:
            continue
        if block.rate_hz != rate_hz:
            rate_hz, resampler = block.rate_hz, av.AudioResampler("fltp", "mono", SOUND_RATE_HZ, 1024)
        missing = round((block.start_s - reached_s) * rate_hz)
        missing *= abs(missing) > SHORTEST_GAP_S * rate_hz
        silence = (np.zeros(min(rate_hz, left), np.float32) for left in range(missing, 0, -rate_hz))
        parts: Iterable[Floats] = chain(silence, [block.samples[max(-missing, 0) :]])
        for samples in filter(len, parts):
            frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
            frame.sample_rate = rate_hz
            reached_s += len(samples) / rate_hz
            yield from resampler.resample(frame)
