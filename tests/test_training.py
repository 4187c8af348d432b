"""Trains for a few steps on a face set made from the example's portrait."""

import json
import shutil

import cv2
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from make_example import CORNER_PX, EYES_PX, TURNS_DEG, ZOOM, picture

import gazeling
from gazeling.cli import commands
from gazeling.datasets.faces import read_face_set
from gazeling.training.wild_labels import mend

torch = pytest.importorskip("torch", reason="needs the train extra")
from gazeling.training import gaze, loop  # noqa: E402


@pytest.fixture(scope="module")
def faces(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faces")
    left, right = (EYES_PX - CORNER_PX) * ZOOM
    points = {"l_outer": left[0], "l_inner": left[1], "r_inner": right[0], "r_outer": right[1]}
    points |= {"nose": (315, 255), "mouth_l": (265, 290), "mouth_r": (365, 295), "chin": (315, 370)}
    for side, eye in zip("lr", (left, right), strict=True):
        points |= {f"{side}_{lid}{n}": eye[row] for lid, row in (("up", 2), ("low", 3)) for n in (1, 2)}
    common = {f"{name}_{axis}": xy[n] for name, xy in points.items() for n, axis in enumerate("xy")}
    common |= {"eye_span_3d": 146, "head_x_deg": 0, "head_y_deg": 0, "gaze_y_deg": 0, "gaze_known": 1}
    common |= {"box_x": 200, "box_y": 90, "box_w": 230, "box_h": 290}
    rows = []
    for number, state in enumerate(list(TURNS_DEG) * 10):
        scene = np.hstack([picture(state), picture("no-face")])
        cv2.imwrite(str(folder / f"{number}.jpg"), scene)
        rows.append({"file": f"{number}.jpg", "gaze_x_deg": TURNS_DEG[state][0], **common})
    pd.DataFrame(rows).to_csv(folder / "labels.csv", index=False)
    return folder


def train(*words):
    return CliRunner().invoke(commands, ["train", *map(str, words)], catch_exceptions=False)


def test_trained_gaze_network_learns_and_annotates(faces, tmp_path, example):
    out = tmp_path / "mine.onnx"
    done = train("gaze", "--faces", faces, "--out", out, "--steps", 200)
    assert json.loads(done.stdout)[faces.name]["mean_x_error_deg"] < 6  # guessing the middle gives 16
    assert list(tmp_path.iterdir()) == [out]
    assert b"site-packages" not in out.read_bytes()
    result = gazeling.annotate(example, model=out)
    assert result.models["gaze"].startswith("mine.onnx")
    assert list(result.frames["label"][[75, 135]]) == ["left", "right"]


def test_landmark_training_is_seeded_and_its_model_is_no_gaze_model(faces, tmp_path, example):
    for name in "ab":
        assert train("landmarks", "--faces", faces, "--out", tmp_path / name, "--steps", 3).exit_code == 0
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    with pytest.raises(gazeling.GazelingError, match="not a gaze model"):
        gazeling.annotate(example, model=tmp_path / "a")


def test_resumed_run_equals_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "STEPS_PER_CHECKPOINT", 3)
    run = loop.Run(tmp_path / "m.onnx", steps=5, seed=1, batch=4)
    drawn = []

    def draw(rng):
        drawn.append(1)
        return rng.integers(0, 255, (48, 224), np.uint8), rng.random(4), rng.random(5)

    unbroken, resumed = (loop.fit(gaze.GazeNet, draw, gaze.loss, run).state_dict() for _ in range(2))
    assert len(drawn) == 4 * (5 + 2)
    assert all(torch.equal(unbroken[name], resumed[name]) for name in unbroken)


def test_labels_as_a_spreadsheet_saves_them(faces, tmp_path):
    clean = read_face_set(faces)
    saved = clean.table.rename(columns=str.title).to_csv(index=False, sep=";")
    shutil.copytree(faces, tmp_path, dirs_exist_ok=True)
    (tmp_path / "labels.csv").write_text(f"My faces\n\n{saved};;\n", encoding="utf-8-sig")
    assert np.allclose(read_face_set(tmp_path).poses(), clean.poses())


def test_folder_that_is_no_face_set(tmp_path):
    done = train("gaze", "--faces", tmp_path, "--out", tmp_path / "m.onnx")
    assert done.exit_code == 1
    assert "labels.csv" in done.stderr


def test_mending_pulls_near_looks_to_the_lens_and_leaves_far_ones():
    near, far = mend(np.array([[5.0, -4], [35, -1.5]]), np.array([[12.0, 0], [30, 0]]))
    assert np.abs(near).max() < 1.5
    assert far == pytest.approx([35, 0], abs=1)
