"""A run as a scene: live, by epoch or by layer."""

from dataclasses import dataclass, replace

import numpy as np

from gcncore.common.arrays import Column, Floats
from gcncore.graph import Graph
from gcncore.models.config import TrainConfig
from gcncore.models.run import Run
from gcncore.tasks.config import COMMUNITIES
from gcncore.tasks.task import Split
from gcncore.visual.scene import Colouring, Mark, Panel, Scene, Timeline

CLICKED = "(clicked)"
"""The attribute that holds labels which were given by clicking."""
_MOST_CROSSED, _MOST_RINGED = 600, 1000
"""More marks would hide the colours."""
_ENOUGH_NODES = 50_000
"""For a median and a quantile."""
FAR_SHARE = 0.03
_DAMPING = 0.15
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


def scene(graph: Graph, layout: Floats, run: Run, look: Look, *, live: bool = False) -> Scene:
    assert run.frames is not None
    assert run.frame_epochs is not None
    assert run.frame_predictions is not None
    layer = look.layer if len(run.layer_names) > 2 or look.layer != Look.layer else -1
    layer = max(layer, -len(run.layer_names))
    title, timeline = run.layer_names[layer].capitalize(), None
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
    return Scene(graph, layout, panels, timeline, morph=1, description="The embedding of the nodes")


def panel(graph: Graph, run: Run, positions: Floats, predictions: Column, look: Look, title: str) -> Panel:
    """Where few nodes have a label, as with clicked ones, the prediction is what there is to see."""
    codes, colouring = run.classes.codes, target_colouring(label_title(run.config), run)
    if look.predicted or np.count_nonzero(codes >= 0) == len(run.train):
        colouring = replace(colouring, title="predicted", values=predictions)
    if graph.node_count > MANY_NODES and not look.true_distances:
        positions, title = drawn_closer(positions), f"{title} (far {FAR_SHARE:.0%} drawn closer)"
    marks = [*training_marks(graph, run)]
    if graph.node_count <= _MOST_CROSSED and run.values is None:
        marks.append(Mark("wrong", "cross", (predictions != codes) & (codes >= 0)))
    return Panel(colouring, title, positions, refit=not look.fixed_axes, axes=AXES, marks=tuple(marks))


def target_colouring(title: str, split: Split) -> Colouring:
    return (
        Colouring.of_classes(title, split.classes)
        if split.values is None
        else Colouring("amount", title, split.values)
    )


def training_marks(graph: Graph, split: Split) -> tuple[Mark, ...]:
    if len(split.train) > _MOST_RINGED:
        return ()
    return (Mark("training node", "ring", np.bincount(split.train, minlength=graph.node_count) > 0),)


def label_title(config: TrainConfig) -> str:
    return {COMMUNITIES: "detected", CLICKED: "your labels", None: "class"}.get(
        config.labels, str(config.labels)
    )


def drawn_closer(positions: Floats) -> Floats:
    """In each picture of … × node × 2, the furthest 3% of nodes come closer, in the same direction.

    A distance r from the median that is beyond that quantile R becomes R (1 + 0.15 log(r / R)).

    >>> points = np.column_stack([[*range(-50, 50), 5000], np.zeros(101)])
    >>> drawn_closer(points)[[10, 100], 0].round().tolist()
    [-40.0, 83.0]
    """
    some = slice(None, None, 1 + positions.shape[-2] // _ENOUGH_NODES)
    drawn = np.array(positions, order="C")
    for picture in drawn.reshape(-1, *drawn.shape[-2:]):
        centre = np.median(picture[some], axis=0)
        r = np.hypot(picture[:, 0] - centre[0], picture[:, 1] - centre[1])
        R = np.quantile(r[some], 1 - FAR_SHARE)
        far = np.flatnonzero((r > R) & (1e-6 * r < R))
        excess = r[far, None] / R
        picture[far] = centre + (picture[far] - centre) * (1 + _DAMPING * np.log(excess)) / excess
    return drawn
