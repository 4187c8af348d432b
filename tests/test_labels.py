import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeling import Settings
from gazeling.labels.classes import direction_probabilities
from gazeling.labels.frames import label_frames
from gazeling.labels.intervals import blink_intervals, contact_intervals, looks_table
from gazeling.labels.scheme import DIRECTIONS, names
from gazeling.labels.smooth import smooth

# Gaze x, gaze y, probability that the eyes are shut, and openness.
AHEAD, LEFT, UP, DOWN = (0, 0, 0, 8), (-25, 0, 0, 8), (0, 25, 0, 9), (0, -25, 0, 5)
SHUT, NOBODY = (0, -30, 0.95, 0), (np.nan,) * 4


def estimates(*parts, cuts=(), step_s=0.04):
    rows = [row for row, frames in parts for _ in range(frames)]
    table = pd.DataFrame(
        rows, columns=["gaze_x_deg", "gaze_y_deg", "shut_probability", "eye_openness"], dtype=float
    )
    numbers = np.arange(len(table))
    return table.assign(
        frame=numbers,
        person="P1",
        time_s=(numbers * step_s).round(6),
        end_s=((numbers + 1) * step_s).round(6),
        shot=np.isin(numbers, cuts).cumsum(),
        gaze_x_sd_deg=3.0,
        gaze_y_sd_deg=3.0,
        f0_hz=np.nan,
        intensity_db=np.nan,
        movement=0.0,
    )


def labelled(table, **settings):
    return label_frames({name: table[name].to_numpy() for name in table}, Settings(**settings))[0]


def looks(table, **settings):
    found = looks_table(labelled(table, **settings))
    return list(zip(found["label"], found["frames"], strict=True))


@pytest.mark.parametrize(
    ("gaze_deg", "label"),
    {
        (3, -4): "center",
        (30, 5): "right",
        (20, 20): "up-right",
        (0, 30): "up",
        (-20, 20): "up-left",
        (-30, 0): "left",
        (-20, -20): "down-left",
        (5, -30): "down",
        (20, -20): "down-right",
    }.items(),
)
def test_directions(gaze_deg, label):
    assert looks(estimates(((*gaze_deg, 0, 8), 10))) == [(label, 10)]


@given(st.floats(-50, 50), st.floats(-50, 50), st.floats(0.5, 20), st.floats(0.5, 20), st.floats(1, 60))
def test_probabilities_sum_to_one_and_mirror(x, y, sd_x, sd_y, width):
    shares = direction_probabilities(np.array([[x, y], [-x, y]]), np.array([[sd_x, sd_y]] * 2), width)
    assert shares.sum(axis=1) == pytest.approx(1)
    mirrored = [DIRECTIONS.index(name) for name in names("speaker")[:9]]
    assert shares[0] == pytest.approx(shares[1, mirrored])


def test_probability_of_center_follows_the_rayleigh_distribution():
    shares = direction_probabilities(np.zeros((1, 2)), np.full((1, 2), 8.0), 20)
    assert shares[0, 0] == pytest.approx(1 - np.exp(-(10**2) / (2 * 8**2)), abs=0.04)


def test_smoothing_has_the_papers_weights_and_stops_at_a_break():
    usable = np.ones(5, bool)
    assert smooth(np.eye(5), usable, np.zeros(5))[2] == pytest.approx(
        np.array([0.25, 0.5, 1, 0.5, 0.25]) / 2.5
    )
    broken = smooth(np.eye(5), usable, np.array([0, 0, 0, 1, 1]))
    assert broken[2] == pytest.approx(np.array([0.25, 0.5, 1, 0, 0]) / 1.75)


def test_raw_label_keeps_a_flicker_that_smoothing_removes():
    frames = labelled(estimates((AHEAD, 10), (LEFT, 1), (AHEAD, 10)), shortest_look_ms=0)
    assert (frames["raw_label"][10], frames["label"][10]) == ("left", "center")


@pytest.mark.parametrize(("before", "cuts"), [([], [10]), ([(NOBODY, 1)], [])])
def test_nothing_is_smoothed_across_a_cut_or_a_lost_face(before, cuts):
    unsure = (-12, 0, 0, 8)
    frames = labelled(estimates((UP, 10), *before, (unsure, 1), cuts=cuts), shortest_look_ms=0)
    assert frames["label"][-1] == "left"


def test_blink_neither_splits_a_look_nor_reads_as_down():
    table = estimates((LEFT, 20), (DOWN, 1), (SHUT, 4), (DOWN, 3), (LEFT, 20))
    assert looks(table) == [("left", 48)]
    assert blink_intervals(labelled(table)) == [(0.84, 1.0, "blink")]


def test_shift_during_a_blink_falls_within_it():
    (first, frames), (second, _) = looks(estimates((LEFT, 20), (SHUT, 4), (UP, 20)))
    assert (first, second) == ("left", "up")
    assert 20 <= frames <= 24


def test_long_closure_is_closed_and_not_a_blink():
    table = estimates((AHEAD, 20), (DOWN, 1), (SHUT, 20), (DOWN, 2), (AHEAD, 20))
    assert looks(table) == [("center", 21), ("closed", 20), ("center", 22)]
    assert blink_intervals(labelled(table)) == []


@pytest.mark.parametrize(("step_s", "kept"), [(0.04, True), (0.02, False)])
def test_shortest_look_is_in_time_not_frames(step_s, kept):
    found = looks(estimates((AHEAD, 20), (LEFT, 6), (AHEAD, 20), step_s=step_s), shortest_look_ms=200)
    assert (("left", 6) in found) == kept


def test_own_centre_removes_a_small_offset():
    table = estimates(((0, -6, 0, 8), 100), ((0, -13, 0, 8), 20), ((0, 8, 0, 8), 20))
    assert looks(table, center_width_deg=20) == [("center", 120), ("up", 20)]
    assert looks(table, center_width_deg=20, center_shift_deg=0) == [
        ("center", 100),
        ("down", 20),
        ("center", 20),
    ]


@pytest.mark.parametrize("degrees", [13, 16, 25, 60])
def test_steady_look_at_an_interviewer_is_not_center(degrees):
    assert looks(estimates(((degrees, 0, 0, 8), 500))) == [("right", 500)]


def test_viewpoint_swaps_sides():
    table = estimates(((-20, 20, 0, 8), 10), (LEFT, 10))
    assert looks(table, viewpoint="speaker") == [("up-right", 10), ("right", 10)]


def test_intensity_of_a_look_averages_energy():
    table = estimates((AHEAD, 4)).assign(intensity_db=[60, 60, 70, 70], f0_hz=[100, np.nan, 200, np.nan])
    look = pd.DataFrame(looks_table(labelled(table))).iloc[0]
    assert (look["intensity_db"], look["f0_hz"], look["f0_sd_hz"]) == (67.4, 150, 70.71)


@given(
    st.lists(
        st.tuples(st.sampled_from([AHEAD, LEFT, UP, DOWN, SHUT, NOBODY]), st.integers(1, 18)), min_size=1
    ),
    st.lists(st.integers(1, 80), max_size=5),
    st.sampled_from([0, 120, 400]),
)
def test_looks_tile_the_video_and_none_is_too_short(parts, cuts, shortest_ms):
    table = estimates(*parts, cuts=cuts)
    frames = labelled(table, shortest_look_ms=shortest_ms)
    found = pd.DataFrame(looks_table(frames))
    assert [*found["start_s"], table["end_s"].iloc[-1]] == [0, *found["end_s"]]
    directed = found[found["label"].isin(DIRECTIONS)]
    assert len(found) == 1 or (directed["duration_s"] >= shortest_ms / 1000).all()
    assert (frames["label"][table["gaze_x_deg"].isna()] == "no-face").all()
    assert pd.Series(frames["confidence"]).dropna().between(0, 1).all()
    at_s = sum(end - start for start, end, value in contact_intervals(found) if value == "at")
    assert at_s == pytest.approx(found["duration_s"][found["label"] == "center"].sum())
