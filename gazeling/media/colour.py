"""A decoded picture in colour, as a player shows it."""

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from gazeling.arrays import Picture
from gazeling.media.layout import orientation, to_stored


class Colouring:
    def __init__(self, first: av.VideoFrame, pixel_aspect: float, longest_px: int) -> None:
        self._upright, (width, height) = orientation(first, pixel_aspect)
        self.scale = min(1, longest_px / max(width, height))
        # Even, as video encoders need.
        self.size_px = 2 * max(round(width * self.scale / 2), 1), 2 * max(round(height * self.scale / 2), 1)
        sideways = abs(self._upright[0, 0]) < abs(self._upright[0, 1])
        self._stored_px = self.size_px[::-1] if sideways else self.size_px
        x, y = width / self.size_px[0], height / self.size_px[1]
        to_shown = np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])
        self._turn = to_stored(self._upright, *self._stored_px, False) @ to_shown
        self._reformatter = VideoReformatter()

    def __call__(self, decoded: av.VideoFrame) -> Picture:
        """Blue, green and red."""
        width, height = self._stored_px
        rows = decoded.height if decoded.interlaced_frame else height
        picture: Picture = self._reformatter.reformat(
            decoded, width, rows, "bgr24", interpolation="AREA", threads=1
        ).to_ndarray()
        if decoded.interlaced_frame:  # one field, since the two are different moments
            picture = cv2.resize(picture[::2], (width, height))
        if np.allclose(self._turn, np.eye(2, 3), atol=1e-3):
            return np.require(picture, requirements=["C", "W"])
        return cv2.warpAffine(
            picture, self._turn, self.size_px, flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        )
