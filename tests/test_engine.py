"""`annotate --engine gazedetr`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from documents import refused, run

from gazeling import errors
from gazeling.labels.points import point_probabilities


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="needs the scenes extra")


def person(x, point=(0, 0), inside=1, gaze_deg=40):
    values = {"face_x": x, "face_y": 100, "face_w": 60, "face_h": 80, "gaze_x_deg": gaze_deg, "gaze_y_deg": 0}
    values |= {"gaze_point_x": point[0], "gaze_point_y": point[1], "inside_probability": inside}
    return {name: np.array([value], float) for name, value in values.items()}


@pytest.mark.parametrize(
    ("looker", "target"),
    [
        (person(300, (20, 150)), "first"),
        (person(300, (620, 130)), "second"),
        (person(300, (450, 400)), "away"),
        (person(300, (620, 130), inside=0.1), "away"),
        (person(300, (620, 130), inside=0.1, gaze_deg=2), "camera"),
        (person(300, (620, 130), gaze_deg=np.nan), "second"),  # seen from behind
    ],
)
def test_a_point_names_its_target(looker, target):
    (probabilities,) = point_probabilities(looker, [person(0), person(600), person(np.nan)])
    assert ["first", "second", "absent", "camera", "away"][probabilities.argmax()] == target
    assert probabilities.sum() == pytest.approx(1)


def test_the_shipped_weights_feed_every_step(torch, study):
    run("annotate synthetic.mp4 --engine gazedetr --device cpu --samples-per-s 2 --out scene.eaf")
    frames, usual = pd.read_csv("scene.csv"), pd.read_csv("tiers.csv")
    assert set(frames["person"]) == {"P1"}
    assert (frames["label"] == usual["label"]).mean() > 0.85
    assert frames["gaze_point_x"].between(0, 640).mean() > 0.7
    assert 'TIER_ID="target@P1"' in Path("scene.eaf").read_text(encoding="utf-8")
    run("relabel scene.csv --out again.eaf")
    assert Path("again.csv").read_bytes() == Path("scene.csv").read_bytes()
    run("preview synthetic.mp4 scene.csv --end 0.5")


def test_cuda_where_there_is_none(torch, study, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert "CUDA cannot be used" in refused("annotate synthetic.mp4 --engine gazedetr --device cuda")


def test_options_that_do_not_go_together(study, monkeypatch):
    assert "engine gazedetr" in refused("annotate synthetic.mp4 --device cuda", 2)
    assert "--engine gazedetr" in refused("annotate synthetic.mp4 --model m.safetensors", 2)
    assert "one speaker" in refused("annotate synthetic.mp4 --engine gazedetr --method paper", 2)
    monkeypatch.setattr(errors, "find_spec", lambda _: None)
    assert 'pip install ".[scenes]"' in refused("annotate synthetic.mp4 --engine gazedetr")
