"""A training that measures its layers at some epochs, and keeps the measures instead of the activations."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from gcncore.arrays import Floats, frozen
from gcncore.graph import Graph
from gcncore.learning.config import TrainConfig
from gcncore.learning.layers import LayerRecord, Ruler, distance_bound, effective_rank, has_bound
from gcncore.learning.task import Task
from gcncore.nn.inspection import Insides, look_inside
from gcncore.nn.recording import spaced
from gcncore.nn.training import Training
from gcncore.progress import Progress, silent
from gcncore.projection import project
from gcncore.spectral.smoothness import mixing_rate

_MOST_FRAMES, _FEWEST_FRAMES = 30, 3
_MOST_WORK = 10**8
"""Frames × layers × width × (nodes + 2 · edges): about ten seconds of measuring."""
_PROPAGATED = {"appnp": slice(2, None), "gcnii": slice(1, -1)}
"""Which of a model's layers follow a propagation, where not all do."""


def layer_records(
    graph: Graph,
    config: TrainConfig,
    device: str = "auto",
    task: Task | None = None,
    progress: Progress = silent,
) -> Iterator[LayerRecord]:
    """Train, and yield the record so far after each measured epoch: 0, more early than late, and the last."""
    training = Training(graph, config, device, record=False, task=task)
    config, last = training.config, training.most_epochs

    def tick(*_: object) -> None:
        progress(training.epoch / max(last, 1), f"Epoch {training.epoch} of {last}")

    tick()
    ruler, rate = Ruler(graph, config, tick), mixing_rate(graph, progress=tick) if has_bound(config) else None
    width = (config.hidden or len(training.task.classes.names)) * (config.heads or 1)
    work = (config.depth or 1) * width * (graph.node_count + 2 * graph.edge_count)
    epochs = set(spaced(last, int(np.clip(_MOST_WORK // work, _FEWEST_FRAMES, _MOST_FRAMES))))
    frames: list[dict[str, Any]] = []
    while True:
        if training.finished or training.epoch in epochs:
            tick()
            fit = training.run().accuracy["train"][-1]
            insides = look_inside(training)
            hidden = list(insides.activations.values())[-2:][0]
            picture = project(hidden, frames[-1]["pictures"] if frames else None)
            rows = []
            for row in _layer_rows(insides, config, ruler):
                rows.append(row)
                tick()
            frame = {name: [row[name] for row in rows] for name in rows[0]}
            frame |= _theory(insides, config, ruler, rate, frame["distance"][0])
            frames.append(frame | {"epochs": training.epoch, "training_accuracy": fit, "pictures": picture})
            del insides
            arrays = {name: frozen(np.array([each[name] for each in frames])) for name in frames[0]}
            yield LayerRecord(ruler.name, ruler.exact, **arrays)
        if training.finished:
            return
        tick()
        next(training)


def layer_names(insides: Insides, config: TrainConfig) -> list[str]:
    """The `depth` layers that follow a propagation."""
    return list(insides.activations)[_PROPAGATED.get(config.model, slice(None))]


def weight_gradients(insides: Insides, config: TrainConfig) -> Floats:
    """‖∂loss/∂W‖ of each layer, over all its terms, and NaN where the layers have no weights."""
    squares = np.full(config.depth or 1, np.nan)
    for name, G in insides.weight_gradients.items():
        if config.model != "appnp" and (match := re.fullmatch(r"W(\d+)(_\d+)?", name)):
            l = int(match[1]) - 1
            squares[l] = np.nan_to_num(squares[l]) + _norm(G) ** 2
    return np.asarray(np.sqrt(squares))


def _layer_rows(insides: Insides, config: TrainConfig, ruler: Ruler) -> Iterator[dict[str, Any]]:
    for name, gradient in zip(layer_names(insides, config), weight_gradients(insides, config), strict=True):
        H = insides.activations[name]
        limit, rest = ruler.split(H)
        yield {
            "bands": ruler.bands(limit, rest),
            "energy": ruler.energy(limit, rest),
            "distance": _norm(rest),
            "rank": effective_rank(H),
            "norm": np.sqrt(limit + _norm(rest) ** 2),
            "feature_gradient": _norm(insides.activation_gradients[name]),
            "weight_gradient": gradient,
        }


def _theory(
    insides: Insides, config: TrainConfig, ruler: Ruler, rate: float | None, distance: float
) -> dict[str, Any]:
    names = layer_names(insides, config)
    bound = np.full(len(names), np.nan)
    if rate is not None:
        bound[:] = distance_bound(distance, list(insides.weights.values())[1:], rate)
    first = insides.activations[names[0]]
    return {"bound": bound, "weightless_energy": ruler.weightless_energies(first, len(names))}


def _norm(array: Floats) -> float:
    """In float64, since the square of a vanishing gradient is too small for float32."""
    return float(np.linalg.norm(array.astype(np.float64)))
