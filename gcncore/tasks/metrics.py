"""How predictions are scored, the constant answer that they must beat, and counts by pair of classes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gcncore.common.arrays import Booleans, Floats, Integers, frozen
from gcncore.graph import Graph
from gcncore.graph.columns import Classes

_ROUNDING = 1e-9
"""A mean over seeds that all score the baseline may come out a little above it."""


@dataclass(frozen=True)
class Metric:
    title: str
    constant: str = ""
    """The best constant answer, for a metric that a task can lead with."""
    is_share: bool = True
    has_unit: bool = False

    def text(self, value: float, spread: float | None = None, digits: int = 1) -> str:
        """
        >>> METRICS["accuracy"].text(0.815, 0.004), METRICS["r2"].text(0.815)
        ('81.5% ± 0.4', '0.815')
        >>> METRICS["r2"].text(-2e-10), METRICS["mae"].text(2e-10)
        ('0.000', '2e-10')
        """
        if self.is_share:
            return f"{value:.{digits}%}" + ("" if spread is None else f" ± {100 * spread:.{digits}f}")
        sizes = [value] if spread is None else [value, spread]
        places = digits + 2 if abs(value) < 1000 else 0
        sizes = sizes if self.has_unit else [round(x, places) + 0.0 for x in sizes]
        return " ± ".join(f"{x:,.{places}f}" if 1e-3 <= abs(x) < 1e9 or not x else f"{x:.3g}" for x in sizes)


METRICS = {
    "accuracy": Metric("accuracy", "always naming the commonest class"),
    "balanced_accuracy": Metric("balanced accuracy", "always naming one class"),
    "macro_f1": Metric("macro-F1"),
    "roc_auc": Metric("ROC-AUC"),
    "r2": Metric("R²", "always giving the mean", is_share=False),
    "mae": Metric("mean absolute error", is_share=False, has_unit=True),
}


def class_metrics(labels: Integers, probabilities: Floats, names: Sequence[str]) -> dict[str, Any]:
    """Accuracy, balanced accuracy, macro-F1, recall by class, and for two classes ROC-AUC.

    As in scikit-learn, recall is over the classes that these nodes have, and F1 also over those predicted.

    >>> class_metrics(np.array([0, 0, 0, 1]), np.array([[0.9, 0.1]] * 3 + [[0.6, 0.4]]), "ab")["roc_auc"]
    1.0
    """
    from sklearn import metrics

    present, predicted = np.unique(labels), probabilities.argmax(axis=1)
    recall = metrics.recall_score(labels, predicted, labels=present, average=None)
    f1 = metrics.f1_score(labels, predicted, average="macro", zero_division=0)
    found: dict[str, Any] = {"accuracy": float(np.mean(predicted == labels))}
    found |= {"balanced_accuracy": float(recall.mean()), "macro_f1": float(f1)}
    if len(present) == len(names) == 2:
        found["roc_auc"] = float(metrics.roc_auc_score(labels, probabilities[:, 1]))
    return found | {"recall": {names[code]: float(each) for code, each in zip(present, recall, strict=True)}}


def quantity_metrics(values: Floats, estimates: Floats) -> dict[str, Any]:
    """R² = 1 − Σ(y − ŷ)² / Σ(y − ȳ)², and the mean absolute error."""
    return {"r2": float(r2_credit(values, estimates).mean()), "mae": float(np.abs(values - estimates).mean())}


def r2_credit(values: Floats, estimates: Floats) -> Floats:
    """By node, with R² for its mean. Values that do not vary leave nothing to explain, and give 0."""
    return np.asarray(
        1 - (values - estimates) ** 2 / values.var() if np.ptp(values) else np.zeros(len(values))
    )


def class_weights(labels: Integers) -> Floats:
    """By node, with a mean of 1 and the same sum in each class.

    >>> class_weights(np.array([0, 0, 0, 2])).round(2).tolist()
    [0.67, 0.67, 0.67, 2.0]
    """
    counts = np.bincount(labels)
    return np.asarray(len(labels) / (np.count_nonzero(counts) * counts[labels]))


@dataclass(frozen=True, eq=False)
class Homophily:
    """Of the edges with a label at both ends, whatever their weights."""

    alike: Floats
    """By row of `Graph.edges`: 1 within a class, 0 between classes, NaN if a label is missing."""
    mixing: Integers
    """Class × class: how many neighbours of the second the nodes of the first have."""

    @property
    def share(self) -> float:
        """Edge homophily (Zhu et al. 2020): the share of edges that stay within a class."""
        return float(self.mixing.trace() / self.mixing.sum())

    @property
    def chance(self) -> float:
        """What the share would be if the ends of the edges were paired at random."""
        return float(np.square(self.mixing.sum(axis=1) / self.mixing.sum()).sum())


def homophily(graph: Graph, classes: Classes) -> Homophily | None:
    """None if no edge has a label at both ends."""
    ends = classes.codes[graph.edges]
    known = (ends >= 0).all(axis=1)
    if not known.any():
        return None
    counts = _pairs(ends[known, 0], ends[known, 1], len(classes.names))
    return Homophily(frozen(np.where(known, ends[:, 0] == ends[:, 1], np.nan)), frozen(counts + counts.T))


def edge_correlation(graph: Graph, values: Floats) -> float | None:
    """Pearson's r between a quantity at the two endpoints of an edge (Newman's assortativity, 2003).

    Each edge with a value at both ends counts in both directions. None if those values do not vary.

    >>> edge_correlation(Graph.from_scipy([[0, 1], [1, 0]]), np.array([1.0, 3.0]))
    -1.0
    """
    ends = values[graph.edges]
    ends = ends[~np.isnan(ends).any(axis=1)]
    if not ends.size or not np.ptp(ends):
        return None
    return float((ends - ends.mean()).prod(axis=1).mean() / ends.var())


def confusion(classes: Classes, predictions: Integers, nodes: Integers) -> Integers:
    """Class × class: how many of these labelled nodes are of the first and were taken for the second."""
    return _pairs(classes.codes[nodes], predictions[nodes], len(classes.names))


def in_majority(classes: Classes, nodes: Integers) -> Booleans:
    """Which of these labelled nodes the best constant answer gets right: those of their commonest class.

    Its accuracy, max_c #{i : y_i = c} / n, is the baseline that a model must beat on them.

    >>> in_majority(Classes(np.array([0, 0, 1, 1, 0]), ("a", "b")), np.array([1, 2, 3])).tolist()
    [False, True, True]
    """
    codes = classes.codes[nodes]
    return np.asarray(codes == np.bincount(codes, minlength=1).argmax())


def no_better(scores: Mapping[str, float | None], majority: float | None, metric: str = "accuracy") -> str:
    """A sentence to append to a report of scores, naming those that do not beat the baseline, if any.

    >>> no_better({"the GCN": 0.69, "the MLP": 0.85}, 0.798)
    ' The GCN is no better than always naming the commonest class, which gets 79.8%.'
    >>> no_better({"the MLP": 0.85}, 0.798)
    ''
    """
    if majority is None:
        return ""
    names = [name for name, score in scores.items() if score is not None and score <= majority + _ROUNDING]
    if not names:
        return ""
    who = f"{', '.join(names[:-1])} and {names[-1]} are" if names[1:] else f"{names[0]} is"
    baseline = f"{METRICS[metric].constant}, which gets {METRICS[metric].text(majority)}"
    return f" {who[0].upper()}{who[1:]} no better than {baseline}."


def against_majority(score: float | None, majority: float | None, metric: str = "accuracy") -> str:
    """A sentence to append to a report of one score, which gives the baseline whether or not it is beaten.

    >>> against_majority(0.815, 0.319)
    ' Always naming the commonest class gets 31.9%.'
    >>> against_majority(0.5, 0.5)
    ' That is no better than always naming the commonest class, which gets 50.0%.'
    """
    if majority is None:
        return ""
    baseline = f" {METRICS[metric].constant.capitalize()} gets {METRICS[metric].text(majority)}."
    return no_better({"that": score}, majority, metric) or baseline


def _pairs(first: Integers, second: Integers, size: int) -> Integers:
    return np.bincount(first.astype(np.int64) * size + second, minlength=size**2).reshape(size, size)
