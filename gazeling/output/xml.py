"""Adds elements to an XML document, and leaves what is there as it is."""

import re
from collections.abc import Sequence

from lxml import etree

from gazeling.inputs.xml import Element

# A file name may hold characters that XML cannot.
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
INDENT = "    "


def element(
    tag: str, text: str | None = None, attributes: dict[str, str] | None = None, **more: str
) -> Element:
    made = etree.Element(
        tag, {name: NOT_XML.sub("\ufffd", v) for name, v in ((attributes or {}) | more).items()}
    )
    made.text = text and NOT_XML.sub("\ufffd", text)
    return made


def child(parent: Element, tag: str, text: str | None = None, **attributes: str) -> Element:
    """For building a new element before it is placed."""
    parent.append(made := element(tag, text, attributes))
    return made


def place(parent: Element, new: Element, order: Sequence[str] = ()) -> Element:
    """Put it last among the children or, given the `order` of their tags, last among its kind."""
    later = order[order.index(str(new.tag)) + 1 :] if order else ()
    following = next(parent.iterchildren(*later), None) if later else None
    return place_before(parent, new, following)


def place_before(parent: Element, new: Element, following: Element | None) -> Element:
    depth = 1 + sum(1 for _ in parent.iterancestors())
    etree.indent(new, INDENT, level=depth)
    new.tail = "\n" + INDENT * depth
    if following is not None:
        following.addprevious(new)
        return new
    last = next(parent.iterchildren(reversed=True), None)
    if last is None:
        parent.text = parent.text or new.tail
    elif not (last.tail or "").strip():
        last.tail = new.tail
    new.tail = new.tail.removesuffix(INDENT)
    parent.append(new)
    return new


def serialised(root: Element) -> bytes:
    return (
        b'<?xml version="1.0" encoding="UTF-8"?>\n'
        + etree.tostring(root.getroottree(), encoding="UTF-8")
        + b"\n"
    )
