"""Layouts of low stress Σ (‖x_i − x_j‖ − d_ij)² / d_ij², for d the number of hops, in linear time.

Pivot MDS (Brandes and Pich 2006) gives the start. Sparse stress (Ortmann, Klimenta and Brandes 2016) refines
it, keeping only the terms of edges and of a few pivots. Components of equal size share every step, so
arrays are components × pivots × nodes.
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


def stress_layout(adjacency: csr_array, size: int, pivots: int, rounds: int, progress: Progress) -> Floats:
    """components × size × 2 positions of connected components of one size, whose nodes are consecutive."""
    count = adjacency.shape[0] // size
    if size <= 2:
        return np.tile(np.eye(2, k=-1)[:size], (count, 1, 1))
    chosen, D = _pivot_distances(adjacency, size, pivots, progress)
    X = _refine(_pivot_mds(chosen, D), adjacency, chosen, D, rounds, progress)
    X = _level(X.transpose(1, 2, 0).astype(np.float64))
    return X if pivots == size else spread_twins(X, adjacency)


def _pivot_distances(A: csr_array, size: int, pivots: int, progress: Progress) -> tuple[Integers, Floats]:
    """Pivots, each as far as can be from those before it, and the hops from them to every node.

    One search serves all components: it starts from an extra node that is joined to a pivot in each.
    """
    n, count = A.shape[0], A.shape[0] // size
    indices = np.append(A.indices, np.zeros(count, dtype=A.indices.dtype))
    indptr = np.append(A.indptr, len(indices)).astype(A.indices.dtype)
    rooted = csr_array((np.ones(len(indices)), indices, indptr), shape=(n + 1, n + 1))
    chosen = np.empty((count, pivots), dtype=np.int64)
    D = np.empty((count, pivots, size), dtype=np.float32)
    pivot = np.diff(A.indptr).reshape(count, size).argmax(axis=1)
    nearest = np.full((count, size), np.inf)
    for k in range(pivots):
        progress(0.35 * k / pivots, "Measuring distances")
        chosen[:, k] = pivot
        rooted.indices[-count:] = pivot + size * np.arange(count)
        D[:, k] = _depths(rooted, n)[:n].reshape(count, size) - 1
        pivot = np.minimum(nearest, D[:, k], out=nearest).argmax(axis=1)
    return chosen, D


def _depths(A: csr_array, root: int) -> Integers:
    """The hops from a root, by jumping up its breadth-first tree in steps that double."""
    _, above = breadth_first_order(A, root)
    above[root] = root
    depths = (np.arange(len(above)) != root).astype(np.int32)
    while (further := depths.take(above)).any():
        depths += further
        above = above.take(above)
    return depths


def _pivot_mds(chosen: Integers, D: Floats) -> Floats:
    """2 × components × nodes: the leading singular directions of the doubly centred squared distances."""
    C = np.square(D, dtype=np.float64)
    C -= C.mean(axis=1, keepdims=True)
    C -= C.mean(axis=2, keepdims=True)
    values, V = np.linalg.eigh(C @ C.mT)
    values = np.maximum(values, 1e-9 * values[:, -1:])
    V = V[:, :, :-3:-1] / values[:, None, :-3:-1] ** 0.25
    X = (V.mT @ C).transpose(1, 0, 2)
    from_first = np.hypot(*(X - np.take_along_axis(X, chosen[None, :, :1], axis=2)))
    X *= (D[:, 0].sum(axis=1) / from_first.sum(axis=1))[:, None]
    X += 0.02 * np.random.default_rng(0).standard_normal(
        (2, 1, X.shape[2])
    )  # nodes that coincide cannot part
    return np.ascontiguousarray(X, dtype=np.float32)


def _pivot_weights(D: Floats) -> Floats:
    """s / d², where a pivot stands in for the s nodes of its region that lie within d / 2 of it."""
    count, pivots, _ = D.shape
    region = D.argmin(axis=1)
    W = np.empty_like(D)
    for k in range(pivots):
        d = D[:, k].astype(np.int64)
        levels = int(d.max()) + 1
        first = levels * np.arange(count)[:, None]
        within = np.bincount((first + d)[region == k], minlength=count * levels).reshape(count, -1).cumsum(1)
        W[:, k] = within.take(first + d // 2) * (d > 1) / np.maximum(d, 1) ** 2  # edges have their own terms
    return W


def _refine(X: Floats, A: csr_array, chosen: Integers, D: Floats, rounds: int, progress: Progress) -> Floats:
    """Majorisation with momentum: x_i heads for the weighted mean of x_j + d_ij (x_i − x_j) / ‖x_i − x_j‖."""
    u, v = triu(A).coords
    m = len(u)
    signs, ends = np.tile(np.float32([1, -1]), m), np.column_stack([u, v]).ravel()
    incidence = csr_array((signs, ends, np.arange(0, 2 * m + 1, 2, dtype=ends.dtype)), shape=(m, A.shape[0]))
    gathering = incidence.T
    W = _pivot_weights(D)
    rate = _STEP / (W.sum(axis=1) + np.diff(A.indptr).reshape(len(D), -1).astype(np.float32))
    velocity = np.zeros_like(X)
    apart, pull = np.empty((2, *D.shape), dtype=np.float32), np.empty_like(D)
    for done in range(rounds):
        progress(0.35 + 0.65 * done / rounds, "Placing the nodes")
        np.subtract(np.take_along_axis(X, chosen[None], axis=2)[..., None], X[:, :, None], out=apart)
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
