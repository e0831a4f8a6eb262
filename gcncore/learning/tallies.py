"""Counts by pair of classes: along the edges (homophily), and between label and prediction (confusion)."""

from dataclasses import dataclass

import numpy as np

from gcncore.arrays import Floats, Integers, frozen
from gcncore.columns import Classes
from gcncore.graph import Graph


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


def confusion(classes: Classes, predictions: Integers, nodes: Integers) -> Integers:
    """Class × class: how many of these labelled nodes are of the first and were taken for the second."""
    return _pairs(classes.codes[nodes], predictions[nodes], len(classes.names))


def _pairs(first: Integers, second: Integers, size: int) -> Integers:
    return np.bincount(first.astype(np.int64) * size + second, minlength=size**2).reshape(size, size)
