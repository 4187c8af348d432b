"""Decides what each video still needs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gazeling.corpus.items import Corpus, Item
from gazeling.corpus.ledger import Ledger
from gazeling.corpus.stamps import STEPS, Stamper, file_stamp

TABLE, UNITS, SHEET = ".gaze.csv", ".gaze.units.csv", ".gaze.people.png"
PARTS = (".looks.csv", ".units.csv")  # the ledger's own copies, from which the corpus's tables are joined


@dataclass(frozen=True, slots=True)
class Task:
    """All that a worker needs, on this machine or another that sees the same files."""

    item: Item
    out: Path
    drafts: Path
    shared: Mapping[str, Any]
    step: str  # the first of `STEPS` that is needed
    stamps: list[str]
    only_missing: bool  # nothing is stale, so files that are there need no new version
    installation: str
    size_bytes: int

    @property
    def options(self) -> dict[str, Any]:
        return {**self.shared, **self.item.options}


def plan(corpus: Corpus, options: Mapping[str, Any], ledger: Ledger, force: bool) -> Iterator[Task]:
    stamper = Stamper(options)
    for item in corpus.items:
        entry, stamps = ledger.entry(item.place), stamper(item.video, item.options)
        stale = [force or entry.stamps[step : step + 1] != [stamp] for step, stamp in enumerate(stamps)]
        missing = ledger.missing(entry)
        whole = all(
            file_stamp(ledger.private_file(item.place, part)) for part in entry.facts.get("parts", [])
        )
        if not any(stale) and not missing and whole:
            continue
        table, _ = entry.current.get(item.place + TABLE, ("", None))
        step = 1 if stale[1] or missing - {item.place + UNITS} or not whole else 2
        # The saved estimates stand in for the video only while they are as we wrote them.
        if stale[0] or missing & {item.place + TABLE, item.place + SHEET} or table in ledger.edited(entry):
            step = 0
        size_bytes = (file_stamp(item.video) or [0])[0]
        only_missing = not any(stale[:2])
        yield Task(
            item,
            ledger.out,
            ledger.drafts,
            options,
            STEPS[step],
            stamps,
            only_missing,
            stamper.installation,
            size_bytes,
        )
