"""The model, its losses and its training."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the scenes extra")

import torch
from click.testing import CliRunner
from documents import refused, run
from drawn_scenes import TINY, write_scenes

from gazeling.cli import commands
from gazeling.datasets.following import read_set
from gazeling.gazedetr import weights
from gazeling.gazedetr.design import DESIGNS, VARIANTS
from gazeling.gazedetr.layers import GazeLayer
from gazeling.gazedetr.model import GazeDetr, Outputs
from gazeling.gazedetr.predictor import Predictor
from gazeling.training import checkpoint
from gazeling.training.gazedetr import run as training
from gazeling.training.gazedetr.batches import Batches, Targets
from gazeling.training.gazedetr.losses import losses, matches
from gazeling.training.gazedetr.recipes import RECIPES, Recipe

PLAIN = replace(TINY, proposals=False, decoder_layers=2, dropout=0.1)
BOXES = torch.tensor([[0.1, 0.1, 0.3, 0.3], [0.6, 0.6, 0.8, 0.8]])


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    return write_scenes(tmp_path_factory.mktemp("scenes"), 1500, 40)


@pytest.fixture
def untrained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)
    weights.save(GazeDetr(PLAIN), tmp_path / "start.safetensors", False)


def outputs(odds, corners, points):
    corners = torch.as_tensor(corners)
    boxes = torch.cat([(corners[:, :2] + corners[:, 2:]) / 2, corners[:, 2:] - corners[:, :2]], dim=1)
    return Outputs(torch.tensor(odds), boxes, torch.zeros(len(odds)), torch.tensor(points), None)


def test_the_full_model_has_the_papers_shape():
    with torch.device("meta"):
        model = GazeDetr(DESIGNS["full"])
    stacks = model.head_encoder.own, model.head_layers, model.scene_encoder.own, model.gaze_layers
    assert [len(stack) for stack in stacks] == [6] * 4
    assert model.head_queries.weight.shape == (100, 256)
    assert model.head_input.weight.shape == (256, 2048)
    assert model.gaze_layers[0].value.weight.shape == (256, 512)


def test_cross_attention_is_equation_4():
    layer, seen = GazeLayer(replace(TINY, attention_heads=1), first=False).eval(), []
    before, queries, memory, places = (
        torch.randn(1, 3, 32),
        torch.randn(1, 3, 32),
        torch.randn(1, 5, 64),
        torch.randn(1, 5, 32),
    )
    layer.cross.register_forward_pre_hook(lambda _, given: seen.extend(given))
    layer(before, queries, memory, places, None)
    c, (m1, m2) = layer.query_c(seen[0]), layer.key_memory(memory).chunk(2, dim=-1)
    summed = c @ m1.mT + c @ m2.mT + layer.query_last(before) @ layer.key_p(places).mT
    assert torch.allclose(layer.cross.weights(*seen[1:3]), (summed / 96**0.5).softmax(-1), atol=1e-6)


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_trains_all_its_weights(variant, scenes):
    model = GazeDetr(PLAIN.varied(variant))
    batch = Batches(read_set(scenes, "test").stills, model.design, 2, 0, "paper")[0]
    layers, cells = model(batch.pictures, batch.sizes_px)
    parts = losses(layers, cells, batch.targets, model.design)
    sum(parts.values()).backward()
    assert all(p.grad is not None and p.grad.isfinite().all() for p in model.parameters())
    assert ("gaze" in parts, "heatmap" in parts) == (
        variant not in ("BM2", "BM5"),
        variant in ("BM2", "BM3", "BM5", "BM6"),
    )
    assert (hasattr(model, "scene_encoder"), hasattr(model, "gaze_queries")) == (
        variant not in "AB",
        variant in "BC",
    )


def test_padding_is_not_attended_to():
    model, picture = GazeDetr(replace(PLAIN, stages=1)).eval(), torch.randint(0, 255, (1, 32, 32, 3))
    sizes = torch.tensor([[32.0, 32]])
    narrow, wide = (torch.nn.functional.pad(picture, (0, 0, 0, px)) for px in (48, 96))
    assert torch.allclose(model(narrow, sizes)[0][0].points, model(wide, sizes)[0][0].points, atol=1e-5)


def test_matching_is_on_heads_alone_unless_the_variant_says_otherwise():
    out = outputs([0.0, 0], [[0.1, 0.1, 0.3, 0.3], [0.1, 0.1, 0.31, 0.31]], [[0.0, 0], [0.9, 0.9]])
    own = Targets(BOXES[:1], torch.tensor([[0.9, 0.9]]), torch.ones(1), BOXES[:0])
    assert [matches(out, own, PLAIN.varied(name))[0].item() for name in ("BM1", "BM4")] == [0, 1]


def test_losses_by_hand_and_unlabelled_heads_are_spared():
    out = outputs([0.0, 0], BOXES, [[0.5, 0.5], [0.5, 0.5]])
    layers = [Outputs._make(None if part is None else part[None] for part in out)]
    spared, punished = (
        losses(layers, None, [Targets(BOXES[:1], torch.tensor([[0.6, 0.3]]), torch.ones(1), unsure)], PLAIN)
        for unsure in (BOXES[1:], BOXES[:0])
    )
    focal = 2 * 0.5**2 * np.log(2)
    assert spared == pytest.approx(
        {"class": 0.25 * focal, "box": 0, "inside": np.log(2), "gaze": 5 * 0.3}, abs=1e-4
    )
    assert punished["class"] == pytest.approx(focal)


def test_augmented_labels_stay_on_their_heads(scenes):
    batches = Batches(read_set(scenes, "test").stills, replace(TINY, short_side_px=256), 4, 0, "paper")
    for number in range(10):
        for picture, size_px, own in zip(*batches[number], strict=True):
            middles = (own.boxes[:, :2] + own.boxes[:, 2:]) / 2
            x, y = ((middles + (own.points - middles) / 4) * size_px).long().T
            assert (picture[y, x] > 150).all()  # the white spot


def test_a_tiny_one_learns_where_each_of_several_heads_looks(scenes, tmp_path):
    torch.manual_seed(0)
    stills, out = read_set(scenes, "train").stills, tmp_path / "tiny.safetensors"
    training.train(
        GazeDetr(TINY),
        stills,
        Recipe(4, 1e-3, 1, augment="none", brief=True),
        out,
        pretrained=False,
        device="cpu",
    )
    line = ["evaluate", "gazedetr", scenes, "--model", out, "--json", "--attention", tmp_path / "a.png"]
    figures = json.loads(CliRunner().invoke(commands, list(map(str, line)), catch_exceptions=False).stdout)
    assert figures["heads_found"] > 0.95
    assert figures["average_distance"] < 0.09  # each target is 0.28 from its head
    assert (tmp_path / "a.png").stat().st_size > 10_000


def test_a_resumed_run_equals_an_unbroken_one(scenes, untrained, tmp_path, monkeypatch):
    line = f"train gazedetr --data {scenes} --weights start.safetensors --steps 5 --batch 2"
    line += " --bf16 --device cpu --out "
    run(line + "unbroken.safetensors")
    monkeypatch.setattr(checkpoint, "STEPS_PER_CHECKPOINT", 3)
    with monkeypatch.context() as patch:
        patch.setattr(weights, "save", lambda *_: sys.exit(9))
        run(line + "resumed.safetensors", 9)
    assert "3/5" in run(line + "resumed.safetensors")
    assert (tmp_path / "resumed.safetensors").read_bytes() == (tmp_path / "unbroken.safetensors").read_bytes()
    assert not list(tmp_path.glob("*.checkpoint"))


def test_two_processes_through_torchrun(scenes, untrained, tmp_path):
    launch = "-m torch.distributed.run --nproc-per-node 2 --rdzv-backend c10d"
    launch += " --rdzv-endpoint 127.0.0.1:0 --local-addr 127.0.0.1"
    line = "-m gazeling train gazedetr --weights start.safetensors --steps 3 --batch 4"
    line += " --device cpu --out two.safetensors --data"
    done = subprocess.run(
        [sys.executable, *launch.split(), *line.split(), scenes], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert set(json.loads(done.stdout)) == {"class", "box", "inside", "gaze"}  # printed by one of them
    before, after = (weights.load(tmp_path / f"{name}.safetensors") for name in ("start", "two"))
    assert not torch.equal(before.inside.weight, after.inside.weight)
    assert torch.equal(before.backbone.conv1.weight, after.backbone.conv1.weight)


def test_the_papers_rates():
    paper, fine = RECIPES["paper"], RECIPES["fine-tune"]
    assert [(r.epochs, r.rate, r.rate * r.backbone_share) for r in (paper, fine)] == [
        (50, 1e-4, pytest.approx(1e-5)),
        (20, 1e-5, pytest.approx(1e-6)),
    ]
    assert [paper.rate_share(step, 50) for step in (39, 40)] == [1, 0.1]


def test_files_that_are_no_model(scenes, untrained, tmp_path):
    torch.save({"a": torch.zeros(1)}, "pickled.pth")
    assert "not a safetensors file" in refused(f"evaluate gazedetr {scenes} --model pickled.pth")
    assert "does not hold a resnet50" in refused(
        f"train gazedetr --data {scenes} --weights start.safetensors --backbone resnet50 --out m.safetensors"
    )
    assert "no train labels" in refused("train gazedetr --data . --out m.safetensors")


def test_tuning_changes_no_output_on_the_processor(scenes):
    pictures = [still.read()[0] for still in read_set(scenes, "test").stills[:2]]
    plain, tuned = (Predictor(None, "cpu", tuned).outputs(pictures) for tuned in (False, True))
    assert torch.allclose(plain.points, tuned.points, atol=1e-3)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize(("tuned", "tolerance"), [(False, 2e-3), (True, 2e-2)])
def test_cuda_gives_the_processors_outputs(scenes, untrained, tmp_path, tuned, tolerance):
    pictures = [still.read()[0] for still in read_set(scenes, "test").stills[:4]]
    cpu, cuda = (
        Predictor(tmp_path / "start.safetensors", name, tuned).outputs(pictures) for name in ("cpu", "cuda")
    )
    assert torch.allclose(cpu.points, cuda.points, atol=tolerance)
    assert torch.allclose(cpu.boxes, cuda.boxes, atol=tolerance)
