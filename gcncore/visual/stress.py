"""Layouts of low stress Σ (‖x_i − x_j‖ − d_ij)² / d_ij², for d the number of hops, in linear time.

Pivot MDS (Brandes and Pich 2006) gives the start. Sparse stress refines it, keeping only the terms of edges
and of some pivots. The pivots are a uniform sample: far-flung ones would leave a graph's dense core unsorted.
Components of equal size share every step, so arrays are components × pivots × nodes.
"""

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import breadth_first_order

from gcncore.arrays import Floats, Integers
from gcncore.progress import Progress
from gcncore.visual.spacing import spread_twins

_STEP, _MOMENTUM = 0.8, 0.7
_SETTLED = 2e-3
_TINY = 1e-10
_JITTER = 0.02
"""Nodes that coincide have no direction in which to part."""


def stress_layout(adjacency: csr_array, size: int, pivots: int, rounds: int, progress: Progress) -> Floats:
    """components × size × 2 positions of connected components of one size, whose nodes are consecutive."""
    count = adjacency.shape[0] // size
    if size <= 2:
        return np.tile(np.eye(2, k=-1)[:size], (count, 1, 1))
    random = np.random.default_rng(0)
    chosen = random.choice(size, pivots, replace=False)
    D = _hops_from(chosen, adjacency, size, progress)
    start = _pivot_mds(chosen, D) + _JITTER * random.standard_normal((2, 1, size))
    X = _refine(np.ascontiguousarray(start, dtype=np.float32), adjacency, chosen, D, rounds, progress)
    X = _level(X.transpose(1, 2, 0).astype(np.float64))
    return X if pivots == size else spread_twins(X + _JITTER * random.standard_normal((size, 2)), adjacency)


def _hops_from(chosen: Integers, A: csr_array, size: int, progress: Progress) -> Floats:
    """One search serves all components: it starts from an extra node that is joined to a pivot in each."""
    n, count = A.shape[0], A.shape[0] // size
    indices = np.append(A.indices, np.zeros(count, dtype=A.indices.dtype))
    indptr = np.append(A.indptr, len(indices)).astype(A.indices.dtype)
    rooted = csr_array((np.ones(len(indices)), indices, indptr), shape=(n + 1, n + 1))
    D = np.empty((count, len(chosen), size), dtype=np.float32)
    for k, pivot in enumerate(chosen):
        progress(0.35 * k / len(chosen), "Measuring distances")
        rooted.indices[-count:] = pivot + size * np.arange(count)
        D[:, k] = _depths(rooted, n)[:n].reshape(count, size) - 1
    return D


def _depths(A: csr_array, root: int) -> Integers:
    """The hops from a root, by jumping up its breadth-first tree in steps that double."""
    _, above = breadth_first_order(A, root)
    above[root] = root
    depths = (np.arange(len(above)) != root).astype(np.int32)
    while (further := depths.take(above)).any():
        depths += further
        above = above.take(above)
    return np.asarray(depths)


def _pivot_mds(chosen: Integers, D: Floats) -> Floats:
    """2 × components × nodes: the leading singular directions of the doubly centred squared distances."""
    C = np.square(D, dtype=np.float64)
    C -= C.mean(axis=1, keepdims=True)
    C -= C.mean(axis=2, keepdims=True)
    values, V = np.linalg.eigh(C @ C.mT)
    values = np.maximum(values, 1e-9 * values[:, -1:])
    V = V[:, :, :-3:-1] / values[:, None, :-3:-1] ** 0.25
    X = (V.mT @ C).transpose(1, 0, 2)
    from_first = np.hypot(*(X - X[:, :, chosen[:1]]))
    return np.asarray(X * (D[:, 0].sum(axis=1) / from_first.sum(axis=1))[:, None])


def _pivot_weights(D: Floats) -> Floats:
    """s / d² for a pivot that stands in for s nodes, but never above the 1/4 of one node two hops away.

    Edges have their own terms, so a pivot's neighbours get none.
    """
    _, pivots, size = D.shape
    return np.asarray(np.minimum(size / pivots / np.maximum(D, 1) ** 2, 0.25) * (D > 1))


def _refine(X: Floats, A: csr_array, chosen: Integers, D: Floats, rounds: int, progress: Progress) -> Floats:
    """Majorisation with momentum: x_i heads for the weighted mean of x_j + d_ij (x_i − x_j) / ‖x_i − x_j‖."""
    u, v = triu(A).coords
    m = len(u)
    signs, ends = np.tile(np.array([1, -1], dtype=np.float32), m), np.column_stack([u, v]).ravel()
    incidence = csr_array((signs, ends, np.arange(0, 2 * m + 1, 2, dtype=ends.dtype)), shape=(m, A.shape[0]))
    gathering = incidence.T
    W = _pivot_weights(D)
    rate = _STEP / (W.sum(axis=1) + np.diff(A.indptr).reshape(len(D), -1).astype(np.float32))
    velocity = np.zeros_like(X)
    apart, pull = np.empty((2, *D.shape), dtype=np.float32), np.empty_like(D)
    for done in range(rounds):
        progress(0.35 + 0.65 * done / rounds, "Placing the nodes")
        np.subtract(X[:, :, chosen, None], X[:, :, None], out=apart)
        np.einsum("abpn,abpn->bpn", apart, apart, out=pull)
        pull += _TINY
        np.divide(D, np.sqrt(pull, out=pull), out=pull)
        np.subtract(1, pull, out=pull)
        pull *= W
        force = np.einsum("abpn,bpn->abn", apart, pull)
        dx, dy = incidence @ X[0].ravel(), incidence @ X[1].ravel()
        stretch = 1 - 1 / np.sqrt(dx * dx + dy * dy + _TINY)
        force -= np.reshape([gathering @ (stretch * dx), gathering @ (stretch * dy)], X.shape)
        velocity = _MOMENTUM * velocity + rate * force
        X = X + velocity
        if np.abs(velocity).max() < _SETTLED:
            break
    return X


def _level(X: Floats) -> Floats:
    """Each component turned so that its main axis is horizontal, with its first node on the left."""
    X = X - X.mean(axis=1, keepdims=True)
    X = X @ np.linalg.eigh(X.mT @ X).eigenvectors[:, :, ::-1]
    return np.asarray(X * np.where(X[:, :1] > 0, -1, 1))
