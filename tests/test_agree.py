# ruff: noqa: E501 (whole rows are given on one line)
import json
import shutil
from pathlib import Path

import krippendorff
import numpy as np
import pytest
from documents import refused, run, write_eaf, write_frames
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import gazeling
from gazeling.agreement import coefficients

FIRST = [(0, 2000, "center"), (2000, 3000, "left"), (3000, 5000, "center"), (5000, 5400, "up")]
FIRST += [(5400, 8000, "center"), (8000, 9000, "left"), (9000, 10000, "up")]
SECOND = [
    (0, 2100, "center"),
    (2100, 3000, "left"),
    (3000, 8000, "center"),
    (8000, 9100, "up"),
    (9100, 10000, "up"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())
    return name


def pair(*sources, **options):
    return gazeling.agree(*sources, **options).pairs[0]


def test_worked_example_a():
    write_eaf("a.eaf", {"one": FIRST, "two": SECOND})
    assert "modified kappa 0.36" in run("agree a.eaf:one a.eaf:two --bin-ms 100 --out report.html")
    (found,) = json.loads(Path("report.json").read_text())["pairs"]
    assert (found["first"], found["second"]) == ("a.eaf:one", "a.eaf:two")
    frame, event = found["frame"], found["event"]
    assert [round(frame[name], 6) for name in ("agreement", "kappa", "alpha")] == [0.85, 0.690977, 0.689612]
    names = ("agreement", "kappa_ipf", "kappa_max", "linked_agreement", "linked_kappa")
    assert [round(event[name], 6) for name in names] == [0.5, 0.362653, 0.669725, 0.75, 0.636364]
    assert event["labels"] == ["center", "up", "left", "unlinked"]
    assert event["counts"] == [[2, 0, 0, 2], [0, 2, 0, 1], [0, 2, 2, 0], [1, 0, 0, 0]]
    assert (event["onset"]["median_ms"], event["offset"]["mean_absolute_ms"]) == (100, 50)
    assert found["disagreements"][0] | {"recording": ""} == {
        "recording": "",
        "start_s": 8,
        "duration_s": 1,
        "labels": ["left", "up"],
    }
    assert round(pair("a.eaf:one", "a.eaf:two")["frame"]["kappa"], 6) == 0.690977


def test_worked_example_b():
    table = np.array([[40, 4, 2, 5], [6, 24, 0, 3], [2, 2, 16, 4], [3, 6, 1, 0]], float)
    found = [f(table) for f in (coefficients.agreement, coefficients.kappa_ipf, coefficients.kappa_max)]
    found += [f(table[:3, :3]) for f in (coefficients.agreement, coefficients.kappa)]
    assert np.round(found, 6).tolist() == [0.677966, 0.538846, 0.938278, 0.833333, 0.732777]


def test_gaps_at_blinks_unlink_events():
    cycles = [(5000 * n, "left" if n % 2 else "right") for n in range(10)]
    aside = [(t + 4000, t + 5000, side) for t, side in cycles]
    whole = [(t, t + 4000, "center") for t, _ in cycles]
    split = [part for t, _ in cycles for part in ((t, t + 1920, "center"), (t + 2080, t + 4000, "center"))]
    write_eaf("c.eaf", {"one": whole + aside, "two": split + aside})
    found = pair("c.eaf:one", "c.eaf:two")
    assert (found["frame"]["agreement"], round(found["event"]["kappa_ipf"], 2)) == (1, 0.31)
    assert found["compared"]["seconds"] == pytest.approx(48.4)


@pytest.mark.filterwarnings("ignore")
@given(
    st.lists(
        st.tuples(*[st.sampled_from(["center", "left", "up-left", "closed", ""])] * 3),
        min_size=2,
        max_size=40,
    )
)
def test_frame_figures_equal_other_implementations(tmp_path_factory, rows):
    rows = [("center", "left", "center"), *rows]
    folder, sides = tmp_path_factory.mktemp("sides"), np.array(rows, object).T
    files = [write_frames(folder / "model.csv", sides[0])]
    for n in (1, 2):
        files.append(
            write(
                folder / f"{n}.csv", "frame,label\n" + "".join(f"{f},{x}\n" for f, x in enumerate(sides[n]))
            )
        )
    result = gazeling.agree(*files)
    codes = np.where(sides == "", np.nan, np.unique(sides, return_inverse=True)[1].reshape(sides.shape))
    assert result.figures["alpha"] == pytest.approx(krippendorff.alpha(codes, level_of_measurement="nominal"))
    found, both = result.pairs[0], (sides[:2] != "").all(axis=0)
    model, coder = sides[:2, both]
    assert found["frame"]["agreement"] == pytest.approx(metrics.accuracy_score(coder, model))
    assert found["frame"]["kappa"] == pytest.approx(metrics.cohen_kappa_score(coder, model))
    assert found["frame"]["alpha"] == pytest.approx(
        krippendorff.alpha(codes[:2], level_of_measurement="nominal")
    )
    labels = found["confusion"]["labels"]
    assert found["confusion"]["counts"] == metrics.confusion_matrix(model, coder, labels=labels).tolist()
    expected = metrics.precision_recall_fscore_support(coder, model, labels=labels, zero_division=np.nan)
    for name, values in zip(("precision", "recall"), expected, strict=False):
        assert [row[name] for row in found["labels"]] == pytest.approx(values, nan_ok=True)


def clock(ms):
    return f"00:00:{ms / 1000:06.3f}"


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("start_s,end_s,label\n", lambda a, b, x: f"{a / 1000},{b / 1000},{x}\n"),
        ("\ufeffCoder 2;;\r\n;;\r\nStart (s);End (s);Label;\r\n", lambda a, b, x: f"{a / 1000};{b / 1000};{x.title()} ;\r\n;;\r\n".replace(".", ",")),
        ("sep=;\nBegin Time - hh:mm:ss.ms;End Time - hh:mm:ss.ms;my gaze\n", lambda a, b, x: f"{clock(a)};{clock(b)};{x}\n"),
        ("onset,offset,code\n", lambda a, b, x: f"{a},{b},{x.replace('center', 'centre')}\n"),
        ("start_ms;duration_ms;label\n", lambda a, b, x: f"{a:,};{b - a:,};{x}\n".replace(",", ".")),
        ("", lambda a, b, x: f"gaze\t\t{a / 1000}\t{b / 1000}\t{x}\nwords\tA\t0.0\t1.0\thi\n"),
        ("", lambda a, b, x: f"g\tA\t{clock(a)}\t{a / 1000}\t{clock(b)}\t{b / 1000}\t{clock(b - a)}\t{(b - a) / 1000}\t{x}\tt.eaf\n"),
        ("", lambda a, b, x: f"g\t{a}\t{b}\t{b - a}\t{x}\n"),
    ],
)  # fmt: skip
def test_tables_as_people_save_them(head, row):
    write_eaf("a.eaf", {"gaze": FIRST, "words": [(0, 5, "so")]})
    found = pair("a.eaf", write("b.csv", head + "".join(row(*item) for item in SECOND)))
    assert (round(found["frame"]["kappa"], 6), round(found["event"]["kappa_ipf"], 6)) == (0.690977, 0.362653)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("start,end,label\n0,50,left\n", "seconds or milliseconds"),
        ("start_s,end_s,label\n0,5,1,5,left\n", "line 2: more cells"),
        ("start_s,end_s,label\n0,soon,left\n", "line 2: 'soon'"),
        ("start_s,end_s,label\n2,1,left\n", "line 2: this interval ends"),
        ("start_s,end_s,label\n0,2,left\n1,3,up\n", "both 'left' and 'up' at 1 s"),
        ("start_s,end_s,label\n50,60,left\n", "no time in common"),
        ("frame,label\n1,left\n", "frame numbers say nothing of time"),
        ("time_s,label,coder\n1,left,A\n1,up,B\n", "name one as FILE:NAME"),
        ("time_s,anne,ben\n1,left,up\n", "'anne', 'ben' as FILE:COLUMN"),
        ("some words\n", "needs a header"),
    ],
)
def test_unclear_tables_are_refused(text, cause):
    write_eaf("a.eaf", {"gaze": FIRST})
    assert cause in refused(f"agree a.eaf {write('b.csv', text)}")


def test_real_tiers_and_exports(shared):
    eaf = shared / "elan" / "ifadv_gaze.eaf"
    tiers = [f"{eaf}:kijkrichting spreker{n} [v] (TIE{2 * n - 1})" for n in (1, 2)]
    assert "'g', 'k', 'x'" in gazeling.agree(*tiers).warnings[0]
    found = pair(*tiers, labels=write("labels.csv", "g;at\nx;away\nk;closed\n"))
    assert (found["level"], found["event"]["annotations"] + found["event"]["left_out"]) == ("at-away", 430)
    exports = [shared / "elan" / name for name in ("eyecontact_id00051.txt", "eyecontact_id00244.csv")]
    assert [pair(export, export)["event"]["linked"] for export in exports] == [2 * 221, 2 * 75]
    found = pair(f"{exports[0]}:host", exports[1], labels=write("labels.csv", "host,at"), gaps="away")
    assert found["confusion"]["labels"] == ["at", "away"]


def test_levels_raw_labels_and_only_common_time():
    model = ["center"] * 25 + ["up-left"] * 25 + ["down"] * 50
    write_frames("t.csv", model, raw_label=["left"] * 10 + model[10:], video="v.mp4")
    write_eaf(
        "c.eaf",
        {"gaze": [(0, 500, "center"), (500, 1500, "up_right"), (1500, 1900, "unsure")]},
        [("v.mp4", 500)],
    )
    found = pair("t.csv", "c.eaf")
    assert (found["compared"]["seconds"], found["frame"]["frames"], found["reference"]) == (1.5, 38, "second")
    assert {level: round(figures["agreement"] * 38) for level, figures in found["levels"].items()} == {
        **{"nine-way": 13, "horizontal": 13, "vertical": 38, "at-away": 38}
    }
    assert "from 34.2% to 100.0%" in gazeling.agree("t.csv", "c.eaf").warnings[0]
    assert pair("t.csv", "c.eaf", viewpoint="speaker")["frame"]["agreement"] == 1
    (row,) = pair("t.csv", write("f.csv", "time_s,label\n0.36,center\n0.4,center\n"))["recordings"]
    assert (row["unsmoothed_agreement"], row["agreement"]) == (0.5, 1)


def test_undefined_kappa_is_said_to_be_so():
    write_frames("t.csv", ["center"] * 500)
    assert "kappa is undefined" in run("agree t.csv t.csv")
    (found,) = json.loads(Path("report.json").read_text())["pairs"]
    assert (found["frame"]["agreement"], found["frame"]["kappa"], found["event"]["kappa_ipf"]) == (
        1,
        None,
        None,
    )


def test_folders_are_paired_by_name_and_pooled():
    for folder in ("model/a", "model/b", "coded/a", "coded/b"):
        Path(folder).mkdir(parents=True)
    for n in range(12):
        name = f"{'ab'[n % 2]}/take{n // 2}"
        write_frames(f"model/{name}.mp4.gaze.csv", ["center"] * 25 + ["left"] * 25, video=f"take{n // 2}.mp4")
        write_eaf(
            f"coded/{name}.eaf", {"gaze": [(0, 1000, "center"), (1000, 2000, "left" if n < 9 else "up")]}
        )
    write("coded/README.txt", "Coded in May.")
    write("model/summary.csv", "video,status")
    result = gazeling.agree("model", "coded")
    (found,) = result.pairs
    assert (found["frame"]["agreement"], found["bootstrap"]) == (21 / 24, {"blocks": 12, "block_s": None})
    assert 0.6 < found["frame"]["agreement_interval"][0] < 21 / 24 < found["frame"]["agreement_interval"][1]
    assert result.warnings == ["only coded has 'README.txt', which could not be compared"]
    table = write("all.csv", "video,frame,label\na/take0.mp4,3,center\nb/take0.mp4,3,up\n")
    assert [row["agreement"] for row in pair("model", table)["recordings"]] == [1, 0]
    write("coded/a/take0.eaf", "<broken")
    assert "line 1" in refused("agree model coded")


def test_calibration_frames_and_corrections_are_noticed(study):
    write("coded.csv", "video,frame,time_s,label\nsynthetic.mp4,5,0.2,center\nsynthetic.mp4,75,3,left\n")
    run("relabel tiers.csv --out fit.eaf --calibrate coded.csv")
    for model in ("fit.csv", "fit.eaf"):
        assert "2 of the 2 frames" in gazeling.agree(model, "coded.csv").warnings[0]
    assert gazeling.agree("tiers.eaf", "coded.csv").warnings == []
    assert pair("tiers.csv", "tiers.eaf")["event"]["kappa_ipf"] == pytest.approx(1)
    for folder in ("before", "after"):
        Path(folder).mkdir()
        for name in ("tiers.eaf", "tiers.csv"):
            shutil.copy(name, folder)
    write("after/tiers.eaf", Path("tiers.eaf").read_text().replace(">left</ANN", ">up</ANN"))
    assert "only with --gaze" in run("align tiers.csv --transcript after/tiers.eaf --tier contact@P1")
    found = pair("before", "after")
    assert (found["authors"], found["frame"]["agreement"]) == (["model", "corrected model"], 245 / 275)


def test_report_keeps_labels_as_text(tabs):
    write_frames("t.csv", np.repeat(["center", "left"] * 20, 30))
    rows = [
        f"{n * 1.2:.1f},{n * 1.2 + 1.2:.1f},{label}\n"
        for n, label in enumerate(["center", "left"] * 19 + ["<script>alert(1)</script>", "'=1+1"])
    ]
    for name in ("a.csv", "b.csv"):
        write(name, "start_s,end_s,label\n" + "".join(rows))
    assert "does not know: '<script>alert(1)</script>', '=1+1'" in run("agree t.csv a.csv b.csv")
    text = tabs("report.html").inner_text("body")
    for expected in (
        "<script>alert(1)</script>",
        "=1+1",
        "model – coder",
        "coder – coder",
        "agreed on 95.0%",
    ):
        assert expected in text
    assert "already exists" in refused("agree t.csv a.csv")


@pytest.mark.parametrize("model", ["tiers.csv", "tiers.eaf"])
def test_a_still_of_a_blink_shows_closed_eyes(study, model):
    rows = "time_s,label,shown\n0.2,center,{0}\n1.24,closed,{0}\n2,closed,{0}\n"
    assert pair(model, write("c.csv", rows.format("still")))["frame"]["agreement"] == 2 / 3
    assert pair(model, write("c.csv", rows.format("")))["closed_in_blinks"] == {
        "agreeing": 0,
        "disagreeing": 1,
    }
