"""Where a graph's nodes are drawn."""

import numpy as np

from gcncore.arrays import Floats, frozen
from gcncore.graph import Graph
from gcncore.progress import Progress, silent
from gcncore.visual.packing import pack
from gcncore.visual.spacing import push_apart
from gcncore.visual.stress import stress_layout

_PIVOT_TERMS = 300_000
"""Nodes × pivots. Up to 547 nodes, every node is a pivot and the stress is exact."""
_FEWEST_PIVOTS = 40
_WORK = 20_000_000
"""Terms × rounds, as far as the bounds on rounds allow."""


def layout(graph: Graph, *, progress: Progress = silent) -> Floats:
    """n × 2 read-only positions with y pointing up: the graph's own coordinates, or else computed ones.

    >>> layout(Graph.from_scipy([[0, 1], [1, 0]])).round(1)[:, 0].tolist()
    [-0.5, 0.5]
    """
    if graph.positions is None:
        return computed_layout(graph, progress=progress)
    return frozen(np.ascontiguousarray(graph.positions[:, :2]))


def computed_layout(graph: Graph, *, progress: Progress = silent) -> Floats:
    """Positions whose distances follow the number of hops, whatever the weights and given coordinates.

    They are centred and the same on every call. Components are laid out alone and packed side by side.
    """
    n = graph.node_count
    pivots = max(_PIVOT_TERMS // n, _FEWEST_PIVOTS)
    rounds = int(np.clip(_WORK // (n * min(pivots, n) + 4 * graph.edge_count), 40, 200))
    order = np.argsort(graph.components, kind="stable")
    A = graph.adjacency[order][:, order] if graph.component_count > 1 else graph.adjacency
    sizes, counts = np.unique(np.bincount(graph.components), return_counts=True)
    batches = []
    start = 0
    for size, count in zip(sizes[::-1].tolist(), counts[::-1].tolist(), strict=True):
        stop = start + size * count
        report = _part_of(progress, 0.95 * start / n, 0.95 * stop / n)
        batches.append(stress_layout(A[start:stop, start:stop], size, min(pivots, size), rounds, report))
        start = stop
    positions: Floats = np.empty((n, 2))
    positions[order] = pack(batches)
    progress(0.95, "Spacing the nodes")
    positions = push_apart(positions)
    positions -= (positions.min(axis=0) + positions.max(axis=0)) / 2
    return frozen(positions)


def _part_of(progress: Progress, low: float, high: float) -> Progress:
    return lambda share, message: progress(low + share * (high - low), message)
