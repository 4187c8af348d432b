"""One person's gaze beside one tier's units."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazeling.arrays import Flags, Floats, Table
from gazeling.inputs.annotations import Annotation
from gazeling.inputs.coding import Coding
from gazeling.labels.person import repeated
from gazeling.labels.spans import Spans
from gazeling.speech.gaze import cuts_s, gaze_columns, shifts_s
from gazeling.speech.prosody import median_f0_hz, prosody_columns, speaking, unit_frames


@dataclass(frozen=True)
class Aligned:
    frames: Table
    voice: Table  # F0 and intensity: the frames again, or a row every 10 ms
    gaze: Coding  # on the video's clock
    tier: str
    units: Sequence[Annotation]  # in order, on the transcript's clock
    origin_s: float  # the video's time at the transcript's 0
    speaker: str = ""  # the tier's participant
    partners: Collection[str] = ()
    target: Coding | None = None
    mutual: Coding | None = None  # `mutual` or `not`

    @cached_property
    def edges_s(self) -> Floats:
        """Shape (2, units): starts and ends on the video's clock."""
        return np.array([unit[:2] for unit in self.units], float).reshape(-1, 2).T + self.origin_s

    @cached_property
    def contact(self) -> Coding:
        """The gaze whose `center` or `at` is not averted. In a conversation that is a look at a partner."""
        if not self.target:
            return self.gaze
        return self.target.relabelled(
            lambda name: name if name == "no-face" else "at" if name in self.partners else "away"
        )

    @cached_property
    def speaking(self) -> Flags:
        return speaking(self.frames, *self.edges_s)

    @cached_property
    def median_hz(self) -> float:
        """Within the tier's own units, since the sound may hold other voices too."""
        return median_f0_hz(self.voice["f0_hz"][speaking(self.voice, *self.edges_s)])

    def table(self, labels: Sequence[str], targets: Sequence[str]) -> Table:
        start_s, end_s = self.edges_s
        own = {
            "unit": np.arange(1, len(self.units) + 1),
            "text": np.array([unit.text for unit in self.units], object),
            "start_s": (start_s - self.origin_s).round(6) + 0,
            "end_s": (end_s - self.origin_s).round(6) + 0,
            "duration_s": (end_s - start_s).round(6),
            "video_start_s": start_s.round(6),
            "timed": np.array([unit.timed for unit in self.units], int),
        }
        return {
            "person": repeated(self.frames["person"][0], own),
            "tier": repeated(self.tier, own),
            "tier_speaker": repeated(self.speaker, own),
            **own,
            **gaze_columns(self.gaze, labels, shifts_s(self.gaze, cuts_s(self.frames)), start_s, end_s),
            **self._target_columns(targets),
            **prosody_columns(self.voice, Spans(*unit_frames(self.voice, start_s, end_s)), self.median_hz),
            "movement": Spans(*unit_frames(self.frames, start_s, end_s))
            .mean(self.frames["movement"])
            .round(4),
        }

    def _target_columns(self, targets: Sequence[str]) -> Table:
        if not (self.target and self.mutual):
            return {}
        start_s, end_s = self.edges_s
        columns = gaze_columns(
            self.target, targets, shifts_s(self.target, cuts_s(self.frames)), start_s, end_s, "target"
        )
        mutual = gaze_columns(self.mutual, ["mutual", "not"], np.empty(0), *self.edges_s)
        return columns | {"share_mutual": mutual["share_mutual"]}
