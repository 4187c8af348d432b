"""Adds panels and label colours to ELAN's preferences for a file. What the user has chosen stays."""

from collections.abc import Sequence
from pathlib import Path

from gazeling.inputs.xml import Element, read_xml
from gazeling.output.colours import COLOURS, rgb
from gazeling.output.eaf_vocabularies import TierType
from gazeling.output.xml import child, element, place

PANELS = "TimeSeriesViewer.NumberOfPanels"
PANEL = "TimeSeriesViewer.Panel-"


def preferences(base: Path | None, panels: Sequence[Sequence[str]], kinds: Sequence[TierType]) -> Element:
    """`panels` holds the names of each panel's tracks."""
    root = (
        read_xml(base, "preferences", "ELAN's preferences file")
        if base
        else element("preferences", version="1.1")
    )
    _add_panels(root, panels)
    for kind in kinds:
        for value, entry_id in kind.entry_ids.items():
            # Entries have IDs, and so can have colours, from EAF 2.8 on.
            if kind.vocabulary and entry_id and value in COLOURS:
                group = root
                for name in ("CV.ML.Prefs", kind.vocabulary, entry_id):
                    group = _keyed(group, "prefGroup", name)
                if not len(colour := _keyed(group, "pref", "Color")):
                    place(
                        colour, element("Object", ",".join(map(str, rgb(value))), {"class": "java.awt.Color"})
                    )
    return root


def _add_panels(root: Element, panels: Sequence[Sequence[str]]) -> None:
    lists = [found for found in root.iterchildren("prefList") if found.get("key", "").startswith(PANEL)]
    shown = {track.text for found in lists for track in found}
    counter = _keyed(root, "pref", PANELS)
    count = counter[0] if len(counter) else place(counter, element("Int", "0"))
    numbers = [(count.text or "").strip(), *(found.get("key", "").removeprefix(PANEL) for found in lists)]
    last = max((int(number) for number in numbers if number.isdecimal() and len(number) < 6), default=0)
    for tracks in panels:
        if not shown & set(tracks):
            last += 1
            panel = element("prefList", key=f"{PANEL}{last}")
            for name in tracks:
                child(panel, "String", name)
            place(root, panel)
            count.text = str(last)


def _keyed(parent: Element, tag: str, key: str) -> Element:
    found = next((item for item in parent.iterchildren(tag) if item.get("key") == key), None)
    return place(parent, element(tag, key=key)) if found is None else found
