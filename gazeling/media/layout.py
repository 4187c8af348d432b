"""From the picture that a player shows to the one that is stored: turned, mirrored or squeezed."""

import av
import numpy as np

from gazeling.arrays import Floats


def orientation(decoded: av.VideoFrame, pixel_aspect: float) -> tuple[Floats, tuple[int, int]]:
    """The matrix from shown pixels to fractions of the stored frame around its middle, and the shown size."""
    turn = np.eye(2)
    if (data := decoded.side_data.get("DISPLAYMATRIX")) is not None:
        matrix = np.frombuffer(data, np.int32).reshape(3, 3)[:2, :2].T
        if np.linalg.det(matrix):
            turn = matrix / np.linalg.norm(matrix, axis=0)
    square_px = np.array([decoded.width * pixel_aspect, decoded.height])
    width, height = (np.abs(turn) @ square_px).round().astype(int).tolist()
    upright = np.eye(3)
    upright[:2, :2] = np.linalg.inv(turn) / square_px[:, None]
    upright[:2, 2] = -upright[:2, :2] @ ((width - 1) / 2, (height - 1) / 2)
    return upright, (width, height)


def to_stored(upright: Floats, width: int, height: int, interlaced: bool) -> Floats:
    rows = 0.5 if interlaced else 1
    matrix: Floats = (
        np.array([[width, 0, (width - 1) / 2], [0, height * rows, (height - 1) / 2 * rows]]) @ upright
    )
    return matrix
