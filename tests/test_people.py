"""Finding and telling apart people, in scenes made from the example's portrait and in real ones."""

from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest
from documents import refused, run
from make_example import picture
from videos import write_video

import gazeling
from gazeling.faces.detect import Detector
from gazeling.people import identity

CLOTHES = {"orange": None, "blue": (30, 60, 190), "green": (30, 150, 60)}


def figure(clothes, state, scale):
    shown = picture(state).copy()
    if CLOTHES[clothes]:
        shown[385:] = CLOTHES[clothes]
    shown = np.vstack([shown, np.repeat(shown[-1:], 200, axis=0)])[:, 100:540]
    return cv2.resize(shown, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def scene(index, *people, wall=90):
    """Each person is their clothes, left edge and size. Their eyes move unless there is a fourth item."""
    shown = np.full((360, 1100, 3), wall, np.uint8)
    for clothes, x, scale, *still in people:
        part = figure(clothes, "center" if still else ("left", "center", "right")[index // 10 % 3], scale)[
            :360
        ]
        shown[: len(part), x + 200 : x + 200 + part.shape[1]] = part
    return shown[:, 200:840]


def places(result, frame):
    rows = result.frames.query(f"frame == {frame}").dropna(subset="face_x")
    return {row.person: "left" if row.face_x < 260 else "right" for row in rows.itertuples()}


@pytest.fixture(scope="module")
def conversation(tmp_path_factory):
    """Two people; one leaves and returns; then a cut to the other side of the room."""
    pictures = [scene(n, ("orange", 20, 0.4), *[("blue", 420, 0.4)] * (not 40 <= n < 70)) for n in range(100)]
    pictures += [scene(n, ("blue", 40, 0.5), ("orange", 380, 0.5), wall=160) for n in range(50)]
    return write_video(tmp_path_factory.mktemp("talk") / "talk.mp4", pictures)


def test_names_last_through_an_absence_and_a_cut(conversation):
    result = gazeling.annotate(conversation, people="all")
    both = {"P1": "left", "P2": "right"}
    assert [places(result, frame) for frame in (0, 55, 90, 140)] == [
        both,
        {"P1": "left"},
        both,
        {"P1": "right", "P2": "left"},
    ]
    assert set(result.frames.query("frame == 55")["target"]) & {"no-face"}
    assert list(result.frames.query("frame == 15")["target"]) == ["camera", "camera"]


def test_posters_and_passers_by_get_no_tiers(tmp_path):
    def people(n):
        walking = [("green", 230 + 12 * (n - 40), 0.25)] * (40 <= n < 75)
        return ("orange", 10, 0.4), ("blue", 190, 0.3, "still"), *walking

    video = write_video(tmp_path / "v.mp4", [scene(n, *people(n)) for n in range(120)])
    result = gazeling.annotate(video, people="all")
    assert (result.frames["other_faces"].max(), places(result, 60)) == (2, {"P1": "left"})


def test_every_command_takes_a_conversation(conversation, tmp_path, monkeypatch, tabs):
    monkeypatch.chdir(tmp_path)
    assert "P2 looks at: " in run(
        f"annotate {conversation} --people 2 --out talk.eaf --textgrid --time-series"
    )
    assert cv2.imread("talk.people.png")[120:230, 112:224].std() > 30
    run("relabel talk.csv --out again.eaf")
    assert Path("again.csv").read_bytes() == Path("talk.csv").read_bytes()
    run(f"preview {conversation} talk.csv --end 0.5")
    run(f"batch {conversation.parent} --out corpus --people 2")
    assert Path("corpus/talk.mp4.gaze.csv").read_bytes() == Path("talk.csv").read_bytes()
    assert gazeling.batch(conversation.parent, "corpus", people=2, shortest_look_ms=200).worked == {
        "relabel": 1
    }
    assert list(pd.read_csv("corpus/summary.csv").loc[0, ["people", "share_mutual"]]) == [2, 0]

    run(f"sample {conversation} --tiers talk.csv --targets --frames 4")
    page = tabs("coding.html")
    for key in ("KeyC", "KeyC", "KeyA", "Digit2"):
        page.keyboard.press(key)
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as("coded.csv")
    coded = pd.read_csv("coded.csv").merge(pd.read_csv("talk.csv"), on=["frame", "person"])
    assert list(coded["target_x"]) == ["camera", "camera", "away", "P2"]
    agreement = gazeling.agree("talk.csv", "coded.csv").pairs[0]["frame"]["agreement"]
    assert agreement == (coded["target_x"] == coded["target_y"]).mean()
    assert "all or a number" in refused(f"annotate {conversation} --people many --out bad.eaf", 2)


def test_nobody_in_view(tmp_path):
    result = gazeling.annotate(write_video(tmp_path / "v.mp4", [picture("no-face")] * 10), people="all")
    assert set(result.frames["target"]) == {"no-face"}
    assert "no face" in result.warnings[0]
    assert len(result.save(tmp_path / "v.eaf")) == 4


def test_one_speaker_is_found_by_our_detector_when_dlibs_finds_nobody(example, monkeypatch):
    monkeypatch.setattr(Detector, "boxes", lambda *_: [])
    assert gazeling.annotate(example, end=1).face_coverage == 1


@pytest.mark.parametrize(("name", "people"), [("news_panel_four", 4), ("stage_two", 2), ("sofa_two_cut", 2)])
def test_real_scenes(shared, name, people):
    frames = gazeling.annotate(shared / "scenes" / f"{name}.mp4", people="all").frames
    assert frames["person"].nunique() == people
    # Nobody changes places in these.
    sides = frames.pivot_table("face_x", "frame", "person").dropna().rank(axis=1)
    assert people > 2 or len(sides.drop_duplicates()) == 1


def test_names_last_while_two_people_pass_each_other(tmp_path):
    moving = ((("orange", 20 + 4 * n, 0.4), ("blue", 420 - 4 * n, 0.4)) for n in range(100))
    video = write_video(tmp_path / "v.mp4", [scene(n, *both) for n, both in enumerate(moving)])
    result = gazeling.annotate(video, people="all")
    assert [places(result, n) for n in (5, 95)] == [
        {"P1": "left", "P2": "right"},
        {"P1": "right", "P2": "left"},
    ]


def test_of_two_seen_together_the_likelier_is_the_one_who_is_known(monkeypatch):
    monkeypatch.setattr(identity, "unlikeness", lambda looks, others: np.abs(others - looks))

    def piece(first, last, shot, looks):
        frames = np.arange(first, last)
        return identity.Piece(None, frames, np.full((len(frames), 4), 50.0), frames / 25, shot, looks)

    her, him, her_earlier = piece(60, 200, 1, 0), piece(0, 60, 0, 1.2), piece(25, 60, 0, 0.3)
    found = identity.identities([him, her_earlier, her], 200)
    assert [one.pieces for one in found] == [[her, her_earlier], [him]]
