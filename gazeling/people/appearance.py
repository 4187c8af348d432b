"""What a person looks like: the colours of their clothes, hair and face.

That is enough to tell a few people apart from any side, and it cannot identify anyone elsewhere.
"""

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.faces.any_side import FRONTAL
from gazeling.faces.heads import BOX_PX
from gazeling.faces.landmarks import HEAD_DEG
from gazeling.media.frame import Frame

# Each part's middle below the face's, its width and its height, in heights of the face; and how far it lies
# behind the face, which moves it away from the side to which the head is turned.
CLOTHES, HAIR, FACE = (1.45, 1.5, 0.9, 0.45), (-0.55, 0.5, 0.18, 0.35), (0.05, 0.35, 0.45, 0)
PATCH_PX = 12
# A colour is the logarithm of brightness, and Cr and Cb over brightness, which shade changes little.
COLOUR_STEPS = np.array([0.4, 0.06, 0.06])
_HUES = 0.14 * np.array([(np.cos(angle), np.sin(angle)) for angle in np.radians(np.arange(-40, 320, 60))])
PALETTE = np.array(
    [(np.log(level), 0, 0) for level in (35, 70, 130, 220)]
    + [(np.log(level), *hue) for level in (65, 150) for hue in _HUES]
)
# Clothes have many colours, so they are a share for each of the palette's; hair and face have one each.
SHARES, HAIR_COLOUR, FACE_COLOUR = slice(0, len(PALETTE)), slice(-6, -3), slice(-3, None)
WIDTH = len(PALETTE) + 6
USUAL_SHARES_CHANGE = 0.4
SAME_LOOKS = 1.3  # unlikeness. A part that cannot be seen counts as just this, for and against nobody
PART_WEIGHTS = np.array([2.5, 1, 1])
LARGEST_CHANGE = 3  # of any one part: a hand or a caption may be in the way
PORTRAIT_PX, PORTRAIT_HEIGHTS = 112, 2.0


def appearance(frame: Frame, fit: Floats) -> Floats:
    """NaN for a part that is out of the picture."""
    found = np.full(WIDTH, np.nan)
    if len(colours := _colours(frame, fit, *CLOTHES)):
        nearness = np.exp(-(((colours[:, None] - PALETTE) / COLOUR_STEPS) ** 2).sum(axis=2) / 2) + 1e-30
        found[SHARES] = np.sqrt((nearness / nearness.sum(axis=1, keepdims=True)).mean(axis=0))
    # In profile, what lies in the middle of the face is as often hair or shadow.
    for place, part in ((HAIR_COLOUR, HAIR), (FACE_COLOUR, FACE))[: 1 + int(fit[FRONTAL])]:
        if len(colours := _colours(frame, fit, *part)):
            found[place] = np.sort(colours, axis=0)[len(colours) // 2] / COLOUR_STEPS
    return found


def unlikeness(looks: Floats, others: Floats) -> Floats:
    """Of one appearance and each of several. Up to about 1 for the same person from another side."""
    parts = ((SHARES, USUAL_SHARES_CHANGE), (HAIR_COLOUR, 1.2), (FACE_COLOUR, 1.2))
    changes = np.array(
        [np.linalg.norm((others - looks)[..., part], axis=-1) / usual for part, usual in parts]
    )
    return np.average(
        np.nan_to_num(changes.clip(max=LARGEST_CHANGE), nan=SAME_LOOKS), axis=0, weights=PART_WEIGHTS
    )


def portrait(frame: Frame, fit: Floats) -> bytes:
    """For the contact sheet, as a JPEG, since an hour has thousands."""
    corner, size = fit[BOX_PX].reshape(2, 2)
    side = PORTRAIT_HEIGHTS * size[1]
    first = corner + size / 2 + np.array([0, 0.15 * size[1]]) - side / 2
    picture = cv2.cvtColor(_cut(frame, first, first + side, PORTRAIT_PX), cv2.COLOR_YCrCb2BGR)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def _colours(frame: Frame, fit: Floats, below: float, width: float, height: float, behind: float) -> Floats:
    corner, size = fit[BOX_PX].reshape(2, 2)
    middle = (
        corner
        + size / 2
        + size[1] * np.array([-behind * np.sin(np.radians(np.nan_to_num(fit[HEAD_DEG][0]))), below])
    )
    half = size[1] * np.array([width, height]) / 2
    first, last = np.clip([middle - half, middle + half], 0, frame.size_px)
    if (last - first < half / 2).any():
        return np.empty((0, 3))
    pixels = _cut(frame, first, last, PATCH_PX).reshape(-1, 3).astype(float)
    return np.column_stack([np.log(pixels[:, 0] + 15), (pixels[:, 1:] - 128) / (pixels[:, :1] + 50)])


def _cut(frame: Frame, first_px: Floats, last_px: Floats, side_px: int) -> Picture:
    across, down = (last_px - first_px) / side_px
    return frame.cut_colour(
        np.array([[across, 0, first_px[0]], [0, down, first_px[1]], [0, 0, 1]]), (side_px,) * 2
    )
