"""The lowest modes of one large component: Lanczos on a spectral transformation f(L), with checks.

There are three f, whose largest eigenvalues Lanczos finds quickly: shift-invert, a Chebyshev filter, and the
pseudoinverse through a spanning tree. Where f is positive, it falls. Each takes a connected problem, the
number of modes wanted, and `spend`, which it calls with roughly the multiplications that it has done.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh_tridiagonal
from scipy.sparse import csc_array, csr_array, eye_array, triu
from scipy.sparse.csgraph import breadth_first_order, connected_components, dijkstra, minimum_spanning_tree
from scipy.sparse.linalg import LinearOperator, cg, splu

from gcncore.common.arrays import Floats
from gcncore.common.messages import Progress
from gcncore.spectral.solver.lanczos import Operator, highest, nothing_above, recurrence
from gcncore.spectral.solver.problem import EQUAL, Modes, Problem
from gcncore.spectral.solver.strips import Strips

Spend = Callable[[float], None]
Transform = Callable[[Problem, int, Spend], Operator]

SHIFT = 1e-13
"""The share of λmax that is added to the diagonal, so that round-off leaves every pivot positive."""

_STEEPNESS = 1.1
"""The polynomial climbs to about cosh(2 × this). Steeper means fewer Lanczos steps, but more products."""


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
            panel_size=2,
            options={"SymmetricMode": True},
        )
    except (RuntimeError, MemoryError) as error:
        raise Unsolved from error

    def solve(x: Floats) -> Floats:
        spend(10 * problem.matrix.nnz)
        return np.asarray(factors.solve(x, trans="T"))  # the same by symmetry, and a tenth quicker

    return solve


def polynomial(problem: Problem, count: int, spend: Spend) -> Operator:
    """T(L) − I, for a Chebyshev polynomial T that is within ±1 above the wanted eigenvalues and climbs below.

    It needs no more memory than the graph, and suits graphs in which every node is near every other.
    The degree is odd, so that an eigenvalue beyond the estimated top gets a negative gain and does no harm.
    """
    L = Strips(problem.matrix)
    lowest, cut, top = _landmarks(problem, L, count, spend)
    degree = int(np.clip(_STEEPNESS * np.sqrt((top - cut) / (cut - lowest)), 3, 200)) | 1
    scale, shift = -4 / (top - cut), 2 * (top + cut) / (top - cut)
    return _Chebyshev(
        {each: L.affine(scale, shift, each) for each in (np.float32, np.float64)}, degree, spend
    )


@dataclass(frozen=True, eq=False)
class _Chebyshev:
    twice: dict[type[np.floating], Strips]
    """By precision: 2M, where M is L with the unwanted eigenvalues moved to within ±1."""
    degree: int
    spend: Spend

    def __call__(self, x: Floats, precision: type[np.floating] = np.float64) -> Floats:
        twice, before = self.twice[precision], x.astype(precision)
        now = twice @ before
        now /= 2
        for _ in range(self.degree - 1):
            self.spend(twice.nnz)
            before, now = now, twice.product_less(now, before)
        return np.asarray(now - x)

    def from_above(self, x: Floats) -> Floats:
        """A third quicker, in single precision, with every gain raised by more than round-off can lower it.

        Near the cut, the polynomial's slope is within a small multiple of its degree squared (Markov).
        """
        return self(x, np.float32) + 8 * self.degree**2 * float(np.finfo(np.float32).eps) * x


def _landmarks(problem: Problem, L: Strips, count: int, spend: Spend) -> tuple[float, float, float]:
    """Roughly λ₂, a cut with over `count` eigenvalues below it, and λmax, by Lanczos's quadrature.

    A Gaussian start has a weight of about 1 on each eigenvector. The weights of the Ritz values up to one
    of them are at most the weight of the eigenvalues below the next (Chebyshev, Markov and Stieltjes).
    """
    start = np.random.default_rng(1).standard_normal(problem.size)
    start -= (problem.null @ start) * problem.null
    alphas, betas = [], []
    for alpha, beta in recurrence(L.__matmul__, start):
        spend(L.nnz)
        alphas.append(alpha)
        betas.append(beta)
        if (ended := beta < 1e-9 * problem.bound or len(alphas) == 400) or len(alphas) % 20 == 0:
            values, S = eigh_tridiagonal(alphas, betas[:-1])
            first, last = np.searchsorted(np.cumsum(S[0] ** 2) * (start @ start), [1e-6, 2 * count + 20])
            if ended or last - first >= 4:
                break
    cut = values[min(last + 1, len(values) - 1)]
    cut += 0.1 * (cut - values[first]) + 1e-3 * cut + SHIFT * problem.bound
    top = min(problem.bound, 1.01 * (values[-1] + beta * abs(S[-1, -1])))
    return values[first], cut, max(top, 1.5 * cut)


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


RESIDUAL = 1e-9
"""Every mode has ‖Lu − λu‖ below this share of the bound on λmax."""

_QUICK_CUT, _WIDEST_CUT = 2_000, 12_000
"""Elimination fills in a dense block about as wide as the cut: under a second's work, and a gigabyte."""

_FEW_CYCLES = 3
"""Through the tree, a solve takes one step for each cycle, and one more."""

_PASSES_A_MODE = 10_000
"""How often a method may multiply by L, for each mode, before it is given up."""


def lowest_modes(problem: Problem, count: int, progress: Progress) -> Modes:
    """The `count` lowest modes with λ > 0, from the first method that passes its checks, or `Unsolved`."""
    wanted = max(count, 4)
    for transform in methods_for(problem):
        spend = _meter(problem, wanted, progress)
        try:
            values, vectors = _with_all_repeats(problem, transform(problem, wanted, spend), wanted)
        except Unsolved:
            continue
        if transform is through_tree or values[-1] > 10 * SHIFT * problem.bound:  # else lost in round-off
            return values[:count], vectors[:, :count]
    raise Unsolved


def methods_for(problem: Problem) -> tuple[Transform, ...]:
    """The methods that fit in memory, the most promising first."""
    A = problem.adjacency
    cycles = A.nnz // 2 - problem.size + 1
    if cycles <= _FEW_CYCLES:
        return through_tree, factorized
    cut = min(cycles, _widest_level(A))
    if cut <= max(_QUICK_CUT, 4 * problem.size**0.5):
        return factorized, through_tree, polynomial
    light, heavy = np.quantile(A.data, [0.1, 0.9])
    matrix_free = (through_tree, polynomial) if heavy > 1e4 * light else (polynomial, through_tree)
    return (*matrix_free, factorized) if cut <= _WIDEST_CUT else matrix_free


def _widest_level(adjacency: csr_array) -> int:
    """The size of a cut that parts the graph: its hubs, and the most other nodes equally far from a rim."""
    ordinary = np.diff(adjacency.indptr) <= 10 * adjacency.shape[0] ** 0.5
    if not ordinary.any():
        return len(ordinary)
    A = adjacency if ordinary.all() else adjacency[ordinary][:, ordinary]
    start = np.bincount(piece := connected_components(A, directed=False)[1]).argmax() == piece
    rim = np.nan_to_num(dijkstra(A, indices=start.argmax(), unweighted=True), posinf=-1).argmax()
    hops = dijkstra(A, indices=rim, unweighted=True)[start]
    return int(np.bincount(hops.astype(int)).max() + (~ordinary).sum())


def _meter(problem: Problem, count: int, progress: Progress) -> Spend:
    """Counts a method's work, to report on it and to end it. How much it will need is not known."""
    passes, reported = 0.0, -np.inf

    def spend(work: float) -> None:
        nonlocal passes, reported
        passes += work / problem.matrix.nnz
        if passes > _PASSES_A_MODE * (count + 8):
            raise Unsolved
        if (passes - reported) * problem.matrix.nnz > 5e6:
            progress(passes / (passes + 100 * count), "Finding the lowest modes")
            reported = passes

    spend(0)
    return spend


def _with_all_repeats(problem: Problem, operator: Operator, count: int) -> Modes:
    """Lanczos sees one copy of a repeated eigenvalue, and the others only by luck. So search again from a
    new start, at right angles to the modes in hand, until nothing turns up that is lower than they are."""
    random = np.random.default_rng(0)
    values: Floats = np.empty(0)
    vectors: Floats = np.empty((problem.size, 0))
    spare, ceiling = vectors.T, operator.from_above if isinstance(operator, _Chebyshev) else operator
    for _ in range(2 * count + 10):
        known, lacking = np.vstack([problem.null, vectors.T]), count - len(values)
        if len(known) == problem.size:
            return values, vectors
        floor = None if lacking else (1 - 1e-6) * float(known[-1] @ operator(known[-1]))
        if floor and len(spare) and nothing_above(floor, ceiling, np.vstack([known, spare]), random):
            return values, vectors
        found, directions, spare = _search(problem, operator, known, lacking or count, floor, random)
        if not lacking and not (found < values[-1] * (1 - EQUAL)).any():
            return values, vectors
        if len(values):
            spare = spare[:0]
            found, directions = problem.sharpened(*problem.ritz(np.hstack([vectors, directions])))
        values, vectors = found[:count], directions[:, :count]
    raise Unsolved


def _search(
    problem: Problem,
    operator: Operator,
    known: Floats,
    count: int,
    floor: float | None,
    random: np.random.Generator,
) -> tuple[Floats, Floats, Floats]:
    """One run of Lanczos: those of its modes that stand up to L itself, and its spare rows."""
    if (found := highest(operator, known, count, floor, random)) is not None:
        rows, spare = found
        if not len(rows):
            return np.empty(0), rows.T, spare
        values, vectors = problem.sharpened(*problem.ritz(rows.T))
        residuals = problem.matrix @ vectors
        residuals -= vectors * values
        good = np.einsum("ij,ij->j", residuals, residuals) <= (RESIDUAL * problem.bound) ** 2
        if good[0]:
            return (values, vectors, spare) if good.all() else (values[good], vectors[:, good], spare)
    if count == 1:
        raise Unsolved
    return _search(problem, operator, known, 1, floor, random)
