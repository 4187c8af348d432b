"""One decoded picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture

NO_COLOUR = np.full((1, 1), 128, np.uint8)


@dataclass(frozen=True, slots=True)
class Frame:
    """Brightness as the decoder stored it, which may be sideways, squeezed or a single field.

    Only small parts of a frame are ever looked at, so it is set upright while cutting those out.
    """

    index: int
    time_s: float
    luma: Picture
    white_range: int  # levels from black to white
    size_px: tuple[int, int]  # width and height as a player shows it
    to_stored: Floats  # 2×3, from shown pixels to those of `luma`
    chroma: Callable[[], Sequence[Picture]] = lambda: ()  # Cr and Cb, of any size; none for a grey video

    @classmethod
    def of_picture(cls, picture: Picture) -> "Frame":
        """From a grey picture, or one of Y, Cr and Cb."""
        luma, *chroma = cv2.split(picture) if picture.ndim == 3 else [picture]
        return cls(0, 0.0, luma, 255, (picture.shape[1], picture.shape[0]), np.eye(2, 3), lambda: chroma)

    def cut(self, transform: Floats, size_px: tuple[int, int]) -> Picture:
        """The picture of `size_px` whose pixels the 3×3 `transform` takes to the shown frame's."""
        return _warp(self.luma, self.to_stored @ transform, size_px)

    def cut_colour(self, transform: Floats, size_px: tuple[int, int]) -> Picture:
        """The same in Y, Cr and Cb."""
        matrix, chroma = self.to_stored @ transform, self.chroma() or (NO_COLOUR, NO_COLOUR)
        scales = np.divide(chroma[0].shape, self.luma.shape)[::-1]
        smaller = matrix * scales[:, None]
        smaller[:, 2] += (scales - 1) / 2
        return cv2.merge(
            [_warp(self.luma, matrix, size_px), *(_warp(plane, smaller, size_px) for plane in chroma)]
        )

    def cut_smooth(self, transform: Floats, size_px: tuple[int, int]) -> Picture:
        """In colour; cut larger and averaged where it shrinks much, since skipping pixels makes noise."""
        if transform[0, 0] < 2.5:
            return self.cut_colour(transform, size_px)
        doubled = transform @ [[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]]
        return cv2.resize(
            self.cut_colour(doubled, (2 * size_px[0], 2 * size_px[1])), size_px, interpolation=cv2.INTER_AREA
        )

    def shrunk(self, size_px: tuple[int, int]) -> Picture:
        """All of it, in colour."""
        x, y = np.divide(self.size_px, size_px)
        return self.cut_smooth(np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]]), size_px)


def _warp(plane: Picture, matrix: Floats, size_px: tuple[int, int]) -> Picture:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(plane, matrix, size_px, flags=flags, borderMode=cv2.BORDER_REPLICATE)
