"""Writes small transcripts and tables, and runs the command."""

import shlex
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
from click.testing import CliRunner

from gazeling.cli import commands


def run(line, status=0):
    done = CliRunner().invoke(commands, shlex.split(line), catch_exceptions=False)
    assert done.exit_code == status, done.stderr
    return done.stderr


def refused(line, status=1):
    """The one line that it prints. No file may have changed."""

    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before, message = files(), run(line, status)
    assert len(message.splitlines()) == 1
    assert files() == before
    return message


def write_eaf(path, tiers, media=(), version="3.0", more="", header=""):
    """`tiers` maps names to (start in ms, end in ms, text), `media` holds (URL, origin in ms)."""
    slots, body = [], ""
    for name, annotations in tiers.items():
        body += f'<TIER TIER_ID="{escape(name)}" LINGUISTIC_TYPE_REF="free">\n'
        for start_ms, end_ms, text in annotations:
            slots += [start_ms, end_ms]
            body += (
                f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{len(slots)}" '
                f'TIME_SLOT_REF1="ts{len(slots) - 1}" TIME_SLOT_REF2="ts{len(slots)}">'
                f"<ANNOTATION_VALUE>{escape(text)}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>\n"
            )
        body += "</TIER>\n"
    links = "".join(
        f'<MEDIA_DESCRIPTOR MEDIA_URL="{u}" MIME_TYPE="video/*" TIME_ORIGIN="{t}"/>' for u, t in media
    )
    order = "".join(f'<TIME_SLOT TIME_SLOT_ID="ts{n}" TIME_VALUE="{t}"/>\n' for n, t in enumerate(slots, 1))
    Path(path).write_text(
        f'<ANNOTATION_DOCUMENT AUTHOR="" DATE="2020-01-01T00:00:00Z" VERSION="{version}">\n'
        f"<HEADER>{links}{header}</HEADER>\n<TIME_ORDER>{order}</TIME_ORDER>\n{body}{more}"
        '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="free" TIME_ALIGNABLE="true"/>\n</ANNOTATION_DOCUMENT>',
        encoding="utf-8",
    )
    return path


def write_frames(path, labels, step_s=0.04, **columns):
    """A table of frames with these labels, a steady voice, and any columns given."""
    frames = np.arange(len(labels))
    usual = {"raw_label": labels, "f0_hz": 200.0, "intensity_db": 60.0, "movement": 1.0, "shot": 1}
    times = {"time_s": (frames * step_s).round(6), "end_s": ((frames + 1) * step_s).round(6)}
    table = {"frame": frames, **times, "person": "P1", "label": labels, **usual, **columns}
    pd.DataFrame(table).to_csv(path, index=False)
    return path
