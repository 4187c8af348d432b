"""Links two tiers' annotations one to one, as ELAN and EasyDIAg do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gazeling.agreement.frames import label_codes
from gazeling.arrays import Floats, Integers
from gazeling.inputs.coding import Coding, interval_at

LEAST_OVERLAP = 0.6  # of the longer annotation
# A short gap in a tier is part of the coding, such as a blink. A longer one is time that was not coded.
LONGEST_GAP_S = 5


@dataclass(frozen=True)
class Events:
    """A linked pair, or an annotation of either side that has no link."""

    start_s: Floats
    codes: Integers  # shape (2, events); -1 for the side that has none
    onset_errors_s: Floats  # second less first, over linked pairs with one label
    offset_errors_s: Floats
    left_out: int  # annotations in time that the other side did not code


def linked_events(first: Coding, second: Coding, labels: Sequence[str]) -> Events:
    spans_s = _both_coded_s(first, second)
    ones, others = _within(first, spans_s), _within(second, spans_s)
    # A partner covers more than half of an annotation, and so its middle.
    partners = others.index_at((ones.start_s + ones.end_s) / 2)
    here = np.flatnonzero(partners >= 0)
    there = partners[here]
    starts_s = np.array([ones.start_s[here], others.start_s[there]])
    ends_s = np.array([ones.end_s[here], others.end_s[there]])
    linked = (
        ends_s.min(axis=0) - starts_s.max(axis=0) >= LEAST_OVERLAP * (ends_s - starts_s).max(axis=0) - 1e-9
    )
    here, there, starts_s, ends_s = here[linked], there[linked], starts_s[:, linked], ends_s[:, linked]

    own, theirs = label_codes(ones, labels), label_codes(others, labels)
    beside = np.full(len(own), -1)
    beside[here] = theirs[there]
    alone = np.delete(np.arange(len(theirs)), there)
    codes = np.hstack([[own, beside], [np.full(len(alone), -1), theirs[alone]]])

    def errors_s(edges_s: Floats) -> Floats:
        """Where coding starts or stops, both sides were cut alike, which shows no skill."""
        return np.diff(edges_s, axis=0)[0][
            (own[here] == theirs[there]) & ~np.isin(edges_s, spans_s).any(axis=0)
        ]

    left_out = len(first.labels) + len(second.labels) - len(own) - len(theirs)
    return Events(
        np.append(ones.start_s, others.start_s[alone]),
        codes,
        errors_s(starts_s),
        errors_s(ends_s),
        max(left_out, 0),
    )


def joined(coding: Coding) -> Coding:
    """Neighbours that have come to share a label are one event."""
    differs = (coding.labels[1:] != coding.labels[:-1]) | (coding.start_s[1:] > coding.end_s[:-1])
    firsts, lasts = np.append(True, differs), np.append(differs, True)
    if not len(coding.labels):
        return coding
    return replace(
        coding, start_s=coding.start_s[firsts], end_s=coding.end_s[lasts], labels=coding.labels[firsts]
    )


def _both_coded_s(first: Coding, second: Coding) -> Floats:
    """Shape (2, spans)."""
    edges_s = np.unique(np.concatenate([first.start_s, first.end_s, second.start_s, second.end_s]))
    middles_s = (edges_s[:-1] + edges_s[1:]) / 2
    both = np.ones(len(middles_s), bool)
    for coding in (first, second):
        apart = coding.start_s[1:] - coding.end_s[:-1] > LONGEST_GAP_S
        spans_s = coding.start_s[np.append(True, apart)], coding.end_s[np.append(apart, True)]
        both &= interval_at(*spans_s, middles_s) >= 0
    return edges_s[np.flatnonzero(np.diff(both, prepend=False, append=False))].reshape(-1, 2).T


def _within(coding: Coding, spans_s: Floats) -> Coding:
    """Cut to the spans; an annotation that reaches into two becomes two."""
    firsts, stops = (
        np.searchsorted(coding.end_s, spans_s[0], "right"),
        np.searchsorted(coding.start_s, spans_s[1]),
    )
    rows = np.concatenate([np.empty(0, int), *map(np.arange, firsts, stops)])
    from_s, to_s = np.repeat(spans_s, np.maximum(stops - firsts, 0), axis=1)
    start_s, end_s = np.maximum(coding.start_s[rows], from_s), np.minimum(coding.end_s[rows], to_s)
    return replace(coding, start_s=start_s, end_s=end_s, labels=coding.labels[rows])
