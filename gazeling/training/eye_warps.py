"""Warps that turn, widen, narrow or shut the eyes in a picture, for looks and blinks that photographs lack.

They edit `maps`: for each pixel of the eye picture, the x and y at which it is to be sampled.
`eyes` has shape (2, 4, 2): each eye's two corners and the middles of its upper and lower lid.
"""

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture

# The iris lies about 11 mm from where the eye turns, and the eye span is about 90 mm.
IRIS_SPANS_PER_DEG = 11 / 90 * np.pi / 180
RESHAPING_SPANS = 0.005


def turn_eyes(maps: Floats, eyes: Floats, span_px: float, turn_deg: Floats) -> None:
    """Move each iris and, as in life, the upper lid with it. The corners stay."""
    columns, rows = maps[0, 0].copy(), maps[1, :, :1].copy()
    shift_x, shift_y = (turn_deg * (1, -1) * IRIS_SPANS_PER_DEG * span_px).tolist()
    for first, second, upper, lower in eyes.tolist():
        above = np.maximum(upper[1] + shift_y - rows, 0) / (0.07 * span_px)
        below = np.maximum(rows - (upper[1] + lower[1]) / 2 - shift_y, 0) / (0.048 * span_px)
        along = (columns - (first[0] + second[0]) / 2) / (1.05 * max(abs(second[0] - first[0]) / 2, 3))
        weight = np.exp(-(above**2) - below**2) * np.maximum(1 - np.abs(along) ** 3, 0)
        maps[0] -= shift_x * weight
        maps[1] -= shift_y * weight


def show_white(picture: Picture, eyes: Floats, span_px: float, upward_deg: float) -> Picture:
    """Paint the white that appears below a raised iris. Without it, a look up is only a stare."""
    columns, rows = np.arange(float(picture.shape[1])), np.arange(picture.shape[0])[:, None]
    rise = upward_deg * IRIS_SPANS_PER_DEG * span_px
    painted = picture.astype(np.float32)
    for eye in eyes:
        arch, upper, lower = _lids(eye, columns)
        if len(opening := picture[(rows > upper) & (rows < lower)]):
            lid = lower - 0.3 * rise * arch
            band = np.clip(
                np.minimum(rows + 0.5, lid) - np.maximum(rows - 0.5, lid - 0.6 * rise * arch), 0, 1
            )
            white = np.sort(opening)[len(opening) * 9 // 10]
            painted += 0.9 * band * np.maximum(white - painted, 0)
    return painted.astype(np.uint8)


def widen_eyes(maps: Floats, eyes: Floats, span_px: float, lift_spans: float) -> None:
    """Lift each upper lid and leave the iris, as in surprise."""
    columns, rows = maps[0, 0].copy(), maps[1, :, :1].copy()
    for eye in eyes:
        arch, upper, lower = _lids(eye, columns)
        lift, edge = arch * lift_spans * span_px, upper + 0.008 * span_px
        pupil = 0.58 * eye[2, 1] + 0.42 * eye[3, 1]
        # What the lid uncovers is taken from the lower half of the eye, mirrored in the pupil.
        mirrored = np.minimum(2 * pupil - rows, lower - 0.03 * span_px).clip(min=edge)
        skin = lift * np.clip(1 - (edge - lift - rows) / (0.25 * span_px), 0, 1)
        maps[1] += np.where(rows < edge - lift, skin, (rows < edge) * (mirrored - rows))


def lower_lids(maps: Floats, eyes: Floats, span_px: float, share: float) -> None:
    """Stretch the skin above each eye down over that share of it."""
    columns, rows = maps[0, 0].copy(), maps[1, :, :1].copy()
    for eye in eyes:
        _, upper, lower = _lids(eye, columns)
        drop = share * np.maximum(lower - upper, 0)
        top, lashes = upper - 0.06 * span_px, upper - 0.012 * span_px
        # The lashes move down whole, the skin above them stretches, and what lies below is left.
        moved = np.clip((rows - top) / (lashes + drop - top), 0, 1) * drop
        maps[1] -= moved * (rows < upper + drop + 0.5)


def raise_lower_lids(maps: Floats, eyes: Floats, span_px: float, share: float) -> None:
    """As in a smile or a frown, which narrow the eyes from below too. A look down does not."""
    columns, rows = maps[0, 0].copy(), maps[1, :, :1].copy()
    for eye in eyes:
        _, upper, lower = _lids(eye, columns)
        rise = share * np.maximum(lower - upper, 0)
        cheek = lower + 0.07 * span_px
        maps[1] += np.clip((cheek - rows) / (cheek - lower + rise), 0, 1) * rise * (rows > lower - rise - 0.5)


def reshape_face(maps: Floats, span_px: float, rng: np.random.Generator) -> None:
    """A smooth warp, too broad to move an iris within its eye: forty people become many."""
    shifts = rng.normal(0, RESHAPING_SPANS * span_px, (2, 4, 7)).astype(np.float32)
    shifts[1] = (shifts[1] + shifts[1, :, ::-1]) / np.sqrt(2)  # both eyes alike, up and down
    for axis, shift in enumerate(shifts):
        maps[axis] += cv2.resize(shift, maps.shape[:0:-1])


def _lids(eye: Floats, columns: Floats) -> tuple[Floats, Floats, Floats]:
    """For each column: a parabola from 0 at the corners to 1 between them, and the rows of both lids."""
    first, second, upper, lower = eye
    middle, half = (first + second) / 2, (second - first) / 2
    along = (columns - middle[0]) / (1.1 * np.copysign(max(abs(half[0]), 3), half[0]))
    arch, chord = np.maximum(1 - along**2, 0), middle[1] + along * half[1]
    return arch, chord + arch * (upper[1] - middle[1]), chord + arch * (lower[1] - middle[1])
