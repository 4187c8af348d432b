"""What a user can choose, with the defaults. docs/annotate.md gives the reasons."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from gazeling.errors import SettingsError

VIEWPOINTS = ("viewer", "speaker")
SCHEMES = ("nine-way", "five-way", "at-away")


@dataclass(frozen=True)
class Settings:
    viewpoint: Literal["viewer", "speaker"] = "viewer"  # whose left and right the labels name
    scheme: Literal["nine-way", "five-way", "at-away"] = "nine-way"
    center_width_deg: float = 22  # from one edge of `center` to the other
    center_shift_deg: float = 8  # the furthest that a speaker's own centre may lie from the camera
    center_x_deg: float | None = None  # the centre, where it is given or calibrated and not looked for
    center_y_deg: float | None = None
    shortest_look_ms: float = 120
    longest_blink_ms: float = 500  # eyes shut for longer are `closed`
    f0_floor_hz: float = 75  # Praat's default
    f0_ceiling_hz: float = 600  # Praat's default

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise SettingsError(f"{name} must be {' or '.join(choices)}, not {value!r}")
        for name, (lowest, highest) in RANGES.items():
            if (value := getattr(self, name)) is not None and not lowest <= value <= highest:
                raise SettingsError(f"{name} must be between {lowest} and {highest}, not {value:g}")
        if self.f0_floor_hz >= self.f0_ceiling_hz:
            raise SettingsError("f0_floor_hz must be below f0_ceiling_hz")

    @property
    def center_is_set(self) -> bool:
        return self.center_x_deg is not None or self.center_y_deg is not None

    def as_record(self) -> dict[str, str]:
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return {name: value if name in CHOICES else f"{value:g}" for name, value in given.items()}

    def as_text(self) -> str:
        """The viewpoint and whatever is not the default: short enough for every row of a table."""
        usual = Settings().as_record() | {"viewpoint": ""}
        return " ".join(
            f"{name}={text}" for name, text in self.as_record().items() if text != usual.get(name)
        )

    @classmethod
    def among(cls, options: Mapping[str, Any]) -> Self:
        return cls(**{name: value for name, value in options.items() if name in CHOICES or name in RANGES})

    @classmethod
    def from_text(cls, text: str) -> Self:
        given: dict[str, Any] = {}
        for item in text.lower().split():
            name, _, value = item.partition("=")
            try:
                given[name] = value if name in CHOICES else float(value)
            except ValueError as error:
                raise SettingsError(f"{item!r} is not a setting") from error
        if unknown := given.keys() - {*CHOICES, *RANGES}:
            raise SettingsError(f"{min(unknown)!r} is not a setting of this version")
        return cls(**given)


CHOICES = {"viewpoint": VIEWPOINTS, "scheme": SCHEMES}
RANGES = {
    "center_width_deg": (1, 120),
    "center_shift_deg": (0, 45),
    "center_x_deg": (-90, 90),
    "center_y_deg": (-90, 90),
    "shortest_look_ms": (0, 10_000),
    "longest_blink_ms": (0, 10_000),
    "f0_floor_hz": (20, 1000),
    "f0_ceiling_hz": (50, 2000),
}
MEASURING = ("f0_floor_hz", "f0_ceiling_hz")  # these change the estimates; the others only the labels
