"""Voigt's method, on a small stand-in for Columbia that is made from the example's portrait."""

import json
import shutil
import zipfile
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from documents import refused, run
from make_example import CORNER_PX, EYES_PX, ZOOM, picture
from sklearn.metrics import matthews_corrcoef

import gazeling
from gazeling.cli import commands
from gazeling.datasets.columbia import read_columbia
from gazeling.evaluation.columbia import figures
from gazeling.faces import dlib_points
from gazeling.labels.published import PROBABILITY_COLUMNS, published_labels
from gazeling.labels.scheme import DIRECTIONS
from gazeling.paper.network import columbia_classes
from gazeling.paper.rectify import rectify

needs_dlib = pytest.mark.skipif(
    not dlib_points.DEBIAN_PREDICTOR.exists(), reason="needs Debian's libdlib-data"
)
LOOKS = {"left": -15, "center": 0, "right": 15}


def printed(line):
    done = CliRunner().invoke(commands, line.split(), catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def official(tmp_path_factory):
    folder = tmp_path_factory.mktemp("official")
    for subject, (state, x_deg), head_deg in product(range(1, 7), LOOKS.items(), (0, 15)):
        (folder / f"{subject:04}").mkdir(exist_ok=True)
        shade = cv2.convertScaleAbs(picture(state), alpha=0.7 + subject / 20, beta=head_deg)
        cv2.imwrite(
            str(folder / f"{subject:04}" / f"{subject:04}_2m_{head_deg}P_0V_{x_deg}H.jpg"),
            cv2.resize(shade, None, fx=2, fy=2),
        )
    return folder


@pytest.fixture(scope="module")
def strips(official, tmp_path_factory):
    folder = tmp_path_factory.mktemp("strips")
    row = {"eye_span_3d": 2 * 146, "reliable": 1}
    for side, corners, (first, second, upper, lower) in zip(
        "lr", (("outer", "inner"), ("inner", "outer")), 2 * (EYES_PX - CORNER_PX) * ZOOM, strict=True
    ):
        points = dict(zip(corners, (first, second), strict=True))
        for lid, middle in (("up", upper), ("low", lower)):
            points |= {f"{lid}1": middle - (second - first) / 6, f"{lid}2": middle + (second - first) / 6}
        row |= {f"{side}_{name}_{axis}": xy[n] for name, xy in points.items() for n, axis in enumerate("xy")}
    with zipfile.ZipFile(folder / "strips.zip", "w") as archive:
        for path in official.rglob("*.jpg"):
            archive.write(path, path.name)
        pd.DataFrame([row | {"file": name} for name in archive.namelist()]).to_csv(
            folder / "eyes.csv", index=False
        )
    return folder


def test_eye_corners_land_16_pixels_from_the_edges():
    scene = np.zeros((300, 400), np.uint8)
    points = np.array(
        [(100, 150), (122, 136), (160, 144), (141, 152), (220, 144), (240, 135), (280, 149), (259, 153)],
        float,
    )
    for x, y in points[::2].astype(int):
        scene[y, x] = 255
    eyes = rectify(scene, points)
    assert eyes.shape == (128, 256)
    assert np.argwhere(eyes > 250).tolist() == [[64, x] for x in (16, 112, 144, 240)]
    points[:, 1] = 150  # shut eyes
    assert rectify(np.full_like(scene, 99), points).min() == 99


def test_classes_and_figures():
    wanted = np.array([[0, 0], [0, 0], [5, 0], [-5, 10], [0, -10], [15, 10]], float)
    said = wanted + np.array([[0, 4], [3, 0], [-3, 0], [0, 0], [0, 0], [0, 0]])
    assert [DIRECTIONS[n] for n in columbia_classes(said)] == [
        "center",
        "right",
        "center",
        "up-left",
        "down",
        "up-right",
    ]
    mcc = matthews_corrcoef([1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0])
    expected = {"images": 6, "nine_way_accuracy": 4 / 6, "mean_error_deg": 10 / 6, "gaze_locking_mcc": mcc}
    assert figures(wanted, said, columbia_classes(said)) == pytest.approx(expected, abs=1e-4)


def test_smoothing_is_the_papers():
    chances = np.zeros((5, 9))
    chances[:, 0], chances[:, 1] = [1, 1, 0, 0.4, 0], [0, 0, 1, 0.6, 1]
    labels, raw, smoothed = published_labels(dict(zip(PROBABILITY_COLUMNS, chances.T, strict=True)))
    assert smoothed[2, 0] == pytest.approx((0.25 + 0.5 + 0.2) / 2.5)
    assert (raw.tolist(), labels.tolist()) == ([0, 0, 1, 1, 1],) * 2


@needs_dlib
def test_whole_faces_and_strips_give_alike_figures(official, strips, tmp_path):
    whole, cut = (printed(f"evaluate columbia {folder} --json") for folder in (official, strips))
    assert whole["images"] == cut["images"] == 36
    assert whole["mean_error_deg"] == pytest.approx(cut["mean_error_deg"], abs=2)
    assert (
        printed(f"evaluate columbia {strips} --held-out --json --confusions {tmp_path}/c.png")["images"] == 6
    )
    assert cv2.imread(f"{tmp_path}/c.png").std() > 10
    copy = shutil.copytree(official, tmp_path / "copy")
    shutil.copy(copy / "0001" / "0001_2m_0P_0V_0H.jpg", copy / "0001" / "0001_2m_0P_10V_0H.jpg")
    assert len(read_columbia(copy).table) == 35


def test_baselines(strips):
    found = printed(f"evaluate baselines {strips} --json")
    assert len(found) == 7
    assert found.pop("most_common_class") < 0.4 < 0.8 < min(found.values())


@needs_dlib
def test_a_trained_network_runs_in_annotate(strips, study):
    pytest.importorskip("torch", reason="needs the train extra")
    found = printed(
        f"train paper --network three-layer --columbia {strips} --out three.onnx --steps 150 --pictures"
    )
    assert found["test_accuracy"] == 1
    assert Path("three.filters.png").exists()
    result = gazeling.annotate("synthetic.mp4", model="three.onnx", start=2.8, end=3.2)
    assert set(result.frames["label"]) == {"left"}


@pytest.mark.parametrize(
    ("depth", "free"),
    [
        ("softmax", ["classifier.6"]),
        ("dense", ["classifier.1", "classifier.4", "classifier.6"]),
        ("last-conv", ["features.10", "classifier.1", "classifier.4", "classifier.6"]),
    ],
)
def test_each_depth_of_alexnet_frees_its_layers(depth, free, tmp_path):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    start = pytest.importorskip("torchvision", reason="needs the train extra").models.alexnet().state_dict()
    from gazeling.training import loop, paper

    torch.save(start, tmp_path / "alexnet.pth")
    recipe = paper.Recipe("alexnet", True, 1, depth, str(tmp_path / "alexnet.pth"))

    def draw(rng):
        return rng.integers(0, 255, (128, 256), np.uint8), rng.integers(9)

    trained = loop.fit(
        recipe.build, draw, lambda *both: paper.loss(1, *both), loop.Run(tmp_path / "a", 1, 0, 2)
    ).body
    changed = [name for name, values in trained.state_dict().items() if not torch.equal(values, start[name])]
    assert changed == [f"{layer}.{part}" for layer in free for part in ("weight", "bias")]


def test_the_proposed_loss_favours_center():
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from gazeling.training.paper import loss

    odds = torch.zeros(2, 9, requires_grad=True)
    loss(4, odds, torch.tensor([0.0, 1])).backward()
    assert float(odds.grad[0, 0] / odds.grad[1, 1]) == pytest.approx(4)


@needs_dlib
def test_method_paper_is_whole_and_can_be_relabelled(study):
    run("annotate synthetic.mp4 --method paper --start 8.6 --end 9.4 --out paper.eaf")
    frames = pd.read_csv("paper.csv")
    assert list(frames["label"] == "no-face") == [False] * 10 + [True] * 10
    assert frames[list(PROBABILITY_COLUMNS)][:10].sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-3)
    run("relabel paper.csv --out again.eaf")
    assert Path("again.csv").read_bytes() == Path("paper.csv").read_bytes()
    assert "no center_width_deg" in refused("annotate synthetic.mp4 --method paper --center-width-deg 9", 2)


def test_a_missing_predictor_is_explained(study, monkeypatch):
    monkeypatch.setattr(dlib_points, "DEBIAN_PREDICTOR", Path("nowhere.dat"))
    gazeling.annotate("synthetic.mp4", end=0.1)  # so that no source is kept from another test
    assert "libdlib-data" in refused("annotate synthetic.mp4 --method paper")
