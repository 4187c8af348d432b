"""What a user can choose, with the defaults. docs/annotate.md gives the reasons."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self
from urllib.parse import quote, unquote

from gazeling.errors import SettingsError

VIEWPOINTS = ("viewer", "speaker")
METHODS = ("default", "paper")
ENGINES = ("default", "gazedetr")
DEVICES = ("auto", "cuda", "cpu")
SAMPLES_PER_S = 10
MOST_PEOPLE = 12
MOST_TARGETS = 24
TARGET_PREFIX = "target:"
SCHEMES = ("nine-way", "five-way", "at-away")


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise SettingsError(f"{name} must be {' or '.join(choices)}, not {value!r}")


def people_count(people: object) -> int | Literal["all"]:
    if (text := str(people).strip().lower().removesuffix(".0")) == "all":
        return "all"
    if not (text.isdecimal() and len(text) < 4 and 1 <= int(text) <= MOST_PEOPLE):
        raise SettingsError(f"people must be all or a number from 1 to {MOST_PEOPLE}, not {people!r}")
    return int(text)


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
    # Calibrated targets: each one's name, its x and y, and the spread of x and y.
    targets: tuple[tuple[str, float, float, float, float], ...] = ()
    f0_floor_hz: float = 75  # Praat's default
    f0_ceiling_hz: float = 600  # Praat's default

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            check_choice(name, getattr(self, name), choices)
        for name, (lowest, highest) in RANGES.items():
            if (value := getattr(self, name)) is not None and not lowest <= value <= highest:
                raise SettingsError(f"{name} must be between {lowest} and {highest}, not {value:g}")
        for name, *angles_deg in self.targets:
            if not (all(abs(deg) <= 180 for deg in angles_deg) and min(angles_deg[2:]) >= 1):
                raise SettingsError(f"the angles of the target {name!r} are out of range")
        if self.f0_floor_hz >= self.f0_ceiling_hz:
            raise SettingsError("f0_floor_hz must be below f0_ceiling_hz")

    @property
    def center_is_set(self) -> bool:
        return self.center_x_deg is not None or self.center_y_deg is not None

    def with_targets_renamed(self, names: Mapping[str, str]) -> Self:
        """One whose new name is empty is dropped."""
        renamed = {names.get(target[0], target[0]): target[1:] for target in self.targets}
        return replace(self, targets=tuple((name, *values) for name, values in renamed.items() if name))

    def as_record(self) -> dict[str, str]:
        given = {name: value for name in (*CHOICES, *RANGES) if (value := getattr(self, name)) is not None}
        record = {name: value if name in CHOICES else f"{value:g}" for name, value in given.items()}
        return record | {
            TARGET_PREFIX + quote(name, ""): "/".join(map(str, deg)) for name, *deg in self.targets
        }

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
        given: dict[str, Any] = {"targets": ()}
        for item in text.split():
            name, _, value = item.partition("=")
            try:
                if name.startswith(TARGET_PREFIX):
                    x, y, x_spread, y_spread = map(float, value.split("/"))
                    given["targets"] += (
                        (unquote(name.removeprefix(TARGET_PREFIX)), x, y, x_spread, y_spread),
                    )
                else:
                    given[name.lower()] = value.lower() if name.lower() in CHOICES else float(value)
            except ValueError as error:
                raise SettingsError(f"{item!r} is not a setting") from error
        if unknown := given.keys() - {*CHOICES, *RANGES, "targets"}:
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
