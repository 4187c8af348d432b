"""Turns a label per frame into looks, as a coder would."""

import heapq

import numpy as np

from gazeling.arrays import Flags, Floats, Integers
from gazeling.labels.blinks import Lids
from gazeling.labels.runs import runs, true_runs
from gazeling.labels.smooth import smooth


def settled(
    raw: Floats, face: Flags, lids: Lids, stretches: Integers, edges_s: Floats, shortest_s: float
) -> tuple[Integers, Floats]:
    """From each frame's probabilities of some classes to its label, and the smoothed probabilities.

    The two labels after the classes are shut eyes and no face.
    """
    clear, closed = face & ~lids.moving, raw.shape[1]
    smoothed = smooth(raw, clear, stretches)
    labels = np.select([~face, ~clear], [closed + 1, closed], smoothed.argmax(axis=1))
    sources = bridge(labels < closed, face & ~clear & ~lids.closed, stretches)
    labels, smoothed = labels[sources], smoothed[sources]
    return absorb_short_looks(labels, smoothed, edges_s, stretches, shortest_s), smoothed


def bridge(looking: Flags, gaps: Flags, stretches: Integers) -> Integers:
    """For each frame, the frame whose label it takes.

    In a gap (a blink) the look before it lasts to the middle and the look after it starts there.
    """
    sources = np.arange(len(looking))
    for first, last in runs(stretches):
        for start, stop in true_runs(gaps[first:last]):
            start, stop = first + start, first + stop
            sides = [side for side in (start - 1, stop) if first <= side < last and looking[side]]
            if sides:
                middle = (start + stop) // 2
                sources[start:middle], sources[middle:stop] = sides[0], sides[-1]
    return sources


def absorb_short_looks(
    labels: Integers, probabilities: Floats, edges_s: Floats, stretches: Integers, shortest_s: float
) -> Integers:
    """Give each look that is too short to a neighbour, shortest first.

    It goes to the neighbouring look in its own stretch that its frames resemble more. With none, it
    goes to whatever borders it: shut eyes, the next shot, or last of all `no-face`.
    """
    labels, closed = labels.copy(), probabilities.shape[1]
    stop_of = dict(runs(labels))
    start_of = {stop: start for start, stop in stop_of.items()}

    def length_s(start: int) -> float:
        return round(float(edges_s[stop_of[start]] - edges_s[start]), 6)

    def appeal(start: int, stop: int, side: int) -> tuple[bool, bool, bool, float]:
        label, own = labels[side], start if side < start else stop - 1
        likeness = probabilities[start:stop, label].sum() if label < closed else 0
        return label != closed + 1, stretches[side] == stretches[own], label < closed, float(likeness)

    waiting = sorted((length_s(start), start) for start in stop_of if labels[start] < closed)
    while waiting and waiting[0][0] < shortest_s:
        queued_s, start = heapq.heappop(waiting)
        if start not in stop_of or length_s(start) != queued_s or labels[start] >= closed:
            continue  # it has been merged since
        stop = stop_of[start]
        if not (sides := [side for side in (start - 1, stop) if 0 <= side < len(labels)]):
            break
        label = labels[start:stop] = labels[max(sides, key=lambda side: appeal(start, stop, side))]
        if start > 0 and labels[start - 1] == label:
            del stop_of[start]
            start = start_of.pop(start)
        if stop < len(labels) and labels[stop] == label:
            del start_of[stop]
            stop = stop_of.pop(stop)
        stop_of[start], start_of[stop] = stop, start
        heapq.heappush(waiting, (length_s(start), start))
    return labels
