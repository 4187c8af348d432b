import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeling.faces.geometry import poses_from, unroll
from gazeling.gaze.rectify import EYE_VIEW, rectify
from gazeling.media.frame import Frame


@given(st.floats(0, 2000), st.floats(0, 2000), st.floats(12, 900), st.floats(-1.2, 1.2))
def test_a_view_and_its_pose_are_inverse(x, y, span, roll):
    pose = np.array([x, y, span, roll])
    corners = [
        ((EYE_VIEW.width_px - 1) / 2 + share * EYE_VIEW.span_px, EYE_VIEW.eye_line_px - 0.5, 1)
        for share in (-0.5, -0.2, 0.2, 0.5)
    ]
    points = (corners @ EYE_VIEW.transforms(pose).T)[:, :2]
    assert poses_from(points, np.linalg.norm(points[0] - points[3])) == pytest.approx(pose, abs=1e-6)


def test_a_head_tilted_clockwise_that_looks_along_its_eye_line_looks_down():
    assert unroll(np.array([10.0, 0]), np.radians(30)) == pytest.approx([8.66, -5], abs=0.01)


def test_eye_picture_has_the_eyes_level():
    picture = np.zeros((300, 300), np.uint8)
    picture[108:113, 118:123] = picture[188:193, 178:183] = 255
    (eyes,) = rectify([Frame.of_picture(picture)], np.array([[150, 150, 100, np.arctan2(80, 60)]]))
    corners = np.rint((EYE_VIEW.width_px + np.array([-1, 1]) * EYE_VIEW.span_px) / 2).astype(int)
    assert list(eyes[round(EYE_VIEW.eye_line_px), corners]) == [255, 255]
