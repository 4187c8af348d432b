"""Small corpora, and what a run made of them."""

import re
from pathlib import Path

from make_example import picture
from videos import tone, write_video


def write_clip(path, *script):
    """`script` holds the example's states, each with its number of frames."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pictures = [picture(state)[::2, ::2] for state, frames in script for _ in range(frames)]
    return write_video(path, pictures, sounds=[(0, tone(150, len(pictures) / 25))], sound_codec="aac")


def make_corpus(folder, count):
    for number in range(count):
        write_clip(folder / f"{number}.mp4", ("center", 60 + number), ("left", 60))
    return folder


def contents(folder):
    """Every file's text but the ledger's, less the time of writing."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and ".gazeling" not in path.parts)
    return {
        str(p.relative_to(folder)): re.sub(r'DATE="[^"]*"', "", p.read_text(encoding="utf-8")) for p in files
    }
