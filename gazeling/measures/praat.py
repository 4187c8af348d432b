"""F0 and intensity from Praat, a piece of the sound at a time. `prosody.py` runs this as a program."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import parselmouth

from gazeling.arrays import Floats, Integers
from gazeling.measures.contour import STEP_S, Contour, pack
from gazeling.media.sound import Block, read_sound
from gazeling.media.stretch import WHOLE, Stretch

PIECE_S = 12.0
MOST_SAMPLES_KEPT = 6_000_000  # 24 MB; about two minutes
# Pieces overlap by twice this, so that Praat's path through the candidates has settled at the join.
MARGIN_S = 0.25
SILENCE_THRESHOLD = 0.03  # Praat's default, as a share of the peak of the whole sound
INTENSITY_FLOOR_HZ = 100  # Praat's default
INTENSITY_WINDOW_S = 6.4 / INTENSITY_FLOOR_HZ
PERIODS_PER_WINDOW = 3
# Praat gives -300 dB for digital silence, which would swamp any mean.
QUIETEST_DB = -100


def measure(
    path: Path,
    f0_floor_hz: float,
    f0_ceiling_hz: float,
    stretch: Stretch = WHOLE,
    channel: int | None = None,
    sign_of_life: Callable[[], object] = lambda: None,
) -> tuple[Contour, Contour]:
    """F0 in Hz and intensity in dB."""

    def wanted(block: Block) -> bool:
        return block.end_s > stretch.start_s - 2 * MARGIN_S and block.start_s < stretch.end_s + 2 * MARGIN_S

    # Praat judges silence against the loudest moment of the whole sound, and centres its frames on
    # the whole, so both are found first. A short sound is kept; a long one is read again.
    peak, start_s, end_s, samples = 0.0, np.inf, 0.0, 0
    kept: list[Block] = []
    for block in read_sound(path, channel):
        peak, start_s, end_s = max(peak, _peak(block.samples)), min(start_s, block.start_s), block.end_s
        sign_of_life()
        if wanted(block):
            samples += len(block.samples)
            kept.append(block)
        if samples > MOST_SAMPLES_KEPT:
            kept.clear()

    f0: list[Floats] = []
    intensity: list[Floats] = []
    f0_window_s = PERIODS_PER_WINDOW / f0_floor_hz
    for piece, from_s, to_s in (
        _pieces(kept or filter(wanted, read_sound(path, channel))) if peak and samples else ()
    ):
        sign_of_life()
        too_short = piece.end_s - piece.start_s < max(f0_window_s, INTENSITY_WINDOW_S) + 3 * STEP_S
        if too_short or not (piece_peak := _peak(piece.samples)):
            continue
        pitch = _in_step(piece, start_s, end_s, f0_window_s).to_pitch_ac(
            time_step=STEP_S,
            pitch_floor=f0_floor_hz,
            pitch_ceiling=f0_ceiling_hz,
            silence_threshold=SILENCE_THRESHOLD * peak / piece_peak,
        )
        loudness = _in_step(piece, start_s, end_s, INTENSITY_WINDOW_S).to_intensity(
            INTENSITY_FLOOR_HZ, STEP_S
        )
        for parts, times_s, values, lowest in (
            (f0, pitch.xs(), pitch.selected_array["frequency"], 0),
            (intensity, loudness.xs(), loudness.values[0], QUIETEST_DB),
        ):
            rows = np.column_stack([times_s, np.where(values > lowest, values, np.nan)])
            parts.append(rows[(times_s >= from_s) & (times_s < to_s)])
    return _contour(f0), _contour(intensity)


def _in_step(piece: Block, whole_start_s: float, whole_end_s: float, window_s: float) -> parselmouth.Sound:
    """The piece, trimmed by under two steps so that Praat's frames fall where they would in the whole.

    Frames 3 ms off change whether one in thirty is voiced.
    """

    def first_frame_s(start_s: float, samples: Integers | int) -> Floats:
        length_s = samples * (1 / piece.rate_hz)  # as Praat computes it, so that it rounds alike
        steps = np.floor((length_s - window_s) / STEP_S)
        return np.asarray(start_s + (length_s - steps * STEP_S) / 2)

    wanted_s = first_frame_s(whole_start_s, round((whole_end_s - whole_start_s) * piece.rate_hz))
    trims = np.arange(round(STEP_S * piece.rate_hz))
    # Trimming the end moves the frames by up to half a step; the start supplies the other half.
    choices = []
    for head in (0, len(trims) // 2):
        got_s = first_frame_s(piece.start_s + head / piece.rate_hz, len(piece.samples) - head - trims)
        miss_s = np.abs((got_s - wanted_s + STEP_S / 2) % STEP_S - STEP_S / 2)
        choices.append((miss_s.min(), head, int(miss_s.argmin())))
    _, head, tail = min(choices)
    samples = piece.samples[head : len(piece.samples) - tail].astype(np.float64)
    return parselmouth.Sound(samples, piece.rate_hz, piece.start_s + head / piece.rate_hz)


def _peak(samples: Floats) -> float:
    mean = samples.mean()
    return float(max(samples.max() - mean, mean - samples.min()))


def _pieces(blocks: Iterable[Block]) -> Iterator[tuple[Block, float, float]]:
    """Unbroken stretches of about `PIECE_S`, each with the span of time that it answers for."""
    held: list[Block] = []
    from_s = -np.inf

    def joined() -> Block:
        return Block(held[0].start_s, held[0].rate_hz, np.concatenate([b.samples for b in held]), False)

    for block in blocks:
        if held and not block.continues:
            yield joined(), from_s, np.inf
            held, from_s = [], -np.inf
        held.append(block)
        if block.end_s - held[0].start_s >= PIECE_S:
            piece = joined()
            yield piece, from_s, piece.end_s - MARGIN_S
            tail = piece.samples[-round(2 * MARGIN_S * piece.rate_hz) :]
            held = [Block(piece.end_s - len(tail) / piece.rate_hz, piece.rate_hz, tail, False)]
            from_s = piece.end_s - MARGIN_S
    if held:
        yield joined(), from_s, np.inf


def _contour(parts: list[Floats]) -> Contour:
    rows = np.concatenate([np.empty((0, 2)), *parts])
    parts.clear()
    order = np.argsort(rows[:, 0], kind="stable")
    return Contour(rows[order, 0], rows[order, 1])


if __name__ == "__main__":
    floor_hz, ceiling_hz, from_s, to_s = map(float, sys.argv[2:])
    for contour in measure(Path(sys.argv[1]), floor_hz, ceiling_hz, Stretch(from_s, to_s)):
        pack(contour, sys.stdout.buffer)
    sys.stdout.buffer.flush()
    os._exit(0)  # taking Praat down in good order would only keep a core from the decoder
