import base64
import json
import re
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest
from documents import refused, run
from videos import write_video

import gazeling
from gazeling.agreement.sampling import BOX_COLUMNS, boxes_at

KEYS = {"center": "KeyS", "left": "Numpad4", "right": "KeyD", "closed": "KeyB", "no-face": "KeyN"}


def contents(path):
    text = Path(path).read_text(encoding="utf-8")
    rows = [row.split(",") for row in json.loads(re.search(r'id="sample">(.*?)</', text)[1])["rows"]]
    pictures = [base64.b64decode(data) for data in re.findall(r'class="pictures">[^,]*,(\S*)', text)]
    return rows, [cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE) for data in pictures]


def numbered(frame):
    """A picture of the number's bits."""
    bits = np.array([frame >> place & 1 for place in range(10)], np.uint8)
    return np.broadcast_to(np.repeat(255 * bits, 16)[None, :, None], (48, 160, 3))


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("v.mp4", "libx264", {"g": "30", "bf": "3"}),
        ("v.mkv", "libx264", {"x264-params": "keyint=24:open-gop=1:bframes=3:b-adapt=0:scenecut=0"}),
        ("v.ts", "libx264", {"g": "40"}),
        ("v.avi", "libx264", {"g": "30", "bf": "2"}),
        ("v.mpg", "mpeg2video", {"bf": "2"}),
        ("v.webm", "libvpx-vp9", {"g": "50", "deadline": "realtime"}),
    ],
)
def test_each_picture_is_the_frame_that_its_row_names(tmp_path, name, codec, options):
    times_ms = np.cumsum([0, *[20, 60, 40] * 133]).tolist() if name.endswith(("mp4", "webm")) else None
    video = write_video(
        tmp_path / name, [numbered(n) for n in range(400)], times_ms, codec=codec, options=options
    )
    assert gazeling.sample(video, tmp_path / "c.html", frames=40) == 40
    times_s = gazeling.annotate(video).frames["time_s"]
    for (_, frame, time_s), picture in zip(*contents(tmp_path / "c.html"), strict=True):
        assert (picture[24, 8::16] > 128) @ 2 ** np.arange(10) == int(frame)
        assert float(time_s) == times_s[int(frame)]


def test_samples_are_seeded_and_videos_told_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, frames in (("a", 200), ("b", 3)):
        Path(folder).mkdir()
        write_video(f"{folder}/v.mp4", [numbered(n) for n in range(frames)])
    for name, options in (("one", ""), ("same", ""), ("other", "--seed 1"), ("both", "b/v.mp4")):
        run(f"sample a/v.mp4 {options} --frames 9 --out {name}.html")
    one, same, other, both = (contents(f"{name}.html")[0] for name in ("one", "same", "other", "both"))
    assert one == same != other
    assert {row[1] for row in both if row[0] == "a/v.mp4"} == {row[1] for row in one}
    assert sorted(row[1] for row in both if row[0] == "b/v.mp4") == ["0", "1", "2"]
    assert "already exists" in refused("sample a/v.mp4 --out one.html")
    assert "fewer --frames" in refused("sample a/v.mp4 --frames 9999", 2)


@pytest.mark.parametrize("viewpoint", ["viewer", "speaker"])
def test_from_key_presses_to_agreement(study, result, tabs, viewpoint):
    run(f"sample synthetic.mp4 --frames 20 --viewpoint {viewpoint}")
    truth = [result.frames["label"][int(frame)] for _, frame, _ in contents("coding.html")[0]]
    assert {"left", "right"} & set(truth)
    page = tabs("coding.html")
    page.fill("#coder", '=A, "B"')
    page.keyboard.press("Enter")
    for key in [*(KEYS[label] for label in truth[:8]), "KeyQ", "Backspace"]:
        page.keyboard.press(key)
    page.close()

    page = tabs("coding.html")
    assert page.inner_text("#count") == "Frame 9 of 20"
    for key in [*(KEYS[label] for label in truth[8:18]), "KeyU"]:
        page.keyboard.press(key)
    page.click("button[data-label=up]")
    assert page.is_disabled("#again")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as("coded.csv")

    assert set(pd.read_csv("coded.csv")["coder"]) == {'\'=A, "B"'}
    for model in ("tiers.csv", "tiers.eaf"):
        figures = gazeling.agree(model, "coded.csv").figures
        assert (figures["pairs"][0]["frame"]["agreement"], figures["unsure_left_out"]) == (18 / 19, 1)
    assert "Calibrated on" in run("relabel tiers.csv --out new.eaf --calibrate coded.csv")


def test_someone_turned_away_is_still_named_until_the_cut():
    seen = np.array([10, np.nan, np.nan, np.nan, 90])
    own = dict.fromkeys(BOX_COLUMNS, seen) | {
        "frame": np.arange(5),
        "shot": np.array([0, 0, 0, 0, 1]),
        "place_x_m": np.array([1, 1, np.nan, 1, 1]),
    }
    lefts = [[box[0] for box in boxes_at({"P1": own}, frame, 2).values()] for frame in range(6)]
    assert lefts == [[20], [20], [], [20], [180], []]
