import dataclasses
import errno
import os
import shutil
from pathlib import Path, PurePosixPath, PureWindowsPath

import pandas as pd
import pympi
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from make_example import SCRIPT

import gazeling
from gazeling.labels.frames import label_frames
from gazeling.output.eaf import file_url
from gazeling.output.eaf_tiers import whole_ms


@pytest.fixture
def saved(result, tmp_path):
    return result.save(tmp_path / "tiers.eaf")


def test_example_is_labelled_as_scripted(result):
    scripted = [state.replace("blink", "center") for state, frames in SCRIPT for _ in range(frames)]
    assert list(result.frames["label"]) == scripted
    assert list(result.frames.index[result.frames["eyes_closed"] == 1][:5]) == [
        30,
        31,
        32,
        33,
        175,
    ]
    assert result.looks["f0_hz"].between(150, 230).all()
    assert result.warnings == ()


def test_eaf_is_valid(saved, shared):
    etree.XMLSchema(file=shared / "elan" / "EAFv3.0.xsd").assertValid(etree.parse(saved[0]))


def test_pympi_reads_the_tiers_back(saved, result):
    eaf = pympi.Eaf(saved[0])
    assert list(eaf.get_tier_names()) == ["gaze@P1", "contact@P1", "blinks@P1", "review@P1"]
    looks = [
        (round(1000 * look.start_s), round(1000 * look.end_s), look.label)
        for look in result.looks.itertuples()
    ]
    assert eaf.get_annotation_data_for_tier("gaze@P1") == looks
    assert eaf.get_annotation_data_for_tier("contact@P1")[:2] == [(0, 2400, "at"), (2400, 3600, "away")]
    assert eaf.get_annotation_data_for_tier("blinks@P1") == [(1200, 1360, "blink")]
    record = dict(eaf.get_properties())
    assert (record["gazeling.P1.version"], record["gazeling.P1.viewpoint"]) == (
        gazeling.__version__,
        "viewer",
    )
    assert float(record["gazeling.P1.center_width_deg"]) == gazeling.Settings.center_width_deg
    assert record["gazeling.P1.model.gaze"].startswith("gaze.onnx sha256:")


def test_what_the_schema_does_not_check(saved):
    root = etree.parse(saved[0])
    words = {entry.get("CVE_ID"): entry[0].text for entry in root.iter("CV_ENTRY_ML")}
    annotations = list(root.iter("ALIGNABLE_ANNOTATION"))
    assert all(words[annotation.get("CVE_REF")] == annotation[0].text for annotation in annotations)
    highest = max(int(annotation.get("ANNOTATION_ID")[1:]) for annotation in annotations)
    assert root.findtext("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']") == str(highest)


def test_tables_read_back_whole(saved, result):
    for path, table in zip(saved[1:], (result.frames, result.looks), strict=True):
        pd.testing.assert_frame_equal(pd.read_csv(path), table)


def test_saved_estimates_give_the_same_labels(saved, result):
    table = pd.read_csv(saved[1])
    again, _ = label_frames(
        {name: table[name].to_numpy() for name in table.columns.drop("label")}, result.settings
    )
    assert list(again["label"]) == list(table["label"])
    assert list(again["confidence"]) == pytest.approx(list(table["confidence"]), nan_ok=True)


@pytest.mark.parametrize("name", ["영상 é.mp4", "مقابلة.MP4", "a&b <1> 100%d #2.mp4", "take:1.mp4"])
def test_media_links_lead_to_the_video(example, tmp_path, monkeypatch, name):
    for folder in ("видео", "out"):
        (tmp_path / folder).mkdir()
    video = shutil.copy(example, tmp_path / "видео" / name)
    monkeypatch.chdir(video.parent)
    result = gazeling.annotate(name)
    for eaf, relative in (("../out/t.eaf", f"../видео/{name}"), ("t.eaf", f"./{name}")):
        link = etree.parse(result.save(eaf)[0]).find("HEADER/MEDIA_DESCRIPTOR")
        assert dict(link.attrib) == {
            "MEDIA_URL": f"file://{video.resolve()}",
            "MIME_TYPE": "video/mp4",
            "RELATIVE_MEDIA_URL": relative,
        }


def test_name_that_xml_cannot_hold_still_gives_a_file(result, tmp_path):
    eaf = dataclasses.replace(result, video=Path("caf\udce9\x01.mp4")).save(tmp_path / "t.eaf")[0]
    assert etree.parse(eaf).find("HEADER/MEDIA_DESCRIPTOR").get("MEDIA_URL").endswith("caf\ufffd\ufffd.mp4")


def test_urls_on_each_system():
    assert file_url(PurePosixPath("/a b/c.mp4")) == "file:///a b/c.mp4"
    assert file_url(PureWindowsPath(r"C:\a b\c.mp4")) == "file:///C:/a b/c.mp4"
    assert file_url(PureWindowsPath(r"\\lab\share\c.mp4")) == "file://lab/share/c.mp4"


@given(st.integers(0, 1_000_000), st.sampled_from([(25, 1), (30, 1), (30000, 1001), (60000, 1001)]))
def test_a_boundary_shows_its_own_frame_in_elan(frame, rate):
    frames, seconds = rate
    assert whole_ms(round(frame * seconds / frames, 6)) * frames // (1000 * seconds) == frame


@pytest.mark.parametrize("name", ["tiers.eaf", "tiers.csv", "tiers.looks.csv"])
def test_nothing_is_replaced_unasked(result, tmp_path, name):
    (tmp_path / name).write_text("weeks of work")
    with pytest.raises(gazeling.GazelingError, match="already exists"):
        result.save(tmp_path / "tiers.eaf")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "weeks of work"}
    result.save(tmp_path / "tiers.eaf", force=True)
    assert (tmp_path / name).read_text() != "weeks of work"


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_failing_on_the_last_file_leaves_the_old_ones(result, tmp_path, monkeypatch, fault):
    (tmp_path / "tiers.csv").write_text("old")
    calls = []

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) == 3:
            raise fault

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises((gazeling.GazelingError, KeyboardInterrupt)):
        result.save(tmp_path / "tiers.eaf", force=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"tiers.csv": "old"}
