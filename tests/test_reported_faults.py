"""Faults that users of similar tools have reported, each rebuilt small and run from end to end.

Rotation, wide pixels, media offsets, vocabularies and names across cuts are in the tests of their own steps.
"""

import os
import re
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from make_example import picture
from videos import tone, write_video

import gazeling
from gazeling.media.video import Video

SCRIPT = ["center"] * 15 + ["left"] * 15 + ["no-face"] * 10 + ["right"] * 10
EVEN_MS = list(range(0, 2000, 40))
UNEVEN_MS = np.cumsum([0, *np.resize([17, 33, 100, 40, 21], 49)]).tolist()
INTERLACED = {"flags": "+ildct+ilme", "x264-params": "tff=1", "crf": "16"}


def shown_s(path):
    with Video(path) as video:
        return [frame.time_s for frame in video.frames(threads=1)]


@pytest.mark.parametrize(
    ("name", "times_ms", "start_ms", "sound_lead_ms", "options"),
    [
        ("variable-rate.mp4", UNEVEN_MS, 0, 0, None),
        ("late-clock.ts", EVEN_MS, 582_000, 0, None),
        ("interlaced.mts", None, 0, 0, INTERLACED),
        ("sound-first.mkv", EVEN_MS, 700, 700, None),
    ],
)
def test_every_output_keeps_every_frame_and_its_time(
    tmp_path, name, times_ms, start_ms, sound_lead_ms, options
):
    times_s = (np.array(times_ms or EVEN_MS) + sound_lead_ms) / 1000
    # The voice sounds only while the look is to the left.
    samples = np.concatenate(
        [0 * tone(1, times_s[15]), tone(200, times_s[30] - times_s[15]), 0 * tone(1, 0.7)]
    )
    video = write_video(
        tmp_path / name,
        list(map(picture, SCRIPT)),
        times_ms and [start_ms + time for time in times_ms],
        [((start_ms - sound_lead_ms) / 1000, samples)],
        sound_codec="pcm_s16le" if name.endswith("mkv") else "aac",
        options=options,
    )
    result = gazeling.annotate(video)
    times_s += result.frames["time_s"][0] - times_s[0]  # AAC in a transport stream starts a little early
    assert result.frames["time_s"][0] == pytest.approx(sound_lead_ms / 1000, abs=0.07)
    assert list(result.frames["time_s"]) == pytest.approx(times_s, abs=1e-3)
    assert list(result.frames["label"]) == SCRIPT
    assert list(result.looks["start_s"]) == pytest.approx(times_s[[0, 15, 30, 40]], abs=1e-3)
    assert set(range(17, 29)) <= set(np.flatnonzero(result.frames["f0_hz"] > 0)) <= set(range(14, 33))
    result.save(tmp_path / "t.eaf")
    gazeling.preview(video, tmp_path / "t.csv", tmp_path / "p.mp4")
    assert np.diff(shown_s(tmp_path / "p.mp4")) == pytest.approx(np.diff(times_s), abs=2e-3)


def test_a_damaged_stretch_shifts_no_later_label(tmp_path):
    video = write_video(tmp_path / "v.mp4", list(map(picture, SCRIPT)), options={"g": "10", "bf": "0"})
    with av.open(video) as container:
        places = [(packet.pos, packet.size) for packet in container.demux()][4:7]
    with video.open("r+b") as file:
        for start, size in places:
            file.seek(start)
            file.write(b"\xff" * size)
    result = gazeling.annotate(video)
    assert list(result.looks["label"]) == ["center", "left", "no-face", "right"]
    assert list(result.looks["start_s"]) == pytest.approx([0, 0.6, 1.2, 1.6])
    assert any("damaged" in warning for warning in result.warnings)


def test_a_wide_look_is_not_squeezed_and_is_named(result):
    angles_deg = result.frames.groupby("label")["gaze_x_deg"].median()
    assert (angles_deg[["left", "right"]] - angles_deg["center"]).tolist() == pytest.approx([-24, 24], abs=6)


@pytest.mark.parametrize("degrees", [-25, 25])
def test_a_head_that_tilts_while_the_eyes_stay_on_the_camera(tmp_path, degrees):
    turns = (cv2.getRotationMatrix2D((320, 200), degrees * n / 20, 1) for n in range(21))
    pictures = [cv2.warpAffine(picture("center"), turn, (640, 480)) for turn in turns]
    frames = gazeling.annotate(write_video(tmp_path / "v.mp4", pictures), center_shift_deg=0).frames
    assert set(frames["label"]) == {"center"}


def test_a_blink_is_no_look_down(result):
    blink = result.frames.query("1.1 < time_s < 1.5")
    assert (set(blink["label"]), blink["eyes_closed"].sum()) == ({"center"}, 4)


def test_memory_grows_by_the_table_alone(tmp_path):
    peaks = []
    for frames in (50, 200, 1000):  # the first only loads what is loaded once
        video = write_video(
            tmp_path / f"{frames}.mp4",
            [picture("center")[::2, ::2]] * frames,
            options={"g": "9999", "preset": "ultrafast"},
        )
        tracemalloc.start()
        gazeling.annotate(video, cores=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert (peaks[2] - peaks[1]) / 800 < 2000  # bytes for each frame, whose picture has 77,000


def test_strict_readers_find_what_they_look_for(study):
    text = Path("tiers.eaf").read_text(encoding="utf-8")
    assert 'xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd"' in text
    slots = re.findall(r'<TIME_SLOT TIME_SLOT_ID="(ts\d+)" TIME_VALUE="\d+"/>', text)
    assert len(set(slots)) == len(slots) == text.count("<TIME_SLOT ")


@pytest.mark.parametrize("encoding", ["ascii", "cp949"])
def test_a_korean_user_name_on_a_narrow_console(example, tmp_path, encoding):
    home = tmp_path / "홍길동 é"
    shutil.copytree(Path(gazeling.__file__).parent, home / "gazeling", ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copytree(Path(__file__).parents[1] / "models", home / "gazeling_models")
    shutil.copy(example, home / "영상.mp4")
    names = ("HOME", "USERPROFILE", "XDG_CACHE_HOME", "TMPDIR", "PYTHONPATH")
    environment = os.environ | dict.fromkeys(names, str(home)) | {"PYTHONIOENCODING": encoding}
    for line in (
        "annotate 영상.mp4 --name 순이é",
        "agree 영상.gaze.csv 영상.gaze.eaf --out 보고.html",
        "agree --help",
    ):
        done = subprocess.run(
            [sys.executable, "-m", "gazeling", *line.split()], cwd=home, env=environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr
    assert "gaze@순이é" in (home / "영상.gaze.eaf").read_text(encoding="utf-8")
