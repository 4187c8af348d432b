"""Compares two sides over all the recordings that they share."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gazeling.agreement import figures
from gazeling.agreement.coefficients import agreement, kappa
from gazeling.agreement.events import Events, joined, linked_events
from gazeling.agreement.figures import Blocks, Figures
from gazeling.agreement.frames import Units, common_units
from gazeling.agreement.levels import LEVELS, REPORTED, in_order, recoded
from gazeling.agreement.recording import Recording
from gazeling.arrays import Flags, Floats
from gazeling.inputs.coding import Coding, interval_at
from gazeling.labels.scheme import mirrored
from gazeling.record import spans_s

LISTED_DISAGREEMENTS = 30


@dataclass(frozen=True)
class _Part:
    """Of one recording."""

    recording: Recording
    codings: tuple[Coding, Coding]
    units: Units
    calibrated: Flags  # for each unit
    events: Events | None
    blinks: tuple[int, int]


class Pair:
    def __init__(self, recordings: Sequence[Recording], sides: tuple[int, int], bin_s: float) -> None:
        self.sides, self._bin_s = sides, bin_s
        shared = [recording for recording in recordings if recording.codings.keys() >= set(sides)]
        codings = [c for r in shared for side in sides for c in (r.codings[side], r.raw.get(side)) if c]
        used = {label for coding in codings for label in set(coding.labels)}
        # `away` does not say where, so then directions cannot be compared.
        self.level = "at-away" if "away" in used else "nine-way"
        if any(coding.kind == "target" for coding in codings):
            self.level = "targets"
        self.labels = in_order(set(map(LEVELS[self.level], used)))
        self.parts = [part for part in map(self._part, shared) if part.units.frames.sum()]

    def errors_s(self) -> tuple[Floats, Floats]:
        """Of onsets and of offsets."""
        events = [part.events for part in self.parts if part.events]
        return (
            np.concatenate([[], *(found.onset_errors_s for found in events)]),
            np.concatenate([[], *(found.offset_errors_s for found in events)]),
        )

    def figures(self) -> Figures:
        starts_s = [part.units.start_s for part in self.parts]
        blocks = Blocks(starts_s)
        codes = np.hstack([part.units.codes for part in self.parts])
        frames = np.concatenate([part.units.frames for part in self.parts])
        tables = blocks.tables(starts_s, codes, frames, len(self.labels))
        used = np.flatnonzero(tables.sum(axis=(0, 1)) + tables.sum(axis=(0, 2)))
        tables, labels = tables[:, used][:, :, used], [self.labels[place] for place in used]
        total = tables.sum(axis=0)

        authors = [sorted({part.codings[n].author for part in self.parts}) for n in (0, 1)]
        second_is_reference = authors[0] == ["model"] != authors[1]
        coarser = {name: LEVELS[name] for name in REPORTED[self.level]}
        found = {
            "authors": [" or ".join(kinds) for kinds in authors],
            "level": self.level,
            "compared": self._extent(),
            "bootstrap": {"blocks": len(tables), "block_s": blocks.length_s},
            "frame": figures.frame_figures(tables),
            "levels": {
                name: figures.frame_figures(recoded(tables, labels, to)[0]) for name, to in coarser.items()
            },
            "confusion": {"labels": labels, "counts": total.astype(int).tolist()},
            "reference": "second" if second_is_reference else "first",
            "labels": figures.label_figures(total.T if second_is_reference else total, labels),
            "agreement_with_sides_swapped": sum(
                total[labels.index(mirrored(label)), place] / total.sum()
                for place, label in enumerate(labels)
                if mirrored(label) in labels
            ),
            "calibration": self._calibration(codes[0] == codes[1], frames),
            "closed_in_blinks": {
                "agreeing": sum(p.blinks[0] for p in self.parts),
                "disagreeing": sum(p.blinks[1] for p in self.parts),
            },
            "recordings": [self._recording(part) for part in self.parts],
            "disagreements": heapq.nlargest(
                LISTED_DISAGREEMENTS, self._disagreements(), key=lambda d: d["duration_s"]
            ),
        }
        if events := [part.events for part in self.parts if part.events]:
            codes = np.hstack([found.codes for found in events])
            weights = np.where(codes.min(axis=0) >= 0, 2.0, 1.0)
            tables = blocks.tables([found.start_s for found in events], codes, weights, len(self.labels) + 1)
            # A label that nobody used would still be given a little chance.
            used = np.flatnonzero((tables.sum(axis=(0, 1)) + tables.sum(axis=(0, 2)))[:-1])
            kept = np.append(used, -1)
            onsets_s, offsets_s = self.errors_s()
            found["event"] = {
                **figures.event_figures(tables[:, kept][:, :, kept], [self.labels[place] for place in used]),
                "left_out": sum(found.left_out for found in events),
                "onset": figures.error_figures(onsets_s),
                "offset": figures.error_figures(offsets_s),
            }
        return found

    def _levelled(self, coding: Coding) -> Coding:
        changed = coding.relabelled(LEVELS[self.level])
        merged = len(set(changed.labels)) < len(set(coding.labels))
        return joined(changed) if merged and not coding.single_frames else changed

    def _units(self, recording: Recording, codings: Sequence[Coding], splits_s: Floats) -> Units:
        return common_units(codings, self.labels, recording.middles_s, self._bin_s, splits_s.ravel())

    def _part(self, recording: Recording) -> _Part:
        first, second = (self._levelled(recording.codings[side]) for side in self.sides)
        # Two models that were calibrated alike are no test of anything anyway.
        fitted = [c for c, other in ((first, second), (second, first)) if other.author != "model"]
        fitted_s = spans_s(next((text for c in fitted if (text := c.record.get("calibrated_on_s"))), ""))
        units = self._units(recording, [first, second], fitted_s)
        tiers = not (first.single_frames or second.single_frames)
        events = linked_events(first, second, self.labels) if tiers else None
        calibrated = interval_at(fitted_s[:, 0], fitted_s[:, 1], units.middle_s) >= 0
        return _Part(
            recording, (first, second), units, calibrated, events, self._in_blinks(units, [first, second])
        )

    def _extent(self) -> Figures:
        singles = any(coding.single_frames for part in self.parts for coding in part.codings)
        binned = not singles and all(part.recording.middles_s is None for part in self.parts)
        coded = [[part.codings[n] for part in self.parts] for n in (0, 1)]
        return {
            "recordings": len(self.parts),
            "unit": "coded frames"
            if singles
            else f"bins of {self._bin_s * 1000:g} ms"
            if binned
            else "frames",
            "seconds": None if singles else sum((p.units.end_s - p.units.start_s).sum() for p in self.parts),
            "coded": [
                {
                    "seconds": sum(float((coding.end_s - coding.start_s).sum()) for coding in side),
                    "single_frames": sum(len(coding.labels) for coding in side if coding.single_frames),
                }
                for side in coded
            ],
        }

    def _calibration(self, agrees: Flags, frames: Floats) -> Figures:
        fresh = frames * ~np.concatenate([part.calibrated for part in self.parts])
        without = fresh @ agrees / fresh.sum() if fresh.sum() else np.nan
        return {"frames": int(frames.sum() - fresh.sum()), "agreement_without": without}

    def _in_blinks(self, units: Units, codings: Sequence[Coding]) -> tuple[int, int]:
        """Frames coded `closed` in the model's blinks: how many it makes agree, and how many it does not.

        A coder of stills cannot tell a blink from longer closure, so for them the model has said the same.
        """
        for model, coder in ((0, 1), (1, 0)):
            if (blinks := codings[model].blinks) and codings[coder].single_frames and "closed" in self.labels:
                said = units.codes == (closed := self.labels.index("closed"))
                both = said[coder] & ~said[model] & (blinks.index_at(units.middle_s) >= 0)
                if not codings[coder].from_stills:
                    return 0, int(both.sum())
                units.codes[model, both] = closed
                return int(both.sum()), 0
        return 0, 0

    def _recording(self, part: _Part) -> Figures:
        def scores(units: Units) -> tuple[float, float]:
            table = np.zeros((len(self.labels),) * 2)
            np.add.at(table, tuple(units.codes), units.frames)
            return float(agreement(table)), float(kappa(table))

        row: Figures = {"name": part.recording.title, "frames": int(part.units.frames.sum())}
        row["agreement"], row["kappa"] = scores(part.units)
        raws = [part.recording.raw.get(side) for side in self.sides]
        if any(raws):
            codings = [
                self._levelled(raw) if raw else own for raw, own in zip(raws, part.codings, strict=True)
            ]
            row["unsmoothed_agreement"], row["unsmoothed_kappa"] = scores(
                self._units(part.recording, codings, np.empty(0))
            )
        return row

    def _disagreements(self) -> Iterator[Figures]:
        for part in self.parts:
            units = part.units
            differing = np.flatnonzero((units.codes[0] != units.codes[1]) & (units.frames > 0))
            longest = np.argsort((units.start_s - units.end_s)[differing].round(6), kind="stable")
            for unit in differing[longest[:LISTED_DISAGREEMENTS]]:
                yield {
                    "recording": part.recording.title,
                    "start_s": round(units.start_s[unit], 3),
                    "duration_s": round(units.end_s[unit] - units.start_s[unit], 3),
                    "labels": [self.labels[code] for code in units.codes[:, unit]],
                }
