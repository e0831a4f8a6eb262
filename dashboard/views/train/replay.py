"""A run as a scene: live, by epoch or by layer."""

from dataclasses import dataclass

import numpy as np

from dashboard import controls, results
from dashboard.views.task import label_title, training_mark
from gcncore.arrays import Floats, Integers
from gcncore.graph import Graph
from gcncore.learning.outliers import FAR_SHARE, drawn_closer
from gcncore.learning.run import Run
from gcncore.visual.scene import Colouring, Mark, Panel, Scene, Timeline

AXES = ("principal plane, axis 1", "axis 2")
MANY_NODES = 100
"""Above this, a hub far from the rest often leaves them too little room to be seen."""


@dataclass(frozen=True)
class Look:
    by_layer: bool = False
    layer: int = -2
    """The last hidden layer, counted from the output."""
    predicted: bool = False
    fixed_axes: bool = False
    true_distances: bool = False


def look_choice(run: Run | None) -> Look:
    by_layer = controls.switch("Replay by", "replay.by", {"epoch": "Epoch", "layer": "Layer"}) == "layer"
    layer = Look.layer
    if run is not None and not by_layer:
        names = {at - len(run.layer_names): name for at, name in enumerate(run.layer_names)}
        layer = controls.select("Layer", "replay.layer", names, -2 if len(names) > 2 else -1)
    predicted = (
        controls.switch("Colour by", "replay.colour", {"true": "Label", "predicted": "Prediction"})
        == "predicted"
    )
    fixed = controls.toggle("Fixed axes", "replay.fixed")
    many = run is not None and len(run.embedding) > MANY_NODES
    return Look(by_layer, layer, predicted, fixed, many and controls.toggle("True distances", "replay.true"))


def scene(graph: Graph, run: Run, look: Look, *, live: bool) -> Scene:
    assert run.frames is not None
    assert run.frame_epochs is not None
    assert run.frame_predictions is not None
    layer = look.layer if len(run.layer_names) > 2 or look.layer != Look.layer else -1
    layer = max(layer, -len(run.layer_names))
    title, timeline = f"{run.layer_names[layer].capitalize()}", None
    if live:
        positions, predictions = run.frames[-1, layer], run.frame_predictions[-1]
    elif look.by_layer:
        positions, predictions = run.frames[-1], run.frame_predictions[-1]
        title, timeline = (
            f"After epoch {run.epochs}",
            Timeline(run.layer_names, rate=max(1, len(run.layer_names) / 8)),
        )
    else:
        positions, predictions = run.frames[:, layer], run.frame_predictions
        timeline = Timeline(tuple(f"epoch {epoch}" for epoch in run.frame_epochs), len(run.frame_epochs) - 1)
    panels = (panel(graph, run, positions, predictions, look, title),)
    return Scene(
        graph, results.layout(graph), panels, timeline, morph=1, description="The embedding of the nodes"
    )


def panel(graph: Graph, run: Run, positions: Floats, predictions: Integers, look: Look, title: str) -> Panel:
    """Where few nodes have a label, as with clicked ones, the prediction is what there is to see."""
    codes = run.classes.codes
    colouring = Colouring.of_classes(label_title(run.config), run.classes)
    if look.predicted or np.count_nonzero(codes >= 0) == len(run.train):
        colouring = Colouring("classes", "predicted", predictions, run.classes.names)
    if graph.node_count > MANY_NODES and not look.true_distances:
        positions, title = drawn_closer(positions), f"{title} (far {FAR_SHARE:.0%} drawn closer)"
    marks = [training_mark(graph, run)]
    if graph.node_count <= results.SMALL:
        marks.append(Mark("wrong", "cross", (predictions != codes) & (codes >= 0)))
    return Panel(colouring, title, positions, refit=not look.fixed_axes, axes=AXES, marks=tuple(marks))
