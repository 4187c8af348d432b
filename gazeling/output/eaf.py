"""An ELAN file that is being added to: a new one, a lab's template or a transcript, in its own version."""

import os
import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path, PurePath

from lxml import etree

from gazeling.errors import InputError
from gazeling.inputs.eaf import media_links, parse_eaf
from gazeling.inputs.xml import Element
from gazeling.output.xml import element, place
from gazeling.version import VERSION

XSI = "http://www.w3.org/2001/XMLSchema-instance"
SCHEMA = "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
AUTHOR = f"gazeling {VERSION}"
ORDER = (
    *("LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT"),
    *("CONTROLLED_VOCABULARY", "LEXICON_REF", "REF_LINK_SET", "EXTERNAL_REF"),
)
HEADER_ORDER = ("MEDIA_DESCRIPTOR", "LINKED_FILE_DESCRIPTOR", "PROPERTY")
OLDEST, NEWEST = "2.3", "3.0"
# The versions that brought these.
PROPERTIES_SINCE = ANNOTATOR_SINCE = "2.4"
RELATIVE_LINKS_SINCE = "2.5"
LANGUAGES_SINCE = "2.8"
MIME_TYPES = {
    ".mp4": "video/mp4",
    ".m4v": "video/mp4",
    ".mov": "video/quicktime",
    ".mpg": "video/mpeg",
    ".mpeg": "video/mpeg",
}


class Eaf:
    def __init__(self, path: Path, base: Path | None) -> None:
        """The document to be saved at `path`, starting from the file `base`."""
        self.path, self.base = path, base
        self.root = parse_eaf(base) if base else _empty()
        self.version = self.root.get("VERSION", "").strip()
        if not (re.fullmatch(r"\d\.\d", self.version) and OLDEST <= self.version <= NEWEST):
            raise InputError(
                f"{base} is EAF version {self.version or 'unknown'}; gazeling adds to {OLDEST} to {NEWEST}"
            )
        self.header, self.time_order = (next(self.root.iterchildren(tag)) for tag in ("HEADER", "TIME_ORDER"))
        self.links = media_links(self.root, base or path)

    def add(self, new: Element) -> Element:
        return place(self.root, new, ORDER)

    def named(self, tag: str, attribute: str) -> dict[str, Element]:
        return {found.get(attribute, ""): found for found in self.root.iterchildren(tag)}

    def link_video(self, video: Path, origin_ms: int) -> None:
        """After the other media, so that the master stays the master."""
        links = self._links(video, "MEDIA") | {"MIME_TYPE": MIME_TYPES.get(video.suffix.lower(), "video/*")}
        offset = {"TIME_ORIGIN": str(origin_ms)} if origin_ms else {}
        place(self.header, element("MEDIA_DESCRIPTOR", None, links | offset), HEADER_ORDER)

    def link_file(self, path: Path, mime_type: str) -> str:
        """Gives the file's URL."""
        links = self._links(path, "LINK")
        if links["LINK_URL"] not in [found.get("LINK_URL") for found in self.header]:
            place(
                self.header, element("LINKED_FILE_DESCRIPTOR", None, links, MIME_TYPE=mime_type), HEADER_ORDER
            )
        return links["LINK_URL"]

    def set_properties(self, values: Mapping[str, str]) -> None:
        if self.version < PROPERTIES_SINCE:
            return
        present = {found.get("NAME"): found for found in self.header.iterchildren("PROPERTY")}
        for name, value in values.items():
            new = element("PROPERTY", value, NAME=name)
            if name in present:
                present[name].text = new.text
            else:
                place(self.header, new, HEADER_ORDER)

    def _links(self, path: Path, kind: str) -> dict[str, str]:
        # The folders are resolved but not the file, whose target may lack the extension that a player needs.
        path, folder = path.parent.resolve() / path.name, self.path.parent.resolve()
        links = {f"{kind}_URL": file_url(path)}
        if path.drive == folder.drive and self.version >= RELATIVE_LINKS_SINCE:
            relative = Path(os.path.relpath(path, folder)).as_posix()
            # ELAN only resolves a relative link that starts with ./ or ../
            links[f"RELATIVE_{kind}_URL"] = relative if relative.startswith("../") else f"./{relative}"
        return links


def file_url(path: PurePath) -> str:
    """As ELAN writes it: not percent-encoded, since ELAN never decodes it."""
    posix = path.as_posix()
    return f"file:{posix}" if posix.startswith("//") else f"file:///{posix.removeprefix('/')}"


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def _empty() -> Element:
    root = etree.Element(
        "ANNOTATION_DOCUMENT", AUTHOR=AUTHOR, DATE=now(), FORMAT=NEWEST, VERSION=NEWEST, nsmap={"xsi": XSI}
    )
    root.set(f"{{{XSI}}}noNamespaceSchemaLocation", SCHEMA)
    place(root, element("HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds"))
    place(root, element("TIME_ORDER"))
    return root
