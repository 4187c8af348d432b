"""Scenes pasted together from the example's portrait. The speaker looks left; others look right."""

import os
from pathlib import Path

import cv2
import numpy as np
import platformdirs
import pytest
from make_example import picture
from videos import write_video

import gazeling
from gazeling.faces.detect import Detector
from gazeling.media.frame import Frame

PREDICTOR = Path(os.environ.get("DLIB_68_POINTS", "/usr/share/dlib/shape_predictor_68_face_landmarks.dat"))


def scene(*people):
    """Each person is (state, x of their middle, scale)."""
    canvas = np.full((360, 960, 3), 110, np.uint8)
    for state, x, scale in people:
        head = cv2.resize(
            picture(state)[20:380, 170:470], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
        )
        left = x - head.shape[1] // 2
        canvas[: len(head), left : left + head.shape[1]] = head
    return canvas


def annotate(tmp_path, *parts):
    pictures = [shown for shown, frames in parts for _ in range(frames)]
    return gazeling.annotate(write_video(tmp_path / "v.mp4", pictures))


def spelled(*parts):
    return [label for label, frames in parts for _ in range(frames)]


def test_jump_cut_loses_no_frame(tmp_path):
    frames = annotate(tmp_path, (scene(("left", 200, 1)), 21), (scene(("right", 750, 0.7)), 30)).frames
    assert list(frames["label"]) == spelled(("left", 21), ("right", 30))
    assert list(frames["shot"]) == spelled((1, 21), (2, 30))


def test_face_is_found_from_its_first_frame_after_nobody(tmp_path):
    parts = (scene(), 203), (scene(("left", 300, 1)), 30), (scene(), 37), (scene(("left", 700, 1)), 30)
    result = annotate(tmp_path, *parts)
    assert list(result.frames["label"]) == spelled(
        ("no-face", 203), ("left", 30), ("no-face", 37), ("left", 30)
    )
    assert "face is lost 80%" in result.warnings[0]


def test_small_face_is_found_at_once_after_a_long_title(tmp_path):
    frames = annotate(tmp_path, (scene() // 2, 411), (scene(("center", 300, 0.3)), 30)).frames
    assert list(frames["label"] != "no-face") == spelled((False, 411), (True, 30))


def test_recovers_from_a_hand_over_the_face(tmp_path):
    face = scene(("left", 480, 1))
    covered = cv2.ellipse(face.copy(), (480, 190), (115, 75), 10, 0, 360, (215, 170, 150), -1)
    frames = annotate(tmp_path, (face, 20), (covered, 13), (face, 20)).frames
    assert list(frames["label"]) == spelled(("left", 20), ("no-face", 13), ("left", 20))


@pytest.mark.parametrize("scale", [0.4, 0.8])
def test_bystander_never_stands_in_for_the_speaker(tmp_path, scale):
    other = ("right", 780, scale)
    alone, both = scene(other), scene(("left", 350, 1), other)
    frames = annotate(tmp_path, (alone, 30), (both, 100), (alone, 30), (both, 60)).frames
    assert list(frames["label"]) == spelled(("no-face", 30), ("left", 100), ("no-face", 30), ("left", 60))


def test_larger_passer_by_does_not_take_over(tmp_path):
    speaker = ("left", 300, 0.8)
    parts = (scene(speaker), 60), (scene(speaker, ("right", 700, 1)), 60), (scene(speaker), 60)
    result = annotate(tmp_path, *parts)
    assert set(result.frames["label"]) == {"left"}
    assert "other faces are in view in 33%" in result.warnings[0]


def test_small_face_is_found_and_warned_of(tmp_path):
    result = annotate(tmp_path, (scene(("center", 480, 0.2)), 20))
    assert result.face_coverage == 1
    assert "too small" in result.warnings[0]


def test_video_without_a_face(tmp_path):
    result = annotate(tmp_path, (picture("no-face"), 30))
    assert list(result.looks["label"]) == ["no-face"]
    assert result.frames[["gaze_x_deg", "face_x", "confidence", "eyes_closed"]].isna().all(axis=None)
    assert "no face was found" in result.warnings[0]


@pytest.mark.skipif(
    not PREDICTOR.exists(), reason="needs dlib's 68 points: libdlib-data, or set DLIB_68_POINTS"
)
def test_dlib_predictor_places_the_eyes(example, result):
    other = gazeling.annotate(example, landmarks=PREDICTOR)
    assert list(other.looks["label"]) == list(result.looks["label"])
    assert 0 < (other.frames["face_x"] - result.frames["face_x"]).abs().mean() < 8
    assert PREDICTOR.name in other.models["dlib_points"]


@pytest.mark.parametrize("kept_share", [0, 0.5, 1])
def test_damaged_copy_of_the_detector_is_made_again(tmp_path, monkeypatch, kept_share):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / name)
    frame = Frame.of_picture(picture("center")[..., 1].copy())
    fresh = Detector()(frame, 100_000)
    (kept,) = (tmp_path / "gazeling").iterdir()
    whole = kept.read_bytes()
    kept.write_bytes(whole[: int(kept_share * len(whole))])
    assert len(fresh) > 0
    assert np.array_equal(Detector()(frame, 100_000), fresh)
    assert kept.read_bytes() == whole
