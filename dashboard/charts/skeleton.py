"""Charts of skeletons and their models."""

from collections.abc import Mapping

import numpy as np

from dashboard.charts import learning
from dashboard.charts.base import BLUE, GREEN, GREY, ORANGE, PARTS, Figure, bars, dots, extended, figure, line
from gcncore.common.arrays import Floats
from gcncore.skeleton.body import PARTITIONS
from gcncore.skeleton.run import SkeletonRun
from gcncore.tasks.metrics import METRICS


def accuracy(run: SkeletonRun) -> Figure:
    traces = [
        line(np.arange(run.epochs + 1), run.curves[part], part, colour)
        for part, colour in PARTS.items()
        if len(getattr(run, part))
    ]
    xaxis = {"range": [0, run.config.epochs]}
    measure = METRICS[run.metric].title
    return figure(traces, "epoch", measure, showlegend=True, xaxis=xaxis, yaxis=learning.SHARE_AXIS)


def confusion(run: SkeletonRun) -> Figure:
    """With many classes, the rows keep their names and the columns take their numbers."""
    names = run.classes.names
    if len(names) <= 12:
        return learning.confusion(run.confusion, names)
    chart = learning.confusion(run.confusion, [f"{name} · {n}" for n, name in enumerate(names, 1)])
    ticks = np.arange(0, len(names), 1 + len(names) // 32)
    numbered = {"tickvals": ticks[::2], "ticktext": ticks[::2] + 1, "tickangle": 0}
    return extended(chart, xaxis=numbered, yaxis={"tickvals": ticks, "tickfont": {"size": 12}})


def partitions(runs: Mapping[str, SkeletonRun]) -> Figure:
    """The score with each partition that has been trained."""
    shares = {name: run.score_of(run.probabilities, run.judged) or 0 for name, run in runs.items()}
    title = METRICS[next((run.metric for run in runs.values()), "accuracy")].title
    trace = bars(
        [each.title for each in PARTITIONS.values()],
        [shares.get(name, 0) for name in PARTITIONS],
        title,
        GREEN,
        text=[f"{shares[name]:.1%}" if name in shares else "not trained" for name in PARTITIONS],
        textposition="outside",
        hoverinfo="skip",
    )
    measure = f"test {title}" if all(len(run.test) for run in runs.values()) else f"{title}, with no test"
    return figure([trace], "partition", measure, yaxis=learning.SHARE_AXIS | {"range": [0, 1.08]})


def rebuilding(poses: Floats, movement: Floats, modes: int) -> Figure:
    k = np.arange(1, len(poses) + 1)
    kept = dots(
        [modes] * 2, [poses[modes - 1], movement[modes - 1]], "", GREY, 13, showlegend=False, hoverinfo="skip"
    )
    traces = [line(k, poses, "poses", BLUE), line(k, movement, "movement", ORANGE), kept]
    return figure(traces, "modes kept", "relative error", yaxis=learning.SHARE_AXIS)
