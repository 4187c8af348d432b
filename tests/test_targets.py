"""Who looks at whom, from tables whose gaze is known."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from documents import refused, run, write_eaf
from hypothesis import given
from hypothesis import strategies as st

import gazeling
from gazeling.inputs.eaf import read_eaf
from gazeling.inputs.saved import MEASURED_COLUMNS
from gazeling.labels.intervals import overlaps

# Three people in a row. For each: the seat, and two seconds each of a target and the gaze that it takes.
SEATS = {"P1": (-0.8, 0, 2.6), "P2": (0, 0, 3.6), "P3": (0.8, 0, 2.6)}
SCRIPTS = {
    "P1": [("P3", 50, 0), ("P2", 75, 2), ("away", 10, -35), ("P3", 50, 0), ("camera", 0, -1)],
    "P2": [("P1", -40, -3), ("P1", -40, -3), ("P3", 38, -2), ("no-face", np.nan, np.nan), ("P3", 38, -2)],
    "P3": [("P1", -52, -4), ("away", 40, 5), ("P2", -76, 0), ("P1", -52, -4), ("away", -20, 30)],
}


def person(name, script, seat):
    frames = np.arange(50 * len(script))
    gaze_deg = np.repeat([look[1:] for look in script], 50, axis=0) + np.random.default_rng(0).normal(
        0, 2, (len(frames), 2)
    )
    table = pd.DataFrame(
        {
            "frame": frames,
            "time_s": frames / 25,
            "person": name,
            "raw_label": "",
            **dict.fromkeys(MEASURED_COLUMNS, 0),
        }
    )
    table = table.assign(end_s=(frames + 1) / 25, shot=1, f0_hz=200, intensity_db=60, video="talk.mp4")
    table[["gaze_x_deg", "gaze_y_deg"]] = gaze_deg.round(2)
    table[["place_x_m", "place_y_m", "place_z_m"]] = seat
    seen = 0 * gaze_deg[:, 0]
    return table.assign(
        gaze_x_sd_deg=4 + seen,
        gaze_y_sd_deg=4 + seen,
        eye_openness=8 + seen,
        shut_probability=seen,
        face_x=seen,
        face_w=90 + seen,
    )


@pytest.fixture(autouse=True)
def talk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.concat(person(name, SCRIPTS[name], SEATS[name]) for name in SEATS).to_csv("made.csv", index=False)
    run("relabel made.csv --out talk.eaf")


def targets(path):
    table = pd.read_csv(path)
    return {name: list(own["target"][own["frame"] % 50 == 25]) for name, own in table.groupby("person")}


def tier(path, name):
    return [(round(a.start_s), round(a.end_s), a.text) for a in read_eaf(Path(path)).tier(name).annotations()]


def test_targets_and_mutual_gaze():
    assert targets("talk.csv") == {name: [look[0] for look in script] for name, script in SCRIPTS.items()}
    assert tier("talk.eaf", "target@P2") == [(0, 4, "P1"), (4, 6, "P3"), (6, 8, "no-face"), (8, 10, "P3")]
    assert tier("talk.eaf", "mutual@P1-P3") == [(0, 2, "mutual"), (6, 8, "mutual")]
    assert tier("talk.eaf", "mutual@P1-P2") == [(2, 4, "mutual")]
    assert list(pd.read_csv("talk.csv")["person"][:4]) == ["P1", "P2", "P3", "P1"]
    assert pd.read_csv("talk.looks.csv")["f0_hz"].isna().all()


def test_a_steady_direction_is_learnt():
    """Geometry expects over 50°, so what a look at 28° is depends on how this person usually looks."""
    for usual_deg, expected in ((32, "P3"), (62, "away")):
        script = [("", usual_deg, 0)] * 20 + [("", 28, 0)]
        pd.concat([person("P1", script, SEATS["P1"]), person("P3", script, SEATS["P3"])]).to_csv(
            "two.csv", index=False
        )
        assert gazeling.relabel("two.csv").frames.query("person == 'P1'")["target"].iloc[-25] == expected


def test_a_look_between_two_partners_goes_to_the_one_who_faces_them():
    for p2_deg, p3_deg, expected in ((-35, 10, "P2"), (35, -52, "P3")):
        looks = {"P1": 55, "P2": p2_deg, "P3": p3_deg}
        pd.concat(person(name, [("", x_deg, -2)], SEATS[name]) for name, x_deg in looks.items()).to_csv(
            "three.csv", index=False
        )
        assert gazeling.relabel("three.csv").frames.query("person == 'P1'")["target"].iloc[25] == expected


def test_looks_that_all_read_high_are_at_the_partner_and_low_ones_are_not():
    for y_deg, expected in ((22, "P3"), (-26, "away")):
        pd.concat(person(name, [("", 50, y_deg)] * 10, SEATS[name]) for name in ("P1", "P3")).to_csv(
            "two.csv", index=False
        )
        assert set(gazeling.relabel("two.csv").frames.query("person == 'P1'")["target"]) == {expected}


def test_coded_intervals_overrule_and_name_targets():
    Path("coded.csv").write_text("person,start_s,end_s,target\nP1,4.2,5.2,the screen\np3,2.2,3.2,p2\n")
    assert "the screen is at x +" in run("relabel talk.csv --out new.eaf --calibrate coded.csv")
    run("relabel new.csv --out named.eaf --rename P2=Bo")
    found = targets("named.csv")
    assert (found["P1"][2], found["P3"][1]) == ("the screen", "Bo")
    assert found["P3"][2] != "Bo"
    write_eaf("coded.eaf", {"target@P1": [(4200, 5200, "the screen")], "words": [(0, 1, "so")]})
    assert "the screen" in set(gazeling.relabel("talk.csv", calibrate="coded.eaf").frames["target"])
    Path("coded.csv").write_text("start_s,end_s,target\n4.2,5.2,screen\n")
    assert "whose gaze" in refused("relabel talk.csv --out other.eaf --calibrate coded.csv")


def test_people_can_be_named_merged_and_dropped():
    lost = ("", np.nan, np.nan)
    halves = (
        person("P3", [*SCRIPTS["P3"][:3], lost, lost], SEATS["P3"]),
        person("P4", [lost] * 3 + SCRIPTS["P3"][3:], SEATS["P3"]),
    )
    pd.concat([person(name, SCRIPTS[name], SEATS[name]) for name in ("P1", "P2")] + list(halves)).to_csv(
        "split.csv", index=False
    )
    run("relabel split.csv --out new.eaf --merge P4=P3 --rename 'P1=Ann Lee' --rename p3=Bo --drop P2")
    found = targets("new.csv")
    assert (list(found), found["Bo"][3]) == (["Ann Lee", "Bo"], "Ann Lee")
    assert tier("new.eaf", "mutual@Ann Lee-Bo")[-1] == (6, 8, "mutual")
    assert "two people" in refused("relabel talk.csv --out bad.eaf --merge P1=P2")
    assert "no person 'P9'" in refused("relabel talk.csv --out bad.eaf --drop P9")
    assert "name of their own" in refused("relabel talk.csv --out bad.eaf --rename P1=P2", 2)


def test_alignment_has_targets_for_each_person():
    write_eaf("words.eaf", {"Ann": [(1000, 3000, "well")]})
    units = gazeling.align("talk.csv", transcript="words.eaf").units.set_index("person")
    assert list(units.loc["P1", ["target_at_start", "target_at_end", "target_shifts", "share_mutual"]]) == [
        "P3",
        "P2",
        1,
        1,
    ]
    assert list(units["share_target_P1"]) == pytest.approx([0, 1, 0.5], abs=0.03)
    write_eaf("coded.eaf", {"target@P3": [(0, 9000, "away")]})
    row = gazeling.align("talk.csv", transcript="words.eaf", gaze="coded.eaf").units.iloc[0]
    assert row["share_mutual"] == pytest.approx(0.5, abs=0.03)
    run("align talk.csv --transcript words.eaf --report r.html")
    assert "everyone's" in refused("align talk.csv --out other.csv")


def test_agreement_on_targets_is_pooled_over_people():
    Path("coded.csv").write_text(
        "video,frame,person,target\ntalk.mp4,25,P1,p3\ntalk.mp4,25,P2,P1\ntalk.mp4,25,P3,away\n"
    )
    result = gazeling.agree("talk.csv", "coded.csv")
    assert (result.pairs[0]["level"], result.pairs[0]["frame"]["agreement"], result.warnings) == (
        "targets",
        2 / 3,
        [],
    )
    assert gazeling.agree("talk.csv", "coded.csv", person="P3").pairs[0]["frame"]["agreement"] == 0
    for targets in (False, True):
        (pair,) = gazeling.agree("talk.csv", "talk.eaf", targets=targets).pairs
        assert (pair["frame"]["agreement"], pair["compared"]["recordings"]) == (1, 3)
    assert gazeling.agree("talk.csv:target@P1", "talk.eaf:target@P2").pairs[0]["frame"]["agreement"] == 0
    run("agree talk.csv coded.csv")


@given(*[st.lists(st.integers(0, 30), unique=True).map(sorted)] * 2)
def test_overlaps_are_the_time_in_both(one, other):
    first, second = (
        [(a, b, "") for n, (a, b) in enumerate(pairwise(edges)) if n % 3] for edges in (one, other)
    )

    def steps(intervals):
        return {step for start, end, _ in intervals for step in range(start, end)}

    found = overlaps(first, second, "")
    assert steps(found) == steps(first) & steps(second)
    assert all(a[1] < b[0] for a, b in pairwise(found))
