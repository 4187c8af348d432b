"""Turns a label per frame into looks, as a coder would."""

import heapq

import numpy as np

from gazeling.arrays import Flags, Floats, Integers
from gazeling.labels.runs import runs, true_runs
from gazeling.labels.scheme import CLOSED, NO_FACE


def bridge(labels: Integers, gaps: Flags, stretches: Integers) -> Integers:
    """For each frame, the frame whose label it takes.

    In a gap (a blink) the look before it lasts to the middle and the look after it starts there.
    """
    sources = np.arange(len(labels))
    for first, last in runs(stretches):
        for start, stop in true_runs(gaps[first:last]):
            start, stop = first + start, first + stop
            sides = [side for side in (start - 1, stop) if first <= side < last and labels[side] < CLOSED]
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
    labels = labels.copy()
    stop_of = dict(runs(labels))
    start_of = {stop: start for start, stop in stop_of.items()}

    def length_s(start: int) -> float:
        return round(float(edges_s[stop_of[start]] - edges_s[start]), 6)

    def appeal(start: int, stop: int, side: int) -> tuple[bool, bool, bool, float]:
        label, own = labels[side], start if side < start else stop - 1
        likeness = probabilities[start:stop, label].sum() if label < CLOSED else 0
        return label != NO_FACE, stretches[side] == stretches[own], label < CLOSED, float(likeness)

    waiting = sorted((length_s(start), start) for start in stop_of if labels[start] < CLOSED)
    while waiting and waiting[0][0] < shortest_s:
        queued_s, start = heapq.heappop(waiting)
        if start not in stop_of or length_s(start) != queued_s or labels[start] >= CLOSED:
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
