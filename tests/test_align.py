from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth
import pytest
from documents import refused, run, write_eaf, write_frames
from hypothesis import given
from hypothesis import strategies as st
from make_example import picture
from parselmouth.praat import call
from videos import SOUND_RATE_HZ, tone, write_video

import gazeling
from gazeling.inputs.coding import coding_of_frames
from gazeling.speech.contrasts import contrasts
from gazeling.speech.gaze import gaze_columns


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_row_worked_by_hand():
    labels = ["center"] * 4 + ["left"] * 2 + ["closed", "up", "no-face", "center", "center", "down"]
    f0_hz = [100, 100, 100, np.nan, 200, 400] + [np.nan] * 6
    write_frames("t.csv", labels, 0.5, f0_hz=f0_hz, intensity_db=[60, 60, 60, 70] * 3, shot=[1] * 11 + [2])
    write_eaf(
        "t.eaf",
        {"words": [(0, 1250, "=a"), (1250, 3000, 'b, "c"'), (3000, 6000, "-d"), (9000, 9500, "late")]},
    )
    assert "1 of 4 units lie outside" in run("align t.csv --transcript t.eaf --out u.csv")
    first, row, last, late = pd.read_csv("u.csv").to_dict("records")
    expected = {
        **{"main_label": "left", "label_at_start": "center", "label_at_end": "left", "coverage": 1},
        **{"share_center": 0.4286, "share_left": 0.5714, "share_up": 0, "share_away": 0.5714},
        **{"shifts": 1, "start_to_shift_s": 0.75, "end_to_shift_s": 0.5, "text": 'b, "c"'},
        **{"f0_samples": 2, "f0_hz": 300, "f0_sd_hz": 141.42, "f0_range_hz": 200, "f0_median_hz": 100},
        **{"f0_st": 18, "f0_sd_st": 8.49, "f0_range_st": 12, "intensity_db": 66.02, "movement": 1},
    }
    assert {name: row[name] for name in expected} == expected
    assert last["shifts"] == 1  # through shut eyes, but neither through a lost face nor across the cut
    assert (first["text"], last["text"]) == ("'=a", "'-d")
    assert late["coverage"] == 0
    assert pd.isna([late[name] for name in ("main_label", "share_center", "shifts", "f0_hz")]).all()


@given(
    st.lists(st.sampled_from(["center", "left", "no-face"]), min_size=1, max_size=30),
    st.lists(st.tuples(st.integers(0, 350), st.integers(1, 200)), min_size=1, max_size=8),
)
def test_shares_equal_a_count_of_small_steps(labels, units):
    frames = {"time_s": np.arange(len(labels)) / 10, "end_s": np.arange(1, len(labels) + 1) / 10}
    gaze = coding_of_frames(Path(), frames, np.array(labels, object))
    starts, lengths = np.array(units).T
    found = gaze_columns(
        gaze, ["center", "left", "no-face"], np.empty(0), starts / 100, (starts + lengths) / 100
    )
    for unit, (start, length) in enumerate(units):
        steps = np.repeat(labels, 10)[start : start + length]
        assert found["coverage"][unit] == pytest.approx(len(steps) / length, abs=1e-4)
        if len(steps):
            assert found["share_left"][unit] == pytest.approx(np.mean(steps == "left"), abs=1e-4)


def test_offsets_and_corrected_gaze():
    write_frames("t.csv", ["center"] * 50 + ["left"] * 50, video="v.mp4", settings="viewpoint=viewer")
    tiers = {"words": [(0, 1000, "a")], "my gaze": [(0, 250, "Up Left"), (250, 500, "centre")]}
    write_eaf("t.eaf", tiers, [("sound.wav", 0), ("v.mp4", 2000)])
    row = gazeling.align("t.csv", transcript="t.eaf", tier="words").units.iloc[0]
    assert (row["start_s"], row["video_start_s"], row["share_left"]) == (0, 2, 1)
    row = gazeling.align("t.csv", transcript="t.eaf", tier="words", gaze="t.eaf").units.iloc[0]
    assert (row["coverage"], row["share_up_left"], row["share_left"], row["shifts"]) == (0.5, 0.5, 0, 1)
    assert "choose from 'words', 'my gaze'" in refused("align t.csv --transcript t.eaf")


def test_points_take_the_values_at_their_time():
    write_frames("t.csv", ["center"] * 10 + ["up"] * 10, f0_hz=np.arange(100, 120))
    grid = call("Create TextGrid", 0, 1, "accents", "accents")
    call(grid, "Insert point", 1, 0.51, "H*")
    grid.save("t.TextGrid")
    row = gazeling.align("t.csv", transcript="t.TextGrid").units.iloc[0]
    assert (row["text"], row["main_label"], row["f0_hz"], row["start_to_shift_s"]) == ("H*", "up", 113, -0.11)


def test_look_and_tone_agree_within_a_frame_from_video_to_units():
    """With a variable frame rate, and sound that starts late."""
    times_ms = np.cumsum([0, *[20, 60, 40, 50] * 24]).tolist()
    pictures = [picture("left" if 2040 <= t < 3060 else "center") for t in times_ms]
    hiss = np.random.default_rng(0).normal(0, 1e-3, 3 * SOUND_RATE_HZ).astype(np.float32)
    first = round((2.04 - 0.7) * SOUND_RATE_HZ)
    hiss[first : first + round(1.02 * SOUND_RATE_HZ)] += tone(180, 1.02)
    write_video("v.mkv", pictures, times_ms, [(0.7, hiss)])
    run("annotate v.mkv --out t.eaf")
    (row,) = gazeling.align("t.csv").units.to_dict("records")
    assert (row["start_s"], row["end_s"]) == pytest.approx((2.04, 3.06), abs=0.06)
    assert (row["start_to_shift_s"], row["end_to_shift_s"]) == pytest.approx((0, 0), abs=0.06)
    assert (row["main_label"], row["f0_hz"]) == ("left", pytest.approx(180, abs=1))
    assert gazeling.align("t.csv", transcript="t.eaf", tier="gaze@P1").units["start_s"][1] == 2.04


def test_words_agree_with_praat(shared):
    sound = parselmouth.Sound(str(shared / "textgrid" / "mary.wav")).resample(SOUND_RATE_HZ)
    write_video(
        "v.mkv", [np.zeros((48, 64, 3), np.uint8)] * 46, sounds=[(0, sound.values[0].astype(np.float32))]
    )
    run("annotate v.mkv --out t.eaf")
    grid = shared / "textgrid" / "mary_short.TextGrid"
    # A word of 80 ms holds two frames, and eight of Praat's steps.
    for again, f0_share, intensity_db in ((None, 0.03, 2.1), ("v.mkv", 0.005, 0.4)):
        words = gazeling.align("t.csv", transcript=grid, tier="word", sound=again).units
        assert len(words) == 4
        for word in words.itertuples():
            f0_hz = call(sound.to_pitch(), "Get mean", word.start_s, word.end_s, "Hertz")
            level_db = call(sound.to_intensity(), "Get mean", word.start_s, word.end_s, "energy")
            assert word.f0_hz == pytest.approx(f0_hz, rel=f0_share)
            assert word.intensity_db == pytest.approx(level_db, abs=intensity_db)


def test_a_speakers_own_channel_with_its_offset():
    write_frames("t.csv", ["center"] * 50, video="v.mp4")
    voices = [np.concatenate([tone(hz, 1), tone(2 * hz, 1)]) for hz in (100, 140)]
    parselmouth.Sound(np.array(voices, float), SOUND_RATE_HZ).save("mics.wav", "WAV")
    write_eaf("t.eaf", {"words": [(200, 800, "a")]}, [("v.mp4", 0), ("mics.wav", 1000)])
    run("align t.csv --transcript t.eaf --sound mics.wav --channel 2")
    assert pd.read_csv("t.units.csv")["f0_hz"][0] == pytest.approx(280, abs=0.5)
    assert "no channel 3" in refused("align t.csv --sound mics.wav --channel 3")


@pytest.mark.parametrize("seconds", [40, 600])
def test_intervals_cover_the_truth_although_frames_are_dependent(seconds):
    rng, covered = np.random.default_rng(0), []
    times_s = np.arange(seconds * 10) / 10
    for _ in range(100):
        labels = np.repeat(rng.choice(["center", "left"], seconds), 10).astype(object)
        pitch = np.convolve(rng.normal(0, 1, len(times_s)), np.ones(15), "same") - 2 * (labels == "left")
        low, high = next(contrasts({"pitch": pitch}, labels, times_s, times_s >= 0)).interval
        covered.append(low < -2 < high)
    assert 0.89 <= np.mean(covered) < 1


def test_report_in_a_browser(tabs):
    labels = np.repeat(["center", "up", "center", "down"] * 30, 25)
    noise = np.random.default_rng(0).normal(0, 5, len(labels))
    write_frames("t.csv", labels, f0_hz=np.where(labels == "center", 200, 170) + noise, video="<b>v</b>.mp4")
    nasty = "</script><script>alert(1)</script>"
    write_eaf("t.eaf", {"<i>": [(1000 * n, 1000 * n + 900, nasty) for n in range(120)]})
    run("align t.csv --transcript t.eaf --report r.html")
    page = tabs("r.html")
    assert page.inner_text("h1").endswith("<b>v</b>.mp4")
    assert page.inner_text("table >> nth=0 >> tr >> nth=1").endswith("lower")
    assert page.inner_text("table >> nth=1 >> tr >> nth=1").endswith("not shown to differ")
    page.click("text=Later")
    page.hover("canvas.part", position={"x": 100, "y": 50})
    assert page.inner_text("output").startswith("0:16.")
    assert page.inner_text("output").endswith(f"center · {nasty}")


def test_refusals():
    write_frames("t.csv", ["center"] * 5, intensity_db=np.nan)
    assert "without sound" in refused("align t.csv")
    assert "does not exist" in refused("align t.csv --transcript gone.eaf")
    assert "give that too" in refused("align t.csv --tier words", 2)
    write_eaf("t.eaf", {"words": [(0, 100, "a")]})
    assert "one of the inputs" in refused("align t.csv --transcript t.eaf --out t.csv --force")
    assert "no person 'P2'" in refused("align t.csv --transcript t.eaf --person P2")
