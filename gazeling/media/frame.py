"""One decoded picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture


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

    @classmethod
    def of_picture(cls, picture: Picture) -> "Frame":
        return cls(0, 0.0, picture, 255, (picture.shape[1], picture.shape[0]), np.eye(2, 3))

    def cut(self, transform: Floats, size_px: tuple[int, int]) -> Picture:
        """The picture of `size_px` whose pixels the 3×3 `transform` takes to the shown frame's."""
        return cv2.warpAffine(
            self.luma,
            self.to_stored @ transform,
            size_px,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
