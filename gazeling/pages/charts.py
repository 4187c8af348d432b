"""What all charts share."""

import base64
import io
import logging

# It would announce that it is listing the fonts, the first time.
logging.getLogger("matplotlib").setLevel(logging.ERROR)

from matplotlib.axes import Axes  # noqa: E402
from matplotlib.figure import Figure  # noqa: E402

INK, PALE = "#3b3486", "#d9d5f0"


def chart(panels: int, height_in: float, share_y: bool = True) -> tuple[Figure, list[Axes]]:
    figure = Figure((10, height_in), layout="constrained")
    axes = list(figure.subplots(1, panels, sharey=share_y, squeeze=False)[0])
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def as_url(figure: Figure) -> str:
    """An SVG for an `img`, from which a user can save it for a paper."""
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None, "Format": None, "Type": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(file.getvalue()).decode()}"
