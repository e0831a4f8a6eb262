"""The top of the spectrum, for which no vector is needed."""

import numpy as np
from scipy.linalg import eigh_tridiagonal

from gcncore.spectral.solver.problem import Problem

_MOST_STEPS = 2_000


def largest_value(problem: Problem) -> float:
    """λmax by the Lanczos recurrence, which keeps three vectors.

    Accurate to round-off, or to about six digits where the top is as crowded as on a very long path.
    """
    if not problem.adjacency.nnz:
        return 0.0
    L = problem.matrix / problem.bound
    now = np.random.default_rng(0).standard_normal(problem.size)
    before, now, beta = np.zeros(problem.size), now / np.linalg.norm(now), 0.0
    alphas, betas = np.empty(_MOST_STEPS), np.empty(_MOST_STEPS)
    for step in range(_MOST_STEPS):
        after = L @ now
        after -= beta * before
        alphas[step] = now @ after
        after -= alphas[step] * now
        betas[step] = beta = float(np.linalg.norm(after))
        if beta < 1e-9 or step % 10 == 9:
            top, vector = eigh_tridiagonal(alphas[: step + 1], betas[:step], False, "i", (step, step))
            if beta * abs(vector[-1, 0]) < 1e-9:
                break
        before, now = now, after / beta
    return min(float(top[0]), 1.0) * problem.bound
