"""Points in the plane whose fall onto their limit under Â^k is easy to see."""

import numpy as np

from gcncore.arrays import Floats
from gcncore.graph import Graph


def off_centre(graph: Graph, points: Floats) -> Floats:
    """The points, scaled to about ±1 and moved off the origin.

    Â^k X tends to √(degree + 1) cᵀ on a component, where c is a weighted mean of its points. Centred
    points have c ≈ 0, which hides the line. This shift ends the largest component's line near a corner.
    """
    main = graph.components == 0
    root = np.sqrt(graph.degrees[main] + 1)
    X = points - root @ points[main] / root.sum()
    X = X / (np.abs(X).max() or 1)
    corner = np.maximum(np.abs(X).max(axis=0), 0.5)
    return np.asarray(X + 1.8 * corner * (root @ root) / (root.sum() * root.max()))


def limit_lines(graph: Graph, points: Floats, most: int = 5) -> Floats:
    """For each of the largest components, the segment from the origin on which Â^k X ends up."""
    ends = []
    for component in range(graph.component_count if graph.component_count <= most else 1):
        inside = graph.components == component
        root = np.sqrt(graph.degrees[inside] + 1)
        ends.append(1.1 * root.max() * (root @ points[inside]) / (root @ root))
    return np.stack([np.zeros_like(ends), ends], axis=1)


def degree_corrected(graph: Graph, signals: Floats) -> Floats:
    """Each node's row divided by √(degree + 1), which turns a component's line into a point."""
    return np.asarray(signals / np.sqrt(graph.degrees + 1)[:, None])
