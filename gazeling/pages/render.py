"""Fills a page's template."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from gazeling.output.colours import colour
from gazeling.version import VERSION

UNDEFINED = "undefined"


def render(name: str, **values: Any) -> Iterator[bytes]:
    """The page piece by piece, so that a long one is never held whole."""
    return (piece.encode(errors="replace") for piece in _environment().get_template(name).generate(**values))


def decimal(value: float | None, places: int = 2, signed: bool = False) -> str:
    if value is None or math.isnan(value):
        return UNDEFINED
    return f"{value:{'+' * signed}z.{places}f}".replace("-", "−")


def percent(value: float | None, places: int = 1) -> str:
    return UNDEFINED if value is None or math.isnan(value) else f"{value:.{places}%}"


def clock(time_s: float) -> str:
    """As ELAN shows a time."""
    seconds, milliseconds = divmod(round(max(time_s, 0) * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("gazeling.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"decimal": decimal, "percent": percent, "clock": clock, "colour": colour}
    environment.globals["version"] = VERSION
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
