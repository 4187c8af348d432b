"""Parses ELAN's XML files, without following anything that they point to."""

from pathlib import Path

from lxml import etree

from gazeling.errors import InputError
from gazeling.inputs.file import reading

Element = etree._Element


def read_xml(path: Path, root_tag: str, kind: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, strip_cdata=False)
    try:
        with reading(path):
            root = etree.fromstring(path.read_bytes(), parser)
    except etree.XMLSyntaxError as error:
        cause = error.msg.split(", line ")[0].strip()
        raise InputError(f"{path}, line {error.lineno}: not well-formed XML ({cause})") from error
    # Written back, its entities would be followed by the next program to open the file.
    if root.getroottree().docinfo.doctype:
        raise InputError(f"{path} has a DOCTYPE, which ELAN never writes; remove it and its entities")
    if root.tag != root_tag:
        raise InputError(f"{path} is not {kind}")
    return root
