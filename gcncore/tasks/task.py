"""A graph and some settings as a problem to learn: a target, features and a split."""

from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from gcncore.common.arrays import Floats, Integers, digest, frozen
from gcncore.common.messages import InputError
from gcncore.graph import Graph
from gcncore.graph.columns import Classes
from gcncore.tasks.config import TaskConfig
from gcncore.tasks.features import Treatment, features_from
from gcncore.tasks.metrics import class_metrics, class_weights, in_majority, quantity_metrics, r2_credit
from gcncore.tasks.selection import choose_treatments, sentences
from gcncore.tasks.splits import PARTS, TEST, TRAIN, VALIDATION, make_split
from gcncore.tasks.target import make_target

_IMBALANCE = 1.5
"""Where the commonest class is more than this many times the rarest, all are made to count alike."""


@dataclass(frozen=True, eq=False)
class Split:
    """The target, the numbers of the nodes in each part, and how they are scored."""

    classes: Classes
    """For a quantity there are no names, and the code is 0 wherever it is known."""
    train: Integers
    validation: Integers
    test: Integers
    notes: tuple[str, ...]
    """The target, the features and the split in words."""
    _: KW_ONLY
    values: Floats | None = None
    """The quantity by node, if the target is one, with NaN where it is unknown."""
    metric: str = "accuracy"
    """Of METRICS, the one to lead with. It also chooses the best epoch."""
    treatments: tuple[Treatment, ...] = ()
    """How the graph's columns became the features."""
    weight_unit: float = 1.0
    """What the edges' weights are divided by."""

    @property
    def output_width(self) -> int:
        return len(self.classes.names) or 1

    @property
    def split_fields(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(Split)}

    @cached_property
    def split_digest(self) -> str:
        """Of the classes and the parts."""
        return digest(self.classes.names, self.classes.codes, self.train, self.validation, self.test)

    @cached_property
    def baselines(self) -> dict[str, float | None]:
        """By part, the `metric` of the best constant answer on its nodes; None where there are none."""
        parts = {part: getattr(self, part) for part in PARTS}
        return {
            part: float(self.constant_credit(at).mean()) if len(at) else None for part, at in parts.items()
        }

    @property
    def majority_accuracy(self) -> float | None:
        """The test accuracy of the best constant answer."""
        return self.majority_in("test")

    def majority_in(self, part: str) -> float | None:
        nodes = getattr(self, part)
        return float(in_majority(self.classes, nodes).mean()) if len(nodes) and self.classes.names else None

    def node_weights(self, nodes: Integers) -> Floats:
        """How much each of these nodes counts among them."""
        return (
            class_weights(self.classes.codes[nodes])
            if self.metric == "balanced_accuracy"
            else np.ones(len(nodes))
        )

    def credit(self, predictions: Integers | Floats, nodes: Integers) -> Floats:
        """What each of these nodes adds to the `metric`, which is the mean, given every node's prediction."""
        if self.values is not None:
            return r2_credit(self.values[nodes], predictions[nodes].astype(float))
        return np.asarray(self.node_weights(nodes) * (predictions[nodes] == self.classes.codes[nodes]))

    def score_of(self, probabilities: Floats, nodes: Integers) -> float | None:
        """The `metric` of the likeliest classes on some nodes, or None if there are none."""
        return float(self.credit(probabilities.argmax(axis=1), nodes).mean()) if len(nodes) else None

    def metrics_of(self, outputs: Floats) -> dict[str, dict[str, Any]]:
        """By part that has nodes, every metric of some probabilities, or of a quantity's estimates."""
        parts = {part: getattr(self, part) for part in PARTS if len(getattr(self, part))}
        if self.values is not None:
            return {part: quantity_metrics(self.values[at], outputs[at]) for part, at in parts.items()}
        codes, names = self.classes.codes, self.classes.names
        return {part: class_metrics(codes[at], outputs[at], names) for part, at in parts.items()}

    def constant_credit(self, nodes: Integers) -> Floats:
        if self.values is not None:
            return np.zeros(len(nodes))
        return self.node_weights(nodes) * in_majority(self.classes, nodes)

    @cached_property
    def scale(self) -> tuple[float, float]:
        """A quantity's mean and standard deviation over the training nodes, which are a network's units."""
        known = np.zeros(1) if self.values is None else self.values[self.train]
        return float(known.mean()), float(known.std()) or 1.0

    def predicted(self, outputs: Floats) -> Integers | Floats:
        """From a network's last layer to each node's class or quantity."""
        mean, deviation = self.scale
        return np.asarray(
            outputs.argmax(axis=1) if self.values is None else mean + deviation * outputs[:, 0].astype(float)
        )

    def rescaled(self, graph: Graph) -> Graph:
        """The graph as a network gets it."""
        return (
            graph if self.weight_unit == 1 else replace(graph, adjacency=graph.adjacency / self.weight_unit)
        )


@dataclass(frozen=True, eq=False)
class Task(Split):
    features: csr_array


def class_metric(
    classes: Classes, train: Integers, validation: Integers, balanced: bool | None = None
) -> str:
    """The metric to lead with. Validation counts too, since training may hold as many of every class."""
    if balanced is None:
        sizes = np.unique(classes.codes[np.concatenate([train, validation])], return_counts=True)[1]
        balanced = bool(sizes.max() > _IMBALANCE * sizes.min())
    return "balanced_accuracy" if balanced else "accuracy"


def metric_notes(metric: str) -> list[str]:
    note = "Rare classes count as much as common ones, in the loss and in the score."
    return [note] if metric == "balanced_accuracy" else []


def make_task(graph: Graph, config: TaskConfig) -> Task:
    """The problem that `config` sets on `graph`, or an InputError that says why there is none."""
    if not graph.edge_count:
        lack = "only one node" if graph.node_count == 1 else "no edges"
        raise InputError(f"The graph has {lack}, so there is nothing to propagate. Connect some nodes.")
    config = config.on(graph)
    target, own = make_target(graph, config), config.preparation == "table"
    parts, split_note = make_split(graph, target.classes, config)
    train, validation, test = (frozen(np.flatnonzero(parts == part)) for part in (TRAIN, VALIDATION, TEST))
    balanced = None if own and config.balanced is None else bool(config.balanced)
    metric = "r2" if target.values is not None else class_metric(target.classes, train, validation, balanced)
    unit = float(np.median(graph.weights)) if own else 1.0
    split = Split(
        target.classes, train, validation, test, (), values=target.values, metric=metric, weight_unit=unit
    )
    treatments = choose_treatments(split.rescaled(graph), target, train, validation, config)
    notes = [target.sentence, sentences(treatments, graph), split_note, *metric_notes(metric)]
    if unit != 1:
        notes.append(f"The edges' weights are divided by their median, {unit:.3g}.")
    return task_of(graph, replace(split, notes=tuple(notes), treatments=treatments))


def task_of(graph: Graph, split: Split) -> Task:
    """The task that a split or a run was prepared with, whatever today's defaults are."""
    return Task(**split.split_fields, features=features_from(graph, split.treatments))
