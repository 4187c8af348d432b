"""Warps that turn, widen or shut the eyes in a picture, for looks and blinks that photographs lack.

They edit `maps`: for each pixel of the eye picture, the x and y at which it is to be sampled.
`eyes` has shape (2, 4, 2): each eye's two corners and the middles of its upper and lower lid.
"""

import numpy as np

from gazeling.arrays import Floats

# The iris lies about 11 mm from where the eye turns, and the eye span is about 90 mm.
IRIS_SPANS_PER_DEG = 11 / 90 * np.pi / 180


def turn_eyes(maps: Floats, eyes: Floats, span_px: float, turn_deg: Floats) -> None:
    """Move each iris and, as in life, the upper lid with it. The corners stay."""
    rows = np.arange(maps.shape[1], dtype=np.float32)
    shift_x, shift_y = (turn_deg * (1, -1) * IRIS_SPANS_PER_DEG * span_px).tolist()
    for first, second, upper, lower in eyes.tolist():
        above = np.maximum(upper[1] + shift_y - rows, 0) / (0.07 * span_px)
        below = np.maximum(rows - (upper[1] + lower[1]) / 2 - shift_y, 0) / (0.048 * span_px)
        weight = np.outer(np.exp(-(above**2) - below**2), _between(first[0], second[0], maps.shape[2]))
        maps[0] -= shift_x * weight
        maps[1] -= shift_y * weight


def widen_eyes(maps: Floats, eyes: Floats, span_px: float, lift_spans: float) -> None:
    """Lift each upper lid and leave the iris, as in surprise; a negative lift narrows the eye."""
    rows, lift = np.arange(maps.shape[1], dtype=np.float32), lift_spans * span_px
    for first, second, upper, lower in eyes.tolist():
        lid, pupil = upper[1] - lift, 0.55 * upper[1] + 0.45 * lower[1]
        weight = np.interp(rows, [lid - 0.2 * span_px, lid, max(pupil, lid + 1)], [0, 1, 0]).astype(
            np.float32
        )
        maps[1] += lift * np.outer(weight, _between(first[0], second[0], maps.shape[2]))


def _between(first_px: float, second_px: float, width_px: int) -> Floats:
    """For each column, a weight that is 1 in the middle of an eye and 0 at its corners."""
    half_px = 1.05 * max(abs(second_px - first_px) / 2, 3)
    weights: Floats = np.maximum(
        1 - np.abs((np.arange(width_px, dtype=np.float32) - (first_px + second_px) / 2) / half_px) ** 3, 0
    )
    return weights


def lower_lids(maps: Floats, eyes: Floats, span_px: float, share: float) -> None:
    """Stretch the skin above each eye down over that share of it."""
    columns, rows = maps[0, 0].copy(), maps[1, :, :1].copy()
    for first, second, upper, lower in eyes:
        middle, half = (first + second) / 2, (second - first) / 2
        along = (columns - middle[0]) / (1.1 * np.copysign(max(abs(half[0]), 3), half[0]))
        arch = np.maximum(1 - along**2, 0)
        chord = middle[1] + along * half[1]
        was = chord + arch * (upper[1] - middle[1])
        drop = arch * share * max(lower[1] - upper[1], 0)
        top, lashes = was - 0.06 * span_px, was - 0.012 * span_px
        # The lashes move down whole, the skin above them stretches, and what lies below is left.
        moved = np.clip((rows - top) / (lashes + drop - top), 0, 1) * drop
        maps[1] -= moved * np.clip(was + drop + 1 - rows, 0, 1)
