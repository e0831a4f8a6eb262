"""Charts over modes and over eigenvalues."""

from collections.abc import Mapping

import numpy as np
from plotly.graph_objects import Figure

from dashboard.charts.base import BLUE, GREY, ORANGE, PINK, bars, dots, figure, line, stems
from gcncore.arrays import Floats, Integers
from gcncore.spectral.responses import Filter
from gcncore.spectral.spectrum import Spectrum


def mode_numbers(spectrum: Spectrum) -> Integers:
    return spectrum.skipped + np.arange(len(spectrum.values))


def eigenvalues(spectrum: Spectrum, chosen: int | None = None, before: Spectrum | None = None) -> Figure:
    """λ by mode, with repeated eigenvalues in a colour of their own."""
    k, values = mode_numbers(spectrum), spectrum.values
    repeated = np.bincount(spectrum.eigenspaces)[spectrum.eigenspaces] > 1
    hover = {"hovertemplate": "mode %{x}: λ = %{y:.5g}<extra></extra>"}
    traces = [
        dots(k[group], values[group], name, colour, 8 if len(k) <= 80 else 5, **hover)
        for group, name, colour in ((~repeated, "simple", BLUE), (repeated, "repeated", PINK))
        if group.any()
    ]
    if before is not None:
        traces.insert(0, dots(mode_numbers(before), before.values, "before", GREY, 5, hoverinfo="skip"))
    if chosen is not None:
        ring = {"symbol": "circle-open", "size": 16, "color": ORANGE, "line": {"width": 3}}
        traces.append(
            dots(k[[chosen]], values[[chosen]], "", "", showlegend=False, hoverinfo="skip") | {"marker": ring}
        )
    return figure(
        traces, "mode k", "eigenvalue λ", hoverdistance=-1, **_whole_ticks(k), yaxis={"rangemode": "tozero"}
    )


def sign_changes(spectrum: Spectrum, counts: Integers) -> Figure:
    k = mode_numbers(spectrum)
    return figure(
        [dots(k, counts, "edges", GREY)], "mode k", "sign changes", hoverdistance=-1, **_whole_ticks(k)
    )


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


def _whole_ticks(k: Integers) -> dict[str, dict[str, int]]:
    return {"xaxis": {"dtick": 1}} if len(k) < 8 else {}
