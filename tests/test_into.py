import os
import shutil
import socket
from pathlib import Path

import pytest
from documents import refused, run, write_eaf
from lxml import etree

from gazeling import scan
from gazeling.inputs.eaf import read_eaf

WORDS = {"words": [(100, 900, "één"), (2500, 3000, "<two>")]}


def intervals(path, tier):
    return [annotation[:3] for annotation in read_eaf(Path(path)).tier(tier).annotations()]


def assert_kept(old, new):
    """Every element is there as it was, in its order, with only new ones between."""
    assert (old.tag, dict(old.attrib)) == (new.tag, dict(new.attrib))
    if old.get("NAME") != "lastUsedAnnotationId":
        assert old.text == new.text or not (old.text or new.text).strip()
    candidates = iter(new)
    for child in old:
        assert_kept(
            child, next(c for c in candidates if (c.tag, dict(c.attrib)) == (child.tag, dict(child.attrib)))
        )


def test_real_transcripts_stay_whole_and_valid(study, shared):
    files = [path for path in shared.glob("elan/*.e[at]f") if "malformed" not in path.name]
    assert len(files) == 7
    for path in files:
        option = "--into" if path.suffix == ".eaf" else "--template"
        run(f"relabel tiers.csv {option} {path} --out new.eaf --force")
        old, new = etree.parse(path), etree.parse("new.eaf")
        assert_kept(old.getroot(), new.getroot())
        # The older versions' files are also valid as 2.7.
        schema = etree.XMLSchema(file=shared / "elan" / f"EAFv{max(old.getroot().get('VERSION'), '2.7')}.xsd")
        schema.assertValid(old)
        schema.assertValid(new)
        for tier in read_eaf(path).tiers:
            assert read_eaf(Path("new.eaf")).tier(tier.name).annotations() == tier.annotations()
        assert intervals("new.eaf", "gaze@P1") == intervals("tiers.eaf", "gaze@P1")
    assert "line 1:" in refused(f"annotate synthetic.mp4 --into {shared}/elan/russian_malformed.eaf")


@pytest.mark.parametrize("version", ["2.3", "2.4", "2.7", "2.8", "3.0"])
def test_additions_are_in_the_form_of_the_version(study, version):
    old = etree.parse(write_eaf("talk.eaf", WORDS, version=version, more="<!-- a note -->"))
    run("relabel tiers.csv --into talk.eaf --out new.eaf")
    new = etree.parse("new.eaf")
    assert_kept(old.getroot(), new.getroot())
    for path, since in [
        ("PROPERTY", "2.4"),
        ("@RELATIVE_MEDIA_URL", "2.5"),
        ("@CVE_REF", "2.8"),
        ("LANGUAGE", "2.8"),
    ]:
        assert bool(new.xpath(f"//{path}")) == (version >= since)
    assert bool(new.xpath("//CV_ENTRY")) == (version < "2.8")
    ids = new.xpath("//@ANNOTATION_ID | //@TIME_SLOT_ID")
    assert len(set(ids)) == len(ids)
    times = [int(time) for time in new.xpath("//@TIME_VALUE")]
    assert times == sorted(times)


def test_two_cameras_each_with_its_offset(study):
    shutil.copy("synthetic.mp4", "other camera.mp4")
    media = [("file:///C:/old/synthetic.mp4", 3000), ("file:///old/Other%20Camera.mp4", 500)]
    write_eaf("talk.eaf", WORDS, media)
    run("annotate synthetic.mp4 --into talk.eaf --out talk.eaf --force")
    first_table = Path("talk.csv").read_bytes()
    assert "P1 is P2" in run(
        "annotate 'other camera.mp4' --into talk.eaf --out talk.eaf --force --viewpoint speaker"
    )
    assert intervals("talk.eaf", "gaze@P1")[:2] == [(0, 0.6, "left"), (0.6, 1.8, "center")]
    assert intervals("talk.eaf", "gaze@P2")[:2] == [(0, 1.9, "center"), (1.9, 3.1, "right")]
    assert intervals("talk.eaf", "blinks@P1") == []
    assert intervals("talk.eaf", "mutual@P1-P2")[:2] == [(0.6, 1.8, "mutual"), (3.1, 4, "mutual")]
    assert len(read_eaf(Path("talk.eaf")).links) == 2
    assert Path("talk.csv").read_bytes() == first_table
    assert ",P2," in Path("talk.P2.csv").read_text()


def test_cameras_with_one_file_name_are_told_apart(study):
    write_eaf("talk.eaf", WORDS, [("file:///a/synthetic.mp4", 0), ("file:///b/synthetic.mp4", 400)])
    assert "--time-origin-ms" in refused("annotate synthetic.mp4 --into talk.eaf --out new.eaf")
    run("relabel tiers.csv --video moved/b/synthetic.mp4 --into talk.eaf --out b.eaf")
    run("relabel tiers.csv --time-origin-ms 400 --into talk.eaf --out given.eaf")
    assert intervals("b.eaf", "gaze@P1")[0] == intervals("given.eaf", "gaze@P1")[0] == (0, 2, "center")


def test_a_tier_of_the_same_name_is_never_touched(study, monkeypatch):
    write_eaf("talk.eaf", {"gaze@P1": [(0, 10, "mine")]})
    with monkeypatch.context() as patch:
        patch.setattr(scan, "scan", lambda *_: pytest.fail("the long work was started"))
        for transcript in ("talk.eaf", "tiers.eaf"):
            assert "--name" in refused(
                f"annotate synthetic.mp4 --into {transcript} --out {transcript} --force"
            )
    run("relabel tiers.csv --into talk.eaf --out new.eaf --name 'Child 1'")
    assert intervals("new.eaf", "gaze@P1") == [(0, 0.01, "mine")]
    assert intervals("new.eaf", "gaze@Child 1") == intervals("tiers.eaf", "gaze@P1")


def test_a_templates_empty_tier_is_filled(study):
    write_eaf("lab.etf", {"gaze@P1": [], "words": []})
    run("relabel tiers.csv --template lab.etf --out new.eaf")
    assert [tier.name for tier in read_eaf(Path("new.eaf")).tiers][:3] == ["gaze@P1", "words", "contact@P1"]
    assert intervals("new.eaf", "gaze@P1") == intervals("tiers.eaf", "gaze@P1")


def test_edits_saved_during_the_run_and_permissions_are_kept(study, monkeypatch):
    write_eaf("talk.eaf", {})
    Path("talk.eaf").chmod(0o600)
    whole = scan.scan
    monkeypatch.setattr(scan, "scan", lambda *given: (write_eaf("talk.eaf", WORDS), whole(*given))[1])
    run("annotate synthetic.mp4 --into talk.eaf --out talk.eaf --force")
    assert len(intervals("talk.eaf", "words")) == 2
    assert Path("talk.eaf").stat().st_mode & 0o777 == 0o600


def test_entities_reach_neither_disk_nor_network(study):
    os.mkfifo("secret")  # reading it would hang the test
    plain = Path(write_eaf("talk.eaf", WORDS)).read_text(encoding="utf-8").replace("één", "&x;")
    with socket.create_server(("127.0.0.1", 0)) as server:
        for address in ((study / "secret").as_uri(), f"http://127.0.0.1:{server.getsockname()[1]}/x"):
            for doctype in (f'[<!ENTITY x SYSTEM "{address}">]', f'SYSTEM "{address}"'):
                Path("talk.eaf").write_text(f"<!DOCTYPE ANNOTATION_DOCUMENT {doctype}>{plain}")
                assert "DOCTYPE" in refused("relabel tiers.csv --into talk.eaf --out new.eaf")
                assert "DOCTYPE" in refused("align tiers.csv --transcript talk.eaf")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html/>", "not an ELAN file"),
        ("<ANNOTATION_DOCUMENT/>", "no HEADER"),
        ("<a>\n\n<b></a>", "line 3"),
        ("<a>" * 1000, "depth"),
        ('<ANNOTATION_DOCUMENT VERSION="4.0"><HEADER/><TIME_ORDER/></ANNOTATION_DOCUMENT>', "version 4.0"),
    ],
)
def test_bad_transcripts(study, content, cause):
    Path("talk.eaf").write_text(content)
    assert cause in refused("annotate synthetic.mp4 --into talk.eaf --out new.eaf")
