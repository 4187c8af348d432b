"""Adds tiers and their time slots to an ELAN file."""

import math
import re
from collections import deque
from collections.abc import Iterable, Sequence

from gazeling.inputs.eaf import milliseconds, properties
from gazeling.inputs.xml import Element
from gazeling.output.eaf import ANNOTATOR_SINCE, AUTHOR, Eaf
from gazeling.output.eaf_vocabularies import TierType, existing_type, type_for
from gazeling.output.tiers import Tier, Vocabulary
from gazeling.output.xml import child, element, place, place_before

LAST_ID = "lastUsedAnnotationId"
IDS = ("ANNOTATION_ID", "TIME_SLOT_ID", "EXT_REF_ID", "LEX_REF_ID", "REF_LINK_ID", "LINK_SET_ID", "LANG_ID")
Slot = tuple[int, Element, str]  # a time, the annotation that needs it, and at which end


def whole_ms(time_s: float) -> int:
    """Rounded up: ELAN's players round down to a frame, so any earlier time shows the frame before."""
    return max(math.ceil(round(float(time_s) * 1000, 4)), 0)


def annotations_ms(tier: Tier, origin_ms: int) -> list[tuple[int, int, str]]:
    """On the file's clock, less what lies before its start."""
    shifted = (
        (max(whole_ms(start_s) - origin_ms, 0), whole_ms(end_s) - origin_ms, value)
        for start_s, end_s, value in tier.intervals
    )
    return [annotation for annotation in shifted if annotation[1] > annotation[0]]


def can_add(eaf: Eaf, name: str, vocabulary: Vocabulary) -> bool:
    """The name must be free, or that of an empty tier that is ready for our labels, as in a template."""
    if (theirs := eaf.named("TIER", "TIER_ID").get(name)) is None:
        return True
    empty = theirs.find("ANNOTATION") is None and not theirs.get("PARENT_REF")
    return empty and existing_type(eaf, theirs.get("LINGUISTIC_TYPE_REF", ""), vocabulary) is not None


def add_tiers(eaf: Eaf, tiers: Sequence[Tier], origin_ms: int) -> list[TierType]:
    ids = " ".join(v for found in eaf.root.iter("*") for name, v in found.items() if name in IDS)
    last_id = _highest("a", f"{ids} a{properties(eaf.root).get(LAST_ID, '').strip()}")
    slots: list[Slot] = []
    kinds = []
    for tier in tiers:
        home, kind = _home(eaf, tier)
        kinds.append(kind)
        for start_ms, end_ms, value in annotations_ms(tier, origin_ms):
            last_id += 1
            wrapper = element("ANNOTATION")
            annotation = child(wrapper, "ALIGNABLE_ANNOTATION", ANNOTATION_ID=f"a{last_id}")
            if entry_id := kind.entry_ids[value]:
                annotation.set("CVE_REF", entry_id)
            child(annotation, "ANNOTATION_VALUE", value)
            place(home, wrapper)
            # Each boundary has a slot of its own, so that a coder who drags one moves no other tier.
            slots += [(start_ms, annotation, "TIME_SLOT_REF1"), (end_ms, annotation, "TIME_SLOT_REF2")]
    _add_slots(eaf, slots, _highest("ts", ids) + 1)
    # The one thing that is changed: older ELANs would otherwise give our IDs to new annotations too.
    eaf.set_properties({LAST_ID: str(last_id)})
    return kinds


def _home(eaf: Eaf, tier: Tier) -> tuple[Element, TierType]:
    theirs = eaf.named("TIER", "TIER_ID").get(tier.name)
    if theirs is not None and (
        kind := existing_type(eaf, theirs.get("LINGUISTIC_TYPE_REF", ""), tier.vocabulary)
    ):
        return theirs, kind
    kind = type_for(eaf, tier.vocabulary)
    made = element("TIER", TIER_ID=tier.name, LINGUISTIC_TYPE_REF=kind.name, PARTICIPANT=tier.participant)
    if eaf.version >= ANNOTATOR_SINCE:
        made.set("ANNOTATOR", AUTHOR)
    return eaf.add(made), kind


def _highest(prefix: str, ids: str) -> int:
    return max(map(int, re.findall(rf"(?<!\S){prefix}([0-9]{{1,18}})(?!\S)", ids)), default=0)


def _add_slots(eaf: Eaf, slots: Iterable[Slot], first_number: int) -> None:
    """In order of time among the file's own, which keep their order: it places those that have no time."""
    theirs = deque(
        (time_ms, slot)
        for slot in eaf.time_order.iterchildren("TIME_SLOT")
        if (time_ms := milliseconds(slot, "TIME_VALUE", eaf.base or eaf.path)) is not None
    )
    for number, (time_ms, annotation, role) in enumerate(
        sorted(slots, key=lambda slot: slot[0]), first_number
    ):
        while theirs and theirs[0][0] <= time_ms:
            theirs.popleft()
        slot = element("TIME_SLOT", TIME_SLOT_ID=f"ts{number}", TIME_VALUE=str(time_ms))
        place_before(eaf.time_order, slot, theirs[0][1] if theirs else None)
        annotation.set(role, f"ts{number}")
