"""Reading in two lanes must give what reading from start to end gives."""

import numpy as np
import pytest
from make_example import picture
from videos import write_video

import gazeling
from gazeling.faces.search import SearchPlan
from gazeling.media.video import Video

STATES = ["left"] * 30 + ["center"] * 50 + ["right"] * 45
PICTURES = [np.roll(picture(state), index // 2, axis=1)[::2, ::2] for index, state in enumerate(STATES)]
TIMES_MS = np.cumsum(np.resize([40, 40, 70, 20], len(STATES))).tolist()


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("v.mp4", "libx264", {"x264-params": "keyint=20"}),
        ("v.mkv", "libx264", {"x264-params": "keyint=20:open-gop=1:b-adapt=0"}),
        ("v.mp4", "libx264", {"x264-params": "keyint=20:intra-refresh=1"}),
        ("v.mp4", "libx265", {"x265-params": "keyint=20:log-level=0", "preset": "ultrafast"}),
        ("v.mov", "mpeg4", {"g": "20", "bf": "2", "qmax": "4"}),
    ],
)
def test_two_lanes_equal_one(tmp_path, monkeypatch, name, codec, options):
    path = write_video(tmp_path / name, PICTURES, TIMES_MS, codec=codec, options=options)
    with Video(path) as video:
        assert video.seek_middle() == pytest.approx(2.6, abs=0.7)
    split = gazeling.annotate(path)
    monkeypatch.setattr(Video, "seek_middle", lambda _: None)
    whole = gazeling.annotate(path)
    assert split.warnings == whole.warnings == ()
    exact = ["frame", "time_s", "end_s", "movement", "label"]
    assert split.frames[exact].equals(whole.frames[exact])
    assert (split.frames["face_x"] - whole.frames["face_x"]).abs().max() < 3


def test_face_that_cannot_be_found_afresh_is_followed_across_the_seam(tmp_path, monkeypatch):
    path = write_video(tmp_path / "v.mp4", PICTURES, options={"x264-params": "keyint=20"})
    due = SearchPlan.due
    monkeypatch.setattr(SearchPlan, "due", lambda self, f, *more: due(self, f, *more) if f.time_s < 1 else [])
    assert gazeling.annotate(path).face_coverage == 1


def test_number_of_cores_changes_nothing(tmp_path):
    path = write_video(tmp_path / "v.mp4", PICTURES, options={"x264-params": "keyint=20"})
    tables = []
    for cores in (1, 16):
        tables.append(gazeling.annotate(path, cores=cores).frames)
    assert tables[0].equals(tables[1])
