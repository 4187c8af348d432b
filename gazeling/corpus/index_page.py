"""A corpus's `index.html`."""

import os
from collections.abc import Iterator
from urllib.parse import quote

from gazeling.corpus.tables import Standing, Tables
from gazeling.labels.scheme import scheme_labels
from gazeling.output.colours import colour
from gazeling.pages.render import render


def corpus_page(tables: Tables, viewpoint: str) -> Iterator[bytes]:
    items = tables.corpus.items
    doubts = [_doubt(tables.standing(item)) for item in items]
    strips = (strip for item in items for _, strip in tables.standing(item).facts.get("strips", []))
    targets = sorted({label for strip in strips for label, _ in strip})
    order = sorted(range(len(items)), key=doubts.__getitem__, reverse=True)
    return render(
        "corpus.html",
        videos=len(items),
        failed=len(tables.failures),
        flagged=sum(flagged for _, flagged, _ in doubts),
        labels=dict.fromkeys([*scheme_labels(tables.scheme), *targets]),
        viewpoint=viewpoint,
        standings=(tables.standing(items[place]) for place in order),
        gradient=_gradient,
        link=lambda name: f"./{quote(os.fsencode(name))}",
    )


def _doubt(standing: Standing) -> tuple[bool, bool, float]:
    return bool(standing.error), bool(standing.flags), standing.facts.get("row", {}).get("review_share", 0)


def _gradient(strip: list[tuple[str, float]]) -> str:
    """From each label, and the percentage of the width at which it ends."""
    return ",".join(f"{colour(label)} 0 {end:g}%" for label, end in strip)
