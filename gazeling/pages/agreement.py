"""The page of `agree`."""

from collections.abc import Sequence

import numpy as np

from gazeling.agreement import events, words
from gazeling.agreement.figures import Figures
from gazeling.arrays import Floats
from gazeling.labels.scheme import GRID, mirrored
from gazeling.pages.charts import INK, as_url, chart
from gazeling.pages.render import render

ERROR_EDGES_MS = np.arange(-420, 421, 40)


def agreement_page(figures: Figures, errors_s: Sequence[tuple[Floats, Floats]]) -> bytes:
    pairs = [
        pair | {"errors_chart": _errors_chart(errors), "by_reference": _by_reference(pair)}
        for pair, errors in zip(figures["pairs"], errors_s, strict=True)
    ]
    # The grids show the picture's sides, whatever the labels call them.
    grid = [
        [mirrored(label) if figures["viewpoint"] == "speaker" else label for label in row] for row in GRID
    ]
    shown = figures | {"pairs": pairs, "overview": _overview_chart(pairs), "grid": grid}
    return b"".join(render("agreement.html", words=words, events=events, **shown))


def _by_reference(pair: Figures) -> dict[str, dict[str, int]]:
    """For each of the reference's labels, how often the other side gave each."""
    labels, counts = pair["confusion"]["labels"], np.array(pair["confusion"]["counts"])
    rows = (counts.T if pair["reference"] == "second" else counts).tolist()
    return {label: dict(zip(labels, row, strict=True)) for label, row in zip(labels, rows, strict=True)}


def _overview_chart(pairs: Sequence[Figures]) -> str:
    figure, axes = chart(2 + any("event" in pair for pair in pairs), 0.9 + 0.32 * len(pairs))
    panels = (
        ("frame", "agreement", "Agreement on frames"),
        ("frame", "kappa", "κ on frames"),
        ("event", "kappa_ipf", "Modified κ on events"),
    )
    for panel, (group, name, title) in zip(axes, panels, strict=False):
        for row, pair in enumerate(pairs):
            found = pair.get(group, {})
            shade = INK if "model" in pair["authors"] else "#2e8b57"
            panel.plot(found.get(f"{name}_interval") or [np.nan] * 2, [row, row], color=shade, clip_on=False)
            panel.plot(found.get(name, np.nan), row, "o", color=shade, clip_on=False)
        panel.set(xlabel=title, xlim=(min(panel.get_xlim()[0], 0), 1), ylim=(len(pairs) - 0.5, -0.5))
    # By number, since the fonts here may lack the letters of a file's name.
    axes[0].set_yticks(
        range(len(pairs)), [f"{n}. {' – '.join(pair['authors'])}" for n, pair in enumerate(pairs, 1)]
    )
    return as_url(figure)


def _errors_chart(errors_s: tuple[Floats, Floats]) -> str | None:
    if not any(map(len, errors_s)):
        return None
    figure, axes = chart(2, 2.2)
    for panel, edge, seconds in zip(axes, ("Onset", "Offset"), errors_s, strict=True):
        counts, _ = np.histogram((seconds * 1000).clip(-400, 400), ERROR_EDGES_MS)
        panel.stairs(counts, ERROR_EDGES_MS, fill=True, color=INK)
        panel.set(xlabel=f"{edge} of the second less the first (ms)")
        panel.set_xticks([-400, -200, 0, 200, 400], ["≤ −400", "−200", "0", "200", "≥ 400"])
    axes[0].set(ylabel="Linked looks")
    axes[0].yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    return as_url(figure)
