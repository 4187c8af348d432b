# ruff: noqa: E501 (whole files are given on one line)
from pathlib import Path

import pympi
import pytest
from documents import write_eaf

from gazeling.errors import InputError
from gazeling.inputs.transcripts import read_transcript


def units(path, tier):
    return [tuple(annotation) for annotation in read_transcript(Path(path)).tier(tier).annotations()]


def aligned(name, first, last):
    return (
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" TIME_SLOT_REF1="{first}" '
        f'TIME_SLOT_REF2="{last}"><ANNOTATION_VALUE>{name}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>'
    )


def referring(name, parent, more=""):
    return (
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="{parent}" {more}>'
        f"<ANNOTATION_VALUE>{name}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
    )


def tier(name, parent, *annotations):
    return f'<TIER TIER_ID="{name}" PARENT_REF="{parent}" LINGUISTIC_TYPE_REF="free">{"".join(annotations)}</TIER>'


def test_dependent_tiers_and_unaligned_slots(tmp_path):
    more = (
        tier(
            "words",
            "turns",
            aligned("w1", "ts1", "u1"),
            aligned("w2", "u1", "u2"),
            aligned("w3", "u2", "ts2"),
        )
        + tier("morphs", "words", referring("m2", "w2", 'PREVIOUS_ANNOTATION="m1"'), referring("m1", "w2"))
        + tier("meaning", "turns", referring("t1", "a2"))
        + tier("phones", "words", aligned("p1", "ts1", "u3"), aligned("p2", "u3", "u1"))
        + tier("orphans", "turns", referring("o1", "gone"))
        + tier("loop", "loop", referring("l1", "l1"))
    )
    path = write_eaf(tmp_path / "t.eaf", {"turns": [(1000, 4000, "all")]}, more=more)
    loose = "".join(f'<TIME_SLOT TIME_SLOT_ID="u{n}"/>' for n in (1, 2, 3))
    path.write_text(path.read_text().replace("</TIME_ORDER>", f"{loose}</TIME_ORDER>"))
    assert units(path, " Words") == [(1, 2, "w1", False), (2, 3, "w2", False), (3, 4, "w3", False)]
    assert units(path, "morphs") == [(2, 2.5, "m1", False), (2.5, 3, "m2", False)]
    assert units(path, "phones") == [(1, 1.5, "p1", False), (1.5, 2, "p2", False)]
    assert units(path, "meaning") == [(1, 4, "t1", True)]
    for name, cause in (
        ("orphans", "parent is not on"),
        ("loop", "its own"),
        ("typo", "it has 'turns', 'words'"),
    ):
        with pytest.raises(InputError, match=cause):
            units(path, name)


@pytest.mark.filterwarnings("ignore")
def test_real_eafs_as_pympi_reads_them(shared):
    for name in ("fables_3.0.eaf", "mpi_example_2.3.eaf", "speach_nonlatin_3.0.eaf"):
        theirs = pympi.Eaf(shared / "elan" / name)
        for ours in read_transcript(shared / "elan" / name).tiers:
            if theirs.tiers[ours.name][1]:
                continue  # pympi fails on annotations that refer to a referring one
            expected = sorted(
                a[:3] for a in theirs.get_annotation_data_for_tier(ours.name) if None not in a[:2]
            )
            found = [
                (round(a.start_s * 1000), round(a.end_s * 1000), a.text)
                for a in ours.annotations()
                if a.timed
            ]
            assert sorted(found) == expected


def test_real_textgrids(shared):
    folder = shared / "textgrid"
    for name in ("phone", "word", "pitch"):
        assert units(folder / "mary_short.TextGrid", name) == units(folder / "mary_long_utf16.TextGrid", name)
    start_s, end_s, text, _ = units(folder / "mary_short.TextGrid", "pitch")[0]
    assert (start_s, text) == (end_s, "120")
    assert units(folder / "bobby_newlines_short.TextGrid", '"word"')[0][2] == '"""BOBBY"""\nNoun'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,500\n<i>Yes</i> <laughs>\n{pause} & no\n\n2\n01:00:00,000 --> 01:00:01,000\n42\n"),
        ("a.SRT", "\ufeff1\r\n0:00:01.0-->0:00:02.5 X1:3\r\n{\\an8}Yes <laughs> {pause} & no\r\n2\r\n01:00:00,000 --> 01:00:01,000\r\n42"),
        ("a.vtt", "WEBVTT\n\nNOTE a --> b\n\nintro\n00:01.000 --> 00:02.500 line:80%\n<v A>Yes &lt;laughs&gt;<00:02.000><c> {pause}</c> &amp; no\n\nNOTE 2\n\nlast\n01:00:00.000 --> 01:00:01.000\n42\n"),
    ],
)  # fmt: skip
def test_subtitles(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    expected = [(1, 2.5, "Yes <laughs> {pause} & no", True), (3600, 3601, "42", True)]
    assert units(tmp_path / name, "subtitles") == expected
    if name == "a.vtt":
        assert units(tmp_path / name, "A") == expected[:1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.srt", b"1\n00:00:05,000 --> 00:00:02,000\nback\n", "line 2"),
        ("a.srt", b"words", "no subtitle"),
        ("a.srt", "é".encode("latin-1"), "not UTF-8"),
        (
            "a.TextGrid",
            b'File type = "ooTextFile"\nObject class = "TextGrid"\n0 1 <exists> 2000000000',
            "Praat cannot",
        ),
        ("a.TextGrid", b"words", "Praat cannot"),
        ("a.docx", b"words", "not a transcript"),
        ("a.eaf", b"", "empty"),
    ],
)
def test_bad_transcripts(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_transcript(tmp_path / name)
