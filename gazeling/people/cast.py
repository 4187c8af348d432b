"""Decides who takes part, and in what order they are numbered. Posters and passers-by do not."""

import warnings
from collections.abc import Iterator
from itertools import compress

import numpy as np

from gazeling.arrays import Floats, Integers
from gazeling.faces.any_side import FRONTAL
from gazeling.faces.geometry import SPAN, X, distance
from gazeling.faces.landmarks import HEAD_DEG, POSE, PRESENT
from gazeling.labels.runs import runs
from gazeling.people.appearance import SAME_LOOKS
from gazeling.people.identity import Identity, Piece, identities, join
from gazeling.settings import MOST_PEOPLE
from gazeling.source import FIT, FRAME, GAZE

PLAIN_FACE = 7.0  # log odds
PLAIN_SHARE, FRONTAL_FRAMES = 0.25, 5
PROFILE_SHARE = 0.1  # of frames in which both eyes show
DOUBTFUL_LOOKS = 0.6 * SAME_LOOKS
FEWEST_FRAMES = 3
# Seen for this long, or for this share of the time of whoever is seen most.
AMPLE_S, AMPLE_SHARE, LEAST_S = 30, 0.125, 0.5
SMALLEST_SIZE_RATIO = 0.4  # to the others in view; less is someone in the background
# Over stretches of this length a living head turns by at least this, and a picture of one does not.
STEADY_S, LIVELY_DEG = 0.4, 1.0
# Never stays for long, and crosses this many eye spans more than those who stay.
PASSING_S, PASSING_SPANS = 10, 6
AT_ONCE_S = 0.5  # people who appear within this are numbered from left to right
LEFT_OVER_LOOKS = 1.25 * SAME_LOOKS


def cast(
    tracks: list[Floats], looks: slice, shots: Integers, edges_s: Floats, count: int | None
) -> list[list[Floats]]:
    """Each person's pieces of tracks, most certain first. `looks` is where a row has the appearance."""
    pieces = list(_pieces(tracks, looks, shots, edges_s))
    plain = [np.percentile(piece.rows[:, FIT][:, PRESENT], 75) > PLAIN_FACE for piece in pieces]
    everyone = identities(list(compress(pieces, plain)), len(shots))
    # What is never plainly a face may be a hand. It can show someone who is known, but nobody new.
    for piece in compress(pieces, np.logical_not(plain)):
        join(piece, everyone, DOUBTFUL_LOOKS)
    everyone = [one for one in everyone if _is_a_face(one) and _is_lively(one)] or everyone
    seen_s = {one: np.diff(edges_s)[one.seen].sum() for one in everyone}
    least_s = np.clip(AMPLE_SHARE * max(seen_s.values(), default=0), LEAST_S, AMPLE_S)
    everyone.sort(key=lambda one: -seen_s[one] * _span_px(one))

    people: list[Identity] = []
    others: list[Identity] = []
    for one in everyone:
        if _joins_other_side(one, people):
            continue
        takes_part = seen_s[one] >= least_s and not _is_bystander(one, people)
        (people if takes_part and len(people) < (count or MOST_PEOPLE) else others).append(one)
    # Glimpses from an odd side or in odd light; and, if the number of people is given, more than glimpses.
    for one in others:
        if count or seen_s[one] < least_s:
            for piece in one.pieces:
                join(piece, people, LEFT_OVER_LOOKS)
    for one in others:  # asked for, they are taken even if seen little
        if count and len(people) < count and not any(set(one.pieces) & set(other.pieces) for other in people):
            people.append(one)
    return [[piece.rows for piece in one.pieces] for one in _in_order(people)]


def _pieces(tracks: list[Floats], looks: slice, shots: Integers, edges_s: Floats) -> Iterator[Piece]:
    """A track may have been followed across a cut, onto someone else."""
    for track in tracks:
        for start, stop in runs(shots[track[:, FRAME].astype(int)]):
            rows = track[start:stop]
            if len(frames := rows[:, FRAME].astype(int)) >= FEWEST_FRAMES:
                with warnings.catch_warnings(action="ignore"):  # of a part that is never in the picture
                    usual = np.nanmedian(rows[:, looks], axis=0)
                yield Piece(
                    rows, frames, rows[:, FIT][:, POSE], edges_s[frames], int(shots[frames[0]]), usual
                )


def _span_px(one: Identity) -> float:
    return float(np.median(one.pieces[0].poses[:, SPAN]))


def _fits(one: Identity) -> Floats:
    return np.concatenate([piece.rows[:, FIT] for piece in one.pieces])


def _is_a_face(one: Identity) -> bool:
    """Clasped hands can pass for a profile now and then, but not often, and never from the front."""
    fits = _fits(one)
    plain = fits[:, PRESENT] > PLAIN_FACE
    return bool(plain.mean() > PLAIN_SHARE or (plain * fits[:, FRONTAL]).sum() >= FRONTAL_FRAMES)


def _joins_other_side(one: Identity, people: list[Identity]) -> bool:
    """A profile in one camera's shots and a face in another's look less alike than two views mostly do."""
    shots = {piece.shot for piece in one.pieces}
    possible = [
        other
        for other in people
        if shots.isdisjoint(piece.shot for piece in other.pieces)
        and min(_fits(either)[:, FRONTAL].mean() for either in (one, other)) < PROFILE_SHARE
    ]
    if not (other := join(one.pieces[0], possible, LEFT_OVER_LOOKS)):
        return False
    for piece in one.pieces[1:]:
        other.add(piece)
    return True


def _is_lively(one: Identity) -> bool:
    """By medians, since the networks' own noise differs from frame to frame. Eyes that move count too."""
    if np.ptp(one.pieces[0].times_s) < 4 * STEADY_S:
        return True  # too short to tell
    for piece in one.pieces:
        angles_deg = np.hstack([piece.rows[:, FIT][:, HEAD_DEG], piece.rows[:, GAZE][:, :2] / 2])
        parts = runs(((piece.times_s - piece.times_s[0]) / STEADY_S).astype(int))
        steady_deg = np.array([np.median(angles_deg[start:stop], axis=0) for start, stop in parts])
        # A head without angles has turned away, which no poster does.
        if (steady_deg.std(axis=0) > LIVELY_DEG).any() or np.isnan(steady_deg[:, 0]).any():
            return True
    return False


def _is_bystander(one: Identity, people: list[Identity]) -> bool:
    longest = one.pieces[0]
    beside = [
        p
        for other in people
        for p in other.pieces
        if min(p.frames[-1], longest.frames[-1]) > max(p.frames[0], longest.frames[0])
    ]
    if not beside:
        return False
    if _span_px(one) < SMALLEST_SIZE_RATIO * min(np.median(piece.poses[:, SPAN]) for piece in beside):
        return True
    stays = max(beside, key=lambda piece: len(piece.frames))
    ends = stays.frames.searchsorted(longest.frames[[0, -1]]).clip(max=len(stays.frames) - 1)
    crossed = distance(longest.poses[0], longest.poses[-1]) - distance(*stays.poses[ends])
    return bool(np.ptp(longest.times_s) < PASSING_S and crossed > PASSING_SPANS)


def _in_order(people: list[Identity]) -> list[Identity]:
    firsts = sorted(
        ((min(one.pieces, key=lambda p: p.frames[0]), one) for one in people), key=lambda f: f[0].frames[0]
    )
    keys, since_s = {}, -np.inf
    for piece, one in firsts:
        since_s = since_s if piece.times_s[0] - since_s <= AT_ONCE_S else piece.times_s[0]
        keys[one] = since_s, piece.poses[0, X]
    return sorted(people, key=lambda one: keys[one])
