"""Lanczos's iteration: the bare recurrence, which finds λmax, and one that keeps its vectors orthogonal."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from scipy.linalg import eigh_tridiagonal

from gcncore.common.arrays import Floats
from gcncore.common.messages import Progress, silent
from gcncore.spectral.solver.problem import Problem

Operator = Callable[[Floats], Floats]

MISS = 1e-6
"""About the chance that a random start hides an eigenvalue above the floor from `highest`."""

_TOLERANCE = 4e-10
_LEAK = 1e-4
_RANGE = 1e-5
"""An eigenvalue below this share of the largest carries too much of its round-off, and is left for later."""
_MOST_NUMBERS, _MOST_RESTARTS = 2**27, 100


def recurrence(operator: Operator, start: Floats) -> Iterator[tuple[float, float]]:
    """The tridiagonal matrix's entries (α, β), step by step, from three vectors. Stop before β is 0."""
    before, now, beta = np.zeros(len(start)), start / np.linalg.norm(start), 0.0
    while True:
        after = operator(now)
        before *= beta
        after -= before
        alpha = _dot(now, after)
        after -= np.multiply(alpha, now, out=before)
        beta = _dot(after, after) ** 0.5
        yield alpha, beta
        before, now = now, np.divide(after, beta, out=after)


def _dot(x: Floats, y: Floats) -> float:
    """Not by BLAS, whose threads go on spinning afterwards, on cores that the next product needs."""
    return float(np.einsum("i,i", x, y))


def highest(
    operator: Operator, known: Floats, count: int, floor: float | None, random: np.random.Generator
) -> tuple[Floats, Floats] | None:
    """Up to `count` top eigenvectors of a symmetric operator, as rows, at right angles to the `known` rows.

    With a `floor` it is a check, which seeks only what lies above that. It returns no rows as soon as
    nothing can, and may return one that lies below. None means that it did not converge.

    Beside them come spare rows: the next Ritz vectors, whose overlap with any eigenvector above the last one
    found is under `_LEAK` (Davis and Kahan). A check may leave them out, and is quicker for the wider gap.
    """
    space = _Krylov(operator, known, count, floor, random)
    for _ in range(_MOST_RESTARTS):
        while space.size < space.room:
            space.extend()
            if space.size % (1 + space.size**2 // space.n) and space.size < space.room:
                continue  # the small eigenproblem would cost more than a step
            gains, S, errors = space.ritz()
            above = count if floor is None else int((gains[:count] > floor).sum())
            if not above and space.rules_out():
                return known[:0], known[:0]
            wanted = np.flatnonzero(gains[: max(above, 1)] >= _RANGE * gains[0])
            converged = len(wanted) and (np.abs(errors[wanted]) <= _TOLERANCE * gains[wanted]).all()
            if converged and space.size >= min(above, space.room):
                # operator(y) / θ for each Ritz vector y, which is free and sheds the start's roughness
                rows = np.vstack([S[:, wanted], errors[wanted] / gains[wanted]]).T @ space.basis
                spare = np.flatnonzero(np.abs(errors) < _LEAK * (gains[wanted[-1]] - gains))[:count]
                return rows, S[:, spare].T @ space.basis[:-1]
        if space.room + len(known) == space.n:
            break
        space.restart((space.room + count) // 2)
    return None


def nothing_above(floor: float, operator: Operator, known: Floats, random: np.random.Generator) -> bool:
    """Whether one run rules out any eigenvalue above the floor, at right angles to the `known` rows."""
    space = _Krylov(operator, known, len(known) // 2, floor, random)
    while space.size < space.room and not space.rules_out():
        space.extend()
        if space.multiples[space.size] <= 0:  # a Sturm sequence: a Ritz value has passed the floor
            return False
    return space.rules_out() and bool(space.ritz()[0][0] <= floor)


class _Krylov:
    """Orthonormal rows Q and one more, q, with operator(Q) = HQ + hqᵀ, where h is the next row of H.

    If u is an eigenvector at the floor, the same relation gives its overlap with each row as a multiple of
    its overlap with the random start, which is about 1/√n. They cannot pass 1, so great multiples rule u out.
    """

    def __init__(
        self, operator: Operator, known: Floats, count: int, floor: float | None, random: np.random.Generator
    ) -> None:
        self.operator, self.floor, self.random = operator, floor, random
        self.first, self.n = len(known), int(known.shape[1])
        roomy = max(2 * count + 20, min(4 * count + 40, _MOST_NUMBERS // self.n))
        self.size, self.room = 0, min(roomy, self.n - self.first)
        self.rows = np.zeros((self.first + self.room + 1, self.n))
        self.rows[: self.first] = known
        self.H = np.zeros((self.room + 1, self.room + 1))
        self.multiples = np.eye(1, self.room + 1)[0]
        self._append(random.standard_normal(self.n))

    @property
    def basis(self) -> Floats:
        """Q and q."""
        return self.rows[self.first : self.first + self.size + 1]

    def rules_out(self) -> bool:
        return bool(np.linalg.norm(self.multiples) * MISS > self.n**0.5)

    def extend(self) -> None:
        j, H, Q = self.size, self.H, self.rows[self.first :]
        w = self.operator(Q[j])
        H[j, j] = Q[j] @ w
        coupled = min(np.flatnonzero(H[j]), default=j)  # the last row alone, except after a restart
        w -= H[j, coupled : j + 1] @ Q[coupled : j + 1]
        self.size += 1
        H[j + 1, j] = beta = self._append(w)
        if self.floor is not None:
            c = self.multiples
            c[j + 1] = np.clip((self.floor * c[j] - H[j] @ c) / beta, -1e100, 1e100) if beta else 1e100

    def ritz(self) -> tuple[Floats, Floats, Floats]:
        """Eigenvalues from the top down, their vectors' coordinates as columns, and residuals along q."""
        gains, S = np.linalg.eigh(self.H[: self.size, : self.size], "L")
        return gains[::-1], S[:, ::-1], (self.H[self.size, : self.size] @ S)[::-1]

    def restart(self, kept: int) -> None:
        """Shrink to the top Ritz vectors (Wu and Simon's thick restart)."""
        (gains, S, errors), m, Q = self.ritz(), self.size, self.rows[self.first :]
        S = np.ascontiguousarray(S[:, :kept])
        Q[:kept], Q[kept] = S.T @ Q[:m], Q[m]
        c = self.multiples
        c[:kept], c[kept] = c[:m] @ S, c[m]
        c[kept + 1 :] = self.H[:] = 0
        self.H[range(kept), range(kept)], self.H[kept, :kept] = gains[:kept], errors[:kept]
        self.size = kept

    def _append(self, w: Floats) -> float:
        """Add the part of w at right angles to every row, and return its length.

        If there is none, the space is invariant, and a new random start finds what lies outside it.
        """
        used = self.first + self.size
        if used == self.n:
            return 0.0
        length = float(np.linalg.norm(w))
        for _ in range(3):
            w -= (self.rows[:used] @ w) @ self.rows[:used]
            before, length = length, float(np.linalg.norm(w))
            if length > 0.7 * before:  # so little has cancelled that round-off is no concern
                np.divide(w, length, out=self.rows[used])
                return length
        self._append(self.random.standard_normal(self.n))
        return 0.0


_MOST_STEPS = 2_000


def largest_value(problem: Problem, progress: Progress = silent) -> float:
    """λmax by the Lanczos recurrence, which keeps three vectors.

    Accurate to round-off, or to about six digits where the top is as crowded as on a very long path.
    """
    if not problem.adjacency.nnz:
        return 0.0
    L = problem.matrix / problem.bound
    steps = recurrence(L.__matmul__, np.random.default_rng(0).standard_normal(problem.size))
    alphas, betas = np.empty(_MOST_STEPS), np.empty(_MOST_STEPS)
    for step, (alpha, beta) in enumerate(islice(steps, _MOST_STEPS)):
        alphas[step], betas[step] = alpha, beta
        if beta < 1e-9 or step % 10 == 9:
            top, vector = eigh_tridiagonal(alphas[: step + 1], betas[:step], False, "i", (step, step))
            progress(step / _MOST_STEPS, "Finding the largest eigenvalue")
            if beta * abs(vector[-1, 0]) < 1e-9:
                break
    return min(float(top[0]), 1.0) * problem.bound
