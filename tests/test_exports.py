import shutil
import subprocess
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest
from documents import refused, run, write_eaf
from lxml import etree
from videos import SOUND_RATE_HZ, tone, write_video

from gazeling.inputs.transcripts import read_transcript
from gazeling.media.sound import read_sound
from gazeling.output.colours import rgb


def test_textgrid_has_the_same_tiers(study):
    run("relabel tiers.csv --out new.eaf --textgrid --name Sprécher")
    grid, eaf = read_transcript(Path("new.TextGrid")), read_transcript(Path("new.eaf"))
    assert {t.name: t.annotations() for t in grid.tiers} == {t.name: t.annotations() for t in eaf.tiers}


@pytest.mark.skipif(not shutil.which("praat"), reason="needs Praat on the PATH")
def test_praat_opens_the_textgrid(study):
    run("relabel tiers.csv --out new.eaf --textgrid")
    Path("ask.praat").write_text(
        'Read from file: "new.TextGrid"\nn = Get interval at time: 1, 3\n'
        "label$ = Get label of interval: 1, n\nwriteInfo: label$"
    )
    assert subprocess.check_output(["praat", "--no-pref-files", "--run", "ask.praat"], text=True) == "left"


def test_a_users_textgrid_is_never_replaced(study):
    run("relabel tiers.csv --out new.eaf --textgrid")
    run("relabel tiers.csv --out new.eaf --textgrid --force")
    Path("new.TextGrid").write_text(Path("new.TextGrid").read_text().replace("blinks@P1", "words"))
    assert "other tiers" in refused("relabel tiers.csv --out new.eaf --textgrid --force")


def test_time_series_are_as_elan_needs_them(study):
    run("relabel tiers.csv --out new.eaf --time-series")
    lines = Path("new.series.csv").read_text().splitlines()
    assert lines[26].startswith("1.000,")
    assert lines[32].startswith("1.240,NaN,NaN,")  # a blink
    assert not any(line.endswith(",") for line in lines)
    links = etree.parse("new.eaf").xpath("//LINKED_FILE_DESCRIPTOR/@LINK_URL")
    assert [link.rpartition("/")[2] for link in links] == ["new.series.csv", "new_tsconf.xml"]
    assert etree.parse("new_tsconf.xml").xpath("//@source-url") == links[:1]
    entry = etree.parse("new.eaf").xpath("//*[CVE_VALUE='left']/@CVE_ID")[0]
    assert etree.parse("new.pfsx").xpath(f"//*[@key='{entry}']//Object/text()") == [
        ",".join(map(str, rgb("left")))
    ]


def test_the_users_tracks_and_layout_are_added_to(study, shared):
    link = '<LINKED_FILE_DESCRIPTOR LINK_URL="file:///gone/lab_tsconf.xml" MIME_TYPE="text/xml"/>'
    write_eaf("talk.eaf", {}, [("synthetic.mp4", 250)], header=link)
    shutil.copy(shared / "elan" / "time_origin_tsconf.xml", "lab_tsconf.xml")
    theirs = etree.parse("lab_tsconf.xml").xpath("//track/@name")
    layout = (
        '<preferences version="1.1"><pref key="TimeSeriesViewer.NumberOfPanels"><Int>1</Int></pref>'
        '<prefList key="TimeSeriesViewer.Panel-1"><String>1-RSPT</String></prefList></preferences>'
    )
    Path("talk.pfsx").write_text(layout)
    for _ in range(2):
        run("relabel tiers.csv --into talk.eaf --out new.eaf --time-series --force")
    tracks, merged = etree.parse("lab_tsconf.xml"), etree.parse("new.pfsx")
    assert tracks.xpath("//track/@name") == [*theirs, "gaze x@P1", "gaze y@P1", "F0@P1"]
    assert tracks.xpath("//tracksource[last()]/@time-origin") == ["250"]
    assert merged.xpath("//Int/text() | //String/text()") == [
        "3",
        "1-RSPT",
        "gaze x@P1",
        "gaze y@P1",
        "F0@P1",
    ]
    etree.XMLSchema(file=shared / "elan" / "Prefs_v1.1.xsd").assertValid(merged)
    assert Path("talk.pfsx").read_text() == layout
    assert not Path("new_tsconf.xml").exists()


def shown(path):
    with av.open(path) as movie:
        return [(frame.time, frame.to_ndarray(format="rgb24")) for frame in movie.decode(video=0)]


@pytest.mark.parametrize("viewpoint", ["viewer", "speaker"])
def test_preview_lights_the_side_of_the_picture(study, viewpoint):
    run(f"relabel tiers.csv --out new.eaf --viewpoint {viewpoint}")
    run("preview synthetic.mp4 new.csv --out preview.mp4")
    frames, table = shown("preview.mp4"), pd.read_csv("new.csv")
    assert [time for time, _ in frames] == pytest.approx(list(table["time_s"]))
    for number, label, column in ((10, "center", 1), (75, "left", 0), (135, "right", 2)):
        assert frames[number][1][42, 21 + 21 * column].tolist() == pytest.approx(rgb(label), abs=20)


@pytest.mark.parametrize("stretch", ["", "--start 0.8 --end 0:02.5"])
def test_preview_keeps_flash_and_tone_together(study, stretch):
    times_ms = np.cumsum([0, *[20, 60, 40] * 25]).tolist()
    pictures = [np.full((240, 320, 3), 250 if 1440 <= t < 1700 else 40, np.uint8) for t in times_ms]
    sounds = [(0.3, tone(150, 0.5, 0.001)), (1.44, tone(200, 0.3)), (1.74, tone(150, 1, 0.001))]
    write_video("v.mkv", pictures, times_ms, sounds)
    run("annotate v.mkv --out v.eaf")
    run(f"preview v.mkv v.csv --out p.mp4 {stretch}")
    flash_s = next(time for time, picture in shown("p.mp4") if picture[-20, -20, 0] > 200)
    loud = next(block for block in read_sound(Path("p.mp4")) if block.samples.max() > 0.1)
    assert loud.rate_hz >= SOUND_RATE_HZ
    assert flash_s == pytest.approx(1.44 - 0.8 * bool(stretch), abs=0.002)
    assert loud.start_s + (loud.samples > 0.1).argmax() / loud.rate_hz == pytest.approx(flash_s, abs=0.005)


def test_preview_refusals(study):
    write_video("short.mp4", [np.zeros((48, 64, 3), np.uint8)] * 5)
    assert "only to 0.2 s" in refused("preview short.mp4 tiers.csv")
    assert "one of the inputs" in refused("preview synthetic.mp4 tiers.csv --out synthetic.mp4 --force")
    assert "not a table of frames" in refused("preview synthetic.mp4 tiers.looks.csv")
    assert "covers only" in refused("preview synthetic.mp4 tiers.csv --start 99")
