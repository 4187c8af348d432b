"""Picks, once the whole video has been seen, the tracks that show the main speaker."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gazeling.arrays import Flags, Floats, Integers
from gazeling.faces.geometry import SPAN, X, distance
from gazeling.faces.landmarks import HEAD_DEG, POSE, PRESENT

SAME_SEAT = 1.0  # eye spans
# Two faces are two people if they are in view together this long, or for this share of the lesser
# one's time. For less, they may be the speaker twice, in a dissolve or a slide.
TOGETHER_S = 1.5
TOGETHER_SHARE = 0.3
# Within a shot that shows the speaker, a face much smaller than theirs is someone else.
SMALLEST_SIZE_RATIO = 0.6
# A living head turns by at least this (standard deviation); a poster counts for a tenth.
LIVELY_DEG = 1.5
POSTER_WEIGHT = 0.1
# Log odds. The landmark network is surer than this of most real faces, and of few look-alikes.
PLAIN_FACE = 6.0


@dataclass(frozen=True)
class Track:
    frames: Integers
    fits: Floats


@dataclass
class _Seat:
    """Tracks in about the same place, one after another: probably one person."""

    pose: Floats
    seen: Flags
    tracks: list[int] = field(default_factory=list)
    weight: float = 0


def main_speaker(tracks: Sequence[Track], shots: Integers, durations_s: Floats, width_px: int) -> list[int]:
    """The speaker's tracks, most certain first. `shots` numbers the shot of each frame.

    The speaker is whoever is large, central, moving and longest in view. Anyone seen beside them is
    not, even while they are away. A face never seen beside them is taken for them after a cut or a move.
    """
    weights = [_weight(track, width_px) for track in tracks]
    seats: list[_Seat] = []
    for number in sorted(range(len(tracks)), key=lambda number: -weights[number]):
        track = tracks[number]
        if np.percentile(track.fits[:, PRESENT], 90) < PLAIN_FACE:
            continue  # never plainly a face: a clock, or a pattern of lamps
        pose = np.median(track.fits[:, POSE], axis=0)
        free = (s for s in seats if distance(s.pose, pose) < SAME_SEAT and not s.seen[track.frames].any())
        if (seat := next(free, None)) is None:
            seats.append(seat := _Seat(pose, np.zeros(len(shots), bool)))
        seat.seen[track.frames] = True
        seat.tracks.append(number)
        seat.weight += weights[number]

    chosen: list[int] = []
    taken = np.zeros(len(shots), bool)
    span_by_shot_px = np.zeros(shots[-1] + 1)
    for seat in sorted(seats, key=lambda seat: -seat.weight):
        if durations_s[taken & seat.seen].sum() > min(
            TOGETHER_S, TOGETHER_SHARE * durations_s[seat.seen].sum()
        ):
            continue
        for number in seat.tracks:
            frames = tracks[number].frames
            if seat.pose[SPAN] >= SMALLEST_SIZE_RATIO * span_by_shot_px[shots[frames]].mean():
                chosen.append(number)
                taken[frames] = True
                np.maximum.at(span_by_shot_px, shots[frames], seat.pose[SPAN])
    return chosen


def _weight(track: Track, width_px: int) -> float:
    centrality = 1 - np.abs(track.fits[:, X] / width_px - 0.5)
    liveliness = np.clip(track.fits[:, HEAD_DEG].std(axis=0).max() / LIVELY_DEG, 0, 1) ** 2
    plainness = 1 / (1 + np.exp(PLAIN_FACE - track.fits[:, PRESENT]))
    return float((track.fits[:, SPAN] ** 2 * centrality * plainness).sum() * max(liveliness, POSTER_WEIGHT))
