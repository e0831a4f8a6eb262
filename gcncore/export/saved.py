"""The slide of a saved workspace: a run's embedding with its curves, or else the graph."""

from typing import Any

import numpy as np

from gcncore.arrays import Floats
from gcncore.export.slide import Slide
from gcncore.graph import Graph
from gcncore.learning.config import COMMUNITIES, MODELS
from gcncore.learning.outliers import FAR_SHARE, drawn_closer
from gcncore.learning.run import Run
from gcncore.visual.scene import Colouring, Mark, Panel, Scene, Timeline
from gcncore.words import counted

_MANY_NODES, _MOST_CROSSED = 100, 600
_PARTS = {"train": "#2f86d6", "validation": "#e8790f", "test": "#0fa37a"}


def graph_slide(graph: Graph, layout: Floats) -> Slide:
    colouring = Colouring("amount", "degree", graph.degrees)
    if graph.labels:
        colouring = Colouring.of_classes(graph.label_column or "class", graph.labels)
    words = f"{graph.title}: {counted(graph.node_count, 'node')} and {counted(graph.edge_count, 'edge')}."
    return Slide({"graph": Scene(graph, layout, (Panel(colouring),), description=words)}, sentence=words)


def run_slide(graph: Graph, layout: Floats, run: Run, *, by_layer: bool = False) -> Slide:
    """The last hidden layer epoch by epoch, or the last epoch layer by layer. The run must have frames."""
    assert run.frames is not None
    assert run.frame_epochs is not None
    assert run.frame_predictions is not None
    if by_layer:
        positions, predictions = run.frames[-1], run.frame_predictions[-1]
        title, labels, rate = f"After epoch {run.epochs}", run.layer_names, max(1, len(run.layer_names) / 8)
    else:
        layer = -2 if len(run.layer_names) > 2 else -1
        positions, predictions = run.frames[:, layer], run.frame_predictions
        title, rate = run.layer_names[layer].capitalize(), Timeline.rate
        labels = tuple(f"epoch {epoch}" for epoch in run.frame_epochs)
    if graph.node_count > _MANY_NODES:
        positions, title = drawn_closer(positions), f"{title} (far {FAR_SHARE:.0%} drawn closer)"
    codes = run.classes.codes
    colouring = Colouring.of_classes("detected" if run.config.labels == COMMUNITIES else "class", run.classes)
    if np.count_nonzero(codes >= 0) == len(run.train):
        colouring = Colouring("classes", "predicted", predictions, run.classes.names)
    marks = [Mark("training node", "ring", np.isin(np.arange(graph.node_count), run.train))]
    if graph.node_count <= _MOST_CROSSED:
        marks.append(Mark("wrong", "cross", (predictions != codes) & (codes >= 0)))
    axes = "principal plane, axis 1", "axis 2"
    panel = Panel(colouring, title, positions, refit=True, axes=axes, marks=tuple(marks))
    timeline = Timeline(labels, len(labels) - 1, rate)
    scene = Scene(graph, layout, (panel,), timeline, morph=1, description="The embedding of the nodes")
    follows = None if by_layer else {"stage": "run", "positions": run.frame_epochs.tolist()}
    charts = (
        _curves(run, "loss", {"rangemode": "tozero"}),
        _curves(run, "accuracy", {"range": [-0.03, 1.05], "tickformat": ".0%"}),
    )
    return Slide(
        {"run": scene},
        tuple(chart | {"follows": follows} for chart in charts),
        MODELS[run.config.model].formula,
        _result(run),
    )


def _curves(run: Run, measure: str, axis: dict[str, Any]) -> dict[str, Any]:
    epochs = np.arange(run.epochs + 1)
    traces = [
        {"x": epochs, "y": getattr(run, measure)[part], "name": part, "mode": "lines"}
        | {"line": {"color": colour, "width": 3}}
        for part, colour in _PARTS.items()
        if len(getattr(run, part))
    ]
    layout = {
        "xaxis": {"title": {"text": "epoch"}, "zeroline": False, "tickformat": ",d"},
        "yaxis": {"title": {"text": measure}, **axis},
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"},
        "showlegend": measure == "loss",
        "hovermode": "x",
    }
    figure = {"data": traces, "layout": layout}
    return {"figure": figure, "share": 0.5, "description": f"Chart of {measure} against epoch"}


def _result(run: Run) -> str:
    model = f"{MODELS[run.config.model].title} with {counted(len(run.train), 'label')}"
    if run.test_accuracy is None:
        return f"{model}: training accuracy {run.train_accuracy:.1%}. No labelled node is left for a test."
    return (
        f"{model}: test accuracy {run.test_accuracy:.1%} at epoch {run.best_epoch}. "
        f"Always naming the commonest class gets {run.majority_accuracy:.1%}."
    )
