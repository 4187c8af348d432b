"""Reads an ELAN file."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from gazeling.errors import InputError
from gazeling.inputs.annotations import Annotation, AnnotationTier, Transcript
from gazeling.inputs.file import quoted
from gazeling.inputs.links import MediaLink, linked_places
from gazeling.inputs.xml import Element, read_xml

DEEPEST_TIER = 100
LARGEST_DIGITS = 12
Span = tuple[float, float, bool]  # start and end in milliseconds, and whether both were given


def parse_eaf(path: Path) -> Element:
    root = read_xml(path, "ANNOTATION_DOCUMENT", "an ELAN file")
    for tag in ("HEADER", "TIME_ORDER"):
        if root.find(tag) is None:
            raise InputError(f"{path} is not a whole ELAN file: it has no {tag}")
    return root


def media_links(root: Element, path: Path) -> list[MediaLink]:
    return [
        MediaLink(
            linked_places(path.parent, media.get("RELATIVE_MEDIA_URL"), media.get("MEDIA_URL")),
            milliseconds(media, "TIME_ORIGIN", path) or 0,
        )
        for media in root.iterfind("HEADER/MEDIA_DESCRIPTOR")
    ]


def properties(root: Element) -> dict[str, str]:
    return {item.get("NAME", ""): item.text or "" for item in root.iterfind("HEADER/PROPERTY")}


def milliseconds(element: Element, attribute: str, path: Path) -> int | None:
    if (text := element.get(attribute)) is None:
        return None
    if not (digits := text.strip().lstrip("+-")).isdecimal() or len(digits) > LARGEST_DIGITS:
        raise InputError(f"{path}, line {element.sourceline}: {quoted(text)} is not whole milliseconds")
    return -int(digits) if "-" in text else int(digits)


def read_eaf(path: Path) -> Transcript:
    root = parse_eaf(path)
    times = _Times(root, path)
    vocabularies = {
        kind.get("LINGUISTIC_TYPE_ID"): kind.get("CONTROLLED_VOCABULARY_REF", "")
        for kind in root.iterfind("LINGUISTIC_TYPE")
    }
    tiers = []
    for tier in root.iterfind("TIER"):
        texts = [_text(element) for element in _annotations(tier)]
        vocabulary = vocabularies.get(tier.get("LINGUISTIC_TYPE_REF"), "")
        timed = partial(times.annotations, tier, texts)
        tiers.append(
            AnnotationTier(tier.get("TIER_ID", ""), texts, timed, tier.get("PARTICIPANT", ""), vocabulary)
        )
    return Transcript(path, tiers, media_links(root, path), properties(root))


def _annotations(tier: Element) -> list[Element]:
    return list(tier.iter("ALIGNABLE_ANNOTATION", "REF_ANNOTATION"))


def _text(annotation: Element) -> str:
    return "".join(text for value in annotation.iterchildren("ANNOTATION_VALUE") for text in value.itertext())


class _Times:
    """Works out each annotation's times, as ELAN draws them: what has none is spread evenly."""

    def __init__(self, root: Element, path: Path) -> None:
        self._path = path
        self._tiers = {tier.get("TIER_ID"): tier for tier in root.iterfind("TIER")}
        slots = {
            slot.get("TIME_SLOT_ID"): milliseconds(slot, "TIME_VALUE", path)
            for slot in root.iterfind("TIME_ORDER/TIME_SLOT")
        }
        self._order = list(slots)
        self._given = {name for name, time_ms in slots.items() if time_ms is not None}
        self._slots_ms: dict[str | None, float | None] = dict(slots)

    def annotations(self, tier: Element, texts: list[str]) -> list[Annotation]:
        lineage = [tier]
        while (parent := self._tiers.get(lineage[-1].get("PARENT_REF", ""))) is not None:
            lineage.append(parent)
            if len(lineage) > DEEPEST_TIER:
                raise self._fault(tier, f"this tier has over {DEEPEST_TIER} parents, or is its own")
        spans: dict[str | None, Span] = {}
        for ancestor in reversed(lineage):
            spans = self._aligned(ancestor) | self._referring(ancestor, spans)
        found = []
        for element, text in zip(_annotations(tier), texts, strict=True):
            start_ms, end_ms, timed = spans[element.get("ANNOTATION_ID")]
            if end_ms < start_ms:
                raise self._fault(element, "this annotation ends before it starts")
            found.append(Annotation(start_ms / 1000, end_ms / 1000, text, timed))
        return sorted(found, key=lambda annotation: annotation.start_s)

    def _aligned(self, tier: Element) -> dict[str | None, Span]:
        elements = list(tier.iter("ALIGNABLE_ANNOTATION"))
        ends = [(element.get("TIME_SLOT_REF1"), element.get("TIME_SLOT_REF2")) for element in elements]
        for element, (first, last) in zip(elements, ends, strict=True):
            if first not in self._slots_ms or last not in self._slots_ms:
                raise self._fault(element, "this annotation names a time slot that is not in the file")
        # A subdivision is a chain of annotations that share slots.
        following = dict(ends)
        for first, _ in ends:
            if self._slots_ms[first] is not None:
                chain = [first]
                while chain[-1] in following and (len(chain) == 1 or self._slots_ms[chain[-1]] is None):
                    chain.append(following.pop(chain[-1]))
                self._spread(chain)
        if any(self._slots_ms[slot] is None for pair in ends for slot in pair):
            self._spread_by_order({slot for pair in ends for slot in pair})
        return {
            element.get("ANNOTATION_ID"): (
                self._slots_ms[first] or 0,
                self._slots_ms[last] or 0,
                first in self._given and last in self._given,
            )
            for element, (first, last) in zip(elements, ends, strict=True)
        }

    def _spread(self, chain: list[str | None]) -> None:
        first_ms, last_ms = self._slots_ms[chain[0]], self._slots_ms[chain[-1]]
        if first_ms is not None and last_ms is not None:
            for step, slot in enumerate(chain[1:-1], 1):
                self._slots_ms[slot] = first_ms + (last_ms - first_ms) * step / (len(chain) - 1)

    def _spread_by_order(self, wanted: set[str | None]) -> None:
        """A slot in no chain lies between its neighbours in the file's list of slots."""
        chain: list[str | None] = [None]
        self._slots_ms[None] = 0
        for slot in self._order:
            if self._slots_ms[slot] is not None:
                self._spread([*chain, slot])
                chain = [slot]
            elif slot in wanted:
                chain.append(slot)
        self._spread([*chain, chain[0]])

    def _referring(self, tier: Element, parents: dict[str | None, Span]) -> dict[str | None, Span]:
        families = defaultdict(list)
        for element in tier.iter("REF_ANNOTATION"):
            if element.get("ANNOTATION_REF") not in parents:
                raise self._fault(element, "this annotation's parent is not on the parent tier")
            families[element.get("ANNOTATION_REF")].append(element)
        spans = {}
        for parent, children in families.items():
            start_ms, end_ms, timed = parents[parent]
            step_ms = (end_ms - start_ms) / len(children)
            for place, name in enumerate(_in_order(children)):
                first_ms = start_ms + place * step_ms
                spans[name] = first_ms, first_ms + step_ms, timed and len(children) == 1
        return spans

    def _fault(self, element: Element, cause: str) -> InputError:
        return InputError(f"{self._path}, line {element.sourceline}: {cause}")


def _in_order(children: list[Element]) -> list[str | None]:
    """Each names the one before it; where that gives no whole chain, the file's order stands."""
    after = {child.get("PREVIOUS_ANNOTATION"): child.get("ANNOTATION_ID") for child in children}
    chain: list[str | None] = [None]
    while chain[-1] in after:
        chain.append(after.pop(chain[-1]))
    return chain[1:] if len(chain) > len(children) else [child.get("ANNOTATION_ID") for child in children]
