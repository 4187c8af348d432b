"""Warps that turn or shut the eyes in a picture, for looks and blinks that photographs lack.

Both edit `maps`: for each pixel of the eye picture, the x and y at which it is to be sampled.
`eyes` has shape (2, 4, 2): each eye's two corners and the middles of its upper and lower lid.
"""

import numpy as np

from gazeling.arrays import Floats

# The iris lies about 11 mm from where the eye turns, and the eye span is about 90 mm.
IRIS_SPANS_PER_DEG = 11 / 90 * np.pi / 180


def turn_eyes(maps: Floats, eyes: Floats, span_px: float, turn_deg: Floats) -> None:
    """Move each iris and, as in life, the upper lid with it. The corners stay."""
    columns, rows = np.arange(maps.shape[2], dtype=np.float32), np.arange(maps.shape[1], dtype=np.float32)
    shift_x, shift_y = (turn_deg * (1, -1) * IRIS_SPANS_PER_DEG * span_px).tolist()
    for first, second, upper, lower in eyes.tolist():
        half_width = max(abs(second[0] - first[0]) / 2, 3)
        across = np.maximum(1 - np.abs((columns - (first[0] + second[0]) / 2) / (1.05 * half_width)) ** 3, 0)
        above = np.maximum(upper[1] + shift_y - rows, 0) / (0.07 * span_px)
        below = np.maximum(rows - (upper[1] + lower[1]) / 2 - shift_y, 0) / (0.048 * span_px)
        weight = np.outer(np.exp(-(above**2) - below**2), across)
        maps[0] -= shift_x * weight
        maps[1] -= shift_y * weight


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
