"""Room between nodes, which stress alone does not promise."""

import numpy as np
from scipy.sparse import csr_array

from gcncore.arrays import Floats

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_PUSHES = 40_000
"""Nodes × rounds of pushing. A graph with more nodes than this is drawn as dots, and is left as it is."""


def spread_twins(positions: Floats, adjacency: csr_array) -> Floats:
    """components × nodes × 2 positions in which nodes with the same neighbours fill a small disc.

    Such twins are equally far from every pivot, so sparse stress draws them all to one point.
    """
    X = positions.reshape(-1, 2)
    tags = np.random.default_rng(0).integers(2**63, size=len(X), dtype=np.uint64)
    neighbourhoods = np.add.reduceat(tags[adjacency.indices], adjacency.indptr[:-1])
    _, group, counts = np.unique(neighbourhoods, return_inverse=True, return_counts=True)
    rank = np.empty(len(X))
    rank[np.argsort(group, kind="stable")] = np.arange(len(X)) - np.repeat(counts.cumsum() - counts, counts)
    room = (np.ptp(positions, axis=1) + 1).prod(axis=1).mean() / positions.shape[1]
    radius = 0.4 * np.sqrt(min(room, 1) * (rank + 0.5) / np.pi) * (counts[group] > 1)
    centres = np.column_stack([np.bincount(group, x) / counts for x in X.T])
    offsets = radius[:, None] * np.column_stack([np.cos(_GOLDEN_ANGLE * rank), np.sin(_GOLDEN_ANGLE * rank)])
    return np.asarray(centres[group] + offsets).reshape(positions.shape)


def push_apart(positions: Floats) -> Floats:
    """Move nodes that are too close away from each other. The fewer the nodes, the wider their discs."""
    from scipy.spatial import KDTree

    X, n = positions, len(positions)
    share = np.interp(np.log10(n), [2, 3], [0.65, 0.3])
    gap = min(share * np.sqrt(np.ptp(X, axis=0).prod() / n), 0.8)
    for _ in range(min(_PUSHES // n, 100) if gap else 0):
        distances, near = KDTree(X).query(X, k=7, distance_upper_bound=gap)
        if distances[:, 1].min() > 0.95 * gap:
            break
        i, nth = np.nonzero((distances > 0) & (distances < gap))
        pushes = (X[i] - X[near[i, nth]]) * (gap / distances[i, nth, None] - 1) / 2
        X = X + np.column_stack([np.bincount(i, push, n) for push in pushes.T])
    return X
