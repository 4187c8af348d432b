"""Joins pieces of tracks into people, with the whole video known."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gazeling.arrays import Flags, Floats, Integers
from gazeling.faces.geometry import distance
from gazeling.people.appearance import SAME_LOOKS, unlikeness

# Who comes back to a seat is mostly who left it, so there less likeness will do.
SEAT_SPANS = 1.5
SEAT_ALLOWANCE = 0.4
OTHER_SEAT_PENALTY = 0.5
SAME_VIEW_ALLOWANCE = 0.2  # in another shot, which may be from the same camera
# Someone who is seen in this shot, but far from here just before or after, is probably someone else.
FASTEST_SPANS_PER_S = 12
MOST_FRAMES_TOGETHER = 3  # two tracks on one face, before one of them gave way
MOST_EXAMPLES = 24
RIVAL_SHARE, RIVAL_MARGIN = 0.2, 0.4 * SAME_LOOKS  # of a piece's frames; and how much likelier


@dataclass(frozen=True, eq=False)
class Piece:
    """Of one track, within one shot."""

    rows: Floats
    frames: Integers
    poses: Floats
    times_s: Floats
    shot: int
    looks: Floats


@dataclass(eq=False)
class Identity:
    seen: Flags
    pieces: list[Piece] = field(default_factory=list)  # longest first
    _in_order: list[Piece] = field(default_factory=list)

    def add(self, piece: Piece) -> None:
        self.seen[piece.frames] = True
        self.pieces.append(piece)
        bisect.insort(self._in_order, piece, key=lambda other: other.frames[0])

    def doubt(self, piece: Piece) -> float:
        """That the piece shows this person. Under `SAME_LOOKS`, it does."""
        if self.seen[piece.frames].sum() > min(MOST_FRAMES_TOGETHER, len(piece.frames) // 2):
            return np.inf
        doubt = float(unlikeness(piece.looks, np.array([p.looks for p in self.pieces[:MOST_EXAMPLES]])).min())
        after = bisect.bisect(self._in_order, piece.frames[0], key=lambda other: other.frames[0])
        neighbours = [(other, piece) for other in self._in_order[max(after - 1, 0) : after]]
        neighbours += [(piece, other) for other in self._in_order[after : after + 1]]
        return (
            doubt - max(map(_allowance, neighbours), default=0)
            if all(map(_reachable, neighbours))
            else np.inf
        )


def _gap(pieces: tuple[Piece, Piece]) -> tuple[float, float, bool]:
    """From the end of the first to the start of the second: spans, seconds, and whether it is one shot."""
    first, second = pieces
    return (
        distance(first.poses[-1], second.poses[0]),
        second.times_s[0] - first.times_s[-1],
        first.shot == second.shot,
    )


def _reachable(pieces: tuple[Piece, Piece]) -> bool:
    spans, seconds, same_shot = _gap(pieces)
    return not same_shot or spans < SEAT_SPANS + FASTEST_SPANS_PER_S * max(seconds, 0)


def _allowance(pieces: tuple[Piece, Piece]) -> float:
    spans, seconds, same_shot = _gap(pieces)
    if same_shot:
        return SEAT_ALLOWANCE if spans < SEAT_SPANS else -OTHER_SEAT_PENALTY
    # Across a cut, the same place at once is as often the next speaker's close-up.
    return SAME_VIEW_ALLOWANCE * (spans < SEAT_SPANS and seconds > 1)


def identities(pieces: Sequence[Piece], frames: int) -> list[Identity]:
    """The longest pieces found the people, since they show best what each looks like."""
    found: list[Identity] = []
    pieces = sorted(pieces, key=lambda piece: -len(piece.frames))
    firsts, lasts = np.reshape([piece.frames[[0, -1]] for piece in pieces], (-1, 2)).T
    for number, piece in enumerate(pieces):
        shared = np.minimum(lasts, lasts[number]) - np.maximum(firsts, firsts[number])
        beside = np.flatnonzero(shared > max(RIVAL_SHARE * len(piece.frames), MOST_FRAMES_TOGETHER))
        rivals = [pieces[other] for other in beside if other > number]
        # Of two who are seen together, only the likelier can be a known person, though it is seen less.
        free = [
            one
            for one in found
            if not any(one.doubt(rival) < one.doubt(piece) - RIVAL_MARGIN for rival in rivals)
        ]
        if not join(piece, free, SAME_LOOKS):
            found.append(Identity(np.zeros(frames, bool)))
            found[-1].add(piece)
    return found


def join(piece: Piece, people: Sequence[Identity], largest_doubt: float) -> Identity | None:
    doubts = [person.doubt(piece) for person in people]
    if min(doubts, default=np.inf) >= largest_doubt:
        return None
    person = people[int(np.argmin(doubts))]
    person.add(piece)
    return person
