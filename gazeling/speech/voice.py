"""F0 and intensity measured anew, at Praat's own step: for short units, or from one speaker's microphone."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gazeling.arrays import Floats, Table
from gazeling.errors import MediaError
from gazeling.measures.contour import STEP_S, Contour
from gazeling.measures.praat import measure
from gazeling.settings import Settings


@dataclass(frozen=True)
class Voice:
    f0: Contour
    intensity: Contour
    delay_s: float  # the video's time at the sound's 0

    def at(self, times_s: Floats) -> Table:
        own_s = times_s - self.delay_s
        return {"f0_hz": self.f0.at(own_s), "intensity_db": self.intensity.at(own_s)}

    def steps(self) -> Table:
        times_s = self.f0.times_s + self.delay_s
        return {"time_s": times_s, "end_s": np.append(times_s[1:], times_s[-1] + STEP_S), **self.at(times_s)}


def measured_voice(path: Path, channel: int | None, settings: Settings, delay_s: float) -> Voice:
    f0, intensity = measure(path, settings.f0_floor_hz, settings.f0_ceiling_hz, channel=channel)
    if len(f0.times_s) < 2:
        raise MediaError(f"{path} has no sound")
    return Voice(f0, intensity, delay_s)
