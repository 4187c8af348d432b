"""Awkward files must give the times and the picture that a player shows."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from make_example import picture
from videos import grey, tone, write_video

import gazeling
from gazeling.media.video import Video

LOOK = [picture("left")] * 10


def times_s(path):
    with Video(path) as video:
        return [frame.time_s for frame in video.frames(threads=1)]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return gazeling.annotate(write_video(tmp_path_factory.mktemp("plain") / "v.mp4", LOOK)).frames


def assert_same_as(plain, path):
    frames = gazeling.annotate(path).frames
    assert list(frames["label"]) == ["left"] * 10
    for columns, tolerance in (
        (["face_x", "face_y", "face_w", "face_h"], 8),
        (["gaze_x_deg", "gaze_y_deg"], 4),
    ):
        assert frames[columns].mean().to_numpy() == pytest.approx(
            plain[columns].mean().to_numpy(), abs=tolerance
        )


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
@pytest.mark.parametrize("start_ms", [0, 582_000])
def test_uneven_times_are_kept_and_count_from_the_start(tmp_path, suffix, start_ms):
    uneven_ms = [0, 33, 67, 200, 217, 233, 900, 940, 980, 2500]
    path = write_video(tmp_path / f"v.{suffix}", grey(10), [start_ms + time for time in uneven_ms])
    assert times_s(path) == pytest.approx(np.array(uneven_ms) / 1000, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "codec"),
    [("v.avi", "libx264"), ("v.avi", "mpeg4"), ("v.h264", "libx264"), ("v.mpg", "mpeg2video")],
)
def test_files_with_few_timestamps_get_even_times(tmp_path, name, codec):
    path = write_video(tmp_path / name, grey(30), codec=codec, options={"bf": "2"})
    assert times_s(path) == pytest.approx(np.arange(30) / 25, abs=1e-4)


def test_joined_recordings_count_straight_on(tmp_path):
    part = write_video(tmp_path / "part.ts", grey(50)).read_bytes()
    (tmp_path / "joined.ts").write_bytes(part * 2)
    result = gazeling.annotate(tmp_path / "joined.ts")
    assert list(result.frames["time_s"]) == pytest.approx(np.arange(100) / 25)
    assert any("clock jumps back" in warning for warning in result.warnings)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_rotation(tmp_path, plain, quarters):
    stored = [np.rot90(shown, -quarters) for shown in LOOK]
    assert_same_as(
        plain,
        write_video(tmp_path / "v.mp4", stored, prepare=lambda s: s.set_display_rotation(90 * quarters)),
    )


def test_mirroring(tmp_path, plain):
    stored = [shown[:, ::-1] for shown in LOOK]
    assert_same_as(
        plain,
        write_video(tmp_path / "v.mp4", stored, prepare=lambda s: s.set_display_rotation(0, hflip=True)),
    )


def test_anamorphic_pixels(tmp_path, plain):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    stored = [cv2.resize(shown, None, fx=0.5, fy=1, interpolation=cv2.INTER_AREA) for shown in LOOK]
    assert_same_as(plain, write_video(tmp_path / "v.mp4", stored, prepare=widen))


def test_interlaced_frames_use_one_field(tmp_path, plain):
    combed = picture("left").copy()
    combed[1::2] = np.roll(picture("right"), 30, axis=1)[1::2]
    options = {"flags": "+ildct+ilme", "x264-params": "tff=1", "crf": "10"}
    assert_same_as(plain, write_video(tmp_path / "v.mts", [combed] * 10, options=options))


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt"),
    [
        ("v.mp4", "libx264", "yuv420p10le"),
        ("v.mov", "prores", "yuv422p10le"),
        ("v.mov", "qtrle", "rgb24"),
        ("v.avi", "rawvideo", "yuyv422"),
        ("v.avi", "mjpeg", "yuvj420p"),
    ],
)
def test_pixel_formats(tmp_path, plain, name, codec, pix_fmt):
    assert_same_as(plain, write_video(tmp_path / name, LOOK, codec=codec, pix_fmt=pix_fmt))


def test_size_that_changes_midway(tmp_path):
    small = [cv2.resize(shown, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for shown in LOOK]
    first = write_video(tmp_path / "a.ts", LOOK, list(range(1000, 1400, 40)))
    second = write_video(tmp_path / "b.ts", small, list(range(1400, 1800, 40)))
    (tmp_path / "v.ts").write_bytes(first.read_bytes() + second.read_bytes())
    frames = gazeling.annotate(tmp_path / "v.ts").frames
    assert list(frames["label"]) == ["left"] * 20
    assert np.ptp(frames["face_x"]) < 10


def test_tags_that_are_not_utf8(tmp_path):
    path = write_video(
        tmp_path / "v.avi", grey(5), codec="mpeg4", prepare=lambda s: s.metadata.update(title="cafe!")
    )
    path.write_bytes(path.read_bytes().replace(b"cafe!", b"caf\xe9!"))
    with pytest.raises(UnicodeDecodeError):
        av.open(path)
    assert len(times_s(path)) == 5


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_truncated_file_keeps_its_start_and_says_where_it_stopped(tmp_path, suffix):
    noise = list(np.random.default_rng(0).integers(0, 255, (100, 48, 64, 3), np.uint8))
    options = {"movflags": "faststart"} if suffix == "mp4" else None
    path = write_video(tmp_path / f"v.{suffix}", noise, container_options=options)
    assert not any("trunc" in warning for warning in gazeling.annotate(path).warnings)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    result = gazeling.annotate(path)
    assert 40 < len(result.frames) < 60
    assert f"stopped at {result.frames['end_s'].iloc[-1]:.2f} s of 4.0" in result.warnings[0]


def test_fragmented_recording_cut_off_in_its_sound(tmp_path):
    options = {"movflags": "frag_keyframe+empty_moov+skip_trailer"}
    path = write_video(
        tmp_path / "v.mp4", grey(50), sounds=[(0, tone(200, 2))], sound_codec="aac", container_options=options
    )
    assert "truncated" not in gazeling.annotate(path).warnings[0]
    path.write_bytes(path.read_bytes()[:-2000])
    assert "truncated" in gazeling.annotate(path).warnings[0]
