"""Builds an ELAN annotation file (EAF 3.0)."""

import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePath

from lxml import etree

from gazeling.labels.intervals import Interval

XSI = "http://www.w3.org/2001/XMLSchema-instance"
SCHEMA = "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
LANGUAGE = "und"  # undetermined; a vocabulary must name one
MIME_TYPES = {
    ".mp4": "video/mp4",
    ".m4v": "video/mp4",
    ".mov": "video/quicktime",
    ".mpg": "video/mpeg",
    ".mpeg": "video/mpeg",
}
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Vocabulary:
    name: str
    description: str
    entries: Mapping[str, str]  # each value's meaning


@dataclass(frozen=True)
class Tier:
    name: str
    participant: str
    vocabulary: Vocabulary
    intervals: Sequence[Interval]  # in order, without overlap


def build_eaf(tiers: Sequence[Tier], video: Path, eaf: Path, author: str, record: Mapping[str, str]) -> bytes:
    """The document to be saved at `eaf`. `record` goes into the header's properties."""
    root = etree.Element(
        "ANNOTATION_DOCUMENT",
        AUTHOR=author,
        DATE=datetime.now().astimezone().isoformat(timespec="seconds"),
        FORMAT="3.0",
        VERSION="3.0",
        nsmap={"xsi": XSI},
    )
    root.set(f"{{{XSI}}}noNamespaceSchemaLocation", SCHEMA)
    header = _add(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    _add(header, "MEDIA_DESCRIPTOR", **_media_links(video, eaf))
    order = _add(root, "TIME_ORDER")
    slots: list[tuple[int, etree._Element, str]] = []
    for tier in tiers:
        element = _add(
            root,
            "TIER",
            TIER_ID=tier.name,
            LINGUISTIC_TYPE_REF=tier.vocabulary.name,
            PARTICIPANT=tier.participant,
            ANNOTATOR=author,
        )
        for start_s, end_s, value in tier.intervals:
            start_ms, end_ms = whole_ms(start_s), whole_ms(end_s)
            if end_ms > start_ms:
                annotation = _add(
                    _add(element, "ANNOTATION"),
                    "ALIGNABLE_ANNOTATION",
                    ANNOTATION_ID=f"a{len(slots) // 2 + 1}",
                    CVE_REF=_entry_id(tier.vocabulary, value),
                )
                _add(annotation, "ANNOTATION_VALUE", value)
                # Each boundary has a slot of its own, so that a coder who drags one moves no other tier.
                slots += [(start_ms, annotation, "TIME_SLOT_REF1"), (end_ms, annotation, "TIME_SLOT_REF2")]
    for number, (time_ms, annotation, role) in enumerate(sorted(slots, key=lambda slot: slot[0]), 1):
        _add(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{number}", TIME_VALUE=str(time_ms))
        annotation.set(role, f"ts{number}")
    for name, value in {**record, "lastUsedAnnotationId": str(len(slots) // 2)}.items():
        _add(header, "PROPERTY", value, NAME=name)
    _add_vocabularies(root, list({tier.vocabulary.name: tier.vocabulary for tier in tiers}.values()))
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def whole_ms(time_s: float) -> int:
    """Rounded up: ELAN's players round down to a frame, so any earlier time shows the frame before."""
    return max(math.ceil(round(time_s * 1000, 4)), 0)


def file_url(path: PurePath) -> str:
    """As ELAN writes it: not percent-encoded, since ELAN never decodes it."""
    posix = path.as_posix()
    return f"file:{posix}" if posix.startswith("//") else f"file:///{posix.removeprefix('/')}"


def _media_links(video: Path, eaf: Path) -> dict[str, str]:
    # The folders are resolved but not the file, whose target may lack the extension that a player needs.
    video = video.parent.resolve() / video.name
    links = {"MEDIA_URL": file_url(video), "MIME_TYPE": MIME_TYPES.get(video.suffix.lower(), "video/*")}
    folder = eaf.parent.resolve()
    if video.drive == folder.drive:
        relative = Path(os.path.relpath(video, folder)).as_posix()
        # ELAN only resolves a relative link that starts with ./ or ../
        links["RELATIVE_MEDIA_URL"] = relative if relative.startswith("../") else f"./{relative}"
    return links


def _add_vocabularies(root: etree._Element, vocabularies: Sequence[Vocabulary]) -> None:
    for vocabulary in vocabularies:
        _add(
            root,
            "LINGUISTIC_TYPE",
            LINGUISTIC_TYPE_ID=vocabulary.name,
            TIME_ALIGNABLE="true",
            GRAPHIC_REFERENCES="false",
            CONTROLLED_VOCABULARY_REF=vocabulary.name,
        )
    _add(root, "LANGUAGE", LANG_ID=LANGUAGE, LANG_LABEL="undetermined (und)")
    for vocabulary in vocabularies:
        element = _add(root, "CONTROLLED_VOCABULARY", CV_ID=vocabulary.name)
        _add(element, "DESCRIPTION", vocabulary.description, LANG_REF=LANGUAGE)
        for value, meaning in vocabulary.entries.items():
            entry = _add(element, "CV_ENTRY_ML", CVE_ID=_entry_id(vocabulary, value))
            _add(entry, "CVE_VALUE", value, LANG_REF=LANGUAGE, DESCRIPTION=meaning)


def _entry_id(vocabulary: Vocabulary, value: str) -> str:
    if value not in vocabulary.entries:
        raise ValueError(f"{value!r} is not in the vocabulary {vocabulary.name}")
    return f"{vocabulary.name}-{value}"


def _add(parent: etree._Element, tag: str, text: str | None = None, **attributes: str) -> etree._Element:
    # A file name may hold characters that XML cannot.
    element = etree.SubElement(
        parent, tag, {name: NOT_XML.sub("\ufffd", v) for name, v in attributes.items()}
    )
    element.text = text and NOT_XML.sub("\ufffd", text)
    return element
