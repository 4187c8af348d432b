"""Reads a transcript of any kind."""

from pathlib import Path

from gazeling.errors import InputError
from gazeling.inputs.annotations import Transcript

SUFFIXES = (".eaf", ".textgrid", ".srt", ".vtt")


def read_transcript(path: Path) -> Transcript:
    # Each reader's library is loaded only for its own files.
    match path.suffix.lower():
        case ".eaf":
            from gazeling.inputs.eaf import read_eaf

            return read_eaf(path)
        case ".textgrid":
            from gazeling.inputs.textgrid import read_textgrid

            return read_textgrid(path)
        case ".srt" | ".vtt":
            from gazeling.inputs.subtitles import read_subtitles

            return read_subtitles(path)
    raise InputError(f"{path} is not a transcript: its name must end in .eaf, .TextGrid, .srt or .vtt")
