import shutil
import sys

import numpy as np
import parselmouth
import pytest
from videos import SOUND_RATE_HZ, grey, tone, write_video

import gazeling
from gazeling.measures.movement import find_cuts


def test_long_sound_agrees_with_praat_on_the_whole(tmp_path):
    times_s = np.arange(45 * SOUND_RATE_HZ) / SOUND_RATE_HZ
    phase = 2 * np.pi * np.cumsum(170 + 50 * np.sin(times_s)) / SOUND_RATE_HZ
    # The first 22 s are so quiet beside the rest that Praat calls them silent.
    level = np.where(times_s < 22, 0.002, 0.3) * (1.2 + np.sin(3 * times_s))
    samples = (level * np.sin(phase)).astype(np.float32)
    path = write_video(tmp_path / "v.mkv", grey(45 * 25), sounds=[(0, samples)], sound_codec="pcm_f32le")
    frames = gazeling.annotate(path).frames[2:-2]
    sound = parselmouth.Sound(samples.astype(float), SOUND_RATE_HZ)
    pitch, intensity = sound.to_pitch(), sound.to_intensity()
    frames = frames[(frames["time_s"] - 22).abs() > 0.05]
    f0 = [pitch.get_value_at_time(time_s) for time_s in frames["time_s"]]
    assert 0.4 < np.isnan(f0).mean() < 0.6
    np.testing.assert_allclose(frames["f0_hz"], f0, atol=0.1)
    np.testing.assert_allclose(
        frames["intensity_db"], [intensity.get_value(t) for t in frames["time_s"]], atol=0.1
    )


@pytest.mark.parametrize(("suffix", "codec"), [("mkv", "pcm_s16le"), ("mp4", "aac"), ("ts", "mp2")])
@pytest.mark.parametrize(("picture_s", "sound_s"), [(0, 0), (0, 0.6), (0.6, 0), (100.6, 100)])
def test_flash_and_tone_coincide(tmp_path, suffix, codec, picture_s, sound_s):
    both_s = max(picture_s, sound_s) + 1
    times_ms = [round(1000 * picture_s) + 40 * index for index in range(75)]
    pictures = [grey(1, 250 if time_ms >= round(1000 * both_s) else 20)[0] for time_ms in times_ms]
    samples = np.concatenate([tone(200, both_s - sound_s, 0), tone(200, 1)])
    path = write_video(tmp_path / f"v.{suffix}", pictures, times_ms, [(sound_s, samples)], sound_codec=codec)
    frames = gazeling.annotate(path).frames
    flash_s = frames["time_s"][frames["shot"] == 2].iloc[0]
    assert frames["time_s"][frames["f0_hz"].notna()].iloc[0] == pytest.approx(flash_s, abs=0.041)
    assert flash_s == pytest.approx(both_s - min(picture_s, sound_s), abs=0.07)
    assert frames["f0_hz"].median() == pytest.approx(200, abs=1)


def test_gap_in_the_sound_stays_a_gap(tmp_path):
    path = write_video(tmp_path / "v.mkv", grey(100), sounds=[(0, tone(120, 1.024)), (2.5, tone(240, 1))])
    frames = gazeling.annotate(path).frames.set_index("time_s")
    assert list(frames["f0_hz"][[0.4, 3.0]]) == pytest.approx([120, 240], abs=1)
    assert frames.loc[1.1:2.45, ["f0_hz", "intensity_db"]].isna().all(axis=None)


@pytest.mark.parametrize("sounds", [(), [(0, tone(100, 1, level=0))], [(0, tone(100, 0.01))]])
def test_silent_video_leaves_the_sound_columns_empty(tmp_path, sounds):
    result = gazeling.annotate(write_video(tmp_path / "v.mkv", grey(25), sounds=sounds))
    for table in (result.frames, result.looks):
        assert table[["f0_hz", "intensity_db"]].isna().all(axis=None)


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv420p10le", "yuvj420p"])
def test_movement_is_percent_of_black_to_white(tmp_path, pix_fmt):
    pictures = [grey(1, level)[0] for level in (0, 51, 102, 153, 204, 204)]
    movement = gazeling.annotate(write_video(tmp_path / "v.mkv", pictures, pix_fmt=pix_fmt)).frames[
        "movement"
    ]
    assert list(movement) == pytest.approx([np.nan, 20, 20, 20, 20, 0], abs=0.7, nan_ok=True)


def test_a_cut_is_a_lone_jump_not_fast_or_repeated_frames():
    movement = np.array([np.nan, *[0.5] * 9, 6, *[0.5] * 9, *[7] * 10, *[0, 0, 6] * 10])
    assert list(np.flatnonzero(find_cuts(movement, np.arange(60) / 30))) == [10]


def test_sound_process_that_dies_is_an_error_not_silence(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    with pytest.raises(gazeling.GazelingError, match="cannot measure the sound"):
        gazeling.annotate(write_video(tmp_path / "v.mkv", grey(5)), cores=2)


def test_jittery_timestamps_leave_no_holes(tmp_path):
    samples, jitter_s = tone(200, 3.2), np.resize([0, 0.025, 0, -0.025], 50)
    sounds = [(n * 0.064 + jitter_s[n], part) for n, part in enumerate(np.split(samples, 50))]
    frames = gazeling.annotate(write_video(tmp_path / "v.mkv", grey(75), sounds=sounds)).frames
    assert list(frames["f0_hz"][1:]) == pytest.approx([200] * 74, abs=1)
