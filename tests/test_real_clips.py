"""Floors on real recordings. docs/accuracy.md has the figures themselves."""

import json
import subprocess
import sys

import pandas as pd

import gazeling


def score(kind, reference, tmp_path):
    for name in pd.read_csv(reference)["video"].unique():
        if (video := reference.with_name(name)).exists():
            gazeling.annotate(video).save(tmp_path / f"{video.stem}.eaf")
    scorer = reference.parents[2] / "tools" / "score.py"
    return json.loads(subprocess.check_output([sys.executable, scorer, kind, reference, tmp_path]))


def test_gaze(shared, tmp_path):
    figures = score("gaze", shared / "clips" / "labels.csv", tmp_path)
    assert figures["accuracy"] >= 0.93
    assert figures["kappa"] >= 0.87
    assert figures["worst_clip"] >= 0.7


def test_blinks(shared, tmp_path):
    assert score("blinks", shared / "blinks" / "blinks.csv", tmp_path)["f1"] >= 0.95


def test_phone_video_stored_sideways(shared):
    labels = gazeling.annotate(shared / "scenes" / "selfie_rotated.mp4").frames["label"]
    assert "no-face" not in set(labels[80:100])  # a face fills the picture
    assert set(labels[350:440]) == {"no-face"}  # a landscape
