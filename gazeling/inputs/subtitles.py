"""Reads SubRip and WebVTT subtitles, as one tier and, where cues name a voice, a tier for each voice."""

import html
import re
from collections import defaultdict
from pathlib import Path

from gazeling.errors import InputError
from gazeling.inputs.annotations import Annotation, Transcript, tier_of
from gazeling.inputs.file import quoted, read_text
from gazeling.inputs.numbers import clock_s

TIMES = re.compile(r"\s*([\d:.,]+)\s*-->\s*([\d:.,]+)(?:\s.*)?")
VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
# Only the formats' own tags: transcribers write <laughs> and {pause}.
MARKUP = re.compile(r"</?(?:[biucv]|font|lang|ruby|rt)(?:[ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE)
WHOLE = "subtitles"


def read_subtitles(path: Path) -> Transcript:
    cues: list[tuple[float, float, list[str]]] = []
    lines: list[str] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if "-->" in line and line.lstrip()[:1].isdigit():
            if lines and lines[-1].isdecimal():
                lines.pop()  # this cue's number, with no empty line before it
            cues.append((*_times_s(line, f"{path}, line {number}"), lines := []))
        elif line.strip():
            lines.append(line.strip())
        elif lines or not line:
            lines = []  # what follows an empty line is a cue's name or a note
    if not cues:
        raise InputError(f"{path} holds no subtitle with times, such as 00:00:01,000 --> 00:00:02,500")
    tiers = defaultdict(list)
    for start_s, end_s, lines in sorted(cues, key=lambda cue: cue[0]):
        marked = " ".join(lines)
        cue = Annotation(start_s, end_s, html.unescape(MARKUP.sub("", marked)).strip())
        for name in dict.fromkeys([WHOLE, *map(str.strip, VOICE.findall(marked))]):
            tiers[name].append(cue)
    return Transcript(path, [tier_of(name, annotations) for name, annotations in tiers.items()])


def _times_s(line: str, place: str) -> tuple[float, float]:
    times = TIMES.fullmatch(line)
    start_s, end_s = map(clock_s, times.groups()) if times else (None, None)
    if start_s is None or end_s is None or end_s < start_s:
        raise InputError(f"{place}: {quoted(line.strip())} is not a start and a later end")
    return start_s, end_s
