import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from documents import refused, run, write_eaf
from hypothesis import given
from hypothesis import strategies as st
from videos import tone, write_video

import gazeling
from gazeling.inputs.eaf import read_eaf
from gazeling.labels.calibration import calibrated
from gazeling.labels.classes import direction_probabilities
from gazeling.labels.scheme import DIRECTIONS


def looks(stem):
    return list(pd.read_csv(f"{stem}.looks.csv")["label"])


def shifted(path, x_deg, y_deg=0):
    """The example, as if the speaker faced a partner beside the camera."""
    table = pd.read_csv("tiers.csv")
    table.assign(gaze_x_deg=table["gaze_x_deg"] + x_deg, gaze_y_deg=table["gaze_y_deg"] + y_deg).to_csv(
        path, index=False
    )


def test_the_table_alone_gives_the_same_files(study):
    run("annotate synthetic.mp4 --out a.eaf --viewpoint speaker --center-width-deg 18 --f0-floor-hz 60")
    Path("alone").mkdir()
    shutil.copy("a.csv", "alone")
    run("relabel alone/a.csv --out alone/b.eaf")
    for ending in (".csv", ".looks.csv"):
        assert Path(f"alone/b{ending}").read_bytes() == Path(f"a{ending}").read_bytes()
    assert read_eaf(Path("alone/b.eaf")).links[0].places[0].name == "synthetic.mp4"
    assert gazeling.relabel("a.csv", reset=True).settings == gazeling.Settings(f0_floor_hz=60)


def test_a_table_saved_by_a_spreadsheet_gives_the_same(study):
    table = pd.read_csv("tiers.csv").sort_values("label").rename(columns=str.upper)
    text = table.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
    Path("excel.csv").write_bytes(f"\ufeffSession 1;;\r\n\r\n{text};;;\r\n".encode())
    run("relabel excel.csv --out new.eaf")
    assert Path("new.csv").read_bytes() == Path("tiers.csv").read_bytes()


def test_settings_change_the_labels(study):
    run("relabel tiers.csv --out a.eaf --scheme at-away")
    assert looks("a") == ["at", "away", "at", "away", "at", "closed", "at", "no-face", "at"]
    run("relabel a.csv --out b.eaf --scheme nine-way --shortest-look-ms 1300")
    assert pd.read_csv("b.looks.csv").query("label not in ('closed', 'no-face')")["duration_s"].min() >= 1.3


@pytest.mark.parametrize(("y_deg", "nine", "five"), [(14, "up-left", "left"), (-26, "down-left", "down")])
def test_five_way_gives_a_diagonal_to_the_nearer_axis(study, y_deg, nine, five):
    table = pd.read_csv("tiers.csv")
    table.loc[60:89, ["gaze_x_deg", "gaze_y_deg"]] = -22, y_deg
    table.to_csv("diagonal.csv", index=False)
    results = [
        gazeling.relabel("diagonal.csv", scheme=s, center_shift_deg=0) for s in ("nine-way", "five-way")
    ]
    assert [result.frames["label"][75] for result in results] == [nine, five]
    assert results[1].frames["confidence"][75] >= results[0].frames["confidence"][75] * 0.8


@pytest.mark.parametrize(
    "coded",
    [
        "frame,label\n5,center\n50,Centre\n100,center\n75,left\n",
        "video;time_s;label\nother.mp4;0,2;up\nsynthetic.mp4;0,2;at\nsynthetic.mp4;2;at\nsynthetic.mp4;3;away\n",
        "Start\tEnd\tLabel\n00:00:00.0\t00:00:02.0\tcenter\n",
        "start_ms,end_ms,label\n2500,3500,left\n4900,5900,right\n",
    ],
)
def test_calibration_finds_a_partner_beside_the_camera(study, coded):
    shifted("aside.csv", 25, 6)
    assert "center" not in gazeling.relabel("aside.csv").frames["label"][:50].tolist()
    Path("coded.csv").write_text(coded)
    assert "Calibrated on" in run("relabel aside.csv --out new.eaf --calibrate coded.csv")
    assert looks("new") == looks("tiers")
    run("relabel new.csv --out again.eaf")
    assert Path("again.csv").read_bytes() == Path("new.csv").read_bytes()
    assert 0 < pd.read_csv("new.csv")["calibration"].sum() <= 50


def test_calibration_from_an_eaf_with_an_offset_and_own_labels(study):
    tiers = {"words": [(0, 900, "hello")], "blik": [(500, 1300, "g"), (1700, 2400, "x")]}
    write_eaf("coded.eaf", tiers, [("synthetic.mp4", 2000)])
    assert "'g', 'x'" in refused("annotate synthetic.mp4 --calibrate coded.eaf:blik")
    Path("labels.csv").write_text("ours,gazeling\nG,at\nx,away\n")
    run("annotate synthetic.mp4 --out new.eaf --calibrate coded.eaf --labels labels.csv")
    assert looks("new")[:3] == ["right", "center", "right"]
    assert "one of the inputs" in refused("relabel tiers.csv --out tiers.eaf --force --calibrate tiers.eaf")


@given(st.floats(-30, 30), st.floats(-15, 15), st.floats(12, 40), st.integers(0, 99))
def test_calibration_recovers_centre_and_width(x_deg, y_deg, width_deg, seed):
    rng = np.random.default_rng(seed)
    true_deg = rng.normal(0, 1, (200, 2)) * rng.choice([2, width_deg / 2, 20], (200, 1))
    labels = np.array(DIRECTIONS, object)[
        direction_probabilities(true_deg, 0 * true_deg, width_deg).argmax(axis=1)
    ]
    seen_deg = true_deg + np.array([x_deg, y_deg]) + rng.normal(0, 1.5, true_deg.shape)
    fitted = calibrated(gazeling.Settings(), seen_deg, 0 * seen_deg + 1.5, labels, np.ones(200), False)
    assert (fitted.center_x_deg, fitted.center_y_deg) == pytest.approx((x_deg, y_deg), abs=2)
    assert fitted.center_width_deg == pytest.approx(width_deg, abs=4)


def test_review_tier_lists_what_is_doubtful(study):
    table = pd.read_csv("tiers.csv")
    table.loc[95:115, ["gaze_x_deg", "gaze_y_deg"]] = 11, 0  # on the edge of the centre
    table.to_csv("edge.csv", index=False)
    run("relabel edge.csv --out new.eaf --center-shift-deg 0")
    listed = read_eaf(Path("new.eaf")).tier("review@P1").annotations()
    reasons = [next((a.text for a in listed if a.start_s <= t < a.end_s), None) for t in (0.5, 4.2, 7.5, 9.5)]
    assert reasons == [None, "unsure", "closed", "no-face"]


@pytest.mark.parametrize(
    ("name", "codec", "sound_codec"),
    [("v.mp4", "libx264", "aac"), ("v.mkv", "libx264", "pcm_s16le"), ("v.ts", "libx264", "aac"),
     ("v.avi", "libx264", "pcm_s16le"), ("v.mpg", "mpeg2video", "mp2")],
)  # fmt: skip
def test_a_stretch_is_a_part_of_the_whole(tmp_path, name, codec, sound_codec):
    noise = np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8)
    pictures = [np.roll(noise, n * n // 50, 1) for n in range(300)]
    sound = np.concatenate([tone(hz, 2) for hz in range(120, 300, 30)])
    options = {"g": "20", "bf": "2"}
    video = write_video(tmp_path / name, pictures, None, [(0, sound)], codec, sound_codec, options=options)
    whole, part = gazeling.annotate(video).frames, gazeling.annotate(video, start=3.3, end=10.1)
    wanted = whole[whole["time_s"].between(3.3, 10.1, "left")]
    for column in ("frame", "time_s", "f0_hz", "intensity_db"):
        assert list(part.frames[column]) == pytest.approx(list(wanted[column]), abs=0.011, nan_ok=True)
    assert list(part.frames["movement"][1:]) == pytest.approx(list(wanted["movement"][1:]), nan_ok=True)
    assert not any("truncated" in warning for warning in part.warnings)


def test_refusals(study):
    assert "only 11.00 s" in refused("annotate synthetic.mp4 --start 1:00")
    assert "after it" in refused("annotate synthetic.mp4 --start 5 --end 5", 2)
    assert "already exists" in refused("relabel tiers.csv --out tiers.eaf")
    assert "not a table of frames" in refused("relabel tiers.eaf --out new.eaf")
    assert "a name has" in refused("relabel tiers.csv --out new.eaf --name ../x", 2)
    Path("coded.csv").write_text("frame,label\n230,center\n")
    assert "open eyes" in refused("relabel tiers.csv --out new.eaf --calibrate coded.csv")
    Path("coded.csv").write_text("video,frame,label\nother.mp4,3,center\n")
    assert "not for synthetic.mp4" in refused("relabel tiers.csv --out new.eaf --calibrate coded.csv")
    Path("bad.csv").write_text(Path("tiers.csv").read_text().replace("\n3,0.12,", "\n3,soon,"))
    assert "line 5: 'soon'" in refused("relabel bad.csv --out new.eaf")
