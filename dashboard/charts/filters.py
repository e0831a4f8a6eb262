"""Charts of filters, and of what they do to a signal."""

from collections.abc import Mapping

import numpy as np
from plotly.graph_objects import Figure

from dashboard.charts.base import BLUE, GREY, ORANGE, bars, dots, figure, line, stems
from gcncore.arrays import Floats
from gcncore.spectral.responses import Filter


def responses(filters: Mapping[str, Filter], largest: float, values: Floats | None = None) -> Figure:
    """Gains over [0, λmax]. The last filter is the one applied, and has a dot at each eigenvalue."""
    grid = np.linspace(0, largest or 1, 500)
    *wanted, (name, applied) = filters.items()
    traces = [line(grid, filter(grid), title, GREY, "dash") for title, filter in wanted]
    traces.append(line(grid, applied(grid), name, ORANGE))
    if values is not None and len(distinct := np.unique(values)) <= 300:
        traces.append(dots(distinct, applied(distinct), "eigenvalues", BLUE, hoverinfo="skip"))
    return figure(
        traces,
        "eigenvalue λ",
        "gain g(λ)",
        xaxis=_span(largest),
        yaxis={"rangemode": "tozero"},
        showlegend=True,
    )


def transform(values: Floats, before: Floats, after: Floats, largest: float) -> Figure:
    """The size of a signal's part in each eigenspace."""
    width = 5 if len(values) <= 100 else 1
    traces = [stems(values, before, "before", GREY, width + 1), stems(values, after, "after", ORANGE, width)]
    traces.append(dots(values, before, "before", GREY, 0.1, showlegend=False) if len(values) <= 300 else {})
    return figure(filter(None, traces), "eigenvalue λ", "transform |x̂|", xaxis=_span(largest))


def bands(edges: Floats, before: Floats, after: Floats) -> Figure:
    middles = (edges[1:] + edges[:-1]) / 2
    traces = [bars(middles, before, "before", GREY), bars(middles, after, "after", ORANGE)]
    return figure(
        traces, "eigenvalue λ", "energy in the band", barmode="overlay", xaxis=_span(float(edges[-1]))
    )


def _span(largest: float) -> dict[str, list[float]]:
    return {"range": [-0.02 * (largest or 1), 1.02 * (largest or 1)]}
