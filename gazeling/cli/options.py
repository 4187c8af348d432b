"""Options that several commands share, so that one meaning has one name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from gazeling.inputs.numbers import seconds
from gazeling.settings import CHOICES, DEVICES, ENGINES, METHODS, SAMPLES_PER_S, Settings

Decorator = Callable[[Any], Any]
FILE = click.Path(path_type=Path, readable=False)  # the library checks files, and says more


def _time(text: str | float) -> float:
    if (time_s := seconds(str(text))) is None:
        raise ValueError(f"{text!r} is neither seconds nor mm:ss nor hh:mm:ss")
    return time_s


def together(*options: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def given(options: dict[str, Any]) -> dict[str, Any]:
    """An option that was left out is None, so that the library's own default holds."""
    return {name: value for name, value in options.items() if value is not None}


def setting(name: str, text: str) -> Decorator:
    default = getattr(Settings, field := name.removeprefix("--").replace("-", "_"))
    text += "" if default is None else f"  [default: {default}]"
    if field in CHOICES:
        return click.option(name, type=click.Choice(CHOICES[field], case_sensitive=False), help=text)
    return click.option(name, type=float, metavar="N", help=text)


def split(default: str) -> Decorator:
    text = "Hold out Columbia's pictures at random, as the paper does, or whole subjects."
    return click.option(
        "--split", type=click.Choice(["paper", "subjects"]), default=default, show_default=True, help=text
    )


def running(out: str) -> Decorator:
    return together(
        click.option("--out", type=FILE, required=True, metavar=out),
        click.option("--steps", type=click.IntRange(1), help="[default: as for the figures in the docs]"),
        click.option("--seed", type=click.IntRange(0, 2**32), default=0, show_default=True),
        force,
    )


as_json = click.option("--json", "as_json", is_flag=True, help="Print the figures as a JSON object.")
device = click.option(
    "--device", type=click.Choice(DEVICES, case_sensitive=False), help="Where GazeDETR runs.  [default: auto]"
)
force = click.option(
    "--force", is_flag=True, help="Replace outputs that exist, with any corrections in them."
)
quiet = click.option("--quiet", is_flag=True, help="Print only warnings and errors.")
viewpoint = setting("--viewpoint", "Whose left and right the labels name.")
labels = click.option(
    "--labels", type=FILE, metavar="FILE", help="A table of your own labels, each beside ours."
)
name = click.option("--name", help="The speaker, as in the tier gaze@NAME.  [default: P1]")
person = click.option("--person", metavar="NAME", help="Whose gaze, in files with several people.")
time_origin = click.option(
    "--time-origin-ms",
    type=click.IntRange(-(10**9), 10**9),
    metavar="N",
    help="The video's offset in the ELAN file.  [default: as it is linked there]",
)
model = click.option(
    "--model", type=FILE, metavar="FILE", help="A network from `gazeling train gaze`, `paper` or `gazedetr`."
)
method = click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    help="`paper` is Voigt's pipeline as published.",
)
landmarks = click.option(
    "--landmarks", type=FILE, metavar="FILE", help="A dlib 68-point predictor to place the eyes."
)
stretch = together(
    click.option("--start", type=_time, metavar="TIME", help="Begin here: seconds, or mm:ss."),
    click.option("--end", type=_time, metavar="TIME", help="Stop here."),
)
labelling = together(
    viewpoint,
    setting("--scheme", "The set of labels."),
    click.option(
        "--calibrate", metavar="FILE[:TIER]", help="Fit the centre to these coded frames or intervals."
    ),
    labels,
    setting("--center-width-deg", "Width of `center`, from edge to edge."),
    setting(
        "--center-shift-deg", "How far the speaker's own centre may lie from the camera; 0 for not at all."
    ),
    setting("--center-x-deg", "Put the centre this far toward the picture's right."),
    setting("--center-y-deg", "Put the centre this far above the camera."),
    setting("--shortest-look-ms", "Shorter looks join a neighbour."),
    setting("--longest-blink-ms", "Eyes shut for longer are `closed`."),
)
measuring = together(
    click.option(
        "--people",
        metavar="N|all",
        help="Label a conversation, with targets and mutual gaze.  [default: 1; with GazeDETR, all]",
    ),
    stretch,
    setting("--f0-floor-hz", "Praat's pitch floor."),
    setting("--f0-ceiling-hz", "Praat's pitch ceiling."),
    method,
    click.option(
        "--engine",
        type=click.Choice(ENGINES, case_sensitive=False),
        help="`gazedetr` finds heads and their targets with GazeDETR (needs the `scenes` extra).",
    ),
    device,
    click.option(
        "--samples-per-s",
        type=float,
        metavar="N",
        help=f"Frames that GazeDETR sees.  [default: {SAMPLES_PER_S}]",
    ),
    model,
    landmarks,
)
exporting = together(
    click.option(
        "--into", type=FILE, metavar="FILE.eaf", help="Write a copy of this transcript, with our tiers added."
    ),
    click.option("--template", type=FILE, metavar="FILE.etf", help="Start from this ELAN template."),
    time_origin,
    click.option("--textgrid", is_flag=True, help="Also write the tiers as a Praat TextGrid."),
    click.option("--time-series", is_flag=True, help="Also show angles, F0 and label colours in ELAN."),
)
