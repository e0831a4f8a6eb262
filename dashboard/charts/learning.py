"""Charts of one training run."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from dashboard.charts.base import BLUE, PARTS, bars, dots, figure, level, line, plain
from gcncore.arrays import Integers
from gcncore.learning.run import Run
from gcncore.learning.task import Split

SHARE_AXIS = {"range": [-0.03, 1.05], "tickformat": ".0%", "hoverformat": ".1%"}


def split(task: Split) -> Figure:
    """How many nodes of each class are in each part."""
    names = [plain(name) for name in task.classes.names]
    traces = [
        bars(names, np.bincount(task.classes.codes[nodes], minlength=len(names)), part, colour)
        for part, colour in PARTS.items()
        if len(nodes := getattr(task, part))
    ]
    return figure(
        traces, "class", "labelled nodes", barmode="stack", showlegend=True, xaxis={"type": "category"}
    )


def loss(run: Run) -> Figure:
    epochs = np.arange(run.epochs + 1)
    traces = [
        line(epochs, run.loss[part], part, PARTS[part])
        for part in ("train", "validation")
        if len(getattr(run, part))
    ]
    return figure(traces, "epoch", "loss", showlegend=True, xaxis=_epochs(run), yaxis={"rangemode": "tozero"})


def accuracy(run: Run) -> Figure:
    epochs = np.arange(run.epochs + 1)
    traces = [
        line(epochs, run.accuracy[part], part, colour, showlegend=part == "test" or not len(run.test))
        for part, colour in PARTS.items()
        if len(getattr(run, part))
    ]
    if run.test_accuracy is not None and run.majority_accuracy is not None:
        traces.append(level([0, run.config.epochs or 1], run.majority_accuracy, "majority"))
        traces.append(
            dots([run.best_epoch], [run.test_accuracy], "chosen", PARTS["test"], 13, hoverinfo="skip")
        )
    return figure(traces, "epoch", "accuracy", showlegend=True, xaxis=_epochs(run), yaxis=SHARE_AXIS)


def confusion(counts: Integers, names: Sequence[str]) -> Figure:
    """`counts[i, j]` items of class i were taken for class j."""
    labels = [plain(name) for name in names]
    trace = {
        "type": "heatmap",
        "x": labels,
        "y": labels,
        "z": np.where(counts > 0, counts, np.nan),
        "zmin": 0,
        "colorscale": [[0, "#cfe3f6"], [1, BLUE]],
        "colorbar": {"thickness": 10},
        "showscale": len(labels) > 12,
        "texttemplate": "%{z}" if len(labels) <= 12 else "",
        "textfont": {"color": "#111"},
        "hovertemplate": "%{y} taken for %{x}: %{z}<extra></extra>",
        "hoverongaps": False,
        "xgap": 1,
        "ygap": 1,
    }
    axis = {"type": "category", "showgrid": False}
    return figure(
        [trace], "predicted", "true", hovermode="closest", xaxis=axis, yaxis=axis | {"autorange": "reversed"}
    )


def _epochs(run: Run) -> dict[str, list[int]]:
    return {"range": [0, max(run.epochs if run.finished else run.config.epochs or 0, 1)]}
