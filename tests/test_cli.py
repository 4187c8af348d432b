import re
import shutil
import signal
import socket
import subprocess
import sys
import wave
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import cv2
import pandas as pd
import pytest
from click.testing import CliRunner
from make_example import picture
from videos import grey, write_video

import gazeling
from gazeling import scan
from gazeling.cli import commands


def run(*words):
    return CliRunner().invoke(commands, ["annotate", *map(str, words)], catch_exceptions=False)


@pytest.fixture
def folder(tmp_path, monkeypatch, example):
    monkeypatch.chdir(tmp_path)
    shutil.copy(example, "video.mp4")
    return tmp_path


def test_main_job(folder, result):
    done = run("video.mp4")
    assert (done.exit_code, done.stdout) == (0, "")
    for expected in (
        "100%|",
        "Face coverage 91%",
        "center",
        "Wrote video.gaze.eaf",
        "Wrote video.gaze.looks.csv",
    ):
        assert expected in done.stderr
    assert list(pd.read_csv("video.gaze.csv")["label"]) == list(result.frames["label"])


def test_options_reach_the_labels(folder):
    assert run("video.mp4", "--out", "a.eaf", "--viewpoint", "Speaker", "--quiet").stderr == ""
    assert pd.read_csv("a.looks.csv")["label"][1] == "right"
    assert run("video.mp4", "--out", "a.eaf", "--center-width-deg", "100", "--force").exit_code == 0
    assert set(pd.read_csv("a.looks.csv")["label"]) == {"center", "closed", "no-face"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("missing.mp4", "does not exist"),
        ("empty.mp4", "is empty"),
        ("text.mp4", "is not a video"),
        ("text.txt", "is not a video"),
        ("still.png", "still picture"),
        ("sound.wav", "only sound"),
        ("headless.mp4", "cut off"),
        (".", "is a folder"),
        ("video.mp4 --out nowhere/t.eaf", "no folder nowhere"),
        (f"video.mp4 --out {'long' * 80}.eaf", "cannot write"),
        ("video.mp4 --out t.csv", "must end in .eaf"),
        ("video.mp4 --out coded.eaf", "already exists"),
        ("video.mp4 --out link.eaf --force", "one of the inputs"),
        ("video.mp4 --model missing.onnx", "cannot read the model"),
        ("video.mp4 --model text.txt", "not an ONNX model"),
        ("video.mp4 --landmarks missing.dat", "cannot read the landmark file"),
        ("video.mp4 --landmarks text.txt", "not a dlib shape predictor"),
        ("video.mp4 --center-width-deg nan", "must be between"),
    ],
)
def test_bad_input_gets_one_line_before_any_work(folder, monkeypatch, words, cause):
    (folder / "empty.mp4").touch()
    for name in ("text.mp4", "text.txt", "coded.eaf"):
        (folder / name).write_text("some words\n" * 500)
    (folder / "headless.mp4").write_bytes((folder / "video.mp4").read_bytes()[:20_000])
    (folder / "link.eaf").hardlink_to("video.mp4")
    cv2.imwrite("still.png", picture("center"))
    with wave.open("sound.wav", "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr(scan, "scan", lambda *_: pytest.fail("the long work was started"))
    done = run(*words.split())
    assert done.exit_code == (2 if "between" in cause else 1)
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_playlist_cannot_reach_the_network(folder):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        (folder / "list.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n"
        )
        assert [run(name).exit_code for name in ("list.m3u8", address)] == [1, 1]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupted_run_leaves_nothing(tmp_path, number):
    video = write_video(tmp_path / "long.mp4", grey(20_000))
    with subprocess.Popen(
        [sys.executable, "-m", "gazeling", "annotate", video],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        process.stderr.read(5)  # the progress bar has appeared
        process.send_signal(number)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode != 0
    assert list(tmp_path.iterdir()) == [video]


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [("import gazeling.cli", "numpy"), ("import gazeling.estimates, gazeling.result", "gazeling.training")],
)
def test_imports_stay_light(code, unwanted):
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True
    )
    assert not {unwanted, "torch"} & set(loaded.split())


def leaves(group, words=()):
    for name, command in group.commands.items():
        yield from (
            leaves(command, (*words, name)) if hasattr(command, "commands") else [((*words, name), command)]
        )


@pytest.mark.parametrize(("words", "command"), list(leaves(commands)), ids=str)
def test_each_help_has_examples_that_parse(words, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("study.toml").write_text("jobs = 1")
    start = f"gazeling {' '.join(words)} "
    examples = [line.strip().removeprefix(start) for line in command.help.splitlines() if start in line]
    assert examples
    for example in examples:
        command.make_context(words[-1], example.split())


def test_folders_import_one_way():
    package, needs = Path(gazeling.__file__).parent, defaultdict(set)
    for file in package.rglob("*.py"):
        own = file.relative_to(package).parts[0].removesuffix(".py")
        needs[own] |= set(re.findall(r"from gazeling\.(\w+)", file.read_text(encoding="utf-8"))) - {own}
    assert len(list(TopologicalSorter(needs).static_order())) > 20  # it raises on a cycle
    assert {own for own, others in needs.items() if others & {"training", "evaluation", "datasets"}} == {
        "cli",
        "training",
        "evaluation",
    }
