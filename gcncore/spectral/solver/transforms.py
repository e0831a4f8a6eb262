"""Three operators f(L), each with f falling, whose largest eigenvalues Lanczos finds quickly.

Each takes a connected problem, the number of modes wanted, and `spend`, which it calls with
roughly the number of multiplications that it has done.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csc_array, csr_array, eye_array, triu
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from scipy.sparse.linalg import LinearOperator, cg, splu

from gcncore.arrays import Floats
from gcncore.spectral.solver.problem import Problem

Operator = Callable[[Floats], Floats]
Spend = Callable[[float], None]
Transform = Callable[[Problem, int, Spend], Operator]

SHIFT = 1e-13
"""The share of λmax that is added to the diagonal, so that round-off leaves every pivot positive."""


class Unsolved(Exception):
    """A method has failed on this graph, and the next should be tried."""


def factorized(problem: Problem, count: int, spend: Spend) -> Operator:
    """(L + σI)⁻¹ by sparse elimination: the best where small cuts part the graph, as in meshes and roads."""
    shifted = problem.matrix + SHIFT * problem.bound * eye_array(problem.size)
    has_hubs = np.diff(problem.adjacency.indptr).max() > 10 * problem.size**0.5
    try:
        factors = splu(
            csc_array(shifted),
            permc_spec="COLAMD" if has_hubs else "MMD_AT_PLUS_A",  # minimum degree is quadratic in a hub
            diag_pivot_thresh=0,
            options={"SymmetricMode": True},
        )
    except (RuntimeError, MemoryError) as error:
        raise Unsolved from error

    def solve(x: Floats) -> Floats:
        spend(10 * problem.matrix.nnz)
        return np.asarray(factors.solve(x, trans="T"))  # the same by symmetry, and a tenth quicker

    return solve


def polynomial(problem: Problem, count: int, spend: Spend) -> Operator:
    """A Chebyshev polynomial that is within ±1 above the wanted eigenvalues and climbs below them.

    It needs no more memory than the graph, and suits graphs in which every node is near every other.
    The j-th Ritz value of any subspace is at least λ_j, so a few rough rounds place the cut safely.
    """

    def damping(lowest: float, cut: float) -> Operator:
        top = max(problem.bound, 1.5 * cut)
        twice = csr_array(((top + cut) * eye_array(problem.size) - 2 * problem.matrix) * (2 / (top - cut)))
        degree = int(np.clip(2.5 * np.sqrt((top - cut) / (cut - lowest)), 2, 200))

        def apply(x: Floats) -> Floats:
            before, now = x, twice @ x / 2
            for _ in range(degree - 1):
                spend(twice.nnz * x.size / len(x))
                after = twice @ now
                after -= before
                before, now = now, after
            return np.asarray(now)

        return apply

    block: Floats = np.random.default_rng(0).standard_normal((problem.size, count + 8))
    for remaining in (3, 2, 1, 0):
        block -= np.outer(problem.null, problem.null @ block)
        block = _orthonormal(block)
        values = np.linalg.eigvalsh(block.T @ (problem.matrix @ block))
        cut = 1.02 * values[-1] + SHIFT * problem.bound
        if remaining:
            block = damping(0, cut)(block)
    return damping(values[0] - (cut - values[0]), cut)


def through_tree(problem: Problem, count: int, spend: Spend) -> Operator:
    """L⁺, in coordinates that are the differences along the edges of the heaviest spanning tree.

    There L is I + GᵀG, with a row of G for each other edge. This is exact on a tree, and the wilder
    the weights, the smaller G is, so conjugate gradients do well just where the other methods fail.
    """
    n, edges, root = problem.size, triu(problem.adjacency), np.sqrt(problem.mass)
    places = np.argsort(-edges.data, kind="stable")
    tree = minimum_spanning_tree(csr_array((np.argsort(places) + 1.0, edges.coords), shape=(n, n)))
    in_tree = np.zeros(edges.nnz, dtype=bool)
    in_tree[places[tree.data.astype(int) - 1]] = True
    order, parents = breadth_first_order(tree, int(problem.mass.argmax()), directed=False)
    below = order[:0:-1]  # every node but the root, children before their parents
    to_parent = csr_array((np.ones(n - 1), (below, parents[below])), shape=(n, n))
    sums = splu(csc_array((eye_array(n) - to_parent).tocsr()[below][:, below]), permc_spec="NATURAL")
    scale = np.sqrt(problem.adjacency[below, parents[below]])
    others = problem.incidence[np.flatnonzero(~in_tree)]

    def to_nodes(y: Floats) -> Floats:
        x = np.zeros(n)
        x[below] = sums.solve(y / scale)
        return x * root

    def to_tree(x: Floats) -> Floats:
        return np.asarray(sums.solve((x * root)[below], trans="T") / scale)

    def in_tree_coordinates(y: Floats) -> Floats:
        spend(5 * problem.matrix.nnz)
        return y + to_tree(others.T @ (others @ to_nodes(y)))

    system = LinearOperator((n - 1, n - 1), in_tree_coordinates, dtype=float)

    def solve(x: Floats) -> Floats:
        y, unfinished = cg(system, to_tree(x), rtol=1e-12, maxiter=1000)
        if unfinished:
            raise Unsolved
        return to_nodes(y)

    return solve


def _orthonormal(block: Floats) -> Floats:
    """A basis of the columns' span, from their Gram matrix: quick, and enough for independent columns."""
    squares, directions = np.linalg.eigh(block.T @ block)
    return np.asarray(block @ (directions / np.sqrt(np.maximum(squares, 1e-15 * squares[-1]))))
