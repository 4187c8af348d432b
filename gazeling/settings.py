"""What a user can choose, with the defaults. docs/annotate.md gives the reasons."""

from dataclasses import dataclass
from typing import Literal

from gazeling.errors import SettingsError

VIEWPOINTS = ("viewer", "speaker")


@dataclass(frozen=True)
class Settings:
    viewpoint: Literal["viewer", "speaker"] = "viewer"  # whose left and right the labels name
    center_width_deg: float = 22  # from one edge of `center` to the other
    center_shift_deg: float = 8  # the furthest that a speaker's own centre may lie from the camera
    shortest_look_ms: float = 120
    longest_blink_ms: float = 500  # eyes shut for longer are `closed`
    f0_floor_hz: float = 75  # Praat's default
    f0_ceiling_hz: float = 600  # Praat's default

    def __post_init__(self) -> None:
        if self.viewpoint not in VIEWPOINTS:
            raise SettingsError(f"viewpoint must be viewer or speaker, not {self.viewpoint!r}")
        for name, (lowest, highest) in RANGES.items():
            if not lowest <= (value := getattr(self, name)) <= highest:
                raise SettingsError(f"{name} must be between {lowest} and {highest}, not {value:g}")
        if self.f0_floor_hz >= self.f0_ceiling_hz:
            raise SettingsError("f0_floor_hz must be below f0_ceiling_hz")


RANGES = {
    "center_width_deg": (1, 120),
    "center_shift_deg": (0, 45),
    "shortest_look_ms": (0, 10_000),
    "longest_blink_ms": (0, 10_000),
    "f0_floor_hz": (20, 1000),
    "f0_ceiling_hz": (50, 2000),
}
