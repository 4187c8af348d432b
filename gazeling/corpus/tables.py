"""The corpus's own tables. They are streamed, so that memory does not grow with the corpus."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from gazeling.corpus.items import Corpus, Item
from gazeling.corpus.ledger import Ledger
from gazeling.labels.scheme import scheme_labels
from gazeling.output.cells import csv_lines, quoted_cell, text_cell


@dataclass(frozen=True)
class Standing:
    """How things stand with one video."""

    item: Item
    error: str
    facts: Mapping[str, Any]
    flags: list[str]
    eaf: str  # our latest, within the output folder
    stamps: list[str]

    @property
    def status(self) -> str:
        return "failed" if self.error else "done"


@dataclass(frozen=True)
class Tables:
    corpus: Corpus
    ledger: Ledger
    failures: Mapping[str, str]  # by each video's place
    scheme: str

    def standing(self, item: Item) -> Standing:
        if item.place in self.failures:
            return Standing(item, self.failures[item.place], {}, [], "", [])
        entry = self.ledger.entry(item.place)
        flags = [*entry.facts["flags"], *entry.facts["unit_warnings"]]
        flags += [
            f"{name} has been edited, and is kept; these tables do not show the edits"
            for name in self.ledger.edited(entry)
        ]
        return Standing(
            item, "", entry.facts, flags, entry.current[f"{item.place}.gaze.eaf"][0], entry.stamps
        )

    def write_summary(self, file: BinaryIO) -> None:
        shares = [f"share_{label.replace('-', '_')}" for label in scheme_labels(self.scheme)]
        figures = [
            "duration_s",
            "people",
            "face_coverage",
            "face_width_px",
            *shares,
            "share_at_partner",
            "share_mutual",
            "shifts_per_min",
            "blinks_per_min",
            "review_share",
        ]
        ours = ["status", *figures, "units", "flags", "error", "eaf"]
        file.write(csv_lines([self._header(ours)]))
        for standing in map(self.standing, self.corpus.items):
            row = {} if standing.error else dict.fromkeys(shares, 0.0) | standing.facts["row"]
            numbers = [*map(row.get, figures), standing.facts.get("units")]
            texts = "; ".join(standing.flags), standing.error, standing.eaf
            cells = [
                standing.status,
                *("" if number is None else str(number) for number in numbers),
                *map(text_cell, texts),
            ]
            file.write(csv_lines([[*_own_cells(standing.item), *cells]]))

    def write_joined(self, part: str, items: Sequence[Item], file: BinaryIO) -> None:
        """The videos' own tables under one header, which has the columns of each one's targets."""
        columns = list({name: None for item in items for name in next(self._rows(item, part))})
        file.write(csv_lines([self._header(columns)]))
        for item in items:
            rows, own = self._rows(item, part), _own_cells(item)
            header = next(rows)
            places = [header.index(name) if name in header else None for name in columns]
            file.write(
                csv_lines([*own, *("" if p is None else quoted_cell(row[p]) for p in places)] for row in rows)
            )

    def _rows(self, item: Item, part: str) -> Iterator[list[str]]:
        with Path(self.ledger.private_file(item.place, part)).open(encoding="utf-8", newline="") as text:
            yield from csv.reader(text)

    def _header(self, ours: Sequence[str]) -> list[str]:
        """A column of the user's never hides one of ours."""
        names = ["video"]
        for name in self.corpus.columns:
            while name in ours or name in names:
                name = f"manifest_{name}"
            names.append(name)
        return [*map(text_cell, names), *map(quoted_cell, ours)]


def _own_cells(item: Item) -> list[str]:
    return [text_cell(item.name), *map(text_cell, item.cells)]
