"""The graph that joins each point to those nearest to it."""

import numpy as np
from scipy.sparse import csr_array

from gcncore.arrays import Floats


def nearest_neighbours(points: Floats, k: int) -> csr_array:
    """The unweighted adjacency matrix that joins two points if either is among the other's k nearest.

    >>> nearest_neighbours(np.array([[0.0], [1.0], [3.0]]), k=1).toarray().tolist()
    [[0.0, 1.0, 0.0], [1.0, 0.0, 1.0], [0.0, 1.0, 0.0]]
    """
    from scipy.spatial import KDTree

    n = len(points)
    k = min(k, n - 1)
    if k < 1:
        return csr_array((n, n))
    _, nearest = KDTree(points).query(points, k + 1)
    is_other = nearest != np.arange(n)[:, None]
    is_other[is_other.all(axis=1), -1] = False  # among its own copies, a point may not find itself
    A = csr_array((np.ones(n * k), nearest[is_other], np.arange(n + 1) * k), shape=(n, n))
    A.sort_indices()
    return A.maximum(A.T)
