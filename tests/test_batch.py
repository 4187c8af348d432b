import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from clips import contents, make_corpus
from documents import refused, run, write_eaf

import gazeling


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch, clips):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(clips, "videos")


def worked(**options):
    return dict(gazeling.batch("videos", "out", **options).worked)


def test_outputs_equal_those_of_annotate(tabs):
    Path("videos/broken.mp4").write_text("not a video")
    Path("videos/._a.mp4").write_text("what macOS leaves on a memory stick")
    said = run("batch videos --out out --viewpoint speaker --textgrid", 1)
    assert "Failed: broken.mp4: the file is not a video" in said
    summary = pd.read_csv("out/summary.csv", index_col="video")
    names = ["a.mov", "a.mp4", "deep/é =1/b.mkv"]
    assert dict(summary["status"]) == dict.fromkeys(names, "done") | {"broken.mp4": "failed"}
    for name in names:
        Path("alone", name).parent.mkdir(parents=True, exist_ok=True)
        run(f"annotate 'videos/{name}' --out 'alone/{name}.gaze.eaf' --viewpoint speaker --textgrid")
    assert contents("alone").items() <= contents("out").items()
    row = summary.loc["a.mp4"]
    assert (row["duration_s"], row["share_right"], row["shifts_per_min"], row["face_coverage"]) == (
        2,
        0.4,
        30,
        1,
    )
    looks = (
        pd.read_csv("out/looks.csv").query("video == 'a.mp4'").drop(columns="video").reset_index(drop=True)
    )
    pd.testing.assert_frame_equal(looks, pd.read_csv("alone/a.mp4.gaze.looks.csv"))
    page = tabs("out/index.html")
    assert page.locator(".row .text").all_inner_texts()[:2] == ["broken.mp4", "deep/é =1/b.mkv"]
    assert page.locator(".strip").count() == 3


def test_only_what_is_needed_is_done_again():
    assert worked() == {"annotate": 3}
    before = {path: path.stat().st_mtime_ns for path in Path("out").glob("*.*") if path.is_file()}
    assert worked(center_width_deg=22, textgrid=False) == {}
    assert {path: path.stat().st_mtime_ns for path in before} == before
    first = contents("out")
    Path("out/a.mp4.gaze.eaf").unlink()
    Path("out/a.mov.gaze.csv").unlink()
    Path("out/summary.csv").unlink()
    assert worked() == {"annotate": 1, "relabel": 1}
    assert contents("out") == first

    assert worked(scheme="at-away", center_x_deg=-20) == {"relabel": 3}
    gazeling.batch("videos", "fresh", scheme="at-away", center_x_deg=-20)
    assert contents("out") == contents("fresh")
    assert worked() == {"relabel": 3}
    assert contents("out") == first

    shutil.copy("videos/a.mov", "videos/a.mp4")
    assert worked() == {"annotate": 1}
    assert worked(f0_floor_hz=60) == {"annotate": 3}
    model = shutil.copy(Path(gazeling.__file__).parents[1] / "models" / "gaze.onnx", "mine.onnx")
    assert worked(f0_floor_hz=60, model=model) == {"annotate": 3}


def test_edited_files_are_never_replaced():
    Path("out").mkdir()
    Path("out/a.mov.gaze.eaf").write_text("was here first")
    worked()
    edits = {"a.mp4.gaze.eaf": "weeks of work", "a.mp4.gaze.csv": "sorted", "summary.csv": "notes"}
    for name, text in edits.items():
        Path("out", name).write_text(text)
    assert worked() == {}
    assert not Path("out/a.mp4.gaze.new.eaf").exists()
    assert worked(viewpoint="speaker") == {"annotate": 1, "relabel": 2}
    assert "right" in Path("out/a.mp4.gaze.new.csv").read_text()
    assert "a.mp4.gaze.eaf has been edited" in Path("out/summary.new.csv").read_text()
    edits |= {"a.mov.gaze.eaf": "was here first", "a.mp4.gaze.new.eaf": "more work"}
    Path("out/a.mp4.gaze.new.eaf").write_text("more work")
    assert worked(force=True) == {"annotate": 3}
    assert {name: Path("out", name).read_text() for name in edits} == edits


def test_manifest_with_transcripts_calibration_and_own_columns():
    write_eaf(
        "videos/a.eaf", {"words": [(0, 500, "one, two"), (1300, 1900, "-ing\nthree")], "notes": [(0, 9, "x")]}
    )
    Path("videos/coded.csv").write_text("frame,label\n40,center\n")
    Path("videos/list.csv").write_text(
        "\ufeffMy study;;\n\nVideo;Speaker;Transcript;Tier;Calibration file;Number of people;label;Age\n"
        "a.mp4;007;a.eaf;words;;1;=x;3,5\n;;\ndeep\\é =1\\b.mkv;B\na.mov;C;;;coded.csv\n",
        encoding="utf-8",
    )
    run("batch videos/list.csv --out out")
    units = pd.read_csv("out/units.csv", dtype=str)
    assert units[["video", "speaker", "label", "Age", "text", "main_label"]].to_numpy().tolist() == [
        ["a.mp4", "007", "'=x", "3,5", "one, two", "center"],
        ["a.mp4", "007", "'=x", "3,5", "'-ing\nthree", "left"],
    ]
    looks = pd.read_csv("out/looks.csv").query("speaker == 'C'")
    assert (list(looks["label"]), "manifest_label" in looks) == (["right", "center"], True)
    write_eaf("videos/a.eaf", {"words": [(0, 500, "other")]})
    Path("videos/coded.csv").write_text("frame,label\n4,center\n")
    assert gazeling.batch("videos/list.csv", "out").worked == {"align": 1, "relabel": 1}
    assert list(pd.read_csv("out/units.csv")["text"]) == ["other"]


@pytest.mark.parametrize(
    ("rows", "causes"),
    [
        (
            "gone.mp4\na.mp4\n./a.mp4\n,t.eaf",
            ["line 2: ", "does not exist", "already on line 3", "line 5: no video"],
        ),
        (
            "a.mp4,t.eaf,phones\na.mov,gone.eaf",
            ["line 2: ", "no tier 'phones'", "line 3: ", "gone.eaf does not exist"],
        ),
        ("a.mp4,,words", ["no transcript"]),
    ],
)
def test_the_whole_manifest_is_checked_first(rows, causes):
    write_eaf("videos/t.eaf", {"words": []})
    Path("videos/list.csv").write_text(f"video,transcript,tier\n{rows}\n")
    message = refused("batch videos/list.csv --out out")
    assert all(cause in message for cause in causes)
    assert not Path("out").exists()


def test_options_from_a_file():
    Path("videos/coded.csv").write_text("frame,label\n4,center\n")
    Path("videos/study.toml").write_text(
        "[batch]\nViewpoint = 'Speaker'\nshortest-look-ms = 200\ncalibrate = 'coded.csv'\nend = '0:01'\n"
    )
    Path("videos/deep/é =1/b.mkv").unlink()
    run("batch videos --out out --config videos/study.toml --shortest-look-ms 80")
    frames = pd.read_csv("out/a.mp4.gaze.csv")
    assert (len(frames), frames["calibration"].sum()) == (25, 1)
    assert {"viewpoint=speaker", "shortest_look_ms=80"} <= set(frames["settings"][0].split())
    for text, cause, status in (
        ("colour = 1", "not an option", 2),
        ("jobs = 1.5", "jobs:", 2),
        ("a = b", "line 1", 1),
    ):
        Path("bad.toml").write_text(text)
        assert cause in refused("batch videos --out out --config bad.toml", status)


def test_a_bad_model_ends_the_run_with_one_line():
    Path("model.onnx").write_text("words")
    assert run("batch videos --out out --model model.onnx --quiet", 1).count("\n") == 1


def test_links_and_an_output_folder_within():
    make_corpus(Path("elsewhere"), 1)
    Path("videos/linked").symlink_to(Path("elsewhere").absolute())
    Path("videos/deep/loop").symlink_to(Path("videos").absolute())
    Path("videos/out").mkdir()
    shutil.copy("videos/a.mp4", "videos/out")
    assert gazeling.batch("videos", "videos/out").videos == 4
    entry = next(Path("videos/out/.gazeling/entries").glob("*.json"))
    assert json.loads(entry.read_text())["format"] == 1
