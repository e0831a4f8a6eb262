"""Charts against depth."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from dashboard.charts.base import BLUE, ORANGE, PARTS, dots, figure, level, line
from dashboard.charts.learning import SHARE_AXIS
from gcncore.learning.sweep import Sweep
from gcncore.spectral.smoothness import Smoothing

_LOWEST_POWER = -30


def energy(smoothing: Smoothing) -> Figure:
    traces = [
        line(smoothing.steps, smoothing.energy, "measured", BLUE),
        line(smoothing.steps, smoothing.predicted, "predicted rate μ²ᵏ", ORANGE, "dash"),
    ]
    lowest = np.log10(max(float(smoothing.energy.min()), 10.0**_LOWEST_POWER))
    yaxis = {"type": "log", "range": [lowest - 0.3, 0.4], "hoverformat": ".3g", "nticks": 7}
    return figure(traces, "steps k", "normalised Dirichlet energy", yaxis=yaxis)


def norms(smoothing: Smoothing) -> Figure:
    return figure(
        [line(smoothing.steps, smoothing.norms, "‖H‖", BLUE)],
        "steps k",
        "size ‖H‖",
        yaxis={"rangemode": "tozero"},
    )


def accuracy_by_depth(sweep: Sweep, depths: Sequence[int], majority: float | None) -> Figure:
    """Means with one standard deviation, and a dot for every seed."""
    traces = [] if majority is None or not depths else [level(depths, majority, "majority class")]
    for part in ("train", "test"):
        rows = [row for row in sweep.rows if getattr(row, f"{part}_accuracy") is not None]
        means, spreads = ([getattr(row, f"{part}_{what}") for row in rows] for what in ("accuracy", "spread"))
        seeds = (
            [point.depth for point in sweep.points],
            [getattr(each, f"{part}_accuracy") for each in sweep.points],
        )
        bars = {"array": spreads, "color": PARTS[part], "width": 6}
        traces.append(dots(*seeds, part, PARTS[part], 6, opacity=0.45, showlegend=False, hoverinfo="skip"))
        mean = line([row.depth for row in rows], means, f"{part}, mean ± sd", PARTS[part], error_y=bars)
        traces.append(mean | {"mode": "lines+markers", "marker": {"size": 10}})
    span = np.log10([min(depths, default=1) / 1.2, max(depths, default=2) * 1.2]).tolist()
    xaxis = {"type": "log", "tickvals": list(depths), "range": span}
    return figure(traces, "depth (layers)", "accuracy", showlegend=True, xaxis=xaxis, yaxis=SHARE_AXIS)
