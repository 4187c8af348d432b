"""The part of a recording that is worked on."""

import math
from dataclasses import dataclass
from typing import Self

from gazeling.errors import SettingsError


@dataclass(frozen=True)
class Stretch:
    start_s: float = -math.inf
    end_s: float = math.inf

    @classmethod
    def between(cls, start_s: float | None, end_s: float | None) -> Self:
        if not 0 <= (start_s or 0) < (math.inf if end_s is None else end_s):
            raise SettingsError("start must be 0 or more, and end must come after it")
        return cls(start_s or -math.inf, math.inf if end_s is None else end_s)


WHOLE = Stretch()
ROUNDING_S = 1e-6  # a frame at 0.12 s may have the time 0.11999999
